package io.cpool.boot.internal.actuate;

import static io.cpool.boot.testing.Fixtures.RUNNER;
import static io.cpool.boot.testing.Fixtures.pool;
import static io.cpool.boot.testing.Fixtures.withAdapter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.boot.testing.Fixtures.WireAdapter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.search.RequiredSearch;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.simple.SimpleMetricsExportAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.ApplicationContext;

class ActuatorTest {
    private final WireAdapter adapter = new WireAdapter();

    private static Health health(ApplicationContext context) {
        return context.getBean(CpoolHealthIndicator.class).health();
    }

    @Test
    void aBusyPoolIsUpAndShowsItsStats() {
        withAdapter("wire").withPropertyValues("cpool.maximum-pool-size=1").run(context -> {
            PoolEntry<?> held = pool(context, "wire").borrow();
            var waiter = pool(context, "wire").borrowAsync();

            Health health = health(context);

            assertThat(health.getStatus()).isEqualTo(Status.UP);
            assertThat(health.getDetails().get("wire"))
                    .asInstanceOf(MAP)
                    .containsEntry("total", 1)
                    .containsEntry("idle", 0)
                    .containsEntry("active", 1)
                    .containsEntry("maximum", 1)
                    .containsEntry("waiting", 1);
            held.close();
            waiter.join().close();
        });
    }

    @Test
    void anUnusedPoolIsDownWithTheCauseUntilItsServerIsBack() {
        adapter.down = true;
        withAdapter("broken", adapter).withBean("fine", WireAdapter.class).run(context -> {
            Health health = health(context);

            assertThat(health.getStatus()).isEqualTo(Status.DOWN);
            assertThat(health.getDetails().get("broken").toString()).contains("status=DOWN", "Connection refused");
            assertThat(health.getDetails().get("fine")).asInstanceOf(MAP).containsEntry("status", "UP");

            adapter.down = false;
            await().until(() -> health(context).getStatus().equals(Status.UP));
        });
    }

    @Test
    void aRefusedJdbcLoginIsDownWithoutThePassword() throws SQLException {
        try (var unused = DriverManager.getConnection("jdbc:h2:mem:guarded", "app", "right")) {
            RUNNER.withPropertyValues("cpool.pools.db.jdbc.url=jdbc:h2:mem:guarded;USER=app;PASSWORD=s3cr3t")
                    .run(context -> await().untilAsserted(
                                    () -> assertThat(health(context).toString())
                                            .contains("DOWN", "Wrong user name or password")
                                            .doesNotContain("s3cr3t")));
        }
    }

    @Test
    void hangingPoolsShareOneTimeLimit() {
        var runner = RUNNER;
        for (int i = 0; i < 8; i++) {
            runner = runner.withBean("wire" + i, WireAdapter.class, () -> adapter);
        }
        runner.run(context -> {
            assertThat(health(context).getStatus()).isEqualTo(Status.UP);
            adapter.gate = new CountDownLatch(1);
            long start = System.nanoTime();
            Health health = health(context);
            Duration took = Duration.ofNanos(System.nanoTime() - start);
            adapter.gate.countDown();

            assertThat(HealthChecks.TIMEOUT).isLessThan(Duration.ofSeconds(2));
            assertThat(took).isLessThan(HealthChecks.TIMEOUT.multipliedBy(2));
            assertThat(health.getDetails().values())
                    .hasSize(8)
                    .allMatch(pool -> pool.toString().contains("status=DOWN"));
        });
    }

