package io.cpool.benchmarks.workloads;

import com.sun.management.OperatingSystemMXBean;
import io.cpool.benchmarks.pools.Pool;
import io.cpool.benchmarks.pools.Setup;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import org.HdrHistogram.AtomicHistogram;

/** The overload harness: many borrowers, each of which asks again as soon as it has released. Good for one run. */
public final class Load {
    private static final long HOLD_NANOS = 500_000;
    private static final double TIMEOUTS_PER_SECOND = 10_000;

    private final Pool pool;
    private final Setup setup;
    private final int borrowers;
    private final long warmUpNanos;
    private final long windowNanos;

    private final AtomicHistogram waits =
            new AtomicHistogram(Duration.ofHours(1).toNanos(), 3);
    private final LongAdder served = new LongAdder();
    private final LongAdder waiting = new LongAdder();
    private final LongAdder starved = new LongAdder();
    private final CountDownLatch gate = new CountDownLatch(1);
    private long begin; // written before the gate opens

    public Load(Pool pool, Setup setup, int borrowers, Duration warmUp, Duration window) {
        this.pool = pool;
        this.setup = setup;
        this.borrowers = borrowers;
        this.warmUpNanos = warmUp.toNanos();
        this.windowNanos = window.toNanos();
    }

    /** Each borrower holds its connection for 500 µs. */
    public Map<Metric, Double> hold() throws Exception {
        return run(() -> Threads.sleepUntil(System.nanoTime() + HOLD_NANOS));
    }

    /**
     * Each borrower times out, again and again. Exponential timeouts make the next to leave a random member of the
     * queue, and their mean grows with the queue, so that every length of queue sees the same rate of timeouts.
     */
    public Map<Metric, Double> timeOut() throws Exception {
        pool.borrow(setup.size());
        double meanNanos = borrowers / TIMEOUTS_PER_SECOND * 1e9;
        var arrived = new CountDownLatch(borrowers);
        ThreadFactory threads = Threads.factory(setup.virtual());
        for (int i = 0; i < borrowers; i++) {
            Threads.start(threads, () -> {
                arrived.countDown();
                while (true) {
                    pool.timeOut(Duration.ofNanos(
                            1 + (long) (ThreadLocalRandom.current().nextExponential() * meanNanos)));
                    served.increment();
                }
            });
        }
        arrived.await();
        begin = System.nanoTime();
        return Map.of(Metric.CPU, watch().cpuPerBorrow());
    }

    private Map<Metric, Double> run(Threads.Body use) throws Exception {
        ThreadFactory factory = Threads.factory(setup.virtual());
        var threads = new ArrayList<Thread>();
        for (int i = 0; i < borrowers; i++) {
            threads.add(Threads.start(factory, () -> borrowUntilTheEnd(use)));
        }
        begin = System.nanoTime();
        gate.countDown();
        Totals totals = watch();
        for (Thread thread : threads) {
            thread.join();
        }
        return Map.of(
                Metric.RATE, totals.rate(),
                Metric.CPU, totals.cpuPerBorrow(),
                Metric.P50, (double) waits.getValueAtPercentile(50),
                Metric.P999, (double) waits.getValueAtPercentile(99.9),
                Metric.MAX, (double) waits.getMaxValue(),
                Metric.WAITING, waiting.doubleValue(),
                Metric.STARVED, starved.doubleValue());
    }

    private void borrowUntilTheEnd(Threads.Body use) throws Exception {
        gate.await();
        long start = begin + warmUpNanos;
        long end = start + windowNanos;
        // The first wait counts from the gate: a borrower that is denied a core is waiting too.
        for (long asked = begin; asked - end < 0; asked = System.nanoTime()) {
            Object borrowed = pool.borrow();
            long now = System.nanoTime();
            if (now - end >= 0) {
                // Leaving out those who are still waiting would reward a pool for starving them.
                waits.recordValue(end - asked);
                waiting.increment();
                starved.add(asked - start < 0 ? 1 : 0);
            } else {
                if (now - start >= 0) {
                    waits.recordValue(now - asked);
                }
                served.increment();
                use.run();
            }
            pool.release(borrowed);
        }
    }

    private record Totals(double rate, double cpuPerBorrow) {}

    private Totals watch() {
        var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        long end = begin + warmUpNanos + windowNanos;
        Threads.sleepUntil(begin + warmUpNanos);
        long cpu = system.getProcessCpuTime();
        long start = System.nanoTime();
        long before = served.sum();
        Threads.sleepUntil(end);
        double count = (double) (served.sum() - before);
        if (count == 0) {
            throw new IllegalStateException("nothing was served in the window");
        }
        return new Totals(count * 1e9 / (double) (end - start), (double) (system.getProcessCpuTime() - cpu) / count);
    }
}
