package io.cpool.benchmarks.workloads;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Runs two pools in one JVM in alternating windows, so that a machine's drift falls on both alike. */
public final class Paired {
    private static final int CLIENTS = 8;
    private static final long WINDOW_NANOS = TimeUnit.MILLISECONDS.toNanos(300);
    private static final long SETTLE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final LongAdder done = new LongAdder();
    private volatile @Nullable DataSource current;

    /** What each borrow runs. The number counts that client's borrows. */
    public interface Work {
        void run(Connection connection, int number) throws SQLException;
    }

    /** The quartiles of the ratios of the pairs, and the reference's median borrows a second. */
    public record Ratio(double low, double median, double high, double referenceRate) {}

    private Paired() {}

    public static Ratio compare(DataSource subject, DataSource reference, Work work, int warmUpPairs, int pairs)
            throws InterruptedException {
        Paired run = new Paired();
        run.current = subject;
        Thread[] clients = new Thread[CLIENTS];
        Arrays.setAll(clients, unused -> Threads.start(Thread::new, () -> run.borrowUntilTheEnd(work)));
        double[] ratios = new double[pairs];
        double[] rates = new double[pairs];
        for (int pair = -warmUpPairs; pair < pairs; pair++) {
            boolean subjectFirst = pair % 2 == 0;
            double first = run.window(subjectFirst ? subject : reference);
            double second = run.window(subjectFirst ? reference : subject);
            if (pair >= 0) {
                ratios[pair] = subjectFirst ? first / second : second / first;
                rates[pair] = subjectFirst ? second : first;
            }
        }
        run.current = null;
        for (Thread client : clients) {
            client.join();
        }
        Arrays.sort(ratios);
        Arrays.sort(rates);
        return new Ratio(ratios[pairs / 4], ratios[pairs / 2], ratios[pairs * 3 / 4], rates[pairs / 2]);
    }

    private void borrowUntilTheEnd(Work work) throws SQLException {
        int number = 0;
        for (DataSource source = current; source != null; source = current) {
            try (Connection connection = source.getConnection()) {
                work.run(connection, number++);
            }
            done.increment();
        }
    }

    private double window(DataSource source) {
        current = source;
        Threads.sleepUntil(System.nanoTime() + SETTLE_NANOS);
        long start = System.nanoTime();
        long before = done.sum();
        Threads.sleepUntil(start + WINDOW_NANOS);
        return (double) (done.sum() - before) * 1e9 / (double) (System.nanoTime() - start);
    }
}
