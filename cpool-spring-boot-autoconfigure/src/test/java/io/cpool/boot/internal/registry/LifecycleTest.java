package io.cpool.boot.internal.registry;

import static io.cpool.boot.testing.Fixtures.RUNNER;
import static io.cpool.boot.testing.Fixtures.pool;
import static io.cpool.boot.testing.Fixtures.report;
import static io.cpool.boot.testing.Fixtures.withAdapter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.boot.testing.Fixtures.Wire;
import io.cpool.boot.testing.Fixtures.WireAdapter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

class LifecycleTest {
    private final WireAdapter adapter = new WireAdapter();

    /** Other tests' cached contexts have threads too. */
    private final Set<Thread> before = Thread.getAllStackTraces().keySet();

    private List<Thread> threads(String prefix) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread) && thread.getName().startsWith(prefix))
                .toList();
    }

    @Test
    void anUnusedPoolCostsNothing() {
        withAdapter("unused", adapter).run(context -> {
            assertThat(pool(context, "unused").stats().created()).isZero();
            assertThat(threads("cpool-unused")).isEmpty();
            assertThat(threads("cpool-scheduler-")).isEmpty();
        });
    }

    @Test
    void minimumIdleWarmsInTheBackgroundEvenWithLazyBeans() {
        adapter.gate = new CountDownLatch(1);
        withAdapter("wire", adapter)
                .withInitializer(c -> c.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .withPropertyValues("cpool.minimum-idle=2")
                .run(context -> {
                    assertThat(context).hasNotFailed();
                    adapter.gate.countDown();
                    await().until(() -> adapter.open.get() == 2);
                });
    }

    @Test
    void failFastOpensMinimumIdleBeforeStartUpEnds() {
        withAdapter("wire", adapter)
                .withPropertyValues("cpool.minimum-idle=2", "cpool.fail-fast=true")
                .run(context ->
                        assertThat(pool(context, "wire").stats().total()).isGreaterThanOrEqualTo(2));
    }

    @Test
    void failFastStopsStartUpWhateverMinimumIdleIs() {
        adapter.down = true;
        for (int minimumIdle = 0; minimumIdle < 2; minimumIdle++) {
            withAdapter("wire", adapter)
                    .withPropertyValues(
                            "cpool.pools.wire.fail-fast=true",
                            "cpool.connection-timeout=500ms",
                            "cpool.minimum-idle=" + minimumIdle)
                    .run(context ->
                            assertThat(report(context)).contains("cpool.pools.wire.fail-fast", "Connection refused"));
        }
    }

    @Test
    void stoppingClosesEveryConnectionAndStartingWarmsAgain() {
        withAdapter("wire", adapter).withPropertyValues("cpool.minimum-idle=2").run(context -> {
            for (Runnable stop : List.<Runnable>of(context::stop, context::pause)) {
                await().until(() -> pool(context, "wire").stats().idle() >= 2);

                stop.run();
                assertThat(adapter.open).hasValue(0);

                pool(context, "wire").borrow().close();
                await().until(() -> adapter.open.get() == 0);
                context.start();
            }
            await().until(() -> adapter.open.get() == 2);
        });
    }

    static class Ordering {
        final List<String> events = new CopyOnWriteArrayList<>();

        class ClosingAdapter extends WireAdapter implements DisposableBean {
            @Override
            public void destroy() {
                events.add("adapter closed with " + open + " open");
            }
        }

        /** Created first and unknown to Spring as a user of the pool, so destroyed last unless the starter steps in. */
        @Bean
        DisposableBean early(ObjectProvider<ConnectionPool<Wire>> pools) {
            var all = new CompletableFuture<List<ConnectionPool<Wire>>>();
            fetch = () -> all.complete(pools.stream().toList());
            return () -> all.join().forEach(pool -> pool.run(wire -> events.add("borrowed")));
        }

        Runnable fetch;

        @Bean
        ClosingAdapter east() {
            return new ClosingAdapter();
        }

        @Bean
        ClosingAdapter west() {
            return new ClosingAdapter();
        }
    }

    @Test
    void poolsCloseAfterTheirUsersAndBeforeTheirAdapters() {
        RUNNER.withUserConfiguration(Ordering.class).run(context -> {
            Ordering ordering = context.getBean(Ordering.class);
            ordering.fetch.run();

            context.close();

            assertThat(ordering.events)
                    .containsExactly(
                            "borrowed", "borrowed", "adapter closed with 0 open", "adapter closed with 0 open");
        });
    }

    @Test
    void shutdownWaitsForABorrowedConnection() {
        withAdapter("wire", adapter)
                .withPropertyValues("cpool.shutdown-timeout=1m")
                .run(context -> {
                    ConnectionPool<?> pool = pool(context, "wire");
                    PoolEntry<?> held = pool.borrow();
                    pool.borrow().close();

                    var closed = CompletableFuture.runAsync(context::close);
                    await().until(() -> adapter.open.get() == 1);
                    assertThat(closed).isNotDone();
                    held.close();
                    closed.join();

                    assertThat(adapter.open).hasValue(0);
                    assertThat(adapter.aborted).hasValue(0);
                });
    }

    @Test
    void shutdownAbortsWhatIsStillBorrowedAtTheTimeout() {
        withAdapter("wire", adapter)
                .withPropertyValues("cpool.shutdown-timeout=1m", "cpool.pools.wire.shutdown-timeout=50ms")
                .run(context -> pool(context, "wire").borrow());

        assertThat(adapter.aborted).hasValue(1);
    }

    @EnableScheduling
    static class Scheduling {}

    @Test
    void housekeepingRunsOnAPrivateSchedulerThatEndsWithTheContext() {
        withAdapter("wire", adapter)
                .withUserConfiguration(Scheduling.class)
                .withConfiguration(AutoConfigurations.of(
                        TaskSchedulingAutoConfiguration.class, TaskExecutionAutoConfiguration.class))
                .withPropertyValues("cpool.housekeeping-interval=20ms", "cpool.idle-timeout=20ms")
                .run(context -> {
                    pool(context, "wire").borrow().close();
                    await().until(() -> adapter.open.get() == 0);

                    assertThat(context.getBeanNamesForType(TaskScheduler.class)).containsExactly("taskScheduler");
                    assertThat(context).hasBean("applicationTaskExecutor");
                    assertThat(threads("scheduling-")).isEmpty();
                    assertThat(threads("cpool-scheduler-")).isNotEmpty();
                });

        await().until(() ->
                threads("cpool-scheduler-").isEmpty() && threads("cpool-wire").isEmpty());
    }

    @Test
    void aNamedTaskSchedulerIsUsedAndMayStopFirst() {
        var scheduler = new ThreadPoolTaskScheduler();
        RUNNER.withUserConfiguration(Ordering.class)
                .withBean("mine", ThreadPoolTaskScheduler.class, () -> scheduler)
                .withPropertyValues("cpool.scheduler=mine")
                .run(context -> {
                    Ordering ordering = context.getBean(Ordering.class);
                    ordering.fetch.run();
                    pool(context, "east").borrow().close();
                    await().until(() ->
                            scheduler.getScheduledThreadPoolExecutor().getTaskCount() > 0);

                    context.close();

                    assertThat(ordering.events).startsWith("borrowed", "borrowed");
                });
    }

    @Test
    void aNamedExecutorIsUsed() {
        var executor = new ScheduledThreadPoolExecutor(1);
        withAdapter("wire")
                .withBean("mine", ScheduledExecutorService.class, () -> executor)
                .withPropertyValues("cpool.scheduler=mine")
                .run(context -> {
                    pool(context, "wire").borrow().close();
                    await().until(() -> executor.getTaskCount() > 0);
                });
        executor.shutdownNow();
    }
}
