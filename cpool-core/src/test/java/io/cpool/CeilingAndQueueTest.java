package io.cpool;

import static io.cpool.PoolException.Reason.EXHAUSTED;
import static io.cpool.PoolException.Reason.QUEUE_FULL;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import io.cpool.FakeAdapter.Conn;
import io.cpool.fixture.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules 5 to 8, and {@code maxWaiters}. */
class CeilingAndQueueTest extends PoolFixture {
    @Test
    void rule05_connectionsBeingOpenedCount() {
        build(size(3));
        adapter.onCreate = adapter::hang;
        borrowers(5);
        advance(seconds(9));

        assertThat(adapter.attempts).hasValue(3);
        assertThat(stats().opening()).isEqualTo(3);
    }

    @Test
    void rule05_connectionsBeingClosedCount() {
        build(size(1));
        adapter.onClose = adapter::hang;
        drop(borrow());
        var borrower = borrower();
        advance(seconds(4));
        assertThat(adapter.attempts).hasValue(1);
        assertThat(stats().closing()).isEqualTo(1);

        adapter.heal();
        assertThat(borrower.number()).isEqualTo(2);
    }

    @Test
    void rule05_aCreateThatHangsIsInterruptedWrittenOffAndClosedIfItsPlaceIsGone() {
        build(size(1).createTimeout(seconds(3)));
        adapter.onCreate = adapter::hang;
        var borrower = borrower();
        adapter.onCreate = FakeAdapter.SUCCEED;
        advance(ms(2_999));
        assertThat(stats().writeOffs()).isZero();

        advance(ms(400));
        assertThat(borrower.number()).isEqualTo(1);
        assertThat(stats().writeOffs()).isEqualTo(1);
        assertThat(stats().stuck()).isEqualTo(1);
        assertThat(logged(Level.WARN)).anyMatch(line -> line.contains("wrote off a call to create"));
        until("it is interrupted", () -> adapter.interrupts.get() == 1);

        adapter.heal();
        assertThat(open()).containsExactly(1);
        assertThat(adapter.made).hasSize(2);
        assertThat(stats().stuck()).isZero();
    }

    @Test
    void rule05_aCloseThatHangsIsWrittenOffAndNotAbortedToo() {
        build(size(1).validationTimeout(seconds(2)));
        adapter.onClose = adapter::hang;
        drop(borrow());
        var borrower = borrower();
        advance(seconds(2));

        assertThat(borrower.number()).isEqualTo(2);
        assertThat(conn(1).aborted).isFalse();
    }

    @Test
    void rule05_aProbeThatHangsIsAbortedAtItsLimit() {
        build(size(1).keepaliveTime(seconds(10)).validationTimeout(seconds(2)));
        cycle();
        conn(1).silent = true;
        advance(ms(11_999));
        assertThat(open()).containsExactly(1);

        advance(ms(1));
        assertThat(conn(1).aborted).isTrue();
        assertThat(stats().total()).isZero();
    }

    @Test
    void rule05_writeOffsAreBoundedAndTheirWarningsFew() {
        build(size(1).minimumIdle(1).createTimeout(ms(100)));
        adapter.onCreate = adapter::hang;
        pool.start();
        advance(minutes(5));

        assertThat(adapter.hanging()).isEqualTo(64 + 2 + 1);
        assertThat(logged(Level.WARN)).hasSizeBetween(2, 4);
    }

    @Test
    void rule06_waitersAreServedInOrderOfArrival() {
        build(size(1));
        var entry = borrow();
        var first = borrower();
        var second = pool.borrowAsync();
        var third = borrower();

        release(entry);
        release(first.entry());
        entry = hold(join(second));
        assertThat(stats().waiting()).isEqualTo(1);
        release(entry);
        assertThat(third.number()).isEqualTo(1);
    }

    @Test
    void rule06_aWaiterWhoLeavesTheMiddleBreaksNoOrder() {
        build(size(1));
        var entry = borrow();
        var first = borrower();
        var leaver = borrower("leaver", () -> pool.borrow(seconds(1)));
        var last = borrower();
        advance(seconds(1));
        leaver.failure(EXHAUSTED);

        release(entry);
        release(first.entry());
        assertThat(last.number()).isEqualTo(1);
    }

