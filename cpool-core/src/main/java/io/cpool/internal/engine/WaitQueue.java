package io.cpool.internal.engine;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.engine.AdapterCall.Kind;
import org.jspecify.annotations.Nullable;

/** The borrowers who wait, in the order in which they are to be served, and how each joins and leaves. */
final class WaitQueue<T> {
    /** A request with up to so many statements is finished before more are let in than the pool can serve. */
    private static final int MOST_RESUMED_AHEAD = 100;

    private final Engine<T> engine;

    // Guarded by the pool's lock. The waiters are linked through themselves, so that any can leave in constant time.
    private @Nullable Waiter<T> first;
    private @Nullable Waiter<T> last;
    private int size;
    private int hasty;
    private int nested;

    /** The first waiter that has not gone ahead of another, and how many have gone ahead of it. */
    private @Nullable Waiter<T> firstInOrder;

    private int overtakers;
    private int resumedAhead;
    private long returnedAt = Long.MIN_VALUE;
    private boolean starved;

    WaitQueue(Engine<T> engine) {
        this.engine = engine;
    }

    /** Queues a waiter, or refuses it. */
    void join(Waiter<T> waiter) {
        engine.markUsed();
        int maxWaiters = engine.limits().maxWaiters;
        if (size >= maxWaiters) {
            engine.lock.reconcile(); // Those ahead may have been woken for connections that are idle by now.
        }
        if (engine.isClosed()) {
            refuse(waiter, engine.refusals().closed(), false);
        } else if (size >= maxWaiters && !waiter.isResuming()) {
            refuse(waiter, engine.refusals().queueFull(maxWaiters), false);
        } else if (holdsAConnection(waiter)) {
            addNested(waiter);
        } else if (waiter.isResuming()) {
            addResuming(waiter);
        } else {
            add(waiter);
        }
    }

    /** A thread that does not block may hold many connections for others. */
    private boolean holdsAConnection(Waiter<T> waiter) {
        if (waiter.mode() != Waiter.Mode.BLOCKING) {
            return false;
        }
        // While nothing comes back the holders stay the same, so a flood of timeouts shares one search.
        return starved
                ? engine.holders().summary().threads().contains(waiter.thread())
                : engine.table().isHeldBy(waiter.thread());
    }

    /** Serves a waiter at once if it would be first and a connection is ready. If none is, asks for one for next time. */
    void joinAndLeave(Waiter<T> waiter) {
        engine.markUsed();
        if (engine.isClosed()) {
            refuse(waiter, engine.refusals().closed(), false);
        } else if (isEmpty()) {
            add(waiter);
            long now = engine.clock.now();
            engine.dispatcher().dispatchToWaiters(now);
            if (!waiter.isSettled()) {
                engine.sizer().adjust(now); // A working limit gives way to such a waiter.
                engine.dispatcher().dispatchToWaiters(now);
            }
            remove(waiter);
            if (!waiter.isSettled() && !engine.isSuspended()) { // A suspended pool would close it again at once.
                engine.planner().requestOne();
            }
        }
    }

    /** Takes out a waiter that was interrupted, or whose caller has cancelled it or stopped waiting. */
    void leave(Waiter<T> waiter, boolean callerTimedOut) {
        if (!waiter.isSettled()) { // Race: it may have been served meanwhile, and then keeps the connection.
            if (callerTimedOut) {
                engine.sizer().giveWay();
                noteTimeOut(waiter);
            }
            refuse(waiter, engine.refusals().interrupted(), false);
        }
    }

    /** Takes out a waiter at its deadline. */
    void timeOut(Waiter<T> waiter) {
        engine.lock.reconcile(); // A connection may have come back for it at the last moment.
        if (!waiter.isSettled()) {
            long now = engine.clock.now();
            Thread blocked = waiter.mode() == Waiter.Mode.BLOCKING ? waiter.thread() : null;
            Refusal refusal = engine.refusals().timedOut(waiter.since(), now, blocked);
            noteTimeOut(waiter);
            engine.sizer().timedOut(now);
            refuse(waiter, refusal, true);
        }
    }

    void serve(Waiter<T> waiter, Borrow<T> borrow) {
        remove(waiter);
        waiter.serve(borrow);
        engine.lock.afterUnlock(waiter);
    }

