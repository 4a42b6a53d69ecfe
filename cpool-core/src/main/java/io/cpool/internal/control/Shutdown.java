package io.cpool.internal.control;

import io.cpool.internal.adapter.CreateFailure;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.concurrent.Workers;
import io.cpool.internal.housekeeping.Housekeeping;
import io.cpool.internal.observe.Listeners;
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
    private final Listeners listeners;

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
            Listeners listeners) {
        this.lock = lock;
        this.state = state;
        this.queue = queue;
        this.checks = checks;
        this.refusals = refusals;
        this.drain = drain;
        this.housekeeping = housekeeping;
        this.pendingCalls = pendingCalls;
        this.workers = workers;
        this.listeners = listeners;
    }

    public void close() {
        stopLending();
        pendingCalls.await();
        workers.stop();
        workers.awaitEnd();
        listeners.closed();
    }

    public void drainAndClose(long timeout) {
        stopLending();
        drain.await(timeout);
        abortBorrowed();
        close();
    }

    /** Refuses borrowers, and begins to close the connections. It does not wait. */
    public void stopLending() {
        lock.change(() -> {
            state.close();
            Refusal refusal = refusals.closed();
            queue.refuseAll(refusal);
            checks.refuseAll(refusal);
            drain.begin();
            housekeeping.reschedule();
        });
    }

    public void abortBorrowed() {
        drain.abortBorrowed();
    }

    /** For a key whose adapter could not be made. Needs the pool's lock. */
    public void refuseWaiters(CreateFailure failure) {
        queue.refuseAll(refusals.noAdapter(failure));
    }
}
