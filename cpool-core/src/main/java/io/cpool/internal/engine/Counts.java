package io.cpool.internal.engine;

import io.cpool.LimitReason;
import io.cpool.PoolStats;

/** The figures of {@link PoolStats}, as the engine gathers and adds them. */
public record Counts(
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

    /** For a pool with no connection, and with these calls to {@code forKey} behind it. */
    public static Counts empty(int maximum, int stuck, long failures, long writeOffs) {
        return new Counts(
                0, 0, 0, maximum, 0, 0, 0, stuck, 0, 0, 0, failures, 0, 0, writeOffs, maximum, LimitReason.POLICY);
    }

    /** Adds a key's figures, but for its maximum and its limit. Of a key that has ended, only the running totals count. */
    public Counts plus(Counts key, boolean ended) {
        int present = ended ? 0 : 1;
        return new Counts(
                total + present * key.total,
                idle + present * key.idle,
                active + present * key.active,
                maximum,
                waiting + present * key.waiting,
                opening + present * key.opening,
                closing + present * key.closing,
                stuck + present * key.stuck,
                borrowed + key.borrowed,
                timeouts + key.timeouts,
                created + key.created,
                createFailures + key.createFailures,
                retired + key.retired,
                leaks + key.leaks,
                writeOffs + key.writeOffs,
                limit,
                limitReason);
    }
}
