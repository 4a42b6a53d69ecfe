package io.cpool.internal.queue;

import io.cpool.internal.concurrent.Clock;

/**
 * For how long after its arrival a waiter may be overtaken. Strict order would pass every connection through a sleeping
 * thread, and a short burst would become a lasting convoy. Needs the pool's lock.
 */
final class Overtaking {
    private static final long LEAST = Clock.MILLISECOND;
    private static final long MOST = 10 * Clock.MILLISECOND;

    /** With this much for each waiter, the pool switches threads at most 10,000 times a second. */
    private static final long PER_WAITER = Clock.MILLISECOND / 10;

    /** Beside a longer borrow, a thread switch costs too little to be worth a longer wait. */
    private static final long SHORT_BORROW = 400_000;

    private static final int MEMORY = 8;

    /** Above 0 if most of the latest borrows were short. */
    private int shortness;

    void borrowTook(long nanos) {
        shortness = Math.max(-MEMORY, Math.min(MEMORY, shortness + (nanos < SHORT_BORROW ? 1 : -1)));
    }

    long allowedIn(WaitQueue<?> queue) {
        boolean pays = shortness > 0 && !queue.hasHastyWaiter();
        return pays ? Math.max(LEAST, Math.min(MOST, queue.size() * PER_WAITER)) : LEAST;
    }
}