    @Test
    @Tag("slow")
    void aFailureAtTheTimeLimitIsSharedOnlyForAWhile() {
        withAdapter("wire", adapter).run(context -> {
            pool(context, "wire").borrow().close();
            adapter.gate = new CountDownLatch(1);
            assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);
            adapter.gate.countDown();

            assertThat(context.getBean(HealthChecks.class).failure(pool(context, "wire")))
                    .isNotNull();
            await().atMost(HealthChecks.TIMEOUT.multipliedBy(4))
                    .until(() -> health(context).getStatus().equals(Status.UP));
        });
    }

    @Test
    @Tag("slow")
    void aConnectWithinItsLimitIsNoFailure() {
        withAdapter("wire", adapter).run(context -> {
            for (int idleSpell = 0; idleSpell < 2; idleSpell++) {
                adapter.gate = new CountDownLatch(1);
                await().until(() -> health(context).getStatus().equals(Status.DOWN)
                        || pool(context, "wire").stats().opening() > 0);
                assertThat(health(context).getStatus()).isEqualTo(Status.UP);
                adapter.gate.countDown();
                await().until(() -> pool(context, "wire").stats().opening() == 0);
                pool(context, "wire").rotate();
            }
        });
    }

    @Test
    @Tag("slow")
    void oneThatPassesItIs() {
        adapter.gate = new CountDownLatch(1);
        withAdapter("wire", adapter)
                .withPropertyValues("cpool.create-timeout=2s")
                .run(context -> {
                    assertThat(health(context).getStatus()).isEqualTo(Status.UP);
                    await().until(() -> health(context).toString().contains("create had not finished"));
                    assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);
                    adapter.gate.countDown();
                });
    }

    @Test
    void metersFollowThePool() {
        withAdapter("wire")
                .withConfiguration(AutoConfigurations.of(
                        MetricsAutoConfiguration.class, SimpleMetricsExportAutoConfiguration.class))
                .withPropertyValues(
                        "cpool.maximum-pool-size=2", "cpool.leak-timeout=50ms", "cpool.housekeeping-interval=20ms")
                .run(context -> {
                    Function<String, RequiredSearch> meter = name -> context.getBean(MeterRegistry.class)
                            .get("cpool.connections" + name)
                            .tag("pool", "wire");
                    exercise(pool(context, "wire"), meter);
                });
    }

    private static <T> void exercise(ConnectionPool<T> pool, Function<String, RequiredSearch> meter) {
        PoolEntry<T> first = pool.borrow();
        PoolEntry<T> second = pool.borrow();
        assertThatExceptionOfType(PoolException.class).isThrownBy(() -> pool.borrow(Duration.ofMillis(10)));
        var third = pool.borrowAsync();
        assertThat(meter.apply(".pending").gauge().value()).isEqualTo(1);
        assertThat(meter.apply(".active").gauge().value()).isEqualTo(2);
        assertThat(meter.apply(".idle").gauge().value()).isZero();
        await().until(() -> meter.apply(".leaks").counter().count() == 2);

        first.close();
        third.join().close();
        pool.drop(second);

        await().untilAsserted(() -> {
            assertThat(meter.apply("").gauge().value()).isEqualTo(1);
            assertThat(meter.apply(".idle").gauge().value()).isEqualTo(1);
            assertThat(meter.apply(".max").gauge().value()).isEqualTo(2);
            assertThat(meter.apply(".min").gauge().value()).isZero();
            assertThat(meter.apply(".acquire").timer().count()).isEqualTo(3);
            assertThat(meter.apply(".usage").timer().count()).isEqualTo(3);
            assertThat(meter.apply(".creation").timer().count()).isEqualTo(2);
            assertThat(meter.apply(".timeout").counter().count()).isEqualTo(1);
            assertThat(meter.apply(".retired")
                            .tag("reason", "dropped")
                            .counter()
                            .count())
                    .isEqualTo(1);
        });
    }

    @Test
    void poolsWorkWithoutActuatorAndMicrometer() {
        withAdapter("wire")
                .withClassLoader(new FilteredClassLoader(
                        "io.micrometer.core", "org.springframework.boot.actuate", "org.springframework.boot.health"))
                .run(context -> {
                    pool(context, "wire").borrow().close();
                    assertThat(context)
                            .doesNotHaveBean("cpoolHealthIndicator")
                            .doesNotHaveBean("cpoolMetrics")
                            .doesNotHaveBean("cpoolEndpoint");
                });
    }

    @Test
    void healthCanBeSwitchedOffAndTheEndpointMustBeExposed() {
        withAdapter("wire")
                .withPropertyValues("management.health.cpool.enabled=false")
                .run(context -> assertThat(context)
                        .doesNotHaveBean(CpoolHealthIndicator.class)
                        .doesNotHaveBean(CpoolEndpoint.class));
    }
}
