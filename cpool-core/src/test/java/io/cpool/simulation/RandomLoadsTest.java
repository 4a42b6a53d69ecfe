package io.cpool.simulation;

import static io.cpool.internal.concurrent.Clock.MILLISECOND;
import static io.cpool.internal.concurrent.Clock.SECOND;
import static io.cpool.simulation.Run.ms;
import static io.cpool.simulation.Run.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.PoolPolicy;
import io.cpool.Sizing;
import io.cpool.simulation.Run.Request;
import io.cpool.simulation.Server.State;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What holds for the real pool under any load. Each seed draws a server, a policy, traffic and trouble. */
class RandomLoadsTest extends Quiet {
    private static final long FIRST_SEED = Long.getLong("cpool.test.seed", 0);
    private static final int LOADS = Integer.getInteger("cpool.test.loads", 40);

    /** A property returns what went wrong, or null. */
    private static void holdsForEachSeed(LongFunction<String> property) {
        List<String> broken = LongStream.range(FIRST_SEED, FIRST_SEED + LOADS)
                .parallel()
                .mapToObj(seed -> {
                    String fault = property.apply(seed);
                    return fault == null ? null : "\nseed " + seed + ": " + fault;
                })
                .filter(Objects::nonNull)
                .toList();
        assertThat(broken.stream().limit(12))
                .as("%d of %d loads", broken.size(), LOADS)
                .isEmpty();
    }

    /** Each order of magnitude is as likely as another. */
    private static double between(SplittableRandom random, double low, double high) {
        return low * Math.pow(high / low, random.nextDouble());
    }

    /** Holds with this mean: all alike, spread evenly, exponential, or mostly short with a few long ones. */
    private static LongSupplier holds(SplittableRandom random, double mean) {
        return switch (random.nextInt(4)) {
            case 0 -> () -> (long) mean;
            case 1 -> () -> (long) (mean * (0.2 + 1.6 * random.nextDouble()));
            case 2 -> () -> (long) (mean * random.nextExponential());
            default -> () -> (long) (mean * (random.nextInt(20) == 0 ? 10.5 : 0.5));
        };
    }

    private static void drawConnects(SplittableRandom random, Server server, double longestMillis) {
        server.connectTime = ms(between(random, 1, longestMillis));
        server.connectSpread = 1 + random.nextDouble() / 2;
    }

    private static State drawOutage(SplittableRandom random) {
        return List.of(State.PAUSED, State.SILENT, State.DOWN).get(random.nextInt(3));
    }

    private static String millis(long nanos) {
        return nanos / MILLISECOND + " ms";
    }

    @Test
    void aLoadThatWasServedIsServedAgainSoonAfterAnyDisturbance() {
        holdsForEachSeed(RandomLoadsTest::recovery);
    }

