package io.cpool.internal;

import io.cpool.internal.adapter.Outcomes;
import io.cpool.internal.adapter.ServerStatus;
import io.cpool.internal.housekeeping.Lifetimes;
import io.cpool.internal.housekeeping.Rechecks;
import io.cpool.internal.queue.Dispatcher;
import io.cpool.internal.queue.Starvation;
import io.cpool.internal.report.HealthChecks;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;

/** Passes a connection that was just opened or probed to the first waiter, and tells those who watch the server. */
final class Arrivals<T> implements Outcomes<T> {
    private final SlotTable<T> table;
    private final ServerStatus server;
    private final Starvation starvation;
    private final Dispatcher<T> dispatcher;
    private final HealthChecks checks;
    private final Lifetimes<T> lifetimes;
    private final Rechecks<T> rechecks;

    Arrivals(
            SlotTable<T> table,
            ServerStatus server,
            Starvation starvation,
            Dispatcher<T> dispatcher,
            HealthChecks checks,
            Lifetimes<T> lifetimes,
            Rechecks<T> rechecks) {
        this.table = table;
        this.server = server;
        this.starvation = starvation;
        this.dispatcher = dispatcher;
        this.checks = checks;
        this.lifetimes = lifetimes;
        this.rechecks = rechecks;
    }

    @Override
    public void opened(Slot<T> slot, long generationAtStart, long now) {
        lifetimes.track(slot, now);
        provedAlive(slot, generationAtStart, now);
    }

    @Override
    public void provedAlive(Slot<T> slot, long generationAtStart, long now) {
        boolean trusted = table.answered(slot, generationAtStart, now);
        if (trusted) {
            server.answered();
            starvation.end();
            checks.serverAnswered();
        }
        rechecks.answered(slot, now);
        dispatcher.dispatchClaimed(slot, now, trusted);
    }

    @Override
    public void createFailed(long startedAt) {
        checks.createFailed(startedAt);
    }
}
