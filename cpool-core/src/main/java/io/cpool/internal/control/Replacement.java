package io.cpool.internal.control;

import io.cpool.RetireReason;
import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.adapter.Closer;
import io.cpool.internal.adapter.Opener;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.housekeeping.Housekeeping;
import io.cpool.internal.queue.Starvation;
import io.cpool.internal.queue.WaitQueue;
import io.cpool.internal.report.HealthChecks;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.PoolState;

/** Lets go of every connection, while the pool lives on. Each method takes the lock. */
public final class Replacement<T> {
    private final PoolLock lock;
    private final PoolState state;
    private final SlotTable<T> table;
    private final AdapterCalls calls;
    private final Opener<T> opener;
    private final Closer<T> closer;
    private final WaitQueue<T> queue;
    private final Starvation starvation;
    private final HealthChecks checks;
    private final Housekeeping<T> housekeeping;

    public Replacement(
            PoolLock lock,
            PoolState state,
            SlotTable<T> table,
            AdapterCalls calls,
            Opener<T> opener,
            Closer<T> closer,
            WaitQueue<T> queue,
            Starvation starvation,
            HealthChecks checks,
            Housekeeping<T> housekeeping) {
        this.lock = lock;
        this.state = state;
        this.table = table;
        this.calls = calls;
        this.opener = opener;
        this.closer = closer;
        this.queue = queue;
        this.starvation = starvation;
        this.checks = checks;
        this.housekeeping = housekeeping;
    }

    public void rotate() {
        lock.change(() -> {
            opener.startAfresh();
            closer.retireAllWhenFree(RetireReason.ROTATED);
        });
    }

    public void abandon() {
        lock.change(() -> {
            for (Slot<T> slot : table.list()) {
                slot.abandon();
                table.remove(slot);
                lock.afterUnlock(slot::cancelWatch);
            }
            calls.abandon();
            starvation.end();
            opener.startAfresh();
            if (queue.isEmpty() && !checks.wantWarmth() && !checks.wantAnswer()) {
                state.markUnused();
            }
            housekeeping.reschedule();
        });
    }
}
