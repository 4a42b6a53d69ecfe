package io.cpool.simulation;

import static io.cpool.simulation.Run.ms;
import static io.cpool.simulation.Run.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.PoolException.Reason;
import io.cpool.PoolPolicy;
import io.cpool.Sizing;
import io.cpool.WhenUnavailable;
import io.cpool.simulation.Run.Request;
import io.cpool.simulation.Server.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Loads under which a pool can collapse, starve a key, or do worse for being adaptive. */
@Tag("slow")
class KnownLoadsTest extends Quiet {
    private final Run run = new Run(1);

    private static PoolPolicy.Builder size(int maximum) {
        return PoolPolicy.builder().maximumPoolSize(maximum);
    }

    private static Predicate<Request> from(double second) {
        return request -> request.arrival >= seconds(second);
    }

    @Test
    void aSeedGivesTheSameHistoryEachTime() {
        for (long seed = 0; seed < 10; seed++) {
            assertThat(RandomLoadsTest.changingLoad(seed, Sizing.ADAPTIVE).requests)
                    .extracting(request -> request.took)
                    .isEqualTo(RandomLoadsTest.changingLoad(seed, Sizing.ADAPTIVE).requests.stream()
                            .map(request -> request.took)
                            .toList());
        }
    }

    @Test
    void aPauseStartsNoStormOfConnectsAmongKeys() {
        run.server.connectTime = ms(300);
        run.arrive(0, seconds(14), 1_000, () -> ms(10), 0, 20);
        run.disturb(run.server, State.PAUSED, seconds(4), seconds(5));
        run.onKeys(size(10), 100, key -> run.server);

        assertThat(run.failures()).isZero();
        assertThat(run.longestWait(from(10))).isLessThan(ms(30));
        assertThat(run.server.attempts).isLessThan(250);
    }

    @Test
    void busyKeysSettleOnEqualShares() {
        run.server.connectTime = ms(20);
        run.threads = 64;
        run.arrive(0, seconds(2), 10_000, () -> ms(2), 0, 8);
        run.onKeys(size(10), 16, key -> run.server);

        assertThat(IntStream.range(0, 8).map(key -> run.keyed.stats(key).total()))
                .containsOnly(2);
        assertThat(run.server.attempts).isLessThan(32);
    }

    @Test
    void moreBusyKeysThanPlacesTakeTurns() {
        run.server.connectTime = ms(100);
        for (int key = 0; key < 12; key++) {
            run.arrive(0, seconds(20), 40, () -> ms(10), key, 1);
        }
        run.onKeys(size(10), 8, key -> run.server);

        assertThat(run.longestWait(from(0))).isLessThan(seconds(1));
    }

    @Test
    void aKeyWhoseOnlyConnectionIsKeptGetsAnother() {
        run.arrive(0, 1, 1, () -> seconds(20), 0, 1);
        run.arrive(0, seconds(10), 400, () -> ms(10), 1, 1);
        run.arrive(0, seconds(10), 400, () -> ms(10), 2, 1);
        List<Request> second = run.arrive(seconds(3), seconds(3) + 1, 1, () -> ms(10), 0, 1);
        run.onKeys(size(10), 4, key -> run.server);

        assertThat(run.longestWait(second::contains)).isLessThan(ms(1_100));
    }

    @Test
    void hundredsOfSilentKeysDelayNoHealthyKey() {
        Server silent = run.newServer();
        run.disturb(silent, State.SILENT, 0, seconds(100));
        run.arrive(0, seconds(90), 50, () -> ms(10), 0, 5);
        run.arrive(seconds(1), seconds(90), 30, () -> ms(10), 5, 300);
        run.arrive(seconds(85), seconds(86), 10, () -> ms(10), -1, 1); // A healthy key that is new.
        List<Integer> opening = new ArrayList<>();
        IntStream.range(0, 90)
                .forEach(second -> run.world.at(
                        seconds(second), () -> opening.add(run.stats.get().opening())));
        run.onKeys(size(10), 100, key -> key < 5 ? run.server : silent);

        assertThat(run.longestWait(request -> request.key >= 0 && request.key < 5))
                .isLessThan(ms(30));
        assertThat(run.failures(request -> request.key < 5)).isZero();
        assertThat(opening).allMatch(count -> count <= 51);
    }

    private void besideSilentKeys(PoolPolicy.Builder policy) {
        Server silent = run.newServer();
        run.disturb(silent, State.SILENT, 0, seconds(50));
        run.arrive(seconds(5), seconds(40), 30, () -> ms(10), 100, 300);
        run.onKeys(policy, 100, key -> key < 100 ? run.server : silent);
    }

    @Test
    void norOneThatLosesItsOnlyConnection() {
        run.arrive(0, seconds(40), 120, () -> ms(10), 0, 60);
        besideSilentKeys(size(10).maxLifetime(Duration.ofSeconds(30)));

        assertThat(run.longestWait(request -> request.key < 100)).isLessThan(ms(100));
    }

