package io.cpool.internal.engine;

import io.cpool.internal.concurrent.Timers;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** When a connection was opened, last answered and went idle, and the timers that count from then. The pool's lock guards it. */
final class SlotTimes {
    private final long createdAt;
    private final double jitter;

    private long idleSince;
    private long borrowsWhenIdle;
    private long keptAliveAt;
    private long answeredAt;
    private long borrowsWhenAnswered;
    private boolean answeredTooEarly;
    private @Nullable Future<?> lifetimeTimer;
    private @Nullable Future<?> recheckTimer;

    SlotTimes(long now, double jitter) {
        this.jitter = jitter;
        createdAt = now;
        idleSince = now;
    }

    long createdAt() {
        return createdAt;
    }

    /** From 0 to 1, drawn once. It spreads the times at which connections expire and are rechecked. */
    double jitter() {
        return jitter;
    }

    /** When it went idle after this many borrows. The first estimate for each stands. */
    long idleSince(long borrows, long estimate) {
        if (borrowsWhenIdle != borrows) {
            borrowsWhenIdle = borrows;
            idleSince = estimate;
        }
        return idleSince;
    }

    long keptAliveAt() {
        return keptAliveAt;
    }

    void keptAlive(long now) {
        keptAliveAt = now;
    }

    long answeredAt() {
        return answeredAt;
    }

    /** Notes an answer, and says whether it counts. One that is out of date counts if the last one did not. */
    boolean answered(long now, long borrows, boolean upToDate) {
        answeredAt = now;
        borrowsWhenAnswered = borrows;
        answeredTooEarly = !upToDate && !answeredTooEarly;
        return !answeredTooEarly;
    }

    /** Whether its latest answer did not count, so that it has to be asked again. */
    boolean answeredTooEarly() {
        return answeredTooEarly;
    }

    boolean hasAnsweredSince(long borrows) {
        return borrowsWhenAnswered == borrows;
    }

    /** Replaces the timer for lifetime and keepalive. */
    void setLifetimeTimer(@Nullable Future<?> timer) {
        Timers.cancel(lifetimeTimer);
        lifetimeTimer = timer;
    }

    /** Replaces the timer for the probe of a busy connection. */
    void setRecheckTimer(@Nullable Future<?> timer) {
        Timers.cancel(recheckTimer);
        recheckTimer = timer;
    }
}
