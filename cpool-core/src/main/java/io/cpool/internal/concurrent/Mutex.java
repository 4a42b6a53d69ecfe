package io.cpool.internal.concurrent;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A reentrant lock of which each release wakes another blocked thread. The JDK's locks wake the next only after the last
 * has run. In a process that is short of CPU, most borrowers then stand at the lock for seconds, out of the pool's order
 * and past their deadlines, while the few that are running go by.
 */
final class Mutex {
    private final ReentrantLock lock = new ReentrantLock();

    /** A thread that stops waiting empties its place, since taking it out would search the whole queue. */
    private final Queue<AtomicReference<@Nullable Thread>> blocked = new ConcurrentLinkedQueue<>();

    /** An interrupt is kept for later. */
    void lock() {
        boolean interrupted = false;
        while (!lock.tryLock()) {
            var place = new AtomicReference<@Nullable Thread>(Thread.currentThread());
            blocked.add(place);
            if (lock.isLocked()) { // Race: the holder may have released it, and looked, before we were there.
                LockSupport.park(this);
            }
            place.set(null);
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    void unlock() {
        lock.unlock();
        if (!lock.isHeldByCurrentThread()) {
            wakeOne();
        }
    }

    private void wakeOne() {
        for (var place = blocked.poll(); place != null; place = blocked.poll()) {
            Thread thread = place.get();
            if (thread != null) { // Race: if it is just leaving, it tries for the lock next, and that will do.
                LockSupport.unpark(thread);
                return;
            }
        }
    }

    /** How many times the calling thread has taken it. */
    int holdCount() {
        return lock.getHoldCount();
    }
}
