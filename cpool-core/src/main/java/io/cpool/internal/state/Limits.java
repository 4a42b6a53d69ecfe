package io.cpool.internal.state;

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
    public final boolean adaptive;
    public final int minimumIdle;
    public final int maxWaiters;
    public final long maxUses;
    public final long connectionTimeout;
    public final long lifetime;
    public final long idleTimeout;
    public final long keepalive;
    public final long topUpInterval;
    public final long sweepInterval;
    public final long leakTimeout;
    public final long validationTimeout;
    public final long createTimeout;
    public final boolean failsWhenUnavailable;
    public final boolean probes;
    public final boolean probesOnBorrow;

    /** A busy connection that has not answered a probe for this long gets one. */
    public final long recheckAfter;

    /** A connection untouched for this long is probed before it is lent. */
    public final long probeAfter;

    /** A connection untouched for this long is left to the slow path. */
    public final long freshFor;

    /** A thread's last connection counts only in heavy traffic. Light traffic takes the lowest, so the rest idle out. */
    public final long hintLife;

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
        long configured = heartbeat == Heartbeat.INTERVALS || heartbeat == Heartbeat.BOTH
                ? orNever(policy.keepaliveTime())
                : Clock.NEVER;
        // Warm connections outlive idleTimeout, which users set below what their server tolerates.
        keepalive = configured == Clock.NEVER || configured < idleTimeout
                ? configured
                : Math.min(configured, Math.max(idleTimeout / 4 * 3, Clock.SECOND));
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
