package io.cpool;

import static io.cpool.FakeAdapter.fail;
import static io.cpool.PoolException.Reason.EXHAUSTED;
import static io.cpool.PoolException.Reason.UNAVAILABLE;
import static io.cpool.fixture.Threads.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.cpool.fixture.Threads;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What {@code check} says of a pool that cannot ask its server, and what an error blames. */
class HealthTest extends PoolFixture {

    @Test
    void rule23_aPoolWhoseConnectionsNeverComeBackIsDownUntilOneDoes() {
        build(size(2));
        var leaked = borrower("leaker", pool::borrow).entry();
        borrow();
        advance(minutes(1));
        join(pool.check(seconds(1))); // Nobody has waited.

        var waiter = borrower();
        advance(seconds(15));
        waiter.failure(EXHAUSTED);
        advance(minutes(1));
        assertThat(failureOf(pool.check(seconds(1)), EXHAUSTED)).hasMessageContaining("135 s (thread 'leaker')");

        release(leaked);
        borrow();
        join(pool.check(seconds(1)));
    }

    @Test
    void rule23_aFullPoolThatIsServingStaysUpThoughABorrowTimesOut() {
        build(size(1));
        var first = borrow();
        var second = borrower();
        var third = borrower();
        advance(seconds(1));
        release(first);
        second.entry();
        advance(seconds(14));
        third.failure(EXHAUSTED);

        join(pool.check(seconds(1)));
    }

    @Test
    void rule23_aPoolThatTheServerAllowsFewerConnectionsIsUpWhileItServes() {
        build(size(20));
        var entries = new ArrayDeque<>(borrow(5));
        adapter.onCreate = fail(new IOException("too many connections"));
        for (int i = 0; i < 22; i++) {
            var waiter = borrower();
            var check = pool.check(ms(1500));
            advance(ms(400));
            release(entries.remove());
            entries.add(waiter.entry());
            join(check);
        }
    }

    @Test
    void rule23_butDownIfItsOneBorrowedConnectionIsAllThatItHas() {
        build(size(20));
        borrower("leaker", pool::borrow).entry();
        adapter.onCreate = fail(new IOException("refused"));
        var check = pool.check(ms(1500));
        advance(ms(1500));
        assertThat(failureOf(check, UNAVAILABLE)).hasMessageContaining("refused");

        Borrower waiter = borrower();
        advance(seconds(15));
        waiter.failure(UNAVAILABLE); // Race: its own thread notices the deadline.
        check = pool.check(ms(1500));
        advance(ms(1500));
        assertThat(failureOf(check, UNAVAILABLE))
                .hasMessageContaining("refused")
                .hasMessageContaining("leaker");
    }

    @Test
    void rule13_anErrorNamesTheHangAndNotOnlyAnOlderRefusal() {
        build(size(10));
        var refusal = new IOException("refused");
        adapter.onCreate = fail(refusal);
        var borrower = borrower("borrower", () -> pool.borrow(seconds(5)));
        adapter.onCreate = adapter::hang;
        advance(seconds(5));

        assertThat(borrower.failure(UNAVAILABLE))
                .hasMessageContaining("stuck connecting")
                .hasMessageContaining("5000 ms ago failed: java.io.IOException: refused")
                .hasCause(refusal);
    }

    /** Allocation stands in for work, since it does not depend on the machine. The benchmarks measure the time. */
    @Test
    void aTimeoutCostsALargePoolNoMoreThanASmallOne() {
        assertThat(bytesForATimeout(2_000)).isLessThan(2 * bytesForATimeout(10));
    }

    private long bytesForATimeout(int size) {
        try (var sized = ConnectionPool.builder(adapter)
                .time(time, time)
                .policy(size(size).build())
                .build()) {
            Stream.generate(sized::borrowAsync).limit(size).toList().forEach(Threads::join);
            var threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
            long before = 0;
            for (int i = 0; i < 100; i++) {
                before = threads.getCurrentThreadAllocatedBytes();
                assertThatThrownBy(() -> sized.borrow(Duration.ZERO)).hasMessageContaining("active=" + size);
            }
            return threads.getCurrentThreadAllocatedBytes() - before;
        }
    }

    @Test
    void rule23_aCallersOwnTimeoutCounts() {
        build(size(1));
        borrow();
        advance(seconds(1));
        pool.callAsync(connection -> 1).cancel(false);
        join(pool.check(seconds(1)));

        pool.callAsync(connection -> 1).completeExceptionally(new TimeoutException());
        failureOf(pool.check(seconds(1)), EXHAUSTED);
    }
}
