package io.cpool.benchmarks.workloads;

import com.sun.management.ThreadMXBean;
import io.cpool.benchmarks.pools.Contender;
import io.cpool.benchmarks.pools.Pool;
import io.cpool.benchmarks.pools.Setup;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/** Heap use, in bytes. Each figure comes from a second pass, so that loading classes does not count. */
public final class Memory {
    /** With these flags, the heap in use after a collection is exactly the live objects. */
    public static final List<String> JVM_FLAGS =
            List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:MarkSweepDeadRatio=0", "-XX:-UseTLAB");

    private static final int BORROWS = 200_000;

    /** What is put here escapes, and stays alive. */
    private static final AtomicReference<Object> KEPT = new AtomicReference<>();

    private Memory() {}

    public static double allocatedPerBorrow(Pool pool) throws Exception {
        var threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long before = 0;
        for (int pass = 0; pass < 2; pass++) {
            before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < BORROWS; i++) {
                Object borrowed = pool.borrow();
                KEPT.set(borrowed);
                pool.release(borrowed);
            }
        }
        // Whole bytes: the timer or a late probe may add a few in all.
        return Math.rint((double) (threads.getCurrentThreadAllocatedBytes() - before) / BORROWS);
    }

    /** Opens a second pool like the first. Its fixed cost and its do-nothing resources count too. */
    public static double perIdleConnection(Pool first, Contender contender, Setup setup) throws Exception {
        long before = live();
        KEPT.set(List.of(first, contender.open(setup)));
        return (double) (live() - before) / setup.size();
    }

    /** Compares the same platform threads, whose stacks are not on the heap, parked outside the pool and then in it. */
    public static double perWaiter(Pool pool, Setup setup, int waiters) throws Exception {
        KEPT.set(pool.borrow(setup.size()));
        grownByWaiters(pool, 10);
        return (double) grownByWaiters(pool, waiters) / waiters;
    }

    private static long grownByWaiters(Pool pool, int count) throws InterruptedException {
        var go = new AtomicBoolean();
        var asking = new CountDownLatch(count);
        var threads = new ArrayList<Thread>();
        for (int i = 0; i < count; i++) {
            threads.add(Threads.start(Thread::new, () -> {
                while (!go.get()) {
                    LockSupport.park();
                }
                asking.countDown();
                pool.borrow();
            }));
        }
        awaitState(threads, Thread.State.WAITING);
        long before = live();
        go.set(true);
        threads.forEach(LockSupport::unpark);
        asking.await();
        awaitState(threads, Thread.State.TIMED_WAITING);
        return live() - before;
    }

    private static void awaitState(List<Thread> threads, Thread.State state) throws InterruptedException {
        for (Thread thread : threads) {
            while (thread.getState() != state) {
                Thread.sleep(1);
            }
        }
    }

    private static long live() {
        System.gc();
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
