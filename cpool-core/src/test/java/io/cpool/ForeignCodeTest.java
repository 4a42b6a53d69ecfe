package io.cpool;

import static io.cpool.PoolException.Reason.UNAVAILABLE;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.cpool.fixture.FakeTime;
import io.cpool.fixture.Threads;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Whatever a user's listener, appender, scheduler, thread factory or continuation does, the pool goes on. */
class ForeignCodeTest extends PoolFixture {
    private final CompletableFuture<Void> unblock = new CompletableFuture<>();
    private final CompletableFuture<Thread> blocked = new CompletableFuture<>();

    private void block() {
        blocked.complete(Thread.currentThread());
        unblock.join();
    }

    @Override
    @AfterEach
    void finish() {
        unblock.complete(null);
        super.finish();
    }

    @Test
    void rule24_aHolderCanReleaseWhileItsLeakIsBeingReported() {
        build(
                size(1).leakTimeout(seconds(1)),
                it -> it.listener(new PoolListener() {
                    @Override
                    public void onLeak() {
                        block(); // As if for a lock that the holder has.
                    }
                }));
        var entry = borrow();
        advance(seconds(1));
        join(blocked);

        join(spawn(() -> pool.release(letGo(entry))));
        assertThat(logged(Level.INFO)).isEmpty();
        unblock.complete(null);
        until("it is logged", () -> logged(Level.INFO).toString().contains("came back"));
    }

    @Test
    void rule24_aSchedulerThatBlocksDelaysNoBorrower() {
        foreignCodeHangs = true;
        build(
                size(2),
                it -> it.scheduler((task, delay) -> {
                    block();
                    return new CompletableFuture<>();
                }));
        var first = spawn("borrower", pool::borrow);
        join(blocked);

        hold(join(first));
        hold(join(spawn("borrower", pool::borrow)));
    }

    @Test
    void rule24_aThreadFactoryThatBlocksDelaysNoDeadline() {
        use(builder()
                .threadFactory(task -> {
                    block();
                    Thread thread = Threads.create("pool", task);
                    poolThreads.add(thread);
                    return thread;
                })
                .policy(size(1).build())
                .build());

        failureOf(spawn("borrower", () -> pool.borrow(ms(50))), UNAVAILABLE);
        assertThat(join(blocked).getName()).doesNotContain("borrower", "timer");
        unblock.complete(null);
        hold(pool.borrow());
        pool.close();
    }

    @Test
    void rule24_anAppenderThatBlocksStopsNoTimer() {
        foreignCodeHangs = true;
        build(size(1).createTimeout(seconds(1)));
        AppenderBase<ILoggingEvent> stuck = new AppenderBase<>() {
            @Override
            @SuppressWarnings("UnsynchronizedOverridesSynchronized") // only the blocked event is to wait
            public void doAppend(ILoggingEvent event) {
                if (event.getLevel().equals(Level.WARN)) {
                    block();
                }
            }

            @Override
            protected void append(ILoggingEvent event) {}
        };
        LOGGER.addAppender(stuck);
        try {
            adapter.onCreate = adapter::hang;
            var waiter = pool.borrowAsync();
            join(spawn(() -> advance(seconds(15))));

            failureOf(waiter, UNAVAILABLE);
            join(blocked);
        } finally {
            LOGGER.detachAppender(stuck);
        }
    }

    @Test
    void aFailedThreadStartStrandsNothing() {
        AtomicBoolean fails = new AtomicBoolean();
        build(
                size(1),
                it -> it.threadFactory(task -> {
                    if (fails.getAndSet(false)) {
                        throw new OutOfMemoryError("unable to create native thread");
                    }
                    return Threads.create("pool", task);
                }));
        fails.set(true);

        hold(join(pool.borrowAsync()));
        assertThat(fails).isFalse();
    }

    @Test
    void continuationsThatBlockTakeABoundedNumberOfThreads() {
        build(size(1));
        var held = borrow();
        AtomicInteger entered = new AtomicInteger();
        List<CompletableFuture<?>> refused = new ArrayList<>();
        for (int i = 0; i < 1_000; i++) {
            refused.add(pool.borrowAsync().exceptionally(failure -> {
                entered.incrementAndGet();
                block();
                return null;
            }));
        }
        advance(seconds(15));
        until("they block", () -> entered.get() >= 64);
        var served = pool.borrowAsync();
        release(held);

        hold(join(served));
        assertThat(entered).hasValue(64);
        unblock.complete(null);
        refused.forEach(Threads::join);
    }

    @Test
    void stagesThatBlockAfterACallKeepNoConnection() {
        build(size(1));
        var held = borrow();
        AtomicInteger ran = new AtomicInteger();
        List<CompletableFuture<?>> calls = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            calls.add(pool.callAsync(connection -> ran.incrementAndGet()).thenRun(this::block));
        }
        release(held);

        until("all have run", () -> ran.get() == 200 && pool.stats().active() == 0);
        unblock.complete(null);
        calls.forEach(Threads::join);
    }

    @Test
    void aConnectionIsClosedThoughTheThreadFactoryEndedWithTheApplication() {
        AtomicBoolean gone = new AtomicBoolean();
        build(
                size(1),
                it -> it.threadFactory(task -> {
                    if (gone.get()) {
                        throw new IllegalStateException("undeployed");
                    }
                    return Threads.create("pool", task);
                }));
        var held = borrow();
        pool.close();
        gone.set(true);
        release(held);

        until("it is closed", () -> open().isEmpty());
    }

    @Test
    void aPoolWorksWithoutFlightRecorder() throws Exception {
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--limit-modules=java.sql",
                        "-cp",
                        System.getProperty("java.class.path"),
                        BareRuntime.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(jvm.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(output).contains("borrowed 1, left open []");
    }

    static final class BareRuntime {
        public static void main(String[] args) {
            var adapter = new FakeAdapter(new FakeTime());
            int number;
            try (var pool = new ConnectionPool<>(
                    adapter,
                    PoolPolicy.builder()
                            .connectionTimeout(Duration.ofSeconds(5))
                            .build())) {
                number = pool.call(connection -> connection.number);
            }
            System.out.println("borrowed " + number + ", left open " + adapter.open());
        }
    }
}
