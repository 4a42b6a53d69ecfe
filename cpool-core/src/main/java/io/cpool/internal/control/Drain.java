package io.cpool.internal.control;

import io.cpool.RetireReason;
import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.adapter.CallKind;
import io.cpool.internal.adapter.Closer;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.observe.Events;
import io.cpool.internal.report.Holders;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;

/** Empties a closed pool of its connections. */
public final class Drain<T> {
    private final PoolLock lock;
    private final SlotTable<T> table;
    private final AdapterCalls calls;
    private final Closer<T> closer;
    private final Holders<T> holders;
    private final Events events;

    public Drain(
            PoolLock lock,
            SlotTable<T> table,
            AdapterCalls calls,
            Closer<T> closer,
            Holders<T> holders,
            Events events) {
        this.lock = lock;
        this.table = table;
        this.calls = calls;
        this.closer = closer;
        this.holders = holders;
        this.events = events;
    }

    /** Closes the idle connections now, and the others as they come free. Needs the pool's lock. */
    void begin() {
        closer.retireAllWhenFree(RetireReason.CLOSED);
        table.list().forEach(slot -> lock.afterUnlock(slot::cancelWatch));
    }

    /** Waits at most this long for the borrowed connections. */
    void await(long timeout) {
        lock.await(() -> table.size() == calls.count(CallKind.PROBE), timeout);
    }

    /** Aborts them, and logs their holders. */
    void abortBorrowed() {
        lock.change(() -> {
            String heldBy = holders.describeAll();
            int aborted = 0;
            for (Slot<T> slot : table.list()) {
                // Race: a marked slot that is borrowed now stays so until its holder has had the lock.
                if (Slot.isBorrowed(slot.word())) {
                    closer.abort(slot, RetireReason.CLOSED);
                    aborted++;
                }
            }
            if (aborted > 0) {
                lock.afterUnlock(() -> events.abortedAtClose(heldBy));
            }
        });
    }
}
