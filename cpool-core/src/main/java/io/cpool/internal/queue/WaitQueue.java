package io.cpool.internal.queue;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.slot.Borrow;
import org.jspecify.annotations.Nullable;

/** Waiters in order of arrival, linked through themselves so that any can leave in constant time. Needs the pool's lock. */
public final class WaitQueue<T> {
    private final PoolLock lock;
    private @Nullable Waiter<T> first;
    private @Nullable Waiter<T> last;
    private int size;
    private int hasty;
    private int nested;

    /** The first waiter that has not gone ahead of another, and how many have gone ahead of it. */
    private @Nullable Waiter<T> oldest;

    private int overtakers;

    public WaitQueue(PoolLock lock) {
        this.lock = lock;
    }

    public @Nullable Waiter<T> first() {
        return first;
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public boolean hasHastyWaiter() {
        return hasty > 0;
    }

    /** How many waiters hold another connection. */
    public int nested() {
        return nested;
    }

    /** When the waiter came who has waited longest, or never if there is none. */
    public long oldestArrival() {
        return first == null ? Clock.NEVER : Math.min(first.since(), oldest == null ? Clock.NEVER : oldest.since());
    }

    public long shortestTimeout() {
        long shortest = Clock.NEVER;
        for (Waiter<T> waiter = first; waiter != null; waiter = waiter.next()) {
            shortest = Math.min(shortest, waiter.deadline() - waiter.since());
        }
        return shortest;
    }

    public void add(Waiter<T> waiter) {
        link(waiter, last, null);
        oldest = oldest == null ? waiter : oldest;
    }

    /**
     * Puts a waiter who holds a connection ahead of those who hold none. Only so many may pass one waiter, or threads that
     * keep a connection and borrow in a loop would starve the rest.
     */
    public void addNested(Waiter<T> waiter, int mostOvertakers) {
        waiter.markNested();
        if (oldest == null) {
            link(waiter, last, null);
        } else if (overtakers++ < mostOvertakers) {
            link(waiter, oldest.previous(), oldest);
        } else {
            add(waiter);
        }
    }

    private void link(Waiter<T> waiter, @Nullable Waiter<T> before, @Nullable Waiter<T> after) {
        waiter.linkBetween(before, after);
        first = before == null ? waiter : first;
        last = after == null ? waiter : last;
        count(waiter, 1);
    }

    private void count(Waiter<T> waiter, int change) {
        size += change;
        hasty += waiter.isHasty() ? change : 0;
        nested += waiter.isNested() ? change : 0;
    }

    /** Does nothing if the waiter is not in the queue. */
    @SuppressWarnings("ReferenceEquality")
    public void remove(Waiter<T> waiter) {
        if (waiter != first && waiter.previous() == null) {
            return;
        }
        first = waiter == first ? waiter.next() : first;
        last = waiter == last ? waiter.previous() : last;
        if (waiter == oldest) {
            oldest = waiter.next();
            overtakers = 0;
        }
        waiter.unlink();
        count(waiter, -1);
    }

    void serve(Waiter<T> waiter, Borrow<T> borrow) {
        remove(waiter);
        waiter.serve(borrow);
        waiter.wakeAfter(lock);
    }

    public void refuse(Waiter<T> waiter, Refusal refusal, boolean timedOut) {
        remove(waiter);
        waiter.refuse(refusal, timedOut);
        waiter.wakeAfter(lock);
    }

    public void refuseAll(Refusal refusal) {
        while (first != null) {
            refuse(first, refusal, false);
        }
    }

    /** When the waiter at this position came, or never if there is none. */
    public long arrivalOf(int position) {
        Waiter<T> waiter = first;
        for (int i = 0; i < position && waiter != null; i++) {
            waiter = waiter.next();
        }
        return waiter == null ? Clock.NEVER : waiter.since();
    }
}
