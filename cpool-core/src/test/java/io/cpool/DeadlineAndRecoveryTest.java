package io.cpool;

import static io.cpool.FakeAdapter.fail;
import static io.cpool.PoolException.Reason.EXHAUSTED;
import static io.cpool.PoolException.Reason.INTERRUPTED;
import static io.cpool.PoolException.Reason.UNAVAILABLE;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import io.cpool.FakeAdapter.Conn;
import io.cpool.FakeAdapter.WrongPassword;
import io.cpool.fixture.Threads;
import io.cpool.internal.concurrent.Clock;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules 9 to 14. After every test, the fixture checks which threads called the adapter. */
class DeadlineAndRecoveryTest extends PoolFixture {
    @ParameterizedTest
    @CsvSource({"create, stuck connecting", "validate, stuck probing", "close, stuck in calls"})
    void rule09_aBorrowEndsAtItsDeadlineWhicheverCallHangs(String method, String explanation) {
        build(size(1).connectionTimeout(ms(400)));
        fill(1);
        conn(1).dead = true;
        advance(seconds(1));
        switch (method) {
            case "create" -> adapter.onCreate = adapter::hang;
            case "validate" -> adapter.onValidate = adapter::hang;
            default -> adapter.onClose = adapter::hang;
        }
        var borrower = borrower();
        advance(ms(399));
        assertThat(stats().waiting()).isEqualTo(1);

        time.jump(ms(1)); // no timer has to fire
        assertThat(borrower.failure(UNAVAILABLE)).hasMessageContainingAll("after 400 ms", explanation);
        assertThat(stats().timeouts()).isEqualTo(1);
    }

    @Test
    void rule09_theDeadlineHoldsOnTheRealClock() {
        buildOnRealTime(size(1));
        adapter.onCreate = adapter::hang;
        long start = System.nanoTime();
        failureOf(spawn("borrower", () -> pool.borrow(ms(100))), UNAVAILABLE);

        assertThat(System.nanoTime() - start).isBetween(100 * Clock.MILLISECOND, 5 * Clock.SECOND);
    }

    @Test
    void rule09_aSchedulerThatRunsNothingDelaysNoRecovery() {
        build(size(1), it -> it.scheduler((task, delay) -> new CompletableFuture<>()));
        fill(1);
        conn(1).silent = true;
        advance(seconds(1));
        var borrower = borrower();
        advance(seconds(1));

        assertThat(borrower.number()).isEqualTo(2);
    }

    @Test
    void rule09_resetRunsOnTheThreadThatReleasesAndBlocksNobodyElse() {
        adapter = FakeAdapter.resetting(time);
        build(size(2));
        var entry = borrow();
        List<Object> seen = new ArrayList<>();
        adapter.onReset = () -> {
            seen.add(Thread.currentThread());
            seen.add(borrow().resource().number);
        };
        release(entry);

        assertThat(seen).containsExactly(Thread.currentThread(), 2);
    }

    @Test
    void rule09_thePoolsThreadsHaveTheClassLoaderOfItsBuilder() {
        ClassLoader application = new ClassLoader() {};
        join(spawn(() -> {
            Thread.currentThread().setContextClassLoader(application);
            build(size(1));
        }));
        var seen = new CompletableFuture<ClassLoader>();
        adapter.onCreate = () -> seen.complete(Thread.currentThread().getContextClassLoader());
        cycle();

        assertThat(join(seen)).isSameAs(application);
    }

