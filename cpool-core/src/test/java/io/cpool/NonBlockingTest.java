package io.cpool;

import static io.cpool.FakeAdapter.fail;
import static io.cpool.PoolException.Reason.EXHAUSTED;
import static io.cpool.PoolException.Reason.UNAVAILABLE;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.FakeAdapter.Conn;
import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The calls that never wait: {@code borrowAsync}, {@code tryBorrow} and {@code check}. */
class NonBlockingTest extends PoolFixture {
    @Test
    void borrowAsync_isCompleteAlreadyIfAConnectionIsReady() {
        build(size(1));
        cycle();
        var future = pool.borrowAsync();

        assertThat(future).isCompleted();
        hold(join(future));
    }

    @Test
    void borrowAsync_hasTheSameDeadline() {
        build(size(1).connectionTimeout(seconds(3)));
        hold(pool.borrow());
        var future = pool.borrowAsync();
        advance(ms(2_999));
        assertThat(stats().waiting()).isEqualTo(1);

        advance(ms(1));
        assertThat(failureOf(future, EXHAUSTED)).hasMessageNotContaining("nested");
        assertThat(stats().timeouts()).isEqualTo(1);
    }

    @Test
    void borrowAsync_leavesTheQueueWhenCancelledOrTimedOutByItsCaller() {
        build(size(1));
        var entry = borrow();
        pool.borrowAsync().cancel(false);
        assertThat(stats().waiting()).isZero();

        var impatient = pool.borrowAsync().orTimeout(1, TimeUnit.MILLISECONDS);
        until("it has left", () -> impatient.isDone() && pool.stats().waiting() == 0);
        release(entry);
        assertThat(stats().idle()).isEqualTo(1);
    }

    /** Each way to chain a function that takes the entry, and closes it. */
    static Stream<BiFunction<CompletableFuture<PoolEntry<Conn>>, Executor, CompletableFuture<?>>> stages() {
        Function<PoolEntry<Conn>, CompletableFuture<Void>> use = entry -> {
            if (entry != null) {
                entry.close();
            }
            return CompletableFuture.completedFuture(null);
        };
        return Stream.of(
                (future, executor) -> future.thenApply(entry -> use.apply(entry).isDone()),
                (future, executor) ->
                        future.thenApplyAsync(entry -> use.apply(entry).isDone()),
                (future, executor) ->
                        future.thenApplyAsync(entry -> use.apply(entry).isDone(), executor),
                (future, executor) -> future.thenAccept(PoolEntry::close),
                (future, executor) -> future.thenAcceptAsync(PoolEntry::close),
                (future, executor) -> future.thenAcceptAsync(PoolEntry::close, executor),
                (future, executor) -> future.thenCompose(use),
                (future, executor) -> future.thenComposeAsync(use),
                (future, executor) -> future.thenComposeAsync(use, executor),
                (future, executor) ->
                        future.handle((entry, failure) -> use.apply(entry).isDone()),
                (future, executor) ->
                        future.handleAsync((entry, failure) -> use.apply(entry).isDone()),
                (future, executor) ->
                        future.handleAsync((entry, failure) -> use.apply(entry).isDone(), executor),
                (future, executor) -> future.whenComplete((entry, failure) -> join(use.apply(entry))),
                (future, executor) -> future.whenCompleteAsync((entry, failure) -> join(use.apply(entry))),
                (future, executor) -> future.whenCompleteAsync((entry, failure) -> join(use.apply(entry)), executor));
    }

    @ParameterizedTest
    @MethodSource("stages")
    void borrowAsync_losesNoConnectionToAStageThatTimesOut(
            BiFunction<CompletableFuture<PoolEntry<Conn>>, Executor, CompletableFuture<?>> chain) {
        build(size(1));
        var entry = borrow();
        chain.apply(pool.borrowAsync(), Runnable::run).completeExceptionally(new TimeoutException());
        assertThat(stats().waiting()).isZero();
        release(entry);
        assertThat(stats().idle()).isOne();

        // This one has its connection already, and its function may still wait for an executor.
        List<Runnable> queued = new ArrayList<>();
        chain.apply(pool.borrowAsync(), queued::add).cancel(false);
        queued.forEach(Runnable::run);
        until("it is back", () -> pool.stats().idle() == 1);
    }

    @Test
    void borrowAsync_staysInTheQueueWhileOneStageStillWaits() {
        build(size(1));
        var entry = borrow();
        var future = pool.borrowAsync();
        var closed = future.thenAccept(PoolEntry::close);
        future.thenApply(PoolEntry::isOpen).complete(false);
        assertThat(stats().waiting()).isOne();

        release(entry);
        join(closed);
        assertThat(stats().idle()).isOne();
    }

    @Test
    void borrowAsync_cancelledDuringTheHandOffLosesNoConnection() {
        build(size(1));
        var entry = borrow();
        var future = pool.borrowAsync();
        var next = borrower();
        // A listener hears of the borrow after the waiter has it, and before the future does.
        pool.addListener(new PoolListener() {
            @Override
            public void onBorrow(long waitedNanos) {
                future.cancel(false);
            }
        });
        release(entry);

        assertThat(next.number()).isEqualTo(1);
        assertThat(future).isCancelled();
    }

    @Test
    void borrowAsync_aContinuationThatBlocksStallsNobody() {
        build(size(2));
        var entries = borrow(2);
        var ranOn = new AtomicReference<Thread>();
        var unblock = new CompletableFuture<Boolean>();
        var slow = pool.borrowAsync().thenAccept(entry -> {
            hold(entry);
            ranOn.set(Thread.currentThread());
            join(unblock);
        });
        var next = pool.borrowAsync();

        release(entries.get(0));
        until("it blocks", () -> ranOn.get() != null);
        release(entries.get(1));
        assertThat(hold(join(next)).resource().number).isEqualTo(2);
        assertThat(poolThreads).contains(ranOn.get());
        unblock.complete(true);
        join(slow);
    }

