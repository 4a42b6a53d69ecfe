package io.cpool.internal.state;

import org.jspecify.annotations.Nullable;

/**
 * The limit on connections, and the count of places taken under it. Whatever opens, holds or closes a connection
 * takes and frees its place here, so the ceiling need not know who they are. Needs the pool's lock, but any thread may read the limit.
 */
public final class Ceiling {
    private static final int FREE_WRITE_OFFS = 64;

    /** What takes a place. */
    public enum Place {
        /** A connection in the pool, in whatever state. */
        POOLED,
        OPENING_OR_CLOSING,
        /** A call that hangs. Up to a bound these are free, so that a pool can heal while they last. */
        WRITTEN_OFF
    }

    private final @Nullable Ceiling total;
    private volatile int limit;
    private int pooled;
    private int openingOrClosing;
    private int writtenOff;

    public Ceiling(int limit) {
        this(limit, null);
    }

    /** Makes a key's ceiling. Its places count towards the total too, but its calls that hang do not. */
    public Ceiling(int limit, @Nullable Ceiling total) {
        this.limit = limit;
        this.total = total;
    }

    public int limit() {
        return limit;
    }

    /** The pool then opens connections for those who wait, or retires the surplus as it comes free. */
    public void moveTo(int limit) {
        this.limit = limit;
    }

    public void take(Place place) {
        count(place, 1);
    }

    public void free(Place place) {
        count(place, -1);
    }

    private void count(Place place, int change) {
        switch (place) {
            case POOLED -> pooled += change;
            case OPENING_OR_CLOSING -> openingOrClosing += change;
            case WRITTEN_OFF -> writtenOff += change;
        }
        if (total != null && place != Place.WRITTEN_OFF) {
            total.count(place, change);
        }
    }

    /** How many more connections may be opened; negative after a shrink. */
    public int room() {
        return limit - pooled - openingOrClosing - Math.max(0, writtenOff - (FREE_WRITE_OFFS + 2 * limit));
    }

    /** Whether there is a place for one more, under the total too. */
    public boolean hasRoom() {
        return room() > 0 && (total == null || total.hasRoom());
    }

    /** Whether the pool has all the connections that it may have. */
    public boolean isReached() {
        return pooled >= limit;
    }

    public boolean isExceeded() {
        return pooled > limit;
    }
}
