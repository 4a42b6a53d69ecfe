package io.cpool;

import org.jspecify.annotations.Nullable;

/**
 * A pool's counts at one moment, and its running totals.
 *
 * @param total connections in the pool: {@code idle + active}
 * @param idle connections that nobody holds, those being probed included
 * @param active connections that are borrowed
 * @param maximum the ceiling
 * @param waiting borrowers in the queue
 * @param opening connections being opened
 * @param closing connections being closed
 * @param stuck adapter calls that were written off and still have not returned
 * @param borrowed borrows that succeeded so far
 * @param timeouts borrows that reached their deadline so far
 * @param created connections opened so far
 * @param createFailures attempts to open one that failed or timed out so far
 * @param retired connections retired so far
 * @param leaks borrows reported as leaks so far
 * @param writeOffs adapter calls written off so far
 * @param limit how many connections the pool lends at once. It is {@code maximum}, unless the size is
 *     {@link Sizing#ADAPTIVE}; such a pool also tries more and fewer for moments, which does not show here.
 *     A keyed pool's totals have {@code maximum} here, since each key has a limit of its own
 * @param limitReason why {@code limit} last moved
 */
public record PoolStats(
        int total,
        int idle,
        int active,
        int maximum,
        int waiting,
        int opening,
        int closing,
        int stuck,
        long borrowed,
        long timeouts,
        long created,
        long createFailures,
        long retired,
        long leaks,
        long writeOffs,
        int limit,
        LimitReason limitReason) {

    // A record's own three methods would leave one of our classes in a cache of the JDK, and so keep its loader alive.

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
