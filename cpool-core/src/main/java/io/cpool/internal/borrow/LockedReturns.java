package io.cpool.internal.borrow;

import io.cpool.RetireReason;
import io.cpool.internal.adapter.Closer;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.housekeeping.Rechecks;
import io.cpool.internal.queue.Dispatcher;
import io.cpool.internal.queue.Gate;
import io.cpool.internal.queue.Starvation;
import io.cpool.internal.queue.Waiter;
import io.cpool.internal.slot.Slot;
import org.jspecify.annotations.Nullable;

/** The returns that need the lock: somebody waits for the connection, or it cannot simply become idle. */
public final class LockedReturns<T> {
    private final PoolLock lock;
    private final Clock clock;
    private final Gate gate;
    private final Dispatcher<T> dispatcher;
    private final Starvation starvation;
    private final Closer<T> closer;
    private final Rechecks<T> rechecks;

    public LockedReturns(
            PoolLock lock,
            Clock clock,
            Gate gate,
            Dispatcher<T> dispatcher,
            Starvation starvation,
            Closer<T> closer,
            Rechecks<T> rechecks) {
        this.lock = lock;
        this.clock = clock;
        this.gate = gate;
        this.dispatcher = dispatcher;
        this.starvation = starvation;
        this.closer = closer;
        this.rechecks = rechecks;
    }

    /** Gives a slot that has just become idle to the first waiter, or wakes that waiter to compete for it. */
    void passOn(Slot<T> slot) {
        long lentAt = slot.touchedAt(); // Race: first, since a newcomer may take the slot while we wait for the lock.
        lock.lock();
        try {
            long now = clock.now();
            starvation.returned(now);
            gate.borrowTook(now - lentAt);
            Waiter<?> competitor = gate.overtakableWaiter(now);
            if (competitor == null) {
                dispatcher.dispatchReturned(slot, now);
                lock.reconcile();
            } else {
                gate.stopReportingReturns();
                if (!competitor.isWokenToCompete()) {
                    competitor.setWokenToCompete(true);
                    competitor.wakeAfter(lock);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** Retires a returning slot, for this reason or the one that it was marked with. With neither, it is rechecked. */
    void retireOrRecheck(Slot<T> slot, @Nullable RetireReason reason) {
        lock.change(() -> {
            if (!slot.isInPool()) {
                return; // Race: a drain may have aborted it, or abandon() forgotten it.
            }
            long now = clock.now();
            starvation.returned(now);
            RetireReason why = reason != null ? reason : slot.retireReason();
            if (why != null) {
                closer.retire(slot, why);
            } else {
                slot.claimByForce();
                rechecks.recheck(slot, now);
            }
        });
    }
}
