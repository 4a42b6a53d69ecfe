package io.cpool.internal;

import io.cpool.internal.housekeeping.Sweeper;
import io.cpool.internal.plan.Planner;
import io.cpool.internal.queue.Dispatcher;
import io.cpool.internal.queue.Gate;
import io.cpool.internal.queue.Orphans;
import io.cpool.internal.queue.Starvation;
import io.cpool.internal.report.HealthChecks;
import io.cpool.internal.sizing.Sizer;
import io.cpool.internal.state.PoolState;

/**
 * The step that ends every change under the lock. It serves the queue from what is idle, then has connections found for
 * those who still wait. It looks at the state and not at the event, so there is no wake-up to forget.
 */
final class Reconciler<T> {
    private final PoolState state;
    private final Gate gate;
    private final Starvation starvation;
    private final Orphans<T> orphans;
    private final Sizer sizer;
    private final Dispatcher<T> dispatcher;
    private final Planner<T> planner;
    private final HealthChecks checks;
    private final Sweeper<T> sweeper;

    Reconciler(
            PoolState state,
            Gate gate,
            Starvation starvation,
            Orphans<T> orphans,
            Sizer sizer,
            Dispatcher<T> dispatcher,
            Planner<T> planner,
            HealthChecks checks,
            Sweeper<T> sweeper) {
        this.state = state;
        this.gate = gate;
        this.starvation = starvation;
        this.orphans = orphans;
        this.sizer = sizer;
        this.dispatcher = dispatcher;
        this.planner = planner;
        this.checks = checks;
        this.sweeper = sweeper;
    }

    void reconcile(long now) {
        orphans.clearAway();
        sizer.adjust(now);
        // Race: a releaser makes its slot idle, then asks the gate. We update the gate, then search for idle slots.
        // One of the two sees the other.
        updateGate();
        boolean anyIdle = dispatcher.dispatchIfNeeded(now, planner.isOneRequested());
        if (!state.isClosed()) {
            planner.plan(now, anyIdle);
            checks.settle(now, anyIdle);
            sweeper.keepSweeping();
        }
        updateGate();
    }

    void updateGate() {
        gate.update(checks.wantAnswer() || starvation.isStarved());
    }
}
