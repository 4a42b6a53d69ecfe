package io.cpool.internal.borrow;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.plan.Planner;
import io.cpool.internal.queue.Dispatcher;
import io.cpool.internal.queue.Refusal;
import io.cpool.internal.queue.Starvation;
import io.cpool.internal.queue.WaitQueue;
import io.cpool.internal.queue.Waiter;
import io.cpool.internal.report.Refusals;
import io.cpool.internal.sizing.Sizer;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.PoolState;

/** How a borrower joins and leaves the queue. Each method takes the lock, which serves the queue after each change. */
public final class Queueing<T> {
    private final PoolLock lock;
    private final Clock clock;
    private final PoolState state;
    private final SlotTable<T> table;
    private final WaitQueue<T> queue;
    private final Dispatcher<T> dispatcher;
    private final Planner<T> planner;
    private final Sizer sizer;
    private final Starvation starvation;
    private final Refusals refusals;

    public Queueing(
            PoolLock lock,
            Clock clock,
            PoolState state,
            SlotTable<T> table,
            WaitQueue<T> queue,
            Dispatcher<T> dispatcher,
            Planner<T> planner,
            Sizer sizer,
            Starvation starvation,
            Refusals refusals) {
        this.lock = lock;
        this.clock = clock;
        this.state = state;
        this.table = table;
        this.queue = queue;
        this.dispatcher = dispatcher;
        this.planner = planner;
        this.sizer = sizer;
        this.starvation = starvation;
        this.refusals = refusals;
    }

    /** Queues a waiter, or refuses it. */
    void join(Waiter<T> waiter) {
        lock.change(() -> {
            state.markUsed();
            int maxWaiters = state.limits().maxWaiters;
            if (queue.size() >= maxWaiters) {
                lock.reconcile(); // those ahead may have been woken for connections that are idle by now
            }
            if (state.isClosed()) {
                queue.refuse(waiter, refusals.closed(), false);
            } else if (queue.size() >= maxWaiters) {
                queue.refuse(waiter, refusals.queueFull(maxWaiters), false);
            } else if (isNested(waiter)) {
                queue.addNested(waiter, table.size());
            } else {
                queue.add(waiter);
            }
        });
    }

    /** A thread that does not block may hold many connections for others. A flood of timeouts is spared the search. */
    private boolean isNested(Waiter<T> waiter) {
        return waiter.mode() == Waiter.Mode.BLOCKING && !starvation.isStarved() && table.isHeldBy(waiter.thread());
    }

    /** Serves a waiter at once if it would be first and a connection is ready. If none is, asks for one for next time. */
    void joinAndLeave(Waiter<T> waiter) {
        lock.change(() -> {
            state.markUsed();
            if (state.isClosed()) {
                queue.refuse(waiter, refusals.closed(), false);
            } else if (queue.isEmpty()) {
                queue.add(waiter);
                long now = clock.now();
                dispatcher.dispatchToWaiters(now);
                if (!waiter.isSettled()) {
                    sizer.adjust(now); // A working limit gives way to such a waiter.
                    dispatcher.dispatchToWaiters(now);
                }
                queue.remove(waiter);
                if (!waiter.isSettled() && !state.isSuspended()) { // a suspended pool would close it again at once
                    planner.requestOne();
                }
            }
        });
    }

    /** For a waiter that a return has woken. The reconciling that follows lends it that connection, if it is still idle. */
    void compete(Waiter<T> waiter) {
        lock.change(() -> waiter.setWokenToCompete(false));
    }

    /** Takes out a waiter that was interrupted, or whose caller has cancelled it or stopped waiting. */
    void leave(Waiter<T> waiter, boolean callerTimedOut) {
        lock.change(() -> {
            if (!waiter.isSettled()) { // Race: it may have been served meanwhile, and then keeps the connection.
                if (callerTimedOut) {
                    sizer.giveWay();
                    starvation.timedOut(waiter);
                }
                queue.refuse(waiter, refusals.interrupted(), false);
            }
        });
    }

    /** Takes out a waiter at its deadline. */
    void timeOut(Waiter<T> waiter) {
        lock.change(() -> {
            lock.reconcile(); // a connection may have come back for it at the last moment
            if (!waiter.isSettled()) {
                Thread blocked = waiter.mode() == Waiter.Mode.BLOCKING ? waiter.thread() : null;
                Refusal refusal = refusals.timedOut(waiter.since(), clock.now(), blocked);
                starvation.timedOut(waiter);
                sizer.timedOut(clock.now());
                queue.refuse(waiter, refusal, true);
            }
        });
    }

    /** For a borrower who is interrupted before it joins. */
    Refusal interrupted() {
        return lock.read(refusals::interrupted);
    }
}
