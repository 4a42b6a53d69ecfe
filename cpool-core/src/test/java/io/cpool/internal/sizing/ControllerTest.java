package io.cpool.internal.sizing;

import static io.cpool.internal.sizing.Simulation.CEILING;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.LimitReason;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.sizing.Simulation.Instance;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

/** Properties of the controller on simulated servers. Each holds for every seed. */
class ControllerTest {
    private static final int SEEDS = 8;
    private static final double TARGET = 0.85;

    private static void forEachSeed(Load load, Consumer<Simulation> property) {
        for (int seed = 0; seed < SEEDS; seed++) {
            var server = new Simulation(seed, load);
            server.run(server.random.nextDouble()); // so that nothing lines up with the rounds
            try {
                property.accept(server);
            } catch (AssertionError e) {
                throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
            }
        }
    }

    private static List<Instance> four(Simulation server, int clients, double secondsApart) {
        return Stream.generate(() -> {
                    server.run(secondsApart);
                    return server.add(clients);
                })
                .limit(4)
                .toList();
    }

    @ParameterizedTest
    @EnumSource(mode = Mode.EXCLUDE, names = "LONG_CALLS")
    void findsTheBestSizeWithinTwentySecondsAndKeepsIt(Load load) {
        forEachSeed(load, server -> {
            server.add(200);
            server.run(20);
            assertThat(server.shareOfBest(10)).isGreaterThan(TARGET);
            assertThat(server.shareOfBest(60)).isGreaterThan(TARGET);
        });
    }

    /** The server does half as much with half as many, so a trial of fewer cannot succeed. */
    @Test
    void aTrialThatCostsThroughputEndsEarly() {
        forEachSeed(Load.SLOW_CALLS, server -> {
            Instance pool = server.add(200);
            int millis = 0;
            int longest = 0;
            for (int i = 0; i < 20_000; i++) {
                server.run(0.001);
                millis = pool.controller.allowed() < CEILING ? millis + 1 : 0;
                longest = Math.max(longest, millis);
            }
            assertThat(longest).isBetween(100, 150);
        });
    }

    @ParameterizedTest
    @EnumSource(mode = Mode.EXCLUDE, names = "LONG_CALLS")
    void followsAChangeToAnyOtherLoad(Load from) {
        List<Double> shares = new ArrayList<>();
        forEachSeed(from, server -> {
            server.add(server.random.nextBoolean() ? 200 : 50); // 50 need not queue at all
            for (Load to : EnumSet.complementOf(EnumSet.of(Load.LONG_CALLS))) {
                server.load = from;
                server.run(20);
                server.load = to;
                server.run(20);
                shares.add(server.shareOfBest(10));
            }
        });
        assertThat(shares).allMatch(share -> share > TARGET);
    }

