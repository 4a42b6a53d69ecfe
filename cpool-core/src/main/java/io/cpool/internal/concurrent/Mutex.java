package io.cpool.internal.concurrent;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A reentrant lock of which each release wakes another blocked thread. The JDK's locks wake the next only after the last
 * has run. In a process that is short of CPU, most borrowers then stand at the lock for seconds, out of the pool's order
 * and past their deadlines, while the few that are running go by.
 */
final class Mutex {
    private final ReentrantLock lock = new ReentrantLock();
    private final Queue<Thread> blocked = new ConcurrentLinkedQueue<>();

    /** An interrupt is kept for later. */
    void lock() {
        boolean interrupted = false;
        while (!lock.tryLock()) {
            blocked.add(Thread.currentThread());
            if (lock.isLocked()) { // Race: the holder may have released it, and looked, before we were there.
                LockSupport.park(this);
            }
            blocked.remove(Thread.currentThread());
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    void unlock() {
        lock.unlock();
        if (!lock.isHeldByCurrentThread()) {
            LockSupport.unpark(blocked.poll());
        }
    }

    /** How many times the calling thread has taken it. */
    int holdCount() {
        return lock.getHoldCount();
    }
}