    private static String recovery(long seed) {
        Run run = new Run(seed);
        SplittableRandom random = run.random;
        int keys = random.nextInt(3) == 0 ? random.nextInt(2, 30) : 0;
        int ceiling = keys > 0 ? random.nextInt(4, 12) : (int) between(random, 4, 150);
        int places = keys > 0 ? keys * random.nextInt(2, ceiling) : ceiling;
        drawConnects(random, run.server, 400);
        run.server.cores = random.nextBoolean() ? Double.POSITIVE_INFINITY : between(random, places / 8.0, places);
        boolean nests = keys == 0 && random.nextInt(8) == 0;
        // Threads that each need two connections can deadlock any pool that has no more than one for each.
        run.threads = nests ? ceiling - 1 : random.nextInt(3) == 0 ? 2 * places : Integer.MAX_VALUE;
        double rate = between(random, 20, keys > 0 || nests ? 150 : 600);
        double utilisation = between(random, 0.05, keys > 0 || nests ? 0.4 : 0.7);
        double capacity = run.server.capacity(places);
        double hold = Math.min(0.2 * SECOND, utilisation * capacity / rate * SECOND);
        LongSupplier holds = holds(random, hold);
        double spare = capacity * SECOND / hold * (nests ? 0.5 : 1) - rate;

        long from = seconds(4);
        long to = from + seconds(between(random, 0.1, 8));
        double backlog = rate * (to - from) / SECOND;
        switch (random.nextInt(5)) {
            case 0 -> {
                double burst = Math.min(rate * between(random, 2, 20), 2_000.0 * SECOND / (to - from));
                backlog =
                        run.arrive(from, to, burst, holds, 0, Math.max(1, keys)).size();
            }
            case 1 -> { // Every session is lost, and connects are slow for a while.
                long usual = run.server.connectTime;
                run.disturb(run.server, State.DOWN, from, from + ms(1));
                run.world.at(from, () -> run.server.connectTime = Math.min(to - from, seconds(2)));
                run.world.at(to, () -> run.server.connectTime = usual);
            }
            default -> run.disturb(run.server, drawOutage(random), from, to);
        }
        // A backlog is not spread evenly over keys, so the last of it takes longer.
        long healed = to + Math.max(seconds(5), seconds(3 + 1.2 * backlog / spare));
        run.arrive(0, healed + seconds(2), rate, holds, 0, Math.max(1, keys));
        run.requests.forEach(request -> request.innerWork = nests && random.nextBoolean() ? request.work / 4 : 0);
        var policy = PoolPolicy.builder()
                .maximumPoolSize(ceiling)
                .sizing(random.nextBoolean() ? Sizing.FIXED : Sizing.ADAPTIVE);
        Run unused = keys > 0 ? run.onKeys(policy, places, key -> run.server) : run.on(policy);

        Predicate<Request> after = request -> request.arrival >= healed;
        long usual = run.longestWait(request -> request.arrival + request.waited < from);
        // Chance alone can bring a surge in one stretch. A pool that has not recovered is slow in both.
        Predicate<Request> justBefore = after.negate().and(request -> request.arrival >= healed - SECOND);
        long wait = Math.min(
                run.quantile(0.5, request -> request.waited, after),
                run.quantile(0.5, request -> request.waited, justBefore));
        return run.failures(after) > 0 || wait > usual + hold
                ? "%d keys, %d places: %d failures and a median wait of %s, where the longest was %s"
                        .formatted(keys, places, run.failures(after), millis(wait), millis(usual))
                : null;
    }

    @Test
    void adaptiveIsNeverWorseThanFixed() {
        holdsForEachSeed(seed -> {
            Run fixed = changingLoad(seed, Sizing.FIXED);
            if (fixed.failures() > 0) {
                return null;
            }
            Run adaptive = changingLoad(seed, Sizing.ADAPTIVE);
            return adaptive.failures() > 0 || (keepsUp(fixed) && adaptive.p99() > 1.5 * fixed.p99() + ms(10))
                    ? "%d failures, and a p99 of %s against %s"
                            .formatted(adaptive.failures(), millis(adaptive.p99()), millis(fixed.p99()))
                    : null;
        });
    }

    /** A pool has fallen behind if the application had no thread to spare for half a second on end. */
    private static boolean keepsUp(Run run) {
        return run.longestSaturation < ms(500);
    }

