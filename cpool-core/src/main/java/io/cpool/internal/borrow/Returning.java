package io.cpool.internal.borrow;

import io.cpool.ConnectionPool;
import io.cpool.RetireReason;
import io.cpool.internal.concurrent.StackRoom;
import io.cpool.internal.queue.Gate;
import io.cpool.internal.queue.Orphans;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.PoolState;
import org.jspecify.annotations.Nullable;

/** The end of a borrow, as the caller's thread runs it. With a fit connection and no queue, it takes no lock. */
public final class Returning<T> {
    private final String poolName;
    private final PoolState state;
    private final SlotTable<T> table;
    private final Gate gate;
    private final AdapterHooks<T> hooks;
    private final LockedReturns<T> locked;
    private final BorrowObserver observer;
    private final Orphans<T> orphans;
    private final Object owner;

    /** A return needs nothing but one compare-and-set. */
    private volatile boolean needsNoChecks;

    public Returning(
            String poolName,
            PoolState state,
            SlotTable<T> table,
            Gate gate,
            AdapterHooks<T> hooks,
            LockedReturns<T> locked,
            BorrowObserver observer,
            Orphans<T> orphans,
            Object owner) {
        this.poolName = poolName;
        this.state = state;
        this.table = table;
        this.gate = gate;
        this.hooks = hooks;
        this.locked = locked;
        this.observer = observer;
        this.orphans = orphans;
        this.owner = owner;
        refresh();
    }

    /** Takes note of a new policy or listener. */
    public synchronized void refresh() {
        observer.refresh();
        needsNoChecks = !observer.isActive() && hooks.isEmpty() && state.limits().maxUses == Long.MAX_VALUE;
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean belongsTo(Object pool) {
        return owner == pool;
    }

    public String poolName() {
        return poolName;
    }

    public void release(Slot<T> slot, long ticket) {
        try {
            table.setHint(slot, Thread.currentThread()); // first, since later loads would wait for the compare-and-set
            if (needsNoChecks && slot.returnAtOnce(ticket)) {
                becameIdle(slot);
            } else if (beginReturn(slot, ticket)) {
                RetireReason unfit = hooks.checkAndReset(slot);
                if (unfit == null && Slot.borrows(ticket) >= state.limits().maxUses) {
                    unfit = RetireReason.MAX_USES;
                }
                if (unfit == null && slot.endReturn(ticket)) {
                    becameIdle(slot);
                } else {
                    locked.retireOrRecheck(slot, unfit);
                }
            }
        } catch (Error e) {
            slot.orphanedTicket = ticket;
            orphans.exist = true;
            throw e;
        }
    }

    public void drop(Slot<T> slot, long ticket) {
        StackRoom.require();
        if (beginReturn(slot, ticket)) {
            locked.retireOrRecheck(slot, RetireReason.DROPPED);
        }
    }

    /** If the function throws, the connection is probed before its next borrow. */
    public <R extends @Nullable Object, E extends Exception> R applyAndRelease(
            Slot<T> slot, long ticket, ConnectionPool.Function<? super T, ? extends R, E> function) throws E {
        R result;
        try {
            result = function.apply(slot.resource());
        } catch (Throwable e) {
            try {
                slot.suspect();
                release(slot, ticket);
            } catch (Error another) {
                if (another != e) {
                    e.addSuppressed(another);
                }
            }
            throw e;
        }
        release(slot, ticket);
        return result;
    }

    /** Returns whether the caller now has to deal with the connection. */
    private boolean beginReturn(Slot<T> slot, long ticket) {
        if (!slot.beginReturn(ticket) || slot.isAbandoned()) {
            return false;
        }
        if (observer.isActive()) {
            observer.ended(slot);
        }
        return true;
    }

    private void becameIdle(Slot<T> slot) {
        table.becameIdle(slot);
        if (gate.mustReportReturns()) {
            locked.passOn(slot);
        }
    }
}
