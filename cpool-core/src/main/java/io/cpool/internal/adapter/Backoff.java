package io.cpool.internal.adapter;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.concurrent.Throttle;
import io.cpool.internal.observe.Events;
import org.jspecify.annotations.Nullable;

/** The latest failure to connect, and when the pool as a whole may try again. Needs the pool's lock. */
public final class Backoff {
    /** Under four attempts a second, yet soon enough that nobody notices the pause once the server is back. */
    private static final long PAUSE = 260 * Clock.MILLISECOND;

    private static final long PERMANENT_PAUSE = Clock.SECOND;

    /** A failure that nobody can explain may be a refused login, and servers lock accounts. */
    private static final long LONGEST_PAUSE = 3 * Clock.SECOND;

    private static final double JITTER = 0.3;
    private final PoolLock lock;
    private final Clock clock;
    private final Events events;
    private final Throttle warnings = new Throttle();
    private @Nullable CreateFailure failure;
    private long failingSince;
    private long failedAt;
    private long unexplainedSince;
    private long retryAt;
    private long streak;
    private long failures;
    private boolean warned;

    public Backoff(PoolLock lock, Clock clock, Events events) {
        this.lock = lock;
        this.clock = clock;
        this.events = events;
    }

    /** The failure of the latest create, or null if it succeeded. */
    public @Nullable CreateFailure failure() {
        return failure;
    }

    public boolean isPermanent() {
        return failure != null && failure.permanent();
    }

    public long failingSince() {
        return failingSince;
    }

    public long failedAt() {
        return failedAt;
    }

    public long retryAt() {
        return retryAt;
    }

    public long failures() {
        return failures;
    }

    void failed(CreateFailure latest, long now) {
        failingSince = failure == null ? now : failingSince;
        unexplainedSince = failure == null || failure.outage() || latest.outage() ? now : unexplainedSince;
        failedAt = now;
        failure = latest;
        failures++;
        long attempts = ++streak;
        long pause =
                latest.permanent() ? PERMANENT_PAUSE : Math.max(PAUSE, Math.min(LONGEST_PAUSE, now - unexplainedSince));
        retryAt = Math.max(retryAt, now + (long) (pause * (1 + JITTER * clock.jitter())));
        boolean loud = warnings.allows(now);
        warned |= loud;
        lock.log(() -> events.cannotConnect(latest.text(), attempts, loud));
    }

    void succeeded() {
        if (warned) {
            long attempts = streak;
            lock.log(() -> events.connectedAgain(attempts));
        }
        warned = false;
        streak = 0;
        forget();
    }

    /** Allows an attempt at once, because what failed before says nothing about it. */
    void forget() {
        failure = null;
        retryAt = 0;
    }
}