    @Test
    void tryBorrow_neverWaitsButPreparesOneConnectionForTheNextAttempt() {
        build(size(5));
        adapter.onCreate = adapter::hang;
        for (int i = 0; i < 3; i++) {
            assertThat(pool.tryBorrow()).isEmpty();
        }
        assertThat(stats().opening()).isEqualTo(1);
        assertThat(stats().waiting()).isZero();

        adapter.heal();
        settle();
        assertThat(hold(pool.tryBorrow().orElseThrow()).resource().number).isEqualTo(1);
    }

    @Test
    void tryBorrow_lendsOnlyWhatWasProbedEvenWithNoBypassWindow() {
        build(size(1).aliveBypassWindow(ms(0)));
        cycle();
        for (int probes = 1; probes <= 2; probes++) {
            assertThat(pool.tryBorrow()).isEmpty();
            settle();
            release(pool.tryBorrow().orElseThrow());
            assertThat(adapter.probes()).isEqualTo(probes);
        }
    }

    @Test
    void tryBorrow_doesNotLendASuspectConnection() {
        build(size(2));
        fill(2);
        conn(2).dead = true;
        drop(borrow());

        assertThat(pool.tryBorrow()).isEmpty();
        assertThat(open()).isEmpty();
    }

    @Test
    void check_opensAConnectionInAnUnusedPoolAndThenProbesIt() {
        build(size(5));
        join(pool.check(seconds(1)));
        settle();
        join(pool.check(seconds(1)));

        assertThat(open()).containsExactly(1);
        assertThat(adapter.probes()).isEqualTo(1);
        assertThat(stats().borrowed()).isZero();
    }

    @Test
    void check_passesAtOnceWhenThePoolIsMerelyBusy() {
        build(size(1));
        borrow();
        borrower();
        join(pool.check(seconds(1)));

        assertThat(stats().waiting()).isEqualTo(1);
    }

    @Test
    void check_looksPastDeadConnectionsAndFailsWithTheCause() {
        build(size(2));
        fill(2);
        adapter.made.forEach(connection -> connection.dead = true);
        adapter.onCreate = fail(new ConnectException("refused"));
        var check = pool.check(seconds(1));
        advance(seconds(1));
        assertThat(failureOf(check, UNAVAILABLE)).hasCauseInstanceOf(ConnectException.class);

        adapter.heal();
        check = pool.check(seconds(1));
        advance(ms(400));
        join(check);
    }

    @Test
    void check_failsByItsTimeoutWhenTheServerIsSilent() {
        build(size(1));
        cycle();
        adapter.onCreate = adapter.onValidate = adapter::hang;
        var check = pool.check(seconds(1));
        advance(seconds(1));

        assertThat(failureOf(check, UNAVAILABLE)).hasMessageContaining("stuck connecting");
    }

    @Test
    void check_neverProbesWithHeartbeatNone() {
        build(size(2).heartbeat(Heartbeat.NONE));
        cycle();
        join(pool.check(seconds(1)));

        assertThat(open()).containsExactly(1);
        assertThat(adapter.probes()).isZero();
    }

    private void untilAllAreBack() {
        until("nothing is borrowed", () -> pool.stats().active() == 0);
    }

    @Test
    void runsOnAWorkerAndReleasesBeforeItCompletes() {
        build(size(1));
        for (int i = 0; i < 2; i++) { // The second time, a connection is ready.
            Thread ranOn = join(pool.callAsync(connection -> Thread.currentThread()));
            assertThat(poolThreads).contains(ranOn);
            assertThat(pool.stats().active()).isZero();
        }
    }

    @Test
    void passesOnWhatTheFunctionThrowsAndHasTheConnectionProbed() {
        build(size(1));
        var thrown = new IOException();
        assertThat(pool.callAsync(connection -> {
                    throw thrown;
                }))
                .failsWithin(seconds(20))
                .withThrowableOfType(ExecutionException.class)
                .havingCause()
                .isSameAs(thrown);
        cycle();
        assertThat(adapter.probes()).isOne();
    }

    @Test
    void failsAtItsDeadline() {
        build(size(1));
        borrow();
        var call = pool.callAsync(connection -> 1);
        advance(seconds(15));
        failureOf(call, EXHAUSTED);
    }

    @Test
    void losesNothingWhenALaterStageTimesOut() {
        build(size(1));
        var held = borrow();
        var call = pool.callAsync(connection -> connection.number);
        call.thenApply(number -> number).completeExceptionally(new TimeoutException());
        release(held);

        assertThat(join(call)).isOne();
        untilAllAreBack();
    }

    @Test
    void leavesTheQueueWhenCancelled() {
        build(size(1));
        var held = borrow();
        AtomicBoolean ran = new AtomicBoolean();
        pool.callAsync(connection -> ran.getAndSet(true)).cancel(false);
        assertThat(stats().waiting()).isZero();
        release(held);

        assertThat(cycle()).isOne();
        assertThat(ran).isFalse();
    }

    @Test
    void losesNothingWhenCancelledAtAnyMoment() {
        buildOnRealTime(size(1));
        for (int i = 0; i < 2_000; i++) {
            var held = pool.borrow();
            var call = pool.callAsync(connection -> connection.number);
            var releasing = spawn(held::close);
            call.cancel(false);
            join(releasing);
        }
        untilAllAreBack();
        pool.close();
    }
}
