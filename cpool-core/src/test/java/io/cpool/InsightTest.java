package io.cpool;

import static io.cpool.PoolException.Reason.EXHAUSTED;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import io.cpool.ConnectionInfo.State;
import io.cpool.fixture.Threads;
import io.cpool.internal.engine.Counts;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a pool tells about itself: errors, snapshots, leaks, stats, listeners and Flight Recorder. */
class InsightTest extends PoolFixture {
    @Test
    void exhausted_namesThePoolTheWaitTheCountsAndTheHolders() throws Exception {
        build(size(4).connectionTimeout(seconds(2)));
        for (String thread : List.of("first", "second", "third", "fourth")) {
            Thread leaking = Threads.create(thread, () -> hold(pool.borrow()));
            leaking.start();
            leaking.join();
            advance(seconds(1));
        }
        var waiter = borrower();
        advance(seconds(2));

        assertThat(waiter.failure(EXHAUSTED))
                .hasMessage("Pool '" + name + "' gave no connection after 2000 ms: it is busy"
                        + " (total=4, active=4, idle=0, opening=0, waiting=1, maximum=4). Holders: 4 whose thread has"
                        + " moved on, held for up to 6 s (thread 'first')")
                .hasStackTraceContaining("ConnectionPool.borrow");
    }

    @Test
    void exhausted_pointsOutANestedBorrowAlsoOnAThreadWithNoName() {
        build(size(1));
        var nested = spawn("", () -> pool.call(outer -> pool.borrow(ms(0))));

        assertThat(failureOf(nested, EXHAUSTED)).hasMessageContainingAll("(thread '#", "this is a nested borrow");
    }

    @Test
    void exhausted_aStormSharesOneDiagnosisOfASampleAndOneLogLineAMinute() {
        var asked = new AtomicInteger();
        adapter = new FakeAdapter(time) {
            @Override
            public String describe(FakeAdapter.Conn connection) {
                asked.incrementAndGet();
                return "reading redis://u:hunter2@host\nslowly";
            }
        };
        build(size(100).connectionTimeout(seconds(2)));
        borrow(100);
        for (int round = 1; round <= 2; round++) {
            var storm = borrowers(20);
            advance(seconds(2));
            for (Borrower borrower : storm) {
                assertThat(borrower.failure(EXHAUSTED)).hasMessageNotContaining("hunter2");
            }
            assertThat(asked).hasValue(64 * round);
        }
        assertThat(pool.describeHolders())
                .startsWith("A sample of 64 of the 100 holders: 64 reading redis:")
                .contains(" slowly");
        settle();
        assertThat(log)
                .filteredOn(line -> line.getFormattedMessage().contains("gave no connection"))
                .hasSize(1);
    }

    @Test
    void anAdapterThatCannotDescribeAConnectionStillLeavesItsHolderNamed() {
        adapter = new FakeAdapter(time) {
            @Override
            public String describe(FakeAdapter.Conn connection) {
                throw new IllegalStateException("no words");
            }
        };
        build(size(1));
        borrower("keeper", pool::borrow).entry();

        assertThat(pool.describeHolders()).contains("keeper").doesNotContain("no words");
    }

    @Test
    void exhausted_isNotBlamedOnACreateThatHasJustBegun() {
        build(size(2).connectionTimeout(seconds(2)));
        var entries = borrow(2);
        var waiter = borrower();
        advance(ms(1_900));
        adapter.onCreate = adapter::hang;
        drop(entries.get(0));
        advance(ms(100));

        waiter.failure(EXHAUSTED);
    }

    @Test
    void snapshot_listsEveryConnectionWithItsState() {
        build(size(5));
        var entries = borrow(4);
        adapter.onCreate = adapter.onValidate = adapter.onClose = adapter::hang;
        advance(seconds(3));
        release(entries.get(1));
        var leaving = borrower();
        advance(ms(100));
        drop(entries.get(3));
        leaving.thread.interrupt();
        leaving.failure(PoolException.Reason.INTERRUPTED);
        release(entries.get(2));

        assertThat(pool.snapshot())
                .extracting(ConnectionInfo::id, ConnectionInfo::state, ConnectionInfo::age, ConnectionInfo::uses)
                .containsExactly(
                        tuple(1L, State.BORROWED, ms(3_100), 1L),
                        tuple(2L, State.PROBING, ms(3_100), 1L),
                        tuple(3L, State.IDLE, ms(3_100), 1L),
                        tuple(4L, State.CLOSING, ms(3_100), 1L),
                        tuple(5L, State.OPENING, ms(50), 0L));
        assertThat(pool.stats())
                .isEqualTo(
                        new PoolStats(new Counts(3, 2, 1, 5, 0, 1, 1, 0, 4, 0, 4, 0, 1, 0, 0, 5, LimitReason.POLICY)));
    }

