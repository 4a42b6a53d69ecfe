package io.cpool.benchmarks.workloads;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Runs several pools in one JVM, so that a machine's drift falls on all alike. In each turn, the same clients use each
 * pool for one short {@link Window}, and only windows of the same turn are compared.
 */
public final class Paired {
    private volatile @Nullable Window current;

    /** One borrow from one pool, with its work and its release. The number counts that client's borrows. */
    public interface Request {
        void run(int number, Window window) throws Exception;
    }

    private record Step(Window window, int pool) {}

    private Paired() {}

    /** Returns each pool's windows after the warm-up, one for each turn. */
    public static List<List<Window>> run(List<Request> pools, int clients, int warmUpTurns, int turns)
            throws InterruptedException {
        return run(pools, clients, warmUpTurns, turns, Window.USUAL_LENGTH, (window, pool) -> {});
    }

    /** The same with windows of any length. {@code ended} gets each window as it closes, with its pool's index. */
    public static List<List<Window>> run(
            List<Request> pools, int clients, int warmUpTurns, int turns, Duration length, ObjIntConsumer<Window> ended)
            throws InterruptedException {
        var measured = new ArrayList<List<Window>>();
        pools.forEach(unused -> measured.add(new ArrayList<>()));
        var schedule = new ArrayList<Step>();
        for (int turn = -warmUpTurns; turn < turns; turn++) {
            // The first pool and the direction both change, so that none keeps its place or its predecessor.
            int direction = turn % 2 == 0 ? 1 : -1;
            for (int place = 0; place < pools.size(); place++) {
                int pool = Math.floorMod(turn + direction * place, pools.size());
                var window = new Window(pools.get(pool), clients);
                schedule.add(new Step(window, pool));
                if (turn >= 0) {
                    measured.get(pool).add(window);
                }
            }
        }
        new Paired().follow(schedule, clients, length, ended);
        return measured;
    }

    /** Returns the middle of values in ascending order. */
    public static double median(double[] sorted) {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** Returns the median of the windows' borrows a second. */
    public static double medianRate(List<Window> windows) {
        return median(windows.stream().mapToDouble(Window::rate).sorted().toArray());
    }

    /** Returns all the waits that the windows' requests recorded, in nanoseconds. */
    public static Histogram waits(List<Window> windows) {
        var waits = new Histogram(3);
        windows.forEach(window -> waits.add(window.waits()));
        return waits;
    }

    private void follow(List<Step> schedule, int clients, Duration length, ObjIntConsumer<Window> ended)
            throws InterruptedException {
        current = schedule.get(0).window();
        List<Thread> threads = Threads.startTogether(clients, this::borrowUntilTheEnd);
        for (Step step : schedule) {
            current = step.window();
            step.window().measure(length);
            ended.accept(step.window(), step.pool());
        }
        current = null;
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private void borrowUntilTheEnd() throws Exception {
        int number = 0;
        Window previous = null;
        for (Window window = current; window != null; window = current) {
            if (!window.equals(previous)) {
                window.arrive();
                previous = window;
            }
            window.serve(number++);
        }
    }
}
