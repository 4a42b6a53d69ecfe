package io.cpool.internal.engine;

import org.jspecify.annotations.Nullable;

/**
 * The maximum of connections, the working limit below it, and the count of places taken under them. Whatever opens, holds
 * or closes a connection takes and frees its place here, so the ceiling need not know who they are. The pool's lock
 * guards it, but any thread may read the maximum.
 */
public final class Ceiling {
    private static final int FREE_WRITE_OFFS = 64;

    /** What takes a place. */
    enum Place {
        /** A connection in the pool, in whatever state. */
        POOLED,
        /** A pooled connection that is set aside. It counts towards the maximum, but not towards the working limit. */
        RESERVED,
        OPENING_OR_CLOSING,
        /** A call that hangs. Up to a bound these are free, so that a pool can heal while they last. */
        WRITTEN_OFF
    }

    private final @Nullable Ceiling total;
    private volatile int maximum;
    private int limit;
    private int pooled;
    private int reserved;
    private int openingOrClosing;
    private int writtenOff;

    public Ceiling(int maximum) {
        this(maximum, null);
    }

    /** Makes a key's ceiling. Its places count towards the total too, but its calls that hang do not. */
    public Ceiling(int maximum, @Nullable Ceiling total) {
        this.maximum = maximum;
        limit = maximum;
        this.total = total;
    }

    public int maximum() {
        return maximum;
    }

    /** How many connections may be in service. It is below the maximum only in an adaptive pool. */
    int limit() {
        return limit;
    }

    /** The pool then opens connections for those who wait, or retires the surplus as it comes free. */
    void moveTo(int maximum) {
        this.maximum = maximum;
        limit = maximum;
    }

    void limitTo(int limit) {
        this.limit = limit;
    }

    void take(Place place) {
        count(place, 1);
    }

    void free(Place place) {
        count(place, -1);
    }

    private void count(Place place, int change) {
        switch (place) {
            case POOLED -> pooled += change;
            case RESERVED -> reserved += change;
            case OPENING_OR_CLOSING -> openingOrClosing += change;
            case WRITTEN_OFF -> writtenOff += change;
        }
        if (total != null && (place == Place.POOLED || place == Place.OPENING_OR_CLOSING)) {
            total.count(place, change);
        }
    }

    /** How many more connections may be opened; negative after a shrink. */
    public int room() {
        return maximum - pooled - openingOrClosing - Math.max(0, writtenOff - (FREE_WRITE_OFFS + 2 * maximum));
    }

    /** The connections that count towards the working limit. */
    int inService() {
        return pooled - reserved;
    }

    /** Whether there is a place for one more, under the total too. */
    boolean hasRoom() {
        return room() > 0 && (total == null || total.hasRoom());
    }

    /** Whether the pool has all the connections that it may have. */
    boolean isReached() {
        return inService() >= limit;
    }

    boolean isExceeded() {
        return pooled > maximum;
    }

    /** Whether connections must be set aside or, if the maximum is exceeded too, retired. */
    boolean isOverLimit() {
        return inService() > limit;
    }

    /** Whether a connection should leave the reserve, to be lent or to be retired as surplus. */
    boolean wantsReserve() {
        return reserved > 0 && (!isReached() || isExceeded());
    }
}
