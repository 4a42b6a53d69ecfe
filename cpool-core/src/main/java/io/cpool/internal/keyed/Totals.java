package io.cpool.internal.keyed;

import io.cpool.LimitReason;
import io.cpool.PoolStats;

/** Adds up the stats of keys. */
final class Totals {
    static final PoolStats NONE = emptyUnder(0);

    private Totals() {}

    static PoolStats add(PoolStats a, PoolStats b) {
        return new PoolStats(
                a.total() + b.total(),
                a.idle() + b.idle(),
                a.active() + b.active(),
                a.maximum() + b.maximum(),
                a.waiting() + b.waiting(),
                a.opening() + b.opening(),
                a.closing() + b.closing(),
                a.stuck() + b.stuck(),
                a.borrowed() + b.borrowed(),
                a.timeouts() + b.timeouts(),
                a.created() + b.created(),
                a.createFailures() + b.createFailures(),
                a.retired() + b.retired(),
                a.leaks() + b.leaks(),
                a.writeOffs() + b.writeOffs(),
                a.maximum() + b.maximum(),
                LimitReason.POLICY);
    }

    static PoolStats withMaximum(PoolStats stats, int maximum) {
        return add(stats, emptyUnder(maximum - stats.maximum()));
    }

    static PoolStats of(KeyCalls calls) {
        return new PoolStats(
                0, 0, 0, 0, 0, 0, 0, calls.stuck(), 0, 0, 0, 0, 0, 0, calls.writeOffs(), 0, LimitReason.POLICY);
    }

    private static PoolStats emptyUnder(int maximum) {
        return new PoolStats(0, 0, 0, maximum, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, maximum, LimitReason.POLICY);
    }

    /** Keeps only the running totals. A {@code forKey} that failed counts as a failure to open a connection. */
    static PoolStats ofEnded(PoolStats stats, boolean forKeyFailed) {
        return new PoolStats(
                0,
                0,
                0,
                0,
                0,
                0,
                0,
                0,
                stats.borrowed(),
                stats.timeouts(),
                stats.created(),
                stats.createFailures() + (forKeyFailed ? 1 : 0),
                stats.retired(),
                stats.leaks(),
                stats.writeOffs(),
                0,
                LimitReason.POLICY);
    }
}