    @Test
    void snapshot_showsWhatAHolderIsDoingNow() {
        build(size(1));
        var working = new CompletableFuture<Thread>();
        var done = new CompletableFuture<Boolean>();
        var holder = spawn("report-job", () -> pool.call(connection -> slowQuery(working, done)));
        Thread thread = join(working);
        until("it blocks", () -> thread.getState() == Thread.State.WAITING);
        advance(seconds(7));

        var info = pool.snapshot().get(0).holder();
        assertThat(info.thread()).isEqualTo("report-job");
        assertThat(info.threadState()).isEqualTo(Thread.State.WAITING);
        assertThat(info.held()).isEqualTo(seconds(7));
        assertThat(info.stack()).anyMatch(frame -> frame.getMethodName().equals("slowQuery"));
        assertThat(info.borrowedAt()).isEmpty();

        done.complete(true);
        join(holder);
        assertThat(pool.snapshot().get(0).holder()).isNull();
    }

    private static boolean slowQuery(CompletableFuture<Thread> working, CompletableFuture<Boolean> done) {
        working.complete(Thread.currentThread());
        return done.join();
    }

    private PoolEntry<FakeAdapter.Conn> forgetfulCode() {
        return pool.borrow();
    }

    @Test
    void leakTimeout_reportsOnceWithTheBorrowingStackAndAgainOnReturn() {
        build(size(2).leakTimeout(seconds(10)));
        var leaked = borrower("forgetful", this::forgetfulCode).entry();
        var timely = borrow();
        advance(ms(9_999));
        release(timely);
        borrow(); // the same connection, on a new borrow
        advance(ms(1));
        until("it is reported", () -> !logged(Level.WARN).isEmpty());
        advance(seconds(5));

        assertThat(logged(Level.WARN))
                .containsExactly(
                        "Possible leak: thread 'forgetful' has held connection 1 of pool '" + name + "' for 10000 ms");
        assertThat(log)
                .filteredOn(event -> event.getThrowableProxy() != null)
                .singleElement()
                .matches(event ->
                        ThrowableProxyUtil.asString(event.getThrowableProxy()).contains("forgetfulCode"));
        assertThat(pool.snapshot().get(0).holder().borrowedAt())
                .anyMatch(frame -> frame.getMethodName().equals("forgetfulCode"));
        assertThat(leaked.resource().isOpen()).isTrue();

        release(leaked);
        assertThat(logged(Level.INFO)).singleElement().asString().endsWith("came back after 15000 ms");
        assertThat(stats().leaks()).isEqualTo(1);
    }

    @Test
    void leakTimeout_watchesEveryWayToBorrow() {
        build(size(4).leakTimeout(seconds(1)));
        hold(join(pool.borrowAsync()));
        pool.borrow().close();
        hold(pool.borrow()); // by its hint
        fill(2);
        hold(pool.tryBorrow().orElseThrow());
        hold(join(pool.borrowAsync()));
        advance(seconds(1));

        until("all four are reported", () -> pool.stats().leaks() == 4);
        advance(minutes(1));
        assertThat(stats().leaks()).isEqualTo(4);
    }

