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

    boolean hasHastyWaiter() {
        return hasty > 0;
    }

    public void add(Waiter<T> waiter) {
        if (last == null) {
            first = waiter;
        } else {
            waiter.linkAfter(last);
        }
        last = waiter;
        size++;
        hasty += waiter.isHasty() ? 1 : 0;
    }

    /** Does nothing if the waiter is not in the queue. */
    @SuppressWarnings("ReferenceEquality")
    public void remove(Waiter<T> waiter) {
        if (waiter != first && waiter.previous() == null) {
            return;
        }
        first = waiter == first ? waiter.next() : first;
        last = waiter == last ? waiter.previous() : last;
        waiter.unlink();
        size--;
        hasty -= waiter.isHasty() ? 1 : 0;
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
