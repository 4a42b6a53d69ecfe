package io.cpool.internal.engine;

import io.cpool.NotReusableException;
import io.cpool.RetireReason;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.StackRoom;
import io.cpool.internal.observe.LeakWatch;
import org.jspecify.annotations.Nullable;

/** The end of a borrow, as the caller's thread runs it. With a fit connection and no queue, it takes no lock. */
public final class Returning<T> {
    /**
     * A thread has run out of stack while it had a connection inside the pool. It sets this and the slot's {@code
     * lostTicket}, since it may have no room for a call. Checking for room first would cost several borrows' time.
     */
    volatile boolean anyLost;

    private final Engine<T> engine;

    // The pool's, of which the fast path uses only what needs no lock.
    private final SlotTable<T> table;
    private final Dispatcher<T> dispatcher;

    // Written under this object's monitor.
    private volatile boolean callsIsBroken;
    private volatile boolean callsReset;

    /** Somebody must hear of each borrow. It stays set, for the borrows that are under way. */
    private volatile boolean observed;

    /** A return needs nothing but one compare-and-set. */
    private volatile boolean plain;

    Returning(Engine<T> engine, SlotTable<T> table, Dispatcher<T> dispatcher) {
        this.engine = engine;
        this.table = table;
        this.dispatcher = dispatcher;
    }

    synchronized void callOnReturn(boolean isBroken, boolean reset) {
        callsIsBroken = isBroken;
        callsReset = reset;
        refresh();
    }

    /** Takes note of a new policy or listener. */
    public synchronized void refresh() {
        Limits limits = engine.limits();
        boolean watched =
                observed || engine.events.listeners().hasBorrowListeners() || limits.leakTimeout != Clock.NEVER;
        plain = !watched && !callsIsBroken && !callsReset && limits.maxUses == Long.MAX_VALUE;
        observed = watched; // Race: last, so that the end of each borrow that is announced is announced too.
    }

    boolean isObserved() {
        return observed;
    }

    /** Whether it is this pool's, or one of its keys'. */
    @SuppressWarnings("ReferenceEquality")
    public boolean belongsTo(Foundation foundation) {
        return engine.foundation == foundation;
    }

    public String poolName() {
        return engine.events.poolName();
    }

    public void release(Slot<T> slot, long ticket) {
        try {
            table.setHint(slot, Thread.currentThread()); // First, since later loads would wait for the compare-and-set.
            if (plain && slot.returnAtOnce(ticket)) {
                becameIdle(slot);
            } else if (beginReturn(slot, ticket)) {
                RetireReason unfit = checkAndReset(slot, ticket);
                if (unfit == null && slot.endReturn(ticket)) {
                    becameIdle(slot);
                } else {
                    retireOrRecheck(slot, unfit);
                }
            }
        } catch (Error e) {
            slot.lostTicket = ticket;
            anyLost = true;
            throw e;
        }
    }

    /** For a borrower whose work has failed, so that the connection is probed before its next borrow. */
    public void releaseAsSuspect(Slot<T> slot, long ticket) {
        if (slot.isBorrowedWith(ticket)) {
            slot.suspect();
        }
        release(slot, ticket);
    }

    public void drop(Slot<T> slot, long ticket) {
        StackRoom.require();
        if (beginReturn(slot, ticket)) {
            engine.lock.changeWithStackChecked(() -> engine.dispatcher().returnedUnfit(slot, RetireReason.DROPPED));
        }
    }

    /** Returns whether the caller now has to deal with the connection. */
    private boolean beginReturn(Slot<T> slot, long ticket) {
        if (!slot.beginReturn(ticket) || slot.isAbandoned()) {
            return false;
        }
        if (observed) {
            announceEnd(slot);
        }
        return true;
    }

    private void announceEnd(Slot<T> slot) {
        long held = engine.clock.now() - slot.touchedAt();
        LeakWatch watch = slot.watch();
        if (watch != null) {
            slot.watchWith(null);
            watch.returned(slot.id(), held);
        }
        engine.events.listeners().returned(held);
    }

    /** Readies a returning slot for its next borrow. Returns why it must be retired instead, or null. */
    private @Nullable RetireReason checkAndReset(Slot<T> slot, long ticket) {
        boolean resetting = false;
        try {
            if (callsIsBroken && engine.adapter.isBroken(slot.resource())) {
                return RetireReason.DEAD;
            }
            resetting = true;
            if (callsReset) {
                engine.adapter.reset(slot.resource());
            }
            return Slot.borrows(ticket) >= engine.limits().maxUses ? RetireReason.MAX_USES : null;
        } catch (Throwable e) {
            engine.events.adapterThrewOnCaller(resetting ? "reset" : "isBroken", slot.id(), e);
            return !resetting
                    ? RetireReason.DEAD
                    : e instanceof NotReusableException ? RetireReason.NOT_REUSABLE : RetireReason.RESET_FAILED;
        }
    }

    private void retireOrRecheck(Slot<T> slot, @Nullable RetireReason reason) {
        engine.lock.changeAndReconcile(() -> engine.dispatcher().returnedUnfit(slot, reason));
    }

    private void becameIdle(Slot<T> slot) {
        table.becameIdle(slot);
        if (dispatcher.mustReportReturns()) {
            report(slot);
        }
    }

    private void report(Slot<T> slot) {
        long lentAt = slot.touchedAt(); // Race: first, since a newcomer may take the slot while we wait for the lock.
        engine.lock.withoutReconciling(() -> engine.dispatcher().returned(slot, lentAt));
    }

    /** Does what {@link #anyLost} describes, for a caller that has room for a call. */
    void lose(Slot<T> slot, long ticket) {
        slot.lostTicket = ticket;
        anyLost = true;
    }

    /** A step of reconciling, which deals with what {@link #anyLost} tells of. */
    void retireLost() {
        if (anyLost) {
            anyLost = false; // Race: first, so that another is not missed.
            engine.dispatcher().somethingMayBeIdle(); // The thread may have failed to report a return.
            engine.queue().removeGone();
            for (Slot<T> slot : table.list()) {
                long word = slot.word();
                if (Slot.isBorrowed(word) && Slot.borrows(word) == Slot.borrows(slot.lostTicket)) {
                    engine.tasks().retire(slot, RetireReason.DROPPED);
                }
            }
        }
    }
}