    void removeGone() {
        for (Waiter<T> waiter = first, next; waiter != null; waiter = next) {
            next = waiter.next();
            if (waiter.isGone()) {
                remove(waiter);
            }
        }
    }

    void refuseAll(Refusal refusal) {
        while (first != null) {
            refuse(first, refusal, false);
        }
    }

    private void refuse(Waiter<T> waiter, Refusal refusal, boolean timedOut) {
        remove(waiter);
        waiter.refuse(refusal, timedOut);
        engine.lock.afterUnlock(waiter);
    }

    private void add(Waiter<T> waiter) {
        link(waiter, last, null);
        firstInOrder = firstInOrder == null ? waiter : firstInOrder;
    }

    /**
     * Puts a waiter who holds a connection ahead of those who hold none. Only so many may pass one waiter, or threads that
     * keep a connection and borrow in a loop would starve the rest.
     */
    private void addNested(Waiter<T> waiter) {
        waiter.markNested();
        if (firstInOrder == null) {
            link(waiter, last, null);
        } else if (overtakers++ < engine.table().size()) {
            link(waiter, firstInOrder.previous(), firstInOrder);
        } else {
            add(waiter);
        }
    }

    /** Puts work that has begun ahead of new work. Every so often the first new waiter is passed no more, so none starves. */
    private void addResuming(Waiter<T> waiter) {
        if (firstInOrder != null && resumedAhead++ == MOST_RESUMED_AHEAD) {
            startOrderAt(firstInOrder.next());
        }
        link(waiter, firstInOrder == null ? last : firstInOrder.previous(), firstInOrder);
    }

    private void startOrderAt(@Nullable Waiter<T> waiter) {
        firstInOrder = waiter;
        overtakers = 0;
        resumedAhead = 0;
    }

    private void link(Waiter<T> waiter, @Nullable Waiter<T> before, @Nullable Waiter<T> after) {
        waiter.linkBetween(before, after);
        first = before == null ? waiter : first;
        last = after == null ? waiter : last;
        count(waiter, 1);
    }

    /** Does nothing if the waiter is not in the queue. */
    @SuppressWarnings("ReferenceEquality")
    private void remove(Waiter<T> waiter) {
        if (waiter != first && waiter.previous() == null) {
            return;
        }
        first = waiter == first ? waiter.next() : first;
        last = waiter == last ? waiter.previous() : last;
        if (waiter == firstInOrder) {
            startOrderAt(waiter.next());
        }
        waiter.unlink();
        count(waiter, -1);
    }

    private void count(Waiter<T> waiter, int change) {
        size += change;
        hasty += waiter.isHasty() ? change : 0;
        nested += waiter.isNested() ? change : 0;
    }

    @Nullable
    Waiter<T> first() {
        return first;
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    boolean hasHastyWaiter() {
        return hasty > 0;
    }

    /** How many waiters hold another connection. */
    int nested() {
        return nested;
    }

    /** When the waiter came who has waited longest, or never if there is none. */
    long oldestArrival() {
        return first == null
                ? Clock.NEVER
                : Math.min(first.since(), firstInOrder == null ? Clock.NEVER : firstInOrder.since());
    }

    /** When the waiter at this position came, or never if there is none. */
    long arrivalOf(int position) {
        Waiter<T> waiter = first;
        for (int i = 0; i < position && waiter != null; i++) {
            waiter = waiter.next();
        }
        return waiter == null ? Clock.NEVER : waiter.since();
    }

    long shortestTimeout() {
        long shortest = Clock.NEVER;
        for (Waiter<T> waiter = first; waiter != null; waiter = waiter.next()) {
            shortest = Math.min(shortest, waiter.deadline() - waiter.since());
        }
        return shortest;
    }

    /** Whether a borrow has timed out with no return during its wait, and nothing has come back since. */
    boolean isStarved() {
        return starved;
    }

    private void noteTimeOut(Waiter<T> waiter) {
        starved |= engine.dispatcher().knowsNothingIsIdle()
                && engine.table().size() > engine.calls().count(Kind.PROBE)
                && returnedAt < waiter.since();
    }

    void noteReturn(long now) {
        returnedAt = now;
        starved = false;
    }

    /** When a return was last reported. */
    long returnedAt() {
        return returnedAt;
    }

    void endStarvation() {
        starved = false;
    }
}
