package io.cpool;

import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.fixture.FakeTime;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules 15 and 16, and the options that count time or uses. {@link ArchitectureTest} keeps out the wall clock. */
class TimeTest extends PoolFixture {
    private static final PoolScheduler STALLED = (task, delay) -> new CompletableFuture<>();

    @Test
    void rule15_lifetimeIsEnforcedOnBorrow() {
        build(size(1).maxLifetime(ms(100)), it -> it.scheduler(STALLED));
        cycle();
        advance(ms(99));
        assertThat(cycle()).isEqualTo(1);
        advance(ms(1));
        assertThat(cycle()).isEqualTo(2);
    }

    @Test
    void rule15_lifetimeIsEnforcedOnReturnAndNeverUnderTheHolder() {
        build(size(2).maxLifetime(seconds(10)));
        var entries = borrow(2);
        advance(seconds(10));
        release(entries.get(0));
        assertThat(open()).containsExactly(2);

        advance(minutes(60));
        assertThat(entries.get(1).resource().isOpen()).isTrue();
    }

    @Test
    void rule15_lifetimeIsEnforcedInTheBackground() {
        build(size(1).maxLifetime(seconds(10)));
        cycle();
        advance(ms(9_999));
        assertThat(open()).containsExactly(1);
        advance(ms(1));
        assertThat(open()).isEmpty();
    }

    @Test
    void rule15_theIdleLimitIsEnforcedOnBorrow() {
        build(size(1).idleTimeout(minutes(1)).heartbeat(Heartbeat.NONE), it -> it.scheduler(STALLED));
        cycle();
        advance(seconds(59));
        assertThat(cycle()).isEqualTo(1);
        advance(seconds(90));
        assertThat(cycle()).isEqualTo(2);
    }

    @Test
    void rule15_theSweepRetiresIdleConnectionsDownToMinimumIdle() {
        build(size(4).minimumIdle(1).idleTimeout(minutes(1)));
        fill(4);
        advance(seconds(59));
        assertThat(open()).hasSize(4);
        advance(seconds(16));
        var left = open();
        assertThat(left).hasSize(1);
        advance(minutes(10));
        assertThat(left).containsExactly(cycle());
    }

    @Test
    void rule15_timeSpentBorrowedIsNotIdleTime() {
        build(size(1).idleTimeout(minutes(1)));
        var entry = borrow();
        advance(seconds(310));
        release(entry);
        advance(seconds(59));

        assertThat(cycle()).isEqualTo(1);
    }

    @Test
    void rule15_norIfTheEngineWasLookingAtTheConnectionAsItWasTaken() {
        build(size(1).idleTimeout(minutes(1)));
        var entry = borrow();
        inside.lookAtIdleTime(entry.slot);
        advance(seconds(310));
        release(entry);

        assertThat(cycle()).isEqualTo(1);
    }

    @Test
    void rule15_aKeepaliveDoesNotResetIdleTime() {
        build(size(1).idleTimeout(minutes(1)).keepaliveTime(seconds(7)));
        cycle();
        advance(seconds(90));

        assertThat(conn(1).probes.get()).isGreaterThan(7);
        assertThat(open()).isEmpty();
    }

    @Test
    void rule16_theBypassWindowRunsFromThePreviousBorrow() {
        build(size(1));
        for (int i = 0; i < 3; i++) {
            cycle();
            advance(ms(499));
        }
        assertThat(adapter.probes()).isZero();
        advance(ms(1));
        cycle();
        assertThat(adapter.probes()).isEqualTo(1);
    }

    @Test
    void rule16_aProcessThatWasFrozenProbesBeforeAnyTimerFires() {
        build(size(1));
        pool.borrow().close();
        time.jump(seconds(5));
        pool.borrow().close();

        assertThat(adapter.probes()).isEqualTo(1);
    }