    @Test
    void rule10_oneBorrowDiscardsAnyNumberOfDeadConnections() {
        build(size(40));
        fill(40);
        adapter.made.forEach(connection -> connection.dead = true);
        advance(seconds(1));

        assertThat(cycle()).isEqualTo(41);
        assertThat(open()).containsExactly(41);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dropped", "reset failed", "found dead"})
    void rule11_oneBadConnectionMakesTheOthersSuspect(String how) {
        adapter = FakeAdapter.resetting(time);
        build(size(3).aliveBypassWindow(minutes(1)));
        var entries = borrow(3);
        release(entries.get(1));
        switch (how) {
            case "dropped" -> drop(entries.get(0));
            case "reset failed" -> {
                adapter.onReset = fail(new IOException());
                release(entries.get(0));
                adapter.heal();
            }
            default -> {
                release(entries.get(0));
                conn(1).dead = true;
                join(pool.check(seconds(1)));
            }
        }
        release(entries.get(2)); // it was borrowed at the time

        borrow(2).forEach(this::release);
        borrow(2).forEach(this::release);
        assertThat(conn(2).probes).hasValue(1);
        assertThat(conn(3).probes).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"NONE", "INTERVALS"})
    void rule11_notWhereTheHeartbeatDoesNotProbeOnBorrow(Heartbeat heartbeat) {
        build(size(2).heartbeat(heartbeat));
        fill(2);
        drop(borrow());

        assertThat(cycle()).isEqualTo(2);
        assertThat(adapter.probes()).isZero();
    }

    @Test
    void rule12_otherProbesStartBesideASlowOne() {
        build(size(3));
        fill(3);
        conn(1).silent = true;
        conn(2).silent = true;
        advance(seconds(1));
        var borrower = borrower();
        advance(ms(200));

        assertThat(borrower.number()).isEqualTo(3);
        assertThat(open()).containsExactly(1, 2, 3);
    }

    @Test
    void rule12_aCreateStartsBesideASlowProbe() {
        build(size(2));
        fill(1);
        conn(1).silent = true;
        advance(seconds(1));
        var borrower = borrower();
        advance(ms(100));

        assertThat(borrower.number()).isEqualTo(2);
    }