    @ParameterizedTest
    @EnumSource(mode = Mode.EXCLUDE, names = "LONG_CALLS")
    void heavyNoiseDoesNotLeadItAstray(Load load) {
        forEachSeed(load, server -> {
            server.noise = 0.2;
            server.add(200);
            server.run(20);
            assertThat(server.shareOfBest(60)).isGreaterThan(TARGET);
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"HOT_ROWS", "SLOW_CALLS"})
    void itsTrialsStayWithinTheBounds(Load load) {
        var server = new Simulation(1, load);
        Instance pool = server.add(200);
        pool.controller.keepWithin(12, 30);
        for (int i = 0; i < 400; i++) {
            assertThat(pool.controller.allowed()).isBetween(12, 30);
            server.run(0.05);
        }
        assertThat(pool.limit()).isEqualTo(load == Load.HOT_ROWS ? 12 : 30);
    }

    /** Throughput equals arrivals at any size that suffices, which must not pass for "more bring nothing". */
    @Test
    void aServiceThatKeepsUpIsSeldomMadeToWait() {
        forEachSeed(Load.SLOW_CALLS, server -> {
            Instance pool = server.add(0);
            pool.arrivals = 4_000; // 20 in use on average
            server.run(30);
            pool.waitedMillis = 0;
            server.run(120);
            assertThat(pool.limit()).isGreaterThan(28);
            assertThat(pool.waitedMillis).as("of 120 s").isLessThan(4_000);
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"HOT_ROWS", "TWO_CORES", "SIXTEEN_CORES", "MIX"})
    void fourInstancesShareAServerWithoutARace(Load load) {
        forEachSeed(load, server -> {
            server.unevenness = 0.2;
            List<Instance> pools = four(server, 200, server.random.nextBoolean() ? 0 : 7.3);
            server.run(30);
            assertThat(server.shareOfBest(180)).isGreaterThan(TARGET);
            assertThat(pools).allMatch(pool -> pool.returns > pools.get(0).returns / 20, "none is squeezed out");
        });
    }

    @Test
    void fourInstancesComeDownFromTheirCeilingsTogether() {
        forEachSeed(Load.SLOW_CALLS, server -> {
            List<Instance> pools = four(server, 200, 0);
            server.run(20);
            assertThat(pools).allMatch(pool -> pool.limit() == CEILING);
            server.load = Load.SIXTEEN_CORES;
            server.run(60);
            assertThat(server.shareOfBest(30)).isGreaterThan(TARGET);
        });
    }

    /** The server can do 8,300 a second at the best size, and 1,860 at the ceiling, which would never catch up. */
    @Test
    void aSpikeDoesNotLeaveTheServerThrashing() {
        forEachSeed(Load.HOT_ROWS, server -> {
            Instance pool = server.add(0);
            pool.timeoutMillis = 1_000;
            pool.arrivals = 5_000;
            server.run(20);
            pool.arrivals = 12_000;
            server.run(2);
            pool.arrivals = 5_000;
            server.run(5);
            assertThat(server.run(20)).as("of 5,000 a second").isGreaterThan(4_500);
        });
    }

    /** Waits are 24 ms at the best size, and 53 ms at the ceiling. */
    @Test
    void whereTheCeilingOnlyMakesBorrowersTimeOutItComesDownAgain() {
        forEachSeed(Load.HOT_ROWS, server -> {
            Instance pool = server.add(200);
            pool.timeoutMillis = 40;
            server.run(30);
            assertThat(server.shareOfBest(30)).isGreaterThan(TARGET);
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"SLOW_CALLS", "VERY_SLOW_CALLS", "LONG_CALLS"})
    void itStaysAtTheCeilingWhileHoldsDoNotGrow(Load load) {
        forEachSeed(load, server -> {
            server.noise = 0.03;
            Instance pool = server.add(200);
            for (int second = 0; second < 120; second++) {
                server.run(1);
                assertThat(pool.limit()).isEqualTo(CEILING);
            }
            assertThat(pool.controller.reason()).isEqualTo(LimitReason.POLICY);
        });
    }

    /** Each change leaves a pool that has come down for a server that thrashes. */
    private static void assertGoesBackWithin(double seconds, LimitReason why, BiConsumer<Simulation, Instance> change) {
        forEachSeed(Load.HOT_ROWS, server -> {
            Instance pool = server.add(200);
            server.run(20);
            assertThat(pool.limit()).isLessThan(12);
            pool.timeoutMillis = 60_000;
            change.accept(server, pool);
            server.run(seconds);
            assertThat(pool.limit()).isEqualTo(CEILING);
            assertThat(pool.controller.reason()).isEqualTo(why);
        });
    }

    @Test
    void itGoesBackToTheCeilingOnAnySignOfHarm() {
        assertGoesBackWithin(0.33, LimitReason.STALLED, (server, pool) -> server.paused = true);
        assertGoesBackWithin(0.33, LimitReason.STALLED, (server, pool) -> server.load = Load.VERY_SLOW_CALLS);
        assertGoesBackWithin(0.002, LimitReason.MORE_THROUGHPUT, (server, pool) -> pool.clients = 300);
        assertGoesBackWithin(0.026, LimitReason.DEADLINE, (server, pool) -> pool.timeoutMillis = 70);
        assertGoesBackWithin(11, LimitReason.POLICY, (server, pool) -> pool.clients = 0);
    }

    @Test
    void afterAPauseItSoonHasItsSizeAgain() {
        forEachSeed(Load.HOT_ROWS, server -> {
            Instance pool = server.add(200);
            server.run(20);
            for (double pause : new double[] {0.05, 0.3, 5}) {
                server.paused = true;
                server.run(pause);
                server.paused = false;
                server.run(3);
                assertThat(pool.limit()).as("after %s s", pause).isLessThan(12);
            }
        });
    }

    @Test
    void aFrozenProcessKeepsItsLimit() {
        forEachSeed(Load.HOT_ROWS, server -> {
            Instance pool = server.add(200);
            server.run(20);
            for (double pause : new double[] {0.2, 1, 5}) {
                server.freeze(pause);
                server.run(0.5);
                assertThat(pool.limit()).as("after %s s", pause).isLessThan(12);
            }
        });
    }

    @Test
    void aTimeOfDayThatJumpsDoesNotStopItsTrials() {
        forEachSeed(Load.SLOW_CALLS, server -> {
            Instance pool = server.add(200);
            for (long jump : new long[] {-3_600, 7_200}) {
                server.load = Load.SLOW_CALLS;
                server.run(20 + server.random.nextDouble(3));
                pool.clockError += jump * Clock.SECOND;
                server.load = Load.HOT_ROWS;
                server.run(20);
                assertThat(server.shareOfBest(10)).isGreaterThan(TARGET);
            }
        });
    }

    /** Out of step they compete, as the manual says. That must be no worse than four fixed pools at their ceilings. */
    @Test
    void instancesWhoseClocksDisagreeDoNoWorseThanFixedOnes() {
        forEachSeed(Load.SIXTEEN_CORES, server -> {
            List<Instance> pools = four(server, 200, 0);
            pools.forEach(pool -> pool.clockError = server.random.nextLong(5_000) * Clock.MILLISECOND);
            server.run(30);
            assertThat(server.run(60)).isGreaterThan(0.95 * Load.SIXTEEN_CORES.rate(4 * CEILING));
        });
    }
}
