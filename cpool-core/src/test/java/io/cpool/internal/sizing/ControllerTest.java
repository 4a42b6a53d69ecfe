package io.cpool.internal.sizing;

import static io.cpool.internal.sizing.Simulation.CEILING;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.LimitReason;
import io.cpool.internal.sizing.Simulation.Instance;
import java.util.EnumSet;
import java.util.List;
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
            assertThat(server.shareOfBest(60)).isGreaterThan(0.9);
        });
    }

    @ParameterizedTest
    @EnumSource(mode = Mode.EXCLUDE, names = "LONG_CALLS")
    void followsAChangeToAnyOtherLoad(Load from) {
        forEachSeed(from, server -> {
            server.add(server.random.nextBoolean() ? 200 : 50); // 50 need not queue at all
            for (Load to : EnumSet.complementOf(EnumSet.of(Load.LONG_CALLS))) {
                server.load = from;
                server.run(20);
                server.load = to;
                server.run(20);
                assertThat(server.shareOfBest(10)).as("to %s", to).isGreaterThan(TARGET);
            }
        });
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

    @Test
    void itLeapsWhereBorrowsAreTooLongForTheSearch() {
        forEachSeed(Load.HOT_ROWS, server -> {
            server.add(200);
            server.run(20);
            server.load = Load.LONG_CALLS;
            server.run(40);
            assertThat(server.shareOfBest(30)).isGreaterThan(TARGET);
        });
    }

    @Test
    void itLearnsFromALoadThatComesInBursts() {
        forEachSeed(Load.SLOW_CALLS, server -> {
            Instance pool = server.add(0);
            for (int burst = 0; burst < 60; burst++) {
                pool.clients = 200;
                server.run(0.32);
                pool.clients = 0;
                server.run(0.35);
            }
            assertThat(pool.limit()).isEqualTo(CEILING);
        });
    }

    @Test
    void itLearnsFromAJobThatRunsOnTheMinute() {
        var server = new Simulation(1, Load.SLOW_CALLS);
        Instance pool = server.add(0);
        for (int minute = 0; minute < 30; minute++) {
            pool.clients = 200;
            server.run(0.5);
            pool.clients = 0;
            server.run(0.5);
            server.skip(59);
        }
        assertThat(pool.limit()).isEqualTo(CEILING);
    }

    @Test
    void itSaysWhyItMoved() {
        var server = new Simulation(1, Load.SLOW_CALLS);
        Instance pool = server.add(200);
        assertThat(pool.controller.reason()).isEqualTo(LimitReason.POLICY);
        server.run(20);
        assertThat(pool.controller.reason()).isEqualTo(LimitReason.MORE_THROUGHPUT);
        server.load = Load.HOT_ROWS;
        server.run(4);
        assertThat(pool.controller.reason()).isEqualTo(LimitReason.LONGER_HOLDS);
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

    @Test
    void itDoesNotGrowUnlessBorrowersWait() {
        forEachSeed(Load.SLOW_CALLS, server -> {
            Instance pool = server.add(6);
            server.run(120);
            assertThat(pool.highestLimit).isEqualTo(10);
        });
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
            pools.forEach(pool -> pool.highestLimit = 0);
            assertThat(server.shareOfBest(60)).isGreaterThan(TARGET);
            assertThat(pools).allSatisfy(pool -> assertThat(pool.highestLimit).isLessThan(CEILING));
            assertThat(pools.stream().mapToInt(Instance::limit).sum())
                    .as("all four limits")
                    .isLessThan(CEILING);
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

    /** The reference for the two tests above: it is the common clock that stops the race. */
    @Test
    void instancesWhoseClocksDisagreeDoRace() {
        var server = new Simulation(1, Load.SIXTEEN_CORES);
        List<Instance> pools = four(server, 200, 0);
        for (int i = 0; i < pools.size(); i++) {
            pools.get(i).clockError = i * Pace.SHORTEST_STEP;
        }
        server.run(60);
        assertThat(pools).anyMatch(pool -> pool.highestLimit == CEILING);
    }

    @ParameterizedTest
    @EnumSource(names = {"HOT_ROWS", "SIXTEEN_CORES", "SLOW_CALLS"})
    void aPauseOfTheServerTeachesItNothing(Load load) {
        forEachSeed(load, server -> {
            Instance pool = server.add(200);
            server.run(20);
            for (double pause : new double[] {0.05, 0.09, 0.3, 5, 30}) {
                server.paused = true;
                server.run(pause);
                server.paused = false;
                server.run(1);
                assertThat(load.rate(pool.limit()) / load.best(CEILING))
                        .as("limit %d after %s s", pool.limit(), pause)
                        .isGreaterThan(0.8);
                server.run(3);
            }
        });
    }

    @Test
    void borrowsThatTimeOutInAPauseTeachItNothing() {
        forEachSeed(Load.HOT_ROWS, server -> {
            Instance pool = server.add(200);
            server.run(20);
            server.paused = true;
            server.run(0.025);
            pool.controller.late(200, server.now());
            server.run(0.025);
            pool.controller.turnedAway(server.now());
            server.run(1);
            server.paused = false;
            server.run(1);
            assertThat(pool.limit()).isLessThan(8);
        });
    }

    @Test
    void anIdleHourOrAFrozenProcessTeachesItNothing() {
        forEachSeed(Load.SLOW_CALLS, server -> {
            Instance pool = server.add(200);
            pool.controller.keepWithin(1, 40);
            server.run(20);
            pool.clients = 0;
            server.run(60);
            server.skip(3_600);
            pool.clients = 200;
            server.run(2);
            assertThat(pool.limit()).isEqualTo(40);
        });
        forEachSeed(Load.HOT_ROWS, server -> {
            Instance pool = server.add(200);
            server.run(20);
            pool.highestLimit = 0;
            server.paused = true; // so the first sample afterwards shows no return
            server.skip(10);
            server.run(0.03);
            server.paused = false;
            server.run(2);
            assertThat(pool.highestLimit).isLessThan(8);
        });
    }

    @Test
    void aStallReachesTheCeilingWithinASecond() {
        forEachSeed(Load.HOT_ROWS, server -> {
            Instance pool = server.add(200);
            server.run(20);
            server.paused = true;
            server.run(1);
            assertThat(pool.limit()).isEqualTo(CEILING);
            assertThat(pool.controller.reason()).isEqualTo(LimitReason.STALLED);
        });
    }

    @Test
    void workThatNestsIsSeldomStalledAgain() {
        forEachSeed(Load.TWO_CORES, server -> {
            Instance pool = server.add(45);
            pool.nested = true;
            server.run(30);
            pool.stalledMillis = 0;
            server.run(120);
            assertThat(pool.stalledMillis).as("of 120 s").isLessThan(2_400);
        });
    }

    @Test
    void aLateBorrowerLiftsTheLimitOnlyForAWhile() {
        var server = new Simulation(1, Load.HOT_ROWS);
        Instance pool = server.add(50);
        server.run(20);
        pool.controller.late(50, server.now());
        assertThat(pool.controller.allowed()).isEqualTo(50);
        assertThat(pool.controller.reason()).isEqualTo(LimitReason.DEADLINE);
        server.run(1);
        assertThat(pool.limit()).isLessThan(8);
    }

    @Test
    void aQueueThatCannotBeServedInTimeLiftsTheLimitBeforeAnybodyIsLate() {
        var server = new Simulation(1, Load.LONG_CALLS);
        Instance pool = server.add(10);
        server.run(5);
        pool.patienceMillis = 1_000;
        pool.clients = 300;
        server.run(0.25);
        assertThat(pool.limit()).isEqualTo(CEILING);
        assertThat(pool.controller.reason()).isEqualTo(LimitReason.DEADLINE);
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

    @Test
    void aHarmfulLiftIsTriedAgainForOtherWork() {
        forEachSeed(Load.HOT_ROWS, server -> {
            Instance pool = server.add(200);
            server.run(20);
            pool.timeoutMillis = 40;
            server.run(10);
            assertThat(pool.limit()).isLessThan(12);
            server.load = Load.SLOW_CALLS;
            server.run(1);
            assertThat(pool.limit()).isEqualTo(CEILING);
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
}
