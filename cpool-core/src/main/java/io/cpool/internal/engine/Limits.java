package io.cpool.internal.engine;

import io.cpool.Heartbeat;
import io.cpool.PoolPolicy;
import io.cpool.Sizing;
import io.cpool.WhenUnavailable;
import io.cpool.internal.concurrent.Clock;
import java.time.Duration;

/** A policy as the engine reads it: times in nanoseconds, and "off" as a limit that is never reached. The size is in {@link Ceiling}. */
public final class Limits {
    private static final long RECHECK = 2 * Clock.SECOND;
    public final PoolPolicy policy;
    final boolean adaptive;
    final int minimumIdle;
    final int maxWaiters;
    final long maxUses;
    public final long connectionTimeout;
    final long lifetime;
    final long idleTimeout;
    final long keepalive;
    final long topUpInterval;
    final long sweepInterval;
    final long leakTimeout;
    public final long validationTimeout;
    public final long createTimeout;
    final boolean failsWhenUnavailable;
    final boolean probes;
    final boolean probesOnBorrow;

    /** A busy connection that has not answered a probe for this long gets one. */
    final long recheckAfter;

    /** A connection untouched for this long is probed before it is lent. */
    final long probeAfter;

    /** A connection untouched for this long is left to the slow path. */
    final long freshFor;

    /** A thread's last connection counts only in heavy traffic. Light traffic takes the lowest, so the rest idle out. */
    final long hintLife;

    public Limits(PoolPolicy policy) {
        this.policy = policy;
        adaptive = policy.sizing() == Sizing.ADAPTIVE;
        minimumIdle = policy.minimumIdle();
        maxWaiters = policy.maxWaiters() == 0 ? Integer.MAX_VALUE : policy.maxWaiters();
        maxUses = policy.maxUses() == 0 ? Long.MAX_VALUE : policy.maxUses();
        connectionTimeout = Clock.nanos(policy.connectionTimeout());
        lifetime = orNever(policy.maxLifetime());
        idleTimeout = orNever(policy.idleTimeout());
        Heartbeat heartbeat = policy.heartbeat();
        boolean keepsAlive = heartbeat == Heartbeat.INTERVALS || heartbeat == Heartbeat.BOTH;
        keepalive = keepsAlive ? orNever(policy.keepaliveTime()) : Clock.NEVER;
        topUpInterval = Clock.nanos(policy.housekeepingInterval());
        // Idle time is counted from up to one sweep late, and acted on up to another later.
        sweepInterval = Math.min(topUpInterval, idleTimeout / 8);
        leakTimeout = orNever(policy.leakTimeout());
        validationTimeout = Clock.nanos(policy.validationTimeout());
        createTimeout = Clock.nanos(policy.createTimeout());
        failsWhenUnavailable = policy.whenUnavailable() == WhenUnavailable.FAIL;
        probes = heartbeat != Heartbeat.NONE;
        // Race: another thread may touch a connection after we read the clock. Its age is then negative, and would
        // pass for "within 0".
        long window = policy.aliveBypassWindow().isZero() ? Long.MIN_VALUE : Clock.nanos(policy.aliveBypassWindow());
        probesOnBorrow = heartbeat == Heartbeat.LAZY || heartbeat == Heartbeat.BOTH;
        probeAfter = probesOnBorrow ? window : Clock.NEVER;
        // With keepalives alone, it is for a connection that is never idle long enough to get one.
        recheckAfter = !probesOnBorrow
                ? Math.min(Clock.NEVER, 2 * keepalive)
                : window > 0 ? Math.max(RECHECK, window) : Clock.NEVER;
        freshFor = Math.min(probeAfter, idleTimeout);
        hintLife = Math.min(freshFor, Clock.MILLISECOND);
    }

    private static long orNever(Duration time) {
        return time.isZero() ? Clock.NEVER : Clock.nanos(time);
    }
}
