package io.cpool;

import static io.cpool.FakeAdapter.fail;
import static io.cpool.PoolException.Reason.CLOSED;
import static io.cpool.PoolException.Reason.INTERRUPTED;
import static io.cpool.PoolException.Reason.UNAVAILABLE;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.FakeAdapter.WrongPassword;
import io.cpool.internal.concurrent.Clock;
import java.net.ConnectException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules 17 to 19, {@code init} and {@code start}. After every test, the fixture looks for threads left behind. */
class StartAndEndTest extends PoolFixture {
    @Test
    void rule17_aPoolNobodyUsesCostsNothing() {
        build(size(5).minimumIdle(5));
        pool.stats();
        pool.snapshot();
        pool.rotate();
        reconfigure(size(6).minimumIdle(6));
        assertThat(time.pending()).isZero();
        pool.close();

        assertThat(poolThreads).isEmpty();
        assertThat(adapter.attempts).hasValue(0);
    }

    @Test
    void rule17_startCostsNothingWithoutMinimumIdle() {
        buildOnRealTime(size(5));
        pool.start();

        assertThat(poolThreads).isEmpty();
    }

    @Test
    void theFirstBorrowWarmsThePool() {
        build(size(5).minimumIdle(3));
        cycle();

        assertThat(stats().idle()).isEqualTo(3);
    }

    @Test
    void init_opensMinimumIdleInParallelAndWaitsForAll() {
        build(size(5).minimumIdle(3));
        adapter.onCreate = adapter::hang;
        var init = spawn(pool::init);
        until("all three open", () -> adapter.hanging() == 3);
        adapter.wake(0);
        assertThat(stats().idle()).isEqualTo(1);
        assertThat(init).isNotDone();

        adapter.heal();
        join(init);
        assertThat(pool.stats().idle()).isEqualTo(3);
    }

    @Test
    void init_opensNothingWithoutMinimumIdle() {
        build(size(5));
        pool.init();

        assertThat(open()).isEmpty();
    }

    @Test
    void init_throwsAfterTheConnectionTimeout() {
        buildOnRealTime(size(1).minimumIdle(1).connectionTimeout(ms(50)));
        adapter.onCreate = fail(new ConnectException());
        pool.start();
        until("it has failed", () -> pool.stats().createFailures() > 0);

        assertThat(failureOf(spawn(pool::init), UNAVAILABLE))
                .hasCauseInstanceOf(ConnectException.class)
                .hasStackTraceContaining("ConnectionPool.init");
        pool.close();
    }

    @Test
    void init_throwsAtOnceIfRefusedForGoodOrInterruptedOrClosed() {
        build(size(2).minimumIdle(2));
        adapter.onCreate = adapter::hang;
        var interrupted = spawn(() -> {
            Thread.currentThread().interrupt();
            pool.init();
        });
        failureOf(interrupted, INTERRUPTED);

        settle();
        adapter.heal();
        settle();
        adapter.onCreate = fail(new WrongPassword());
        pool.rotate();
        assertThat(failureOf(spawn(pool::init), UNAVAILABLE)).hasCauseInstanceOf(WrongPassword.class);

        pool.close();
        failureOf(spawn(pool::init), CLOSED);
    }

    @Test
    void rule18_closeFailsWaitersAndLaterBorrowers() {
        build(size(1));
        var entry = borrow();
        var waiter = borrower();
        var future = pool.borrowAsync();
        pool.close();

        waiter.failure(CLOSED);
        failureOf(future, CLOSED);
        release(entry);
        borrower().failure(CLOSED);
        failureOf(pool.borrowAsync(), CLOSED);
        failureOf(spawn("other", pool::tryBorrow), CLOSED);
    }

    @Test
    void rule18_closeEndsIdleConnectionsBeforeItReturnsAndBorrowedOnesLater() {
        build(size(2).validationTimeout(minutes(1)));
        fill(2);
        var entry = borrow();
        adapter.onClose = adapter::hang;
        var closing = spawn("closer", () -> {
            pool.close();
            return adapter.live.get();
        });
        until("it closes the idle one", () -> adapter.hanging() == 1);
        assertThat(closing).failsWithin(ms(400));
        adapter.heal();
        assertThat(join(closing)).isEqualTo(1);

        pool.close();
        assertThat(entry.resource().isOpen()).isTrue();
        release(entry);
        assertThat(open()).isEmpty();
    }

    @Test
    void rule18_closeIsBoundedWhenEveryCallHangsAndLosesNoLateConnection() {
        buildOnRealTime(size(3).validationTimeout(ms(100)).aliveBypassWindow(ms(0)));
        hold(pool.borrow());
        adapter.onCreate = adapter.onValidate = adapter.onClose = adapter.onAbort = adapter::hang;
        var waiter = pool.borrowAsync();
        until("a create hangs", () -> adapter.hanging() == 1);
        join(spawn(() -> pool.close()));
        failureOf(waiter, CLOSED);

        adapter.heal();
        until("the late connection is closed", () -> adapter.made.size() == 2 && !conn(2).isOpen());
    }

    @Test
    void rule18_closeGivesUpOnAProbeAndACloseThatHang() {
        build(size(2).validationTimeout(ms(100)));
        fill(2);
        adapter.onValidate = adapter.onClose = adapter::hang;
        var check = pool.check(seconds(1));
        settle();
        join(spawn(() -> pool.close()));

        failureOf(check, CLOSED);
        assertThat(open()).isEmpty();
        assertThat(conn(1).aborted).isTrue();
    }