    @Test
    void norOneWhoseServerRefusesForAMoment() {
        run.arrive(0, seconds(40), 50, () -> ms(10), 0, 5);
        run.disturb(run.server, State.DOWN, seconds(20), seconds(20.5));
        besideSilentKeys(size(10));

        assertThat(run.longestWait(request -> request.key < 100)).isLessThan(seconds(1));
    }

    @Test
    void norOneWhoseConnectionIsTheLastInASmallTotal() {
        Server silent = run.newServer();
        run.disturb(silent, State.SILENT, 0, seconds(20));
        run.arrive(0, seconds(15), 10, () -> ms(10), 0, 1);
        run.arrive(seconds(1), seconds(15), 20, () -> ms(10), 1, 6);
        run.onKeys(size(2), 4, key -> key == 0 ? run.server : silent);

        assertThat(run.longestWait(request -> request.key == 0)).isLessThan(ms(50));
    }

    @Test
    void slowClosesStartNoStormEither() {
        run.server.connectTime = ms(20);
        run.server.closeTime = ms(500);
        run.regular = true;
        for (int key = 0; key < 20; key++) {
            run.arrive(ms(25.0 * key), seconds(60), 2, () -> ms(2), key, 1);
        }
        run.arrive(seconds(5), seconds(5) + 1, 1, () -> ms(2), 20, 1);
        run.onKeys(size(10), 20, key -> run.server);

        assertThat(run.longestWait(from(11))).isLessThan(ms(30));
    }

    @Test
    void aKeyWhoseThreadsEachNeedASecondConnectionGetsOne() {
        run.server.connectTime = ms(100);
        run.regular = true;
        for (int key = 1; key <= 8; key++) {
            run.arrive(seconds(1), seconds(20), 5, () -> ms(1), key, 1);
        }
        run.arrive(0, ms(2), 1_000, () -> seconds(3), 0, 1).forEach(request -> request.innerWork = ms(1));
        run.onKeys(size(10), 10, key -> run.server);

        assertThat(run.longestWait(from(0))).isLessThan(seconds(3));
    }

    @Test
    void connectsThatTurnSlowStayUnderTheTotal() {
        run.arrive(0, seconds(20), 300, () -> ms(10), 0, 20);
        run.arrive(seconds(2), seconds(10), 100, () -> seconds(1), 0, 20);
        run.world.at(seconds(2), () -> run.server.connectTime = seconds(3));
        run.onKeys(size(10), 100, key -> run.server);

        assertThat(run.server.mostSessions).isLessThanOrEqualTo(100);
        assertThat(run.stats.get().writeOffs()).isZero();
        assertThat(run.failures()).isZero();
    }

    @Test
    void aColdRushHasABoundedNumberOfConnectsInFlight() {
        run.server.connectTime = ms(50);
        run.arrive(0, ms(10), 200_000, () -> ms(1), 0, 1_000_000);
        run.onKeys(size(10), 100, key -> run.server);

        assertThat(run.server.mostConnecting).isBetween(50, 75);
        assertThat(run.failures()).isZero();
    }

    @Test
    void anErrorNamesTheKeysThatHoldThePlaces() {
        run.regular = true;
        run.arrive(0, ms(3), 1_000, () -> seconds(5), 7, 1);
        run.arrive(ms(100), ms(101), 1, () -> seconds(5), 8, 1);
        Request late = run.arrive(seconds(1), seconds(1) + 1, 1, () -> 1, 9, 1).get(0);
        run.onKeys(size(10).connectionTimeout(Duration.ofSeconds(1)), 4, key -> run.server);

        assertThat(late.failure).hasMessageContaining("maximumTotal. Most are held by 7 (3 open), 8 (1 open)");
    }

    private static void assertAsGoodAsFixed(PoolPolicy.Builder policy, Consumer<Run> load) {
        for (boolean regular : List.of(true, false)) {
            List<Run> both = List.of(new Run(1), new Run(1));
            both.forEach(run -> {
                run.regular = regular;
                load.accept(run);
            });
            Run fixed = both.get(0).on(policy.sizing(Sizing.FIXED));
            Run adaptive = both.get(1).on(policy.sizing(Sizing.ADAPTIVE));
            assertThat(List.of(fixed.failures(), adaptive.failures())).containsOnly(0L);
            assertThat((double) adaptive.p99()).isLessThanOrEqualTo(1.5 * fixed.p99() + ms(10));
        }
    }

    @Test
    void rule25_nestedBorrowsDoNotDeadlock() {
        assertAsGoodAsFixed(size(100), run -> {
            run.threads = 200;
            run.arrive(0, seconds(25), 100, () -> ms(200)).forEach(request -> request.innerWork = ms(50));
        });
    }

    @Test
    void rule25_aBoundedQueueDoesNotFill() {
        assertAsGoodAsFixed(size(100).maxWaiters(100), run -> {
            run.server.connectTime = ms(200);
            run.arrive(0, seconds(30), 200, () -> ms(200));
        });
    }