    @Test
    void rule06_aNewcomerOvertakesOnlyInTheFirstMillisecond() {
        // The waiter oversleeps the call that a return gives it, as a thread does that gets no processor.
        var asleep = new CountDownLatch(1);
        var alarm = new CountDownLatch(1);
        build(size(1), it -> it.time(time.oversleptBy("sleeper", asleep, alarm), time));
        var entry = borrow();
        var sleeper = new Borrower("sleeper", pool::borrow);
        until("it sleeps", () -> asleep.getCount() == 0);

        time.jump(Duration.ofNanos(900_000));
        letGo(entry).close();
        pool.borrow(ms(0)).close();
        assertThat(pool.stats().waiting()).isEqualTo(1);

        time.jump(Duration.ofNanos(100_000));
        failureOf(Threads.spawn("newcomer", () -> pool.borrow(ms(0))), EXHAUSTED);
        alarm.countDown();
        assertThat(sleeper.number()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "5, 100, 15000, 1000",
        "30, 100, 15000, 3000",
        "150, 100, 15000, 10000",
        "150, 400, 15000, 1000",
        "150, 100, 99, 1000"
    })
    void rule06_shortBorrowsMayOvertakeALongQueueForLonger(
            int waiters, long holdMicros, long lastTimeout, long micros) {
        var asleep = new CountDownLatch(1);
        var alarm = new CountDownLatch(1);
        build(size(1), it -> it.time(time.oversleptBy("sleeper", asleep, alarm), time));
        var entry = borrow();
        for (int i = 0; i < 3; i++) { // shows the pool how long a borrow takes
            var next = pool.borrowAsync();
            time.jump(Duration.ofNanos(1_000 * holdMicros));
            release(entry);
            entry = hold(join(next));
        }
        var sleeper = new Borrower("sleeper", pool::borrow);
        until("it sleeps", () -> asleep.getCount() == 0);
        var others = Stream.generate(pool::borrowAsync).limit(waiters - 2).toList();
        borrower("last", () -> pool.borrow(ms(lastTimeout)));

        time.jump(Duration.ofNanos(1_000 * micros - 1));
        letGo(entry).close();
        pool.borrow(ms(0)).close();
        assertThat(pool.stats().waiting()).isEqualTo(waiters);

        time.jump(Duration.ofNanos(1));
        failureOf(Threads.spawn("newcomer", () -> pool.borrow(ms(0))), EXHAUSTED);
        alarm.countDown();
        assertThat(sleeper.number()).isEqualTo(1);
        others.forEach(other -> other.cancel(false));
    }

    @Test
    void rule06_whateverFreesCapacityServesTheNextWaiter() {
        adapter = FakeAdapter.resetting(time);
        build(size(1).maxUses(2));
        var entry = borrow();
        var waiters = borrowers(5);

        drop(entry);
        release(waiters.get(0).entry());
        release(waiters.get(1).entry()); // used up
        adapter.onReset = FakeAdapter.fail(new IllegalStateException());
        release(waiters.get(2).entry());
        adapter.heal();
        pool.rotate();
        release(waiters.get(3).entry());

        assertThat(waiters.get(4).number()).isEqualTo(5);
    }

    @Test
    void rule06_aWaiterSleepsAndDoesNotSpin() {
        build(size(1));
        borrow();
        var waiter = borrower();
        until("it sleeps", () -> waiter.thread.getState() == Thread.State.WAITING);
        long parks = time.parks.get();

        for (int i = 0; i < 20; i++) {
            borrower("other", () -> pool.borrow(ms(0))).failure(EXHAUSTED);
        }
        assertThat(time.parks.get() - parks).isLessThan(3);
    }

    @Test
    void rule07_aWaiterTakesAReturnedConnectionBeforeItsOwnOpens() {
        build(size(2));
        var entry = borrow();
        adapter.onCreate = adapter::hang;
        var waiter = borrower();
        release(entry);
        assertThat(waiter.number()).isEqualTo(1);

        adapter.heal();
        assertThat(stats().idle()).isEqualTo(1);
        assertThat(cycle()).isEqualTo(2);
    }

    @Test
    void rule07_theFirstWaiterTakesTheFirstCreateToFinish() {
        build(size(2));
        adapter.onCreate = adapter::hang;
        var waiters = borrowers(2);
        adapter.wake(1);

        assertThat(waiters.get(0).number()).isEqualTo(1);
        assertThat(stats().waiting()).isEqualTo(1);
    }

    @Test
    void rule07_aConnectionThatOpensAfterItsBorrowerAndItsLimitJoinsThePool() {
        build(size(1).connectionTimeout(seconds(1)));
        adapter.onCreate = adapter.take(seconds(11));
        var borrower = borrower();
        advance(seconds(1));
        borrower.failure(PoolException.Reason.UNAVAILABLE);
        advance(seconds(10));

        assertThat(cycle()).isEqualTo(1);
        assertThat(adapter.attempts).hasValue(1);
    }