    @Test
    void aListenerHearsEachEventUntilItIsRemoved() {
        List<String> heard = new CopyOnWriteArrayList<>();
        var listener = (PoolListener) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {PoolListener.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("equals")) {
                        return proxy == arguments[0];
                    }
                    if (method.getName().equals("ignoresBorrows")) {
                        return false;
                    }
                    join(spawn("other", pool::stats)); // would hang under the pool's lock
                    heard.add(method.getName() + (arguments == null ? "" : " " + arguments[0]));
                    return null;
                });
        build(size(1));
        pool.addListener(listener);
        adapter.onCreate = adapter.take(ms(2));
        var borrower = borrower();
        advance(ms(2));
        var entry = borrower.entry();
        borrower("late", () -> pool.borrow(ms(0))).failure(EXHAUSTED);
        advance(ms(3));
        release(entry);
        drop(borrow());
        pool.removeListener(listener);
        adapter.heal();
        cycle();

        assertThat(heard)
                .containsExactly(
                        "onWait",
                        "onCreate 2000000",
                        "onBorrow 2000000",
                        "onWait",
                        "onTimeout 0",
                        "onReturn 3000000",
                        "onBorrow 0",
                        "onReturn 0",
                        "onRetire DROPPED");
    }

    @Test
    void listener_hearsEachWaitEndOnceThoughOthersThrow() {
        List<String> heard = new CopyOnWriteArrayList<>();
        build(size(1).connectionTimeout(seconds(2)));
        var held = borrow();
        pool.addListener(new PoolListener() {
            @Override
            public Wait onWait() {
                return failure -> {
                    heard.add(failure == null ? "served" : failure.reason().name());
                    throw new AssertionError("at the end");
                };
            }
        });
        pool.addListener(new PoolListener() {
            @Override
            public Wait onWait() {
                throw new AssertionError("at the start");
            }
        });

        pool.borrowAsync().cancel(false);
        until("the cancelled wait ends", () -> heard.size() == 1);
        var late = pool.borrowAsync();
        advance(seconds(2));
        failureOf(late, EXHAUSTED);
        var served = borrower();
        release(held);
        release(served.entry());
        cycle();

        assertThat(heard).containsExactly("INTERRUPTED", "EXHAUSTED", "served");
    }

    @Test
    void listener_thatIgnoresBorrowsLeavesTheFastPathAloneAndHearsOfTheCloseOnce() {
        List<String> heard = new CopyOnWriteArrayList<>();
        var listener = new PoolListener() {
            @Override
            public boolean ignoresBorrows() {
                return true;
            }

            @Override
            public void onBorrow(long waitedNanos) {
                heard.add("borrow");
            }

            @Override
            public void onClose() {
                heard.add("close");
            }
        };
        build(size(1));
        pool.addListener(listener);
        cycle();
        assertThat(pool).extracting("engine.returning.observed").isEqualTo(false);

        pool.close();
        pool.close();
        assertThat(heard).containsExactly("close");
        pool.addListener(listener);
        assertThat(heard).containsExactly("close", "close");
    }

    @Test
    void flightRecorder_recordsAllFiveEvents(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("pool.jfr");
        try (var recording = new Recording()) {
            recording.start();
            build(size(1).leakTimeout(seconds(1)));
            adapter.onCreate = adapter.take(ms(20));
            var borrower = borrower("forgetful", pool::borrow);
            advance(ms(20));
            var entry = borrower.entry();
            advance(seconds(1));
            until("the leak is reported", () -> pool.stats().leaks() == 1);
            release(entry);
            conn(1).dead = true;
            adapter.onCreate = FakeAdapter.fail(new IOException("refused by db://app:hunter2@host"));
            failureOf(pool.check(seconds(1)), PoolException.Reason.UNAVAILABLE);
            settle();
            recording.dump(file);
        }
        List<RecordedEvent> all = RecordingFile.readAllEvents(file);
        Function<String, List<RecordedEvent>> events = type -> all.stream()
                .filter(event -> event.getEventType().getName().equals("io.cpool." + type))
                .filter(event -> event.getString("pool").equals(name))
                .toList();

        assertThat(events.apply("BorrowWait"))
                .extracting(it -> it.getDuration("waited"), it -> it.getString("outcome"))
                .containsExactly(tuple(ms(20), "SERVED"));
        assertThat(events.apply("Create"))
                .extracting(it -> it.getDuration("took"), it -> it.getString("failure"))
                .containsExactlyInAnyOrder(
                        tuple(ms(20), null), tuple(ms(0), "java.io.IOException: refused by db://***@host"));
        assertThat(events.apply("Leak"))
                .extracting(it -> it.getString("holder"), it -> it.getDuration("held"))
                .containsExactly(tuple("forgetful", seconds(1)));
        assertThat(events.apply("ProbeFailed"))
                .extracting(it -> it.getLong("connection"), it -> it.getString("problem"))
                .containsExactly(tuple(1L, "validate returned false"));
        assertThat(events.apply("Retire"))
                .extracting(it -> it.getString("reason"), it -> it.getLong("uses"))
                .containsExactly(tuple("DEAD", 1L));
    }
}