    @Test
    void rule25_aBurstOnANewPoolGetsEveryConnectionAtOnce() {
        assertAsGoodAsFixed(size(100).connectionTimeout(Duration.ofSeconds(2)), run -> {
            run.server.connectTime = ms(1_100);
            run.regular = true;
            run.arrive(0, ms(1), 100_000, () -> seconds(3));
        });
    }

    @Test
    void rule25_holdsThatChangeTimeNobodyOut() {
        assertAsGoodAsFixed(size(300).connectionTimeout(Duration.ofMillis(500)), run -> {
            run.arrive(0, seconds(10), 1_000, () -> ms(30));
            run.arrive(seconds(10), seconds(30), 20, () -> seconds(8));
            run.arrive(seconds(30), seconds(60), 150, () -> ms(700));
        });
    }

    @Test
    void rule25_longHoldsMakeNobodyWaitLong() {
        assertAsGoodAsFixed(
                size(100), run -> run.arrive(0, seconds(120), 40, () -> run.random.nextLong(ms(200), seconds(2))));
    }

    @Test
    void rule25_connectionsThatAreUsedUpAreReplacedAsInAFixedPool() {
        List<Run> both = List.of(new Run(1), new Run(1));
        for (Run each : both) {
            each.server.cores = 4;
            each.server.connectTime = ms(300);
            each.threads = 40;
            each.arrive(0, seconds(1), 40_000, () -> ms(2 * each.random.nextExponential()));
        }
        Run fixed = both.get(0).on(size(100).maxUses(20));
        Run adaptive = both.get(1).on(size(100).maxUses(20).sizing(Sizing.ADAPTIVE));

        assertThat((double) adaptive.world.now()).isLessThan(1.1 * fixed.world.now());
    }

    /** The server does 2,000 a second with 2 queries in flight, and 400 with 100. */
    private void thrash(double seconds) {
        run.server.cores = 2;
        run.server.contention = 0.04;
        run.threads = 200;
        run.arrive(0, seconds(1), 1_000 * seconds, () -> ms(1));
    }

    @Test
    void anAdaptivePoolGetsMoreOutOfAServerThatThrashes() {
        thrash(30);
        run.on(size(100).sizing(Sizing.ADAPTIVE));

        assertThat(run.world.now()).as("where a fixed pool needs 74 s").isLessThan(seconds(25));
        assertThat(run.stats.get().limit()).isLessThan(8);
        assertThat(run.server.attempts).isEqualTo(100);
    }

    @Test
    void rule25_aThreadThatHoldsAConnectionIsNotHeldBackByTheLimit() {
        thrash(30);
        Request nested = run.requests.get(25_000);
        nested.innerWork = ms(1);
        run.on(size(100).sizing(Sizing.ADAPTIVE));

        Request before = run.requests.get(24_999);
        assertThat(run.stats.get().limit()).isLessThan(8);
        assertThat(nested.waited).as("with 190 in the queue").isLessThan(before.waited + ms(5));
    }

    /** Each death that is found has the new connections probed again, so the waiters must not be left to share one. */
    @Test
    void rule12_severalWaitersGetPastDeadConnectionsTogether() {
        run.regular = true;
        run.server.connectTime = ms(5);
        run.server.probeWork = ms(80);
        run.arrive(0, 50, 1e9, () -> ms(100));
        run.arrive(ms(700), ms(700) + 5, 1e9, () -> ms(5)); // so that the pool knows how long a probe takes
        run.disturb(run.server, State.DOWN, ms(900), ms(901));
        run.arrive(ms(1_500), ms(1_500) + 5, 1e9, () -> ms(5));
        run.on(size(60));

        assertThat(run.longestWait(from(1.5))).isBetween(ms(160), ms(250));
    }

    @Test
    void failingFastNoticesAServerThatFreezesDuringAQuery() {
        run.arrive(0, 1, 1, () -> seconds(2));
        run.disturb(run.server, State.SILENT, seconds(1), seconds(40));
        run.arrive(seconds(2), seconds(45), 2, () -> ms(1));
        run.on(size(10).whenUnavailable(WhenUnavailable.FAIL));

        Predicate<Request> frozen = from(4).and(from(40).negate());
        assertThat(run.longestWait(from(0))).isLessThan(seconds(2));
        assertThat(run.longestWait(frozen)).isZero();
        assertThat(run.requests.stream().filter(frozen))
                .isNotEmpty()
                .allMatch(request -> request.failure.reason() == Reason.UNAVAILABLE);
        assertThat(run.failures(from(41))).isZero();
    }

    @Test
    void failingFastLeavesLongQueriesAndSlowConnectsAlone() {
        run.arrive(0, seconds(20), 50, () -> ms(30));
        run.arrive(0, seconds(20), 0.3, () -> seconds(8));
        run.world.at(seconds(1), () -> run.server.connectTime = seconds(3));
        run.on(size(10).whenUnavailable(WhenUnavailable.FAIL));

        assertThat(run.failures()).isZero();
    }
}