    @Test
    void rule08_lightTrafficFromManyThreadsLetsTheRestIdleOut() {
        build(size(8).idleTimeout(seconds(5)).housekeepingInterval(seconds(1)).heartbeat(Heartbeat.NONE));
        // Returns from 64 threads leave every stripe a hint, spread over all the connections.
        for (int round = 0; round < 8; round++) {
            for (var entry : borrow(8)) {
                Future<?> released = Threads.spawn(() -> letGo(entry).close());
                join(released);
            }
        }
        for (int i = 0; i < 70; i++) {
            advance(ms(100));
            assertThat(cycle()).isEqualTo(1);
        }
        assertThat(open()).containsExactly(1);
    }

    @Test
    void rule08_aLargePoolLendsTheLowestOfTheConnectionsThatCameBack() {
        build(size(70));
        var entries = borrow(70);
        assertThat(pool.tryBorrow()).isEmpty(); // finds every row empty
        release(entries.get(66));
        release(entries.get(17));
        release(entries.get(40));
        advance(ms(2));

        for (int lowest : new int[] {17, 40, 66}) {
            assertThat(borrow().slot).isSameAs(entries.get(lowest).slot);
        }
    }

    @Test
    void rule08_keepalivesDoNotDrawLightTrafficToTheOtherConnections() {
        build(size(4));
        for (int i = 0; i < 4; i++) {
            borrower(); // opened at different times, so each has its keepalive at a time of its own
            advance(ms(1_700));
        }
        releaseAll();
        for (int i = 0; i < 1_100; i++) {
            advance(ms(600)); // past the bypass window
            pool.borrow().close();
        }
        assertThat(open()).containsExactly(1);
    }

    @Test
    void maxWaiters_failsTheNextBorrowAtOnce() {
        build(size(1).maxWaiters(2));
        var entry = borrow();
        borrowers(2);

        assertThat(borrower().failure(QUEUE_FULL)).hasMessageContaining("maxWaiters is 2");
        failureOf(pool.borrowAsync(), QUEUE_FULL);
        assertThat(stats().timeouts()).isZero();

        release(entry);
        borrower();
        assertThat(stats().waiting()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "after a timeout", "in callAsync"})
    void rule06_aThreadThatHoldsAConnectionGoesAheadOfThoseWhoHoldNone(String how) {
        build(size(2));
        PoolEntry<Conn> other = borrow();
        var mayNest = new CompletableFuture<Boolean>();
        Borrower nested = new Borrower("nested", () -> {
            ConnectionPool.Function<Conn, PoolEntry<Conn>, RuntimeException> nest = outer -> {
                join(mayNest);
                return pool.borrow();
            };
            return how.equals("in callAsync") ? join(pool.callAsync(nest)) : pool.call(nest);
        });
        until("it holds the second", () -> pool.stats().active() == 2);
        if (how.equals("after a timeout")) {
            borrower("hasty", () -> pool.borrow(ms(0))).failure(PoolException.Reason.EXHAUSTED);
        }
        Borrower earlier = borrower();
        mayNest.complete(true);
        until("both wait", () -> pool.stats().waiting() == 2);
        advance(ms(20));

        release(other);

        assertThat(nested.number()).isEqualTo(1);
        assertThat(earlier.number()).as("the nested borrower's first").isEqualTo(2);
    }

    @Test
    void rule06_noMoreNestedBorrowsPassOneWaiterThanThePoolHasConnections() {
        build(size(3));
        List<ExecutorService> nesting =
                List.of(Executors.newSingleThreadExecutor(), Executors.newSingleThreadExecutor());
        try {
            nesting.forEach(thread -> hold(join(thread.submit(() -> pool.borrow()))));
            PoolEntry<Conn> spare = borrow();
            Borrower earlier = borrower();
            for (int passed = 0; passed <= 3; passed++) {
                Future<PoolEntry<Conn>> nested = nesting.get(passed % 2).submit(() -> pool.borrow());
                until("both wait", () -> pool.stats().waiting() == 2);
                advance(ms(20));
                release(spare);
                if (passed == 3) {
                    release(earlier.entry());
                }
                spare = hold(join(nested));
                assertThat(earlier.outcome.isDone()).isEqualTo(passed == 3);
            }
        } finally {
            nesting.forEach(ExecutorService::shutdownNow);
        }
    }

    @Test
    void rule06_workThatResumesGoesFirstButOnlyAHundredPassOneNewBorrower() {
        build(size(1).maxWaiters(2).connectionTimeout(minutes(5)).aliveBypassWindow(minutes(5)));
        PoolEntry<Conn> held = borrow();
        Borrower first = borrower();
        Borrower second = borrower();
        for (int passed = 0; passed <= 100; passed++) {
            Borrower resuming = borrower("resuming", pool::borrowToResume);
            advance(ms(11));
            release(held);
            if (passed == 100) {
                release(first.entry());
            }
            held = resuming.entry();
            assertThat(first.outcome.isDone()).isEqualTo(passed == 100);
        }
        assertThat(second.outcome).isNotDone();
    }
}
