package io.cpool.benchmarks.workloads;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;

/** One pool's share of a turn in a {@link Paired} run, and what was measured in it. */
public final class Window {
    /** How long a window lasts unless a run says otherwise. */
    public static final Duration USUAL_LENGTH = Duration.ofMillis(Long.getLong("cpool.benchmarks.window", 300));

    /** Time for the queue to form, and for the probes of connections that sat idle since the pool's last window. */
    private static final long SETTLE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private enum Phase {
        SETTLING,
        MEASURING,
        OVER
    }

    private final Paired.Request request;
    private final CountDownLatch arrived;
    private final LongAdder served = new LongAdder();
    private final Histogram waits = new AtomicHistogram(TimeUnit.MINUTES.toNanos(1), 3);
    private volatile Phase phase = Phase.SETTLING;
    private long end; // written before the phase is OVER
    private double rate;
    private double cpuPerBorrow;

    Window(Paired.Request request, int clients) {
        this.request = request;
        this.arrived = new CountDownLatch(clients);
    }

    void arrive() {
        arrived.countDown();
    }

    void serve(int number) throws Exception {
        request.run(number, this);
        served.increment();
    }

    /** Records a wait that has just ended. One that outlasted the window counts up to the window's end. */
    public void waitedSince(long asked) {
        long now = System.nanoTime();
        Phase seen = phase;
        if (seen == Phase.MEASURING) {
            waits.recordValue(now - asked);
        } else if (seen == Phase.OVER && end - asked > 0) {
            waits.recordValue(Math.min(now - asked, end - asked));
        }
    }

    void measure(Duration length) throws InterruptedException {
        var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        // Clients that still wait in the previous pool would lighten this one's load and use its cores.
        arrived.await();
        Threads.sleepUntil(System.nanoTime() + SETTLE_NANOS);
        long cpu = system.getProcessCpuTime();
        phase = Phase.MEASURING;
        long start = System.nanoTime();
        long before = served.sum();
        Threads.sleepUntil(start + length.toNanos());
        double count = (double) (served.sum() - before);
        end = System.nanoTime();
        phase = Phase.OVER;
        rate = count * 1e9 / (double) (end - start);
        cpuPerBorrow = (double) (system.getProcessCpuTime() - cpu) / count;
    }

    /** Returns the borrows a second. */
    public double rate() {
        return rate;
    }

    double cpuPerBorrow() {
        return cpuPerBorrow;
    }

    Histogram waits() {
        return waits;
    }
}
