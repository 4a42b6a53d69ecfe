package io.cpool;

import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.FakeAdapter.Conn;
import io.cpool.fixture.Threads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real threads on the real clock. The deadline is far off, so a lost wake-up shows as a borrow that never ends. */
@SuppressWarnings("ThreadPriorityCheck") // a yield widens the window of a race
class RaceTest extends PoolFixture {
    private static PoolPolicy.Builder patient(int maximum) {
        return size(maximum)
                .aliveBypassWindow(minutes(5))
                .connectionTimeout(minutes(5))
                .createTimeout(minutes(5))
                .validationTimeout(minutes(5));
    }

    private static List<CompletableFuture<Boolean>> onThreads(int threads, Runnable work) {
        return Stream.generate(() -> spawn(work)).limit(threads).toList();
    }

    /** Runs the action while other threads repeat their work. */
    private static void during(int threads, Runnable work, Runnable action) {
        var stop = new AtomicBoolean();
        var rounds = new AtomicInteger();
        var workers = onThreads(threads, () -> {
            while (!stop.get()) {
                work.run();
                rounds.incrementAndGet();
            }
        });
        try {
            until("they work", () -> rounds.get() > 0);
            action.run();
        } finally {
            stop.set(true);
            workers.forEach(Threads::join);
        }
    }

    private void use(PoolEntry<Conn> entry) {
        hold(entry);
        Thread.yield();
        letGo(entry).close();
    }

    @ParameterizedTest(name = "with reset: {0}")
    @ValueSource(booleans = {false, true})
    void rule01_manyThreadsNeverShareAConnectionOrMissAReturn(boolean resets) {
        adapter = resets ? FakeAdapter.resetting(time) : adapter;
        buildOnRealTime(patient(2).aliveBypassWindow(ms(1))); // so that probes join in
        onThreads(
                        6,
                        () -> IntStream.range(0, 500)
                                .forEach(i -> use(i % 10 == 0 ? join(pool.borrowAsync()) : pool.borrow())))
                .forEach(Threads::join);

        assertThat(stats().borrowed()).isEqualTo(3_000);
        assertThat(adapter.made.stream().mapToInt(it -> it.resets.get()).sum()).isEqualTo(resets ? 3_000 : 0);
    }

    @Test
    void rule02_ofThreadsThatEndOneBorrowTogetherOneCounts() {
        adapter = FakeAdapter.resetting(time);
        buildOnRealTime(patient(1));
        for (int i = 0; i < 100; i++) {
            var entry = pool.borrow();
            List.of(spawn(entry::close), spawn(() -> pool.drop(entry)), spawn(entry::close))
                    .forEach(Threads::join);
        }
        long resets = adapter.made.stream().mapToInt(it -> it.resets.get()).sum();
        assertThat(resets + stats().retired()).isEqualTo(100);
    }

    @Test
    void cancelAgainstHandOff() {
        buildOnRealTime(patient(1));
        for (int i = 0; i < 200; i++) {
            var entry = join(spawn("borrower", pool::borrow));
            var future = pool.borrowAsync();
            var released = spawn(entry::close);
            if (i % 2 == 0) {
                join(released);
            }
            if (!future.cancel(false)) {
                join(future).close();
            }
            join(released);
        }
        until("the connection is back", () -> pool.stats().idle() == 1);
        assertThat(adapter.made).hasSize(1);
    }

    @Test
    void rotateAgainstCreate() {
        var password = new AtomicInteger();
        var inForce = new AtomicInteger();
        var passwords = new ConcurrentHashMap<Integer, Integer>();
        adapter = new FakeAdapter(time) {
            @Override
            public Conn create() throws Exception {
                int used = password.get();
                Thread.yield();
                Conn connection = super.create();
                passwords.put(connection.number, used);
                return connection;
            }
        };
        buildOnRealTime(patient(3));
        Runnable work = () -> {
            int oldestAllowed = inForce.get();
            var entry = pool.borrow();
            assertThat(passwords.get(entry.resource().number)).isGreaterThanOrEqualTo(oldestAllowed);
            use(entry);
        };
        during(4, work, () -> {
            for (int i = 1; i <= 50; i++) {
                int attempts = adapter.attempts.get();
                password.set(i);
                pool.rotate();
                inForce.set(i);
                until("a create begins", () -> adapter.attempts.get() > attempts);
            }
        });
    }

    @Test
    void shrinkAgainstRelease() {
        buildOnRealTime(patient(4));
        during(6, () -> use(pool.borrow()), () -> {
            for (int i = 0; i < 20; i++) {
                pool.reconfigure(patient(4).build());
                until("it grows", () -> pool.stats().total() > 1);
                pool.reconfigure(patient(1).build());
                until("it shrinks", () -> adapter.live.get() <= 1);
            }
        });
        assertThat(stats().total()).isEqualTo(1);
    }

    @RepeatedTest(10)
    void drainAgainstBorrow() {
        buildOnRealTime(patient(2));
        var borrowers = onThreads(4, () -> {
            while (true) {
                use(pool.borrow());
            }
        });
        until("they work", () -> pool.stats().borrowed() > 10);
        join(spawn(() -> pool.close(minutes(5))));

        borrowers.forEach(borrower -> failureOf(borrower, PoolException.Reason.CLOSED));
        assertThat(open()).isEmpty();
        assertThat(adapter.made.stream().anyMatch(it -> it.aborted)).isFalse();
    }
}