    /** Up to three kinds of work, one after another, each from light to a little more than the pool can do. */
    static Run changingLoad(long seed, Sizing sizing) {
        Run run = new Run(seed);
        SplittableRandom random = run.random;
        int ceiling = (int) between(random, 8, 300);
        drawConnects(random, run.server, 1_100);
        if (random.nextBoolean()) {
            run.server.cores = between(random, 2, ceiling);
            run.server.contention = random.nextBoolean() ? 0 : between(random, 0.002, 0.04);
        }
        run.regular = random.nextInt(3) == 0;
        run.threads = random.nextBoolean() ? Integer.MAX_VALUE : (int) (ceiling * between(random, 0.5, 3));
        boolean nests = random.nextInt(8) == 0;
        long end = 0;
        for (int phases = random.nextInt(1, 4); phases > 0; phases--) {
            long start = end;
            end += seconds(between(random, 2, 10));
            double inUse = run.server.capacity(ceiling) * (random.nextBoolean() ? 0.9 : 0.1) * between(random, 1, 1.7);
            inUse *= random.nextInt(4) == 0 ? between(random, 0.5, 5) : 1;
            double rate = between(random, 20, nests ? 150 : 2_000);
            run.arrive(start, end, rate, holds(random, Math.min(2.0 * SECOND, inUse / rate * SECOND)));
        }
        long from = (long) (end * random.nextDouble());
        switch (random.nextInt(4)) {
            case 0 ->
                run.arrive(
                        from,
                        from + ms(20),
                        50 * between(random, 10, 500),
                        holds(random, between(random, 1, 300) * MILLISECOND));
            case 1 -> run.disturb(run.server, drawOutage(random), from, from + seconds(between(random, 0.05, 3)));
            default -> {}
        }
        run.requests.forEach(request -> request.innerWork = nests && random.nextBoolean() ? request.work / 4 : 0);
        return run.on(PoolPolicy.builder()
                .maximumPoolSize(ceiling)
                .sizing(sizing)
                .connectionTimeout(Duration.ofMillis((long) between(random, 500, 30_000)))
                .maxWaiters(random.nextInt(4) == 0 ? (int) between(random, 20, 1_000) : 0));
    }

    @Test
    void keysInTroubleDoNotDelayHealthyKeysThatAreInUse() {
        holdsForEachSeed(RandomLoadsTest::isolation);
    }

    private static String isolation(long seed) {
        Run run = new Run(seed);
        SplittableRandom random = run.random;
        int healthy = (int) between(random, 1, 30);
        int ceiling = random.nextInt(2, 11);
        int total = healthy * random.nextInt(2, 12) + ceiling;
        drawConnects(random, run.server, 300);
        double rate = healthy * between(random, 3, 15);
        double hold = between(random, 0.02, 0.3) * healthy / rate * SECOND;
        long from = seconds(3);
        long to = from + seconds(between(random, 2, 15));
        run.arrive(0, to, rate, holds(random, hold), 0, healthy);

        Server troubled = run.newServer();
        drawConnects(random, troubled, 300);
        int kind = random.nextInt(6);
        // Many keys can share a server that cannot be reached. Those that are served may rightly compete for places.
        int keys = kind <= 1 && random.nextBoolean() ? (int) between(random, 2, 300) : 1;
        run.arrive(keys > 1 ? from : 0, to, between(random, 5, 50), holds(random, 10.0 * MILLISECOND), healthy, keys);
        switch (kind) {
            case 0 -> run.disturb(troubled, State.SILENT, from, to);
            case 1 -> run.disturb(troubled, State.DOWN, from, to);
            case 2 -> run.disturb(troubled, State.PAUSED, from, to);
            case 3 -> run.arrive(from, from + seconds(1), 500, holds(random, 50.0 * MILLISECOND), healthy, 1);
            default -> {
                run.disturb(troubled, State.DOWN, from, from + ms(1));
                run.world.at(from, () -> troubled.connectTime = seconds(3));
                run.world.at(from, () -> troubled.closeTime = kind == 4 ? 0 : seconds(20));
            }
        }
        run.onKeys(PoolPolicy.builder().maximumPoolSize(ceiling), total, key -> key < healthy ? run.server : troubled);

        // A key that is in use may still have to open a connection, or wait for one of its own.
        Predicate<Request> during = request -> request.key < healthy && request.arrival >= from;
        long longestHold = run.quantile(1, request -> request.work, request -> request.key < healthy);
        long wait = run.longestWait(during);
        return run.failures(during) > 0 || wait > 3 * run.server.connectTime + 2 * longestHold
                ? "trouble %d of %d keys under a total of %d: %d failures, and a wait of %s where connects take %s"
                        .formatted(
                                kind, keys, total, run.failures(during), millis(wait), millis(run.server.connectTime))
                : null;
    }
}
