package io.cpool.boot.internal.registry;

import static io.cpool.boot.testing.Fixtures.RUNNER;
import static io.cpool.boot.testing.Fixtures.pool;
import static io.cpool.boot.testing.Fixtures.withAdapter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.boot.CpoolRegistry;
import io.cpool.boot.internal.actuate.CpoolEndpoint;
import io.cpool.boot.internal.actuate.CpoolHealthIndicator;
import io.cpool.boot.testing.Fixtures.Wire;
import io.cpool.boot.testing.Fixtures.WireAdapter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;

class RegisteredPoolsTest {
    private final WireAdapter adapter = new WireAdapter();

    private static ConnectionPool<Wire> open(CpoolRegistry pools, String tenant, WireAdapter adapter) {
        return pools.register(ConnectionPool.builder(adapter).name(tenant).build());
    }

    @Test
    void aPoolHasHealthMetersAndTheEndpointUntilItCloses() {
        var meters = new SimpleMeterRegistry();
        RUNNER.withConfiguration(AutoConfigurations.of(MetricsAutoConfiguration.class))
                .withBean(MeterRegistry.class, () -> meters)
                .run(context -> {
                    var health = context.getBean(CpoolHealthIndicator.class);
                    var endpoint = new CpoolEndpoint(context.getBean(PoolRegistry.class));
                    for (int round = 0; round < 2; round++) {
                        var pool = open(context.getBean(CpoolRegistry.class), "acme", adapter);
                        assertThat(health.health().getDetails()).containsOnlyKeys("acme");
                        assertThat(meters.get("cpool.connections")
                                        .tag("pool", "acme")
                                        .gauge()
                                        .value())
                                .isEqualTo(1);
                        assertThat(endpoint.pool("acme")).containsKey("stats");

                        pool.close();
                        assertThat(health.health().getDetails()).isEmpty();
                        assertThat(meters.find("cpool.connections").meters()).isEmpty();
                        assertThat(endpoint.pool("acme")).isNull();
                    }
                });
    }

    @Test
    void aPoolIsWarmedSuspendedAndDrainedWithTheContext() {
        RUNNER.withPropertyValues("cpool.shutdown-timeout=10ms").run(context -> {
            var pools = context.getBean(CpoolRegistry.class);
            var pool = pools.register(new ConnectionPool<>(
                    adapter, PoolPolicy.defaults().toBuilder().minimumIdle(1).build()));
            await().until(() -> pool.stats().idle() == 1);
            context.stop();
            assertThat(adapter.open).hasValue(0);
            context.start();
            var unused = pool.borrow();

            context.close();
            assertThat(adapter.aborted).hasValue(1);
            assertThatThrownBy(() -> open(pools, "late", adapter)).isInstanceOf(IllegalStateException.class);
        });
    }

    @Test
    void aBeanMayRegisterAsItIsCreatedAndBorrowAsItIsDestroyed() {
        RUNNER.withUserConfiguration(Tenants.class).run(context -> {
            assertThat(context.getBean(PoolRegistry.class).find("early")).isNotNull();
            WireAdapter used = context.getBean(Tenants.class).adapter;
            var pool = context.getBean(Tenants.class).pool;

            context.close();
            assertThat(pool.stats().borrowed()).isEqualTo(1);
            assertThat(used.open).hasValue(0);
        });
    }

    static class Tenants implements DisposableBean {
        final WireAdapter adapter = new WireAdapter();
        final ConnectionPool<Wire> pool;

        Tenants(ObjectProvider<CpoolRegistry> pools) {
            pool = open(pools.getObject(), "early", adapter);
        }

        @Override
        public void destroy() {
            pool.borrow().close();
        }
    }

    @Test
    void aTakenNameAndAClosedPoolAreRefused() {
        withAdapter("wire").run(context -> {
            var pools = context.getBean(CpoolRegistry.class);
            assertThatThrownBy(() -> open(pools, "wire", adapter)).hasMessageContaining("Another pool is named 'wire'");
            var pool = pools.register(open(pools, "acme", adapter));
            assertThat(context.getBean(PoolRegistry.class).all()).hasSize(2);
            pool.close();
            assertThatThrownBy(() -> pools.register(pool)).hasMessageContaining("it is closed");
        });
    }
}
