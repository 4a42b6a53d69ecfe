package io.cpool.benchmarks.keyed;

import io.cpool.benchmarks.report.Machine;
import io.cpool.benchmarks.report.Manual;
import io.cpool.benchmarks.report.Markdown;
import io.cpool.benchmarks.workloads.Paired;
import io.cpool.benchmarks.workloads.Quartiles;
import io.cpool.benchmarks.workloads.Window;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** The command that measures the keyed pool. */
public final class Keyed {
    private static final int BATCH = 64;
    private static final int DRAWS = 2_048 * BATCH;
    private static final int PAIRS = 15;
    private static final long MILLISECOND = 1_000_000;

    private static final int MIXED_KEYS = 300;
    private static final int HOT_KEYS = 6;
    private static final int MIXED_TOTAL = 40;
    private static final int MIXED_THREADS = 16;
    private static final int MIXED_BORROWS = 2_000;

    private Keyed() {}

    /** {@code --publish} updates the manual. */
    public static void main(String[] args) throws Exception {
        boolean publish = List.of(args).equals(List.of("--publish"));
        if (!publish && args.length > 0) {
            System.err.println("usage: run keyed [--publish]");
            System.exit(2);
        }
        List<List<Window>> warm = warmBorrows();
        double connects = connectsPerBorrow(KeyedContender.cpool(MIXED_TOTAL, MILLISECOND));
        double theirConnects = connectsPerBorrow(KeyedContender.commons(MIXED_TOTAL, MILLISECOND));
        // At best each hot key keeps one place, and all the others hold cold keys, of which any is as likely to be
        // next.
        double unavoidable = 0.1 * (1 - (double) (MIXED_TOTAL - HOT_KEYS) / (MIXED_KEYS - HOT_KEYS));

        double shared = SharedPlaces.overFixedShares();

        var table = new Markdown(List.of("Work", "cpool", "commons-pool2"));
        table.line(List.of("A warm borrow and release, 100 keys", time(warm.get(0)), time(warm.get(1))));
        table.line(List.of("The same, 10,000 keys", time(warm.get(2)), time(warm.get(3))));
        table.line(List.of(
                format("Connects for each borrow, where %.3f cannot be avoided", unavoidable),
                format("%.3f", connects),
                format("%.3f", theirConnects)));
        table.line(List.of(
                "Throughput on PostgreSQL under a shared total, over 2 for each key", format("%.2f", shared), ""));
        table.line(List.of(
                "Growth of the heap over a million different keys",
                format("%d KB", growthOverAMillionKeys() >> 10),
                ""));
        String text = table
                + format(
                        "\nMeasured on %s, JDK %d.\n",
                        Machine.describe(), Runtime.version().feature());
        System.out.println(text);
        judge("A warm borrow over commons-pool2's, 100 keys", ratio(warm.get(0), warm.get(1)), 0.2);
        judge("A warm borrow over commons-pool2's, 10,000 keys", ratio(warm.get(2), warm.get(3)), 0.2);
        judge("The time with a shared total over that with 2 for each key", 1 / shared, 1.25);
        judge("Connects over the unavoidable ones", connects / unavoidable, 1.3);
        if (publish) {
            Manual.publish("performance.md", Map.of("keyed", text));
        }
    }

    /** One thread borrows keys that are drawn at random. Returns the windows of cpool and commons-pool2, twice. */
    private static List<List<Window>> warmBorrows() throws Exception {
        List<KeyedContender> pools = new ArrayList<>();
        List<Paired.Request> requests = new ArrayList<>();
        for (int count : new int[] {100, 10_000}) {
            String[] keys = keys(count);
            String[] draws =
                    new Random(1).ints(DRAWS, 0, count).mapToObj(i -> keys[i]).toArray(String[]::new);
            for (KeyedContender pool : List.of(KeyedContender.cpool(count, 0), KeyedContender.commons(count, 0))) {
                pools.add(pool);
                pool.cycle(keys, 0, count, 0);
                requests.add((number, window) -> pool.cycle(draws, number % (DRAWS / BATCH) * BATCH, BATCH, 0));
            }
        }
        try {
            return Paired.run(requests, 1, 8, PAIRS);
        } finally {
            pools.forEach(KeyedContender::close);
        }
    }

    /** Nine borrows in ten go to the hot keys. A connect and a borrow each take a millisecond. */
    private static double connectsPerBorrow(KeyedContender pool) throws Exception {
        String[] keys = keys(MIXED_KEYS);
        ExecutorService threads = Executors.newFixedThreadPool(MIXED_THREADS);
        try (pool) {
            List<Callable<Boolean>> work = new ArrayList<>();
            for (int seed = 0; seed < MIXED_THREADS; seed++) {
                Random random = new Random(seed);
                String[] draws = IntStream.range(0, MIXED_BORROWS)
                        .mapToObj(i -> keys[
                                random.nextInt(10) > 0
                                        ? random.nextInt(HOT_KEYS)
                                        : random.nextInt(HOT_KEYS, MIXED_KEYS)])
                        .toArray(String[]::new);
                work.add(() -> {
                    pool.cycle(draws, 0, draws.length, MILLISECOND);
                    return true;
                });
            }
            for (Future<Boolean> done : threads.invokeAll(work)) {
                done.get();
            }
            return (double) pool.connects.sum() / (MIXED_THREADS * MIXED_BORROWS);
        } finally {
            threads.shutdown();
        }
    }

    private static long growthOverAMillionKeys() throws Exception {
        try (KeyedContender pool = KeyedContender.cpool(10, 0)) {
            long before = 0;
            for (int i = -10_000; i < 1_000_000; i++) {
                before = i == 0 ? liveHeap() : before;
                pool.cycle(new String[] {"tenant-" + i}, 0, 1, 0);
            }
            return liveHeap() - before;
        }
    }

    private static long liveHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static String[] keys(int count) {
        return IntStream.range(0, count).mapToObj(i -> "tenant-" + i).toArray(String[]::new);
    }

    private static String time(List<Window> windows) {
        return format("%.0f ns", 1e9 / BATCH / Paired.medianRate(windows));
    }

    /** One's time over the other's. */
    private static double ratio(List<Window> one, List<Window> other) {
        return Quartiles.of(other, one).median();
    }

    private static void judge(String what, double found, double most) {
        System.out.println(format("%s: %.2f, target %.2f, %s", what, found, most, found <= most ? "met" : "MISSED"));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
