package io.cpool.internal.queue;

import io.cpool.RetireReason;
import io.cpool.internal.adapter.Closer;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;

/** Clears away the waiters and borrows of threads that got an error inside the pool, such as a stack overflow. */
public final class Orphans<T> {
    /** Such a thread marks its waiter or slot, then sets this. It may have no stack for a call. */
    public volatile boolean exist;

    private final WaitQueue<T> queue;
    private final SlotTable<T> table;
    private final Gate gate;
    private final Closer<T> closer;

    public Orphans(WaitQueue<T> queue, SlotTable<T> table, Gate gate, Closer<T> closer) {
        this.queue = queue;
        this.table = table;
        this.gate = gate;
        this.closer = closer;
    }

    /** Needs the pool's lock. */
    public void clearAway() {
        if (!exist) {
            return;
        }
        exist = false; // Race: first, so that another is not missed.
        gate.somethingMayBeIdle(); // the thread may have failed to report a return
        for (Waiter<T> waiter = queue.first(), next; waiter != null; waiter = next) {
            next = waiter.next();
            if (waiter.orphaned) {
                queue.remove(waiter);
            }
        }
        for (Slot<T> slot : table.list()) {
            long word = slot.word();
            if (Slot.isBorrowed(word) && Slot.borrows(word) == Slot.borrows(slot.orphanedTicket)) {
                closer.retire(slot, RetireReason.DROPPED);
            }
        }
    }
}
