package io.cpool.internal.control;

import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.concurrent.Workers;
import io.cpool.internal.housekeeping.Housekeeping;
import io.cpool.internal.observe.Events;
import io.cpool.internal.queue.Refusal;
import io.cpool.internal.queue.WaitQueue;
import io.cpool.internal.report.HealthChecks;
import io.cpool.internal.report.Refusals;
import io.cpool.internal.state.PoolState;

/** Closes a pool, at once or after its borrowers have had time to finish. Each method takes the lock. */
public final class Shutdown<T> {
    private final PoolLock lock;
    private final PoolState state;
    private final WaitQueue<T> queue;
    private final HealthChecks checks;
    private final Refusals refusals;
    private final Drain<T> drain;
    private final Housekeeping<T> housekeeping;
    private final PendingAdapterCalls pendingCalls;
    private final Workers workers;
    private final Events events;

    public Shutdown(
            PoolLock lock,
            PoolState state,
            WaitQueue<T> queue,
            HealthChecks checks,
            Refusals refusals,
            Drain<T> drain,
            Housekeeping<T> housekeeping,
            PendingAdapterCalls pendingCalls,
            Workers workers,
            Events events) {
        this.lock = lock;
        this.state = state;
        this.queue = queue;
        this.checks = checks;
        this.refusals = refusals;
        this.drain = drain;
        this.housekeeping = housekeeping;
        this.pendingCalls = pendingCalls;
        this.workers = workers;
        this.events = events;
    }

    public void close() {
        stopLending();
        pendingCalls.await();
        workers.stop();
        workers.awaitEnd();
        events.closed();
    }

    public void drainAndClose(long timeout) {
        stopLending();
        drain.awaitThenAbort(timeout);
        close();
    }

    private void stopLending() {
        lock.change(() -> {
            state.close();
            Refusal refusal = refusals.closed();
            queue.refuseAll(refusal);
            checks.refuseAll(refusal);
            drain.begin();
            housekeeping.reschedule();
        });
    }
}
