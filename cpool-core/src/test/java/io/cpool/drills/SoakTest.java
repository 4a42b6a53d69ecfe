package io.cpool.drills;

import static io.cpool.drills.Rig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cpool.testing.FaultProxy;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.opentest4j.TestAbortedException;

/**
 * Soaks one pool per client, in rounds. After each round the network heals, and the pools are checked.
 * {@code -Dcpool.soak.seconds} sets the length, and {@code -Dcpool.soak.seed} the random choices.
 */
@Tag("slow")
class SoakTest {
    private static final int SECONDS = Integer.getInteger("cpool.soak.seconds", 6);
    private static final long SEED = Long.getLong("cpool.soak.seed", System.nanoTime());
    private static final int ROUNDS = Math.max(2, SECONDS / 60);
    private static final int THREAD_SLACK_PER_POOL = 12;
    private static final long HEAP_SLACK = 8 << 20;

    @Test
    void randomTroubleLeavesNoTrace() throws Exception {
        System.out.println("Soak: -Dcpool.soak.seconds=" + SECONDS + " -Dcpool.soak.seed=" + SEED);
        Random seeds = new Random(SEED);
        List<Soak> soaks = new ArrayList<>();
        ExecutorService conductors = Executors.newFixedThreadPool(Client.values().length);
        try {
            for (Client client : Client.values()) {
                try {
                    soaks.add(new Soak(client, seeds.nextLong()));
                } catch (TestAbortedException missingServer) {
                    System.out.println("Soak: without " + client); // H2 is always there
                }
            }
            long firstThreads = 0;
            long firstHeap = 0;
            for (int round = 1; round <= ROUNDS; round++) {
                together(
                        conductors,
                        soaks,
                        soak -> soak.round(Duration.ofSeconds(SECONDS).dividedBy(ROUNDS)));
                if (round == 1) {
                    firstThreads = threads();
                    firstHeap = heap();
                }
                long threadLimit = firstThreads + (long) THREAD_SLACK_PER_POOL * soaks.size();
                await("flat threads").atMost(PATIENCE.multipliedBy(2)).until(SoakTest::threads, n -> n <= threadLimit);
                long heap = heap();
                System.out.println(
                        "Soak: round " + round + ", " + threads() + " threads, " + (heap >> 10) + " KB of heap");
                assertThat(heap).as("heap, seed %d", SEED).isLessThan(firstHeap + HEAP_SLACK);
            }
            together(conductors, soaks, Soak::drain);
        } finally {
            conductors.shutdownNow();
            soaks.forEach(Soak::close);
        }
    }

    private interface Step {
        void run(Soak soak) throws Exception;
    }

    private static void together(ExecutorService conductors, List<Soak> soaks, Step step) throws Exception {
        List<Callable<Void>> calls = soaks.stream()
                .<Callable<Void>>map(soak -> () -> {
                    try {
                        step.run(soak);
                        return null;
                    } catch (Exception | AssertionError e) {
                        throw new AssertionError(soak + ", seed " + SEED, e);
                    }
                })
                .toList();
        for (Future<Void> call : conductors.invokeAll(calls)) {
            call.get();
        }
    }

    /** Counts the drivers' threads as well as the pools'. */
    private static long threads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !thread.getName().equals(FaultProxy.THREAD_NAME))
                .count();
    }

    private static long heap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
