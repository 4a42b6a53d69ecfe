package io.cpool;

import static io.cpool.PoolException.Reason.EXHAUSTED;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** {@code callAsync} owns the release. */
class CallAsyncTest extends PoolFixture {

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
