package io.cpool.benchmarks.sizing;

import io.cpool.benchmarks.workloads.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Runs loads one after another on one side alone, with no pause between them, and measures each second. */
final class Script {
    private final LongAdder served = new LongAdder();
    private volatile @Nullable Load current;

    record Phase(Load load, int seconds) {}

    private Script() {}

    /** {@code ended} gets each second as it ends, with its number. */
    static List<Second> run(Pools pools, int clients, List<Phase> phases, ObjIntConsumer<Second> ended)
            throws InterruptedException {
        return new Script().follow(pools, clients, phases, ended);
    }

    private List<Second> follow(Pools pools, int clients, List<Phase> phases, ObjIntConsumer<Second> ended)
            throws InterruptedException {
        current = phases.get(0).load();
        // The clock starts before the clients do, so that a new pool gets no time to learn that is not counted.
        long start = System.nanoTime();
        List<Thread> threads = Threads.startTogether(clients, () -> borrowUntilTheEnd(pools));
        var seconds = new ArrayList<Second>();
        long since = start;
        long before = 0;
        for (Phase phase : phases) {
            current = phase.load();
            for (int i = 0; i < phase.seconds(); i++) {
                Threads.sleepUntil(start + TimeUnit.SECONDS.toNanos(seconds.size() + 1L));
                long now = System.nanoTime();
                long count = served.sum();
                var second = new Second(
                        phase.load(), (double) (count - before) * 1e9 / (double) (now - since), pools.stats());
                seconds.add(second);
                ended.accept(second, seconds.size());
                since = now;
                before = count;
            }
        }
        current = null;
        for (Thread thread : threads) {
            thread.join();
        }
        return seconds;
    }

    private void borrowUntilTheEnd(Pools pools) throws Exception {
        for (Load load = current; load != null; load = current) {
            pools.serve(load);
            served.increment();
        }
    }
}