    @Test
    void aliveBypassWindow_zeroProbesEveryBorrowOfAnOldConnection() {
        build(size(1).aliveBypassWindow(Duration.ZERO));
        for (int i = 0; i < 4; i++) {
            cycle();
        }
        assertThat(adapter.probes()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({"NONE, 0, 0", "LAZY, 0, 1", "INTERVALS, 2, 0", "BOTH, 2, 1"})
    void heartbeat_saysWhenToProbe(Heartbeat heartbeat, int whileIdle, int onBorrow) {
        build(size(1).heartbeat(heartbeat));
        cycle();
        advance(minutes(5));
        assertThat(adapter.probes()).isEqualTo(whileIdle);
        cycle();
        assertThat(adapter.probes()).isEqualTo(whileIdle + onBorrow);
    }

    @Test
    void keepaliveTime_findsADeadConnectionAndSparesABorrowedOne() {
        build(size(2).minimumIdle(2).keepaliveTime(seconds(10)));
        pool.init();
        int held = borrow().resource().number;
        conn(3 - held).dead = true;
        advance(seconds(10));

        assertThat(open()).containsExactly(held, 3);
        assertThat(conn(held).probes).hasValue(0);
    }

    @Test
    void maxLifetimeJitter_spreadsRetirementsOverItsShare() {
        build(size(40).maxLifetime(seconds(100)).maxLifetimeJitter(0.5));
        borrow(40).forEach(this::release);
        advance(ms(49_999));
        assertThat(open()).hasSize(40);
        advance(seconds(25));
        assertThat(open()).hasSizeBetween(1, 39);
        advance(ms(25_001));
        assertThat(open()).isEmpty();
    }

    @Test
    void maxUses_retiresOnReturn() {
        build(size(1).maxUses(2));
        assertThat(cycle()).isEqualTo(1);
        assertThat(cycle()).isEqualTo(1);
        assertThat(open()).isEmpty();
        assertThat(cycle()).isEqualTo(2);
    }

    @Test
    void minimumIdle_isRefilledAtOnceAndKeptSpareAtEachSweep() {
        build(size(3).minimumIdle(2).housekeepingInterval(seconds(5)));
        pool.init();
        drop(borrow());
        assertThat(stats().total()).isEqualTo(2);

        borrow(2);
        advance(seconds(5));
        assertThat(stats().idle()).isEqualTo(1); // the ceiling allows no more
    }

    @Test
    void optionsThatAreOffNeverRetireOrProbe() {
        build(size(1).maxLifetime(ms(0)).idleTimeout(ms(-1)).keepaliveTime(seconds(-1)));
        cycle();
        advance(minutes(120));

        assertThat(open()).containsExactly(1);
        assertThat(adapter.probes()).isZero();
    }

    private static PoolPolicy.Builder allTimes(Duration time) {
        return size(2).maxLifetime(time)
                .idleTimeout(time)
                .aliveBypassWindow(time)
                .keepaliveTime(time)
                .housekeepingInterval(time)
                .leakTimeout(time)
                .validationTimeout(time)
                .createTimeout(time);
    }

    @Test
    void veryLongTimesSaturate() {
        Duration forever = ChronoUnit.FOREVER.getDuration();
        build(allTimes(forever).connectionTimeout(forever));
        var entries = borrow(2);
        var waiter = borrower();
        advance(Duration.ofDays(10_000));
        release(entries.get(0));

        assertThat(waiter.number()).isEqualTo(1);
        assertThat(adapter.probes()).isZero();
        assertThat(stats().leaks()).isZero();
    }

    @Test
    void veryShortTimesStillLend() {
        buildOnRealTime(allTimes(Duration.ofNanos(1)).createTimeout(seconds(10)));
        for (int i = 0; i < 20; i++) {
            release(hold(pool.borrow()));
        }
        assertThat(stats().borrowed()).isEqualTo(20);
    }

    @Test
    void housekeepingRunsOnTheSchedulerThatWasHandedIn() {
        var scheduler = new FakeTime();
        build(size(1).maxLifetime(seconds(10)), it -> it.scheduler(scheduler));
        cycle();
        advance(ms(10_500));
        assertThat(open()).containsExactly(1);

        scheduler.advance(seconds(10), this::settle);
        assertThat(open()).isEmpty();
    }

    @Test
    void housekeepingOutlivesASchedulerThatDropsItsTasks() {
        build(size(1).idleTimeout(minutes(1)), it -> it.scheduler((task, delay) -> new CompletableFuture<>()));
        cycle();
        advance(minutes(2));

        assertThat(open()).isEmpty();
    }

    @Test
    void warmConnectionsGetKeepalivesThoughTheIdleLimitIsShorter() {
        assertThat(size(2).idleTimeout(seconds(30)).build().keepaliveTime()).isZero();
        build(size(2).minimumIdle(1).idleTimeout(seconds(30)));
        cycle();
        assertThat(pool.policy().keepaliveTime()).isPositive();

        for (int probes = 0, round = 0; round < 10; round++, probes = adapter.probes()) {
            advance(seconds(30));
            assertThat(adapter.probes()).isGreaterThan(probes);
        }
        assertThat(open()).containsExactly(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 130, 290, 2_500})
    void rule15_theIdleLimitIsExactToAQuarterWhateverTheHousekeepingInterval(int heldMillis) {
        build(size(1).idleTimeout(ms(600)));
        var entry = borrow();
        advance(ms(heldMillis));
        release(entry);
        advance(ms(599));
        assertThat(open()).containsExactly(1);
        advance(ms(151));

        assertThat(open()).isEmpty();
        assertThat(cycle()).isEqualTo(2);
    }

    @Test
    void reconfiguringDoesNotDrawALifetimeAgain() {
        var policy = size(20).minimumIdle(20).maxLifetime(seconds(100)).maxLifetimeJitter(0.5);
        build(policy);
        fill(20);
        List<Long> expiries = inside.expiries();
        reconfigure(policy.connectionTimeout(seconds(3)));

        assertThat(inside.expiries()).isEqualTo(expiries).doesNotHaveDuplicates();
    }

    @Test
    void housekeepingOutlivesASchedulerThatWasShutDown() {
        build(
                size(1).idleTimeout(minutes(1)),
                it -> it.scheduler((task, delay) -> {
                    throw new RejectedExecutionException();
                }));
        cycle();
        advance(minutes(2));

        assertThat(open()).isEmpty();
    }
}
