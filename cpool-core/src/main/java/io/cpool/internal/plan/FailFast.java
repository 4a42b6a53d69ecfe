package io.cpool.internal.plan;

import io.cpool.internal.adapter.Backoff;
import io.cpool.internal.queue.WaitQueue;
import io.cpool.internal.report.Health;
import io.cpool.internal.report.Refusals;
import io.cpool.internal.state.PoolState;
import io.cpool.internal.state.Sharing;

/** Carries out {@code whenUnavailable: FAIL}. Needs the pool's lock. */
public final class FailFast {
    private final PoolState state;
    private final WaitQueue<?> queue;
    private final Health<?> health;
    private final Refusals refusals;
    private final Backoff backoff;
    private final Sharing sharing;

    public FailFast(
            PoolState state,
            WaitQueue<?> queue,
            Health<?> health,
            Refusals refusals,
            Backoff backoff,
            Sharing sharing) {
        this.state = state;
        this.queue = queue;
        this.health = health;
        this.refusals = refusals;
        this.backoff = backoff;
        this.sharing = sharing;
    }

    /** Nobody waits, so the pool must go on trying by itself. Not after a refused login, though: servers lock accounts. */
    boolean wantsAttempt(long now) {
        return isDown(now) && state.isRunning() && !backoff.isPermanent();
    }

    void refuseIfDown(long now) {
        if (!queue.isEmpty() && isDown(now)) {
            queue.refuseAll(refusals.unavailable());
            sharing.requestOne(now); // or, with the total reached, the key would never try again
        }
    }

    private boolean isDown(long now) {
        return state.limits().failsWhenUnavailable && health.isKnownDown(now);
    }
}
