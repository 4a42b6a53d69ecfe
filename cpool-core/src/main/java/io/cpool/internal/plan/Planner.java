package io.cpool.internal.plan;

import io.cpool.internal.queue.Refusal;
import io.cpool.internal.queue.WaitQueue;
import io.cpool.internal.report.HealthChecks;
import io.cpool.internal.report.Refusals;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.Sharing;

/** Finds connections for those whom no idle one could serve: first by probing, then by opening. Needs the pool's lock. */
public final class Planner<T> {
    private final SlotTable<T> table;
    private final WaitQueue<T> queue;
    private final HealthChecks checks;
    private final Refusals refusals;
    private final ProbePlanner<T> probes;
    private final OpenPlanner opens;
    private final MinimumIdle minimumIdle;
    private final FailFast failFast;
    private final Sharing sharing;
    private boolean oneRequested;

    public Planner(
            SlotTable<T> table,
            WaitQueue<T> queue,
            HealthChecks checks,
            Refusals refusals,
            ProbePlanner<T> probes,
            OpenPlanner opens,
            MinimumIdle minimumIdle,
            FailFast failFast,
            Sharing sharing) {
        this.table = table;
        this.queue = queue;
        this.checks = checks;
        this.refusals = refusals;
        this.probes = probes;
        this.opens = opens;
        this.minimumIdle = minimumIdle;
        this.failFast = failFast;
        this.sharing = sharing;
    }

    /** Asks once for a ready connection, for a borrower who does not wait for it. */
    public void requestOne() {
        oneRequested = true;
    }

    public boolean isOneRequested() {
        return oneRequested;
    }

    public void plan(long now, boolean anyIdle) {
        oneRequested |= failFast.wantsAttempt(now) || sharing.isOneRequested();
        probeAndOpen(now, anyIdle);
        failFast.refuseIfDown(now); // last, so that those who are refused have set an attempt going
    }

    private void probeAndOpen(long now, boolean anyIdle) {
        boolean waitedFor = !queue.isEmpty() || checks.wantAnswer();
        int demand = Math.max(queue.size(), waitedFor || oneRequested ? 1 : 0);
        oneRequested = false;
        int unmet = demand == 0 ? 0 : probes.probeFor(demand, queue.first(), anyIdle, now);
        int missing = Math.max(unmet, minimumIdle.missing(checks.wantWarmth()));
        if (missing <= 0) {
            return;
        }
        switch (opens.open(missing, now)) {
            case STARTED -> minimumIdle.attempted();
            case PERMANENT_FAILURE -> giveUp();
            case NO_ROOM -> {
                if (waitedFor) {
                    probes.abortSilentProbe(now);
                }
            }
            case WAITING -> {}
        }
    }

    /** Fails those whose only prospect was a create. */
    private void giveUp() {
        Refusal refusal = refusals.cannotConnect();
        checks.permanentFailure(refusal);
        if (table.size() == 0) {
            queue.refuseAll(refusal);
        }
    }
}