    @Test
    void rule18_closeEndsItsOwnThreadsAndLeavesAGivenSchedulerRunning() {
        var scheduler = new ScheduledThreadPoolExecutor(1);
        scheduler.setRemoveOnCancelPolicy(true);
        try {
            use(ConnectionPool.builder(adapter)
                    .name(name)
                    .scheduler(scheduler)
                    .policy(size(1).leakTimeout(minutes(1)).build())
                    .build());
            hold(pool.borrow());
            var threads = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().startsWith("cpool-" + name + "-"))
                    .toList();
            assertThat(threads).isNotEmpty().allMatch(Thread::isDaemon);
            until("a worker has handed it a timer", () -> !scheduler.getQueue().isEmpty());

            long start = System.nanoTime();
            pool.close();
            until("they end", () -> threads.stream().noneMatch(Thread::isAlive));
            assertThat(System.nanoTime() - start).as("sooner than by idling").isLessThan(5 * Clock.SECOND);
            assertThat(scheduler.getQueue()).isEmpty();
            assertThat(join(scheduler.submit(() -> "running"))).isEqualTo("running");
        } finally {
            scheduler.shutdown();
        }
    }

    @Test
    void rule18_anInterruptedThreadClosesFullyAndKeepsItsFlag() {
        build(size(1));
        cycle();
        Thread.currentThread().interrupt();
        pool.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(adapter.live).hasValue(0);
    }

    @Test
    void rule18_aThreadOfThePoolMayCloseIt() {
        build(size(1));
        adapter.onCreate = adapter::hang;
        CompletableFuture<Void> closed = pool.borrowAsync().thenAccept(entry -> {
            entry.close();
            pool.close();
        });
        settle();
        adapter.heal();
        join(closed);

        assertThat(adapter.open()).isEmpty();
    }

    @Test
    void rule19_abandonForgetsEverythingAndTheNextBorrowStartsAfresh() {
        adapter = FakeAdapter.resetting(time);
        build(size(3).minimumIdle(3).leakTimeout(seconds(1)));
        var entries = borrow(2);
        abandon();
        assertThat(time.pending()).isZero();
        assertThat(stats().total()).isZero();

        release(entries.get(0));
        drop(entries.get(1));
        advance(minutes(60));
        assertThat(open()).containsExactly(1, 2, 3);
        assertThat(adapter.made.stream().mapToInt(it -> it.resets.get()).sum()).isZero();

        assertThat(cycle()).isGreaterThan(3);
        assertThat(stats().idle()).isEqualTo(3);
    }

    @Test
    void rule19_anEarlierFailureToConnectIsForgottenToo() {
        build(size(1));
        adapter.onCreate = () -> {
            throw new FakeAdapter.WrongPassword();
        };
        borrower().failure(PoolException.Reason.UNAVAILABLE);
        adapter.heal();
        abandon();

        assertThat(cycle()).isOne();
    }

    @Test
    void rule19_anAbandonedConnectionIsNotLentThroughAHint() {
        build(size(1));
        var entry = pool.borrow();
        entry.close();
        entry = pool.borrow();
        abandon();
        entry.close();

        assertThat(hold(pool.borrow()).resource().number).isEqualTo(2);
    }

    @Test
    void rule19_aProbeInFlightIsForgottenAndItsWaiterServedAfresh() {
        build(size(1).aliveBypassWindow(ms(0)));
        cycle();
        conn(1).silent = true;
        var waiter = borrower();
        abandon();
        assertThat(waiter.number()).isEqualTo(2);

        adapter.heal();
        advance(minutes(1));
        assertThat(open()).containsExactly(1, 2);
        assertThat(stats().total()).isEqualTo(1);
    }

    @Test
    void rule19_aConnectionOpenedForACheckThatWasPendingIsStillLookedAfter() {
        build(size(1).maxLifetime(minutes(1)));
        cycle();
        conn(1).silent = true;
        var check = pool.check(seconds(1));
        abandon();
        join(check);
        adapter.heal();

        advance(minutes(2));
        assertThat(conn(2).isOpen()).isFalse();
    }

    @Test
    void suspendUnderTrafficReturnsAtOnceAndDoesNotConnectForEachBorrow() {
        build(size(2));
        fill(2);
        adapter.onClose = adapter.take(ms(30));
        var held = borrow();
        var suspending = spawn(pool::suspend);
        until("the idle one is closing", () -> adapter.hanging() == 1);
        advance(ms(20));
        release(held); // Traffic starts a later close.
        advance(ms(10));
        until("it returns", () -> suspending.isDone() && adapter.hanging() == 1);

        advance(ms(30));
        for (int i = 0; i < 100; i++) {
            cycle();
            advance(ms(40));
        }
        assertThat(adapter.attempts.get()).isLessThan(8);
        advance(ms(300));
        assertThat(open()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLeakWatchThatStartsLateKeepsNoTimer(boolean closes) {
        // The waiter has the connection, but starts its watch only when it wakes.
        var asleep = new CountDownLatch(1);
        var mayWake = new CountDownLatch(1);
        build(size(1).leakTimeout(minutes(60)), it -> it.time(time.oversleptBy("sleeper", asleep, mayWake), time));
        var first = borrow();
        var sleeper = new Borrower("sleeper", pool::borrow);
        until("it sleeps", () -> asleep.getCount() == 0);
        advance(ms(1));
        release(first);
        assertThat(stats().waiting()).isZero();
        if (closes) {
            pool.close();
        } else {
            abandon();
        }
        mayWake.countDown();
        sleeper.entry();

        assertThat(time.pending()).isZero();
    }
}
