package io.cpool;

import io.cpool.internal.engine.Counts;
import org.jspecify.annotations.Nullable;

/**
 * A pool's counts at one moment, and its running totals. Only pools make these, so a later version can add a figure. Each
 * is also a field, so that JSON libraries find it.
 */
public final class PoolStats {
    public final int total;
    public final int idle;
    public final int active;
    public final int maximum;
    public final int waiting;
    public final int opening;
    public final int closing;
    public final int stuck;
    public final long borrowed;
    public final long timeouts;
    public final long created;
    public final long createFailures;
    public final long retired;
    public final long leaks;
    public final long writeOffs;
    public final int limit;
    public final LimitReason limitReason;

    PoolStats(Counts counts) {
        total = counts.total();
        idle = counts.idle();
        active = counts.active();
        maximum = counts.maximum();
        waiting = counts.waiting();
        opening = counts.opening();
        closing = counts.closing();
        stuck = counts.stuck();
        borrowed = counts.borrowed();
        timeouts = counts.timeouts();
        created = counts.created();
        createFailures = counts.createFailures();
        retired = counts.retired();
        leaks = counts.leaks();
        writeOffs = counts.writeOffs();
        limit = counts.limit();
        limitReason = counts.limitReason();
    }

    /** Connections in the pool: {@code idle + active}. */
    public int total() {
        return total;
    }

    /** Connections that nobody holds, those being probed included. */
    public int idle() {
        return idle;
    }

    /** Connections that are borrowed. */
    public int active() {
        return active;
    }

    /** The ceiling. */
    public int maximum() {
        return maximum;
    }

    /** Borrowers in the queue. */
    public int waiting() {
        return waiting;
    }

    /** Connections being opened. */
    public int opening() {
        return opening;
    }

    /** Connections being closed. */
    public int closing() {
        return closing;
    }

    /** Adapter calls that were written off and still have not returned. */
    public int stuck() {
        return stuck;
    }

    /** Borrows that succeeded so far. */
    public long borrowed() {
        return borrowed;
    }

    /** Borrows that reached their deadline so far. */
    public long timeouts() {
        return timeouts;
    }

    /** Connections opened so far. */
    public long created() {
        return created;
    }

    /** Attempts to open one that failed or timed out so far. */
    public long createFailures() {
        return createFailures;
    }

    /** Connections retired so far. */
    public long retired() {
        return retired;
    }

    /** Borrows reported as leaks so far. */
    public long leaks() {
        return leaks;
    }

    /** Adapter calls written off so far. */
    public long writeOffs() {
        return writeOffs;
    }

    /**
     * How many connections the pool lends at once. It is {@code maximum}, unless the size is
     * {@link Sizing#ADAPTIVE}; such a pool also tries more and fewer for moments, which does not show here.
     * A keyed pool's totals have {@code maximum} here, since each key has a limit of its own.
     */
    public int limit() {
        return limit;
    }

    /** Why {@code limit} last moved. */
    public LimitReason limitReason() {
        return limitReason;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PoolStats && toString().equals(other.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return "PoolStats[total=" + total + ", idle=" + idle + ", active=" + active + ", maximum=" + maximum
                + ", waiting=" + waiting + ", opening=" + opening + ", closing=" + closing + ", stuck=" + stuck
                + ", borrowed=" + borrowed + ", timeouts=" + timeouts + ", created=" + created + ", createFailures="
                + createFailures + ", retired=" + retired + ", leaks=" + leaks + ", writeOffs=" + writeOffs + ", limit="
                + limit + ", limitReason=" + limitReason.name() + "]";
    }
}
