package io.cpool.internal.queue;

import io.cpool.RetireReason;
import io.cpool.internal.adapter.Closer;
import io.cpool.internal.slot.Borrow;
import io.cpool.internal.slot.Fitness;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.Sharing;

/** Gives free connections to waiters, in order, and retires those that are not fit to lend. Needs the pool's lock. */
public final class Dispatcher<T> {
    private final SlotTable<T> table;
    private final Ceiling ceiling;
    private final Fitness<T> fitness;
    private final Closer<T> closer;
    private final WaitQueue<T> queue;
    private final Gate gate;
    private final Orphans<T> orphans;
    private final Sharing sharing;

    public Dispatcher(
            SlotTable<T> table,
            Ceiling ceiling,
            Fitness<T> fitness,
            Closer<T> closer,
            WaitQueue<T> queue,
            Gate gate,
            Orphans<T> orphans,
            Sharing sharing) {
        this.table = table;
        this.ceiling = ceiling;
        this.fitness = fitness;
        this.closer = closer;
        this.queue = queue;
        this.gate = gate;
        this.orphans = orphans;
        this.sharing = sharing;
    }

    /** Lends or retires what idle connections it can, unless nobody cares or none can be idle. Says if any are left. */
    public boolean dispatchIfNeeded(long now, boolean oneRequested) {
        boolean anyIdle = !gate.knowsNothingIsIdle() && (gate.mustReportReturns() || oneRequested) && dispatchAll(now);
        gate.searched(anyIdle);
        return anyIdle;
    }

    /** Like {@link #dispatchIfNeeded}, but always searches, and only until the queue is empty. */
    public void dispatchToWaiters(long now) {
        for (Slot<T> slot = table.firstIdle(), next; slot != null && !queue.isEmpty(); slot = next) {
            next = table.nextIdle(slot);
            dispatch(slot, now);
        }
    }

    private boolean dispatchAll(long now) {
        boolean anyIdle = false;
        for (Slot<T> slot = table.firstIdle(), next; slot != null; slot = next) {
            next = table.nextIdle(slot);
            anyIdle |= dispatch(slot, now);
        }
        return anyIdle;
    }

    /** Takes a slot that its holder has just made idle. */
    public void dispatchReturned(Slot<T> slot, long now) {
        // Race: the slot may have been retired or abandoned while its holder waited for the lock.
        if (slot.isInPool() && dispatch(slot, now)) {
            gate.somethingMayBeIdle();
        }
    }

    /** Takes a claimed slot. If it has just answered, a waiter gets it unasked, or a window of 0 would never end. */
    public void dispatchClaimed(Slot<T> slot, long now, boolean answered) {
        Waiter<T> first = queue.first();
        RetireReason reason = fitness.reasonToRetire(slot, now, first != null);
        if (reason != null) {
            closer.retire(slot, reason);
        } else if (Slot.isReserved(slot.word()) || ceiling.isOverLimit()) {
            table.setAside(slot, slot.word());
            slot.unclaim();
        } else if (first != null && answered) {
            lend(slot, slot.word(), first, now);
        } else {
            slot.unclaim();
            table.becameIdle(slot);
            gate.somethingMayBeIdle();
        }
    }

    /** Lends or retires the slot if it can. Returns whether it is left idle. */
    private boolean dispatch(Slot<T> slot, long now) {
        // Race: a newcomer may take the slot at any point below. Its return will be reported.
        long word = slot.word();
        if (!Slot.isIdle(word) || Slot.isReserved(word)) {
            return false;
        }
        Waiter<T> first = queue.first();
        RetireReason reason = fitness.reasonToRetireIdle(slot, now, first != null);
        if (reason == null
                && first != null
                && sharing.mustYield(slot.times().createdAt(), queue.oldestArrival(), now)) {
            reason = RetireReason.EVICTED;
        }
        if (reason != null) {
            if (slot.claim(word)) {
                closer.retire(slot, reason);
            }
        } else if (ceiling.isOverLimit()) {
            table.setAside(slot, word);
        } else if (first != null && isReadyFor(first, slot, word, now)) {
            lend(slot, word, first, now);
        } else {
            return true;
        }
        return false;
    }

    private boolean isReadyFor(Waiter<T> waiter, Slot<T> slot, long word, long now) {
        return !fitness.needsProbe(slot, now)
                || (waiter.mode() == Waiter.Mode.TRYING && fitness.hasJustAnswered(slot, word, now));
    }

    private void lend(Slot<T> slot, long word, Waiter<T> waiter, long now) {
        long ticket = slot.lend(word, waiter.thread(), now);
        if (ticket != Slot.NO_TICKET) {
            fitness.trustIfNeverProbed(slot);
            queue.serve(waiter, new Borrow<>(slot, ticket));
            if (waiter.orphaned) { // Race: it looked for its borrow before there was one.
                slot.orphanedTicket = ticket;
                orphans.exist = true;
            }
        }
    }
}
