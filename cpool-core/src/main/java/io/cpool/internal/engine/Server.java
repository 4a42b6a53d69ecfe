package io.cpool.internal.engine;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.Throttle;
import org.jspecify.annotations.Nullable;

/** What creates and probes have shown of the server: whether it answers, what is slow for it, and when to try again. */
final class Server {
    private static final long SLOW_PROBE = 50 * Clock.MILLISECOND;
    private static final long SILENT_PROBE = 500 * Clock.MILLISECOND;

    /** A probe that takes longer than this would be felt by a borrower who has to wait for it. */
    private static final long NOTICEABLE = Clock.MILLISECOND;

    /**
     * At this pace the attempts of one default createTimeout fit in a default pool, so there is always room for a fresh
     * one when the network heals.
     */
    private static final long SLOW_CREATE = 1_250 * Clock.MILLISECOND;

    /** Under four attempts a second, yet soon enough that nobody notices the pause once the server is back. */
    private static final long PAUSE = 260 * Clock.MILLISECOND;

    private static final long PERMANENT_PAUSE = Clock.SECOND;

    /** A failure that nobody can explain may be a refused login, and servers lock accounts. */
    private static final long LONGEST_PAUSE = 3 * Clock.SECOND;

    private static final double JITTER = 0.3;

    private final Engine<?> engine;

    // Guarded by the pool's lock.
    private final MedianTime createTime = new MedianTime();
    private final MedianTime probeTime = new MedianTime();
    private final Throttle warnings = new Throttle();
    private boolean inDoubt;
    private boolean lastCreateHung;
    private @Nullable CreateFailure failure;
    private long failingSince;
    private long failedAt;
    private long unexplainedSince;
    private long retryAt;
    private long streak;
    private long failures;
    private boolean warned;

    Server(Engine<?> engine) {
        this.engine = engine;
    }

    /** Whether the server has not answered since it was last asked, or since a connection broke. */
    boolean isInDoubt() {
        return inDoubt;
    }

    void doubt() {
        inDoubt = true;
    }

    void answered() {
        inDoubt = false;
    }

    void probeTook(long nanos) {
        probeTime.add(nanos);
    }

    void createTook(long nanos) {
        createTime.add(nanos);
        lastCreateHung = false;
    }

    void createSucceeded() {
        if (warned) {
            long attempts = streak;
            engine.lock.log(() -> engine.events.connectedAgain(attempts));
        }
        warned = false;
        streak = 0;
        forgetFailure();
    }

    void createFailed(CreateFailure latest, long startedAt, long now) {
        lastCreateHung = now - startedAt >= slowCreateAfter();
        failingSince = failure == null ? now : failingSince;
        unexplainedSince = failure == null || failure.outage() || latest.outage() ? now : unexplainedSince;
        failedAt = now;
        failure = latest;
        failures++;
        long attempts = ++streak;
        long pause =
                latest.permanent() ? PERMANENT_PAUSE : Math.max(PAUSE, Math.min(LONGEST_PAUSE, now - unexplainedSince));
        retryAt = Math.max(retryAt, now + (long) (pause * (1 + JITTER * engine.clock.jitter())));
        boolean loud = warnings.allows(now);
        warned |= loud;
        engine.lock.log(() -> engine.events.cannotConnect(latest.text(), attempts, loud));
    }

    /** Allows an attempt at once, because what failed before says nothing about it. */
    void forgetFailure() {
        failure = null;
        retryAt = 0;
    }

    /** The failure of the latest create, or null if it succeeded. */
    @Nullable
    CreateFailure failure() {
        return failure;
    }

    /** Whether the latest create failed in a way that waiting will not cure. */
    boolean refusesForGood() {
        return failure != null && failure.permanent();
    }

    boolean lastCreateHung() {
        return lastCreateHung;
    }

    long failingSince() {
        return failingSince;
    }

    long failedAt() {
        return failedAt;
    }

    long retryAt() {
        return retryAt;
    }

    long failuresSoFar() {
        return failures;
    }

    boolean hasEverConnected() {
        return createTime.isKnown();
    }

    long createTime() {
        return createTime.nanos();
    }

    /** After this long, another create starts beside one. */
    long slowCreateAfter() {
        return Math.max(SLOW_CREATE, createTime.nanos() * 3 / 2);
    }

    /** After this long, other probes start beside one. */
    long slowProbeAfter() {
        return Math.max(SLOW_PROBE, 2 * probeTime.nanos());
    }

    /** After this long, a probe may be aborted to make room. */
    long silentProbeAfter() {
        return Math.max(SILENT_PROBE, Math.max(createTime.nanos(), 2 * probeTime.nanos()));
    }

    boolean probesAreNoticeable() {
        return probeTime.nanos() > NOTICEABLE;
    }

    boolean probesMayBeNoticeable() {
        return !probeTime.isKnown() || probesAreNoticeable();
    }
}