    /** The last death is found during the connect, so the new connection is probed too, late in the borrower's wait. */
    @Test
    void rule12_noCreateStartsBesideAProbeThatIsNotSlow() {
        build(size(2));
        fill(2);
        adapter.made.forEach(connection -> connection.dead = true);
        advance(seconds(1));
        adapter.onValidate = adapter.take(ms(60));
        adapter.onCreate = adapter.take(ms(100));
        var borrower = borrower();
        advance(ms(130));
        adapter.onValidate = adapter.take(ms(1));
        advance(seconds(1));

        assertThat(borrower.number()).isEqualTo(3);
        assertThat(conn(3).probes).hasValue(1);
        assertThat(adapter.attempts).hasValue(3);
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 500", "10, 0, 500", "1, 1200, 1200"})
    void rule12_oneSilentProbeIsAbortedToMakeRoomButNotEarly(int size, int createMillis, int abortMillis) {
        build(size(size));
        adapter.onCreate = adapter.take(ms(createMillis));
        var first = borrowers(size);
        advance(ms(createMillis));
        first.forEach(borrower -> release(borrower.entry()));
        adapter.made.forEach(connection -> connection.silent = true);
        advance(seconds(1));

        var borrower = borrower();
        advance(ms(abortMillis - 1));
        assertThat(open()).hasSize(size);
        advance(ms(1 + createMillis));
        assertThat(borrower.number()).isEqualTo(size + 1);
        assertThat(adapter.made.stream().filter(it -> it.aborted).count()).isEqualTo(1);
    }

    @Test
    void rule12_anAbortThatHangsTooDelaysRecoveryLittle() {
        build(size(1));
        fill(1);
        conn(1).silent = true;
        adapter.onAbort = adapter::hang;
        advance(seconds(1));
        var borrower = borrower();
        advance(ms(750));

        assertThat(borrower.number()).isEqualTo(2);
    }

    @Test
    void rule12_aSlowHealthyServerIsNotChurned() {
        build(size(3).aliveBypassWindow(ms(0)));
        adapter.onCreate = adapter.take(seconds(1));
        adapter.onValidate = adapter.take(ms(800));
        for (int round = 0; round < 5; round++) {
            var borrowers = borrowers(3);
            advance(seconds(2));
            borrowers.forEach(borrower -> release(borrower.entry()));
        }
        assertThat(open()).containsExactly(1, 2, 3);
        assertThat(adapter.attempts).hasValue(3);
    }

    @Test
    void rule13_thePoolBacksOffAsAWholeWithJitterAndThenNamesTheLatestFailure() {
        build(size(10).connectionTimeout(seconds(10)));
        List<Long> times = new CopyOnWriteArrayList<>();
        adapter.onCreate = () -> {
            times.add(time.now());
            throw new ConnectException("refusal " + times.size());
        };
        var borrowers = borrowers(20);
        advance(ms(9_999));
        assertThat(stats().waiting()).isEqualTo(20);

        List<Long> pauses = new ArrayList<>();
        for (int i = 1; i < times.size(); i++) {
            pauses.add(times.get(i) - times.get(i - 1));
        }
        assertThat(pauses).hasSizeBetween(28, 39).allMatch(pause -> pause >= 250 * Clock.MILLISECOND);
        assertThat(pauses.stream().distinct().count()).isGreaterThan(10);
        assertThat(logged(Level.WARN)).hasSize(1);

        int latest = times.size();
        adapter.onCreate = adapter::hang;
        time.jump(ms(1));
        for (var borrower : borrowers) {
            assertThat(borrower.failure(UNAVAILABLE))
                    .hasMessageContaining("could not connect: java.net.ConnectException: refusal " + latest)
                    .hasCauseInstanceOf(ConnectException.class);
        }
    }

    @Test
    void rule13_aQuickRestartCostsNoRequest() {
        build(size(5));
        adapter.onCreate = fail(new ConnectException());
        var borrowers = borrowers(5);
        advance(seconds(7));
        adapter.heal();
        advance(ms(340));

        assertThat(borrowers).extracting(Borrower::number).containsExactlyInAnyOrder(1, 2, 3, 4, 5);
        assertThat(logged(Level.INFO)).singleElement().asString().contains("connected again");
    }

    @Test
    void rule13_swallowedHandshakesLeaveRoomForAFreshAttempt() {
        build(size(10).connectionTimeout(minutes(2)));
        adapter.onCreate = adapter::hang;
        var borrower = borrower();
        advance(seconds(60));
        adapter.onCreate = FakeAdapter.SUCCEED;
        advance(seconds(2));

        assertThat(borrower.number()).isEqualTo(1);
    }

    @Test
    void rule13_aCreateThatTimedOutIsTheCause() {
        build(size(1));
        adapter.onCreate = adapter::hang;
        var borrower = borrower();
        advance(seconds(15));

        assertThat(borrower.failure(UNAVAILABLE)).hasCauseInstanceOf(TimeoutException.class);
    }

    @Test
    void rule13_aPermanentFailureFailsWaitersAtOnceAndIsTriedOnceASecond() {
        build(size(5));
        adapter.onCreate = fail(new WrongPassword());
        for (int i = 0; i < 10; i++) {
            assertThat(borrower().failure(UNAVAILABLE))
                    .hasMessageContaining("password authentication failed")
                    .hasCauseInstanceOf(WrongPassword.class);
            advance(ms(99));
        }
        assertThat(adapter.attempts).hasValue(1);

        adapter.heal();
        advance(ms(400));
        assertThat(cycle()).isEqualTo(1);
    }

    @Test
    void rule13_aPermanentFailureSparesAWaiterWhileAConnectionMayComeBack() {
        build(size(2));
        var entry = borrow();
        adapter.onCreate = fail(new WrongPassword());
        var waiters = borrowers(2);
        advance(seconds(3));
        release(entry);

        drop(waiters.get(0).entry());
        advance(ms(1_300));
        waiters.get(1).failure(UNAVAILABLE);
    }

    @Test
    void rule13_withNobodyWaitingARefusedLoginIsRepeatedOnlyOnceASweep() {
        build(size(1).minimumIdle(1));
        adapter.onCreate = fail(new WrongPassword());
        pool.start();
        advance(seconds(61));

        assertThat(adapter.attempts).hasValue(3);
    }

    @Test
    void rule14_anInterruptedWaiterLeavesWithItsFlag() {
        build(size(1));
        borrow();
        var waiter = borrower();
        waiter.thread.interrupt();

        waiter.failure(INTERRUPTED);
        assertThat(waiter.leftInterrupted).isTrue();
        assertThat(stats().waiting()).isZero();
    }

    @Test
    void rule14_alsoWhenAConnectionIsReady() {
        build(size(1));
        var borrower = borrower("interrupted", () -> {
            pool.borrow().close();
            Thread.currentThread().interrupt();
            return pool.borrow();
        });

        borrower.failure(INTERRUPTED);
        assertThat(borrower.leftInterrupted).isTrue();
        assertThat(stats().idle()).isEqualTo(1);
    }

    @Test
    void aBusyPoolIsNotBlamedOnAFailureThatIsOver() {
        build(size(1));
        adapter.onCreate = fail(new ConnectException());
        var holder = borrower();
        adapter.heal();
        advance(seconds(1));
        holder.entry();

        assertThat(borrower("late", () -> pool.borrow(ms(0))).failure(EXHAUSTED))
                .hasNoCause();
    }

    private int attemptsIn15Seconds(Exception failure) {
        var attempts = new AtomicInteger();
        adapter.onCreate = () -> {
            attempts.incrementAndGet();
            throw failure;
        };
        build(size(10));
        Borrower borrower = borrower();
        for (int i = 0; i < 15; i++) {
            var unused = pool.check(ms(900));
            advance(seconds(1));
        }
        borrower.failure(UNAVAILABLE);
        return attempts.get();
    }

    static Stream<Exception> logins() {
        return Stream.of(
                new IOException("-WRONGPASS invalid username-password pair"),
                new IOException("Login refused"),
                new SQLException("FATAL: Passwort-Authentifizierung für Benutzer »app« fehlgeschlagen", "28P01"),
                new IllegalStateException("535 5.7.8"),
                new SecurityException());
    }

    @ParameterizedTest
    @MethodSource("logins")
    void rule13_whatMayBeARefusedLoginIsNotHammered(Exception failure) {
        assertThat(attemptsIn15Seconds(failure)).isBetween(5, 10);
    }

    static Stream<Exception> outages() {
        var several = new IllegalStateException("Failed to connect to any host");
        several.addSuppressed(new ConnectException());
        return Stream.of(
                several,
                new SQLException("Login timeout", new SocketTimeoutException()),
                new SQLException("FATAL: the database system is starting up", "57P03"),
                new IllegalStateException("LOADING Redis is loading the dataset in memory"));
    }

    @ParameterizedTest
    @MethodSource("outages")
    void rule13_aServerThatIsAwayIsAskedOften(Exception failure) {
        assertThat(attemptsIn15Seconds(failure)).isGreaterThan(40);
    }

    @Test
    void aProbeDoesNotWaitForAThreadBehindAWaveOfConnects() {
        var starts = new Semaphore(1);
        build(
                size(10),
                builder -> builder.threadFactory(task -> {
                    starts.acquireUninterruptibly(); // as in a process that is short of CPU
                    return Threads.create("pool", task);
                }));
        PoolEntry<Conn> first = borrow();
        adapter.onCreate = adapter::hang;
        var waiting = Stream.generate(pool::borrowAsync).limit(9).toList();
        until("the one worker is in a connect", () -> adapter.hanging() == 1);
        time.jump(seconds(1));

        pool.release(letGo(first));
        starts.release();

        until("the next worker probes", () -> adapter.probes() == 1);
        adapter.heal();
        starts.release(1_000);
        waiting.forEach(entry -> hold(join(entry)));
        assertThat(stats().retired()).isZero();
    }
}
