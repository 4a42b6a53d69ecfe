package io.cpool.boot.internal.metrics;

import static io.cpool.boot.testing.Tenants.WITH_TENANTS;
import static io.cpool.boot.testing.Tenants.poolIn;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.KeyedConnectionPool;
import io.cpool.boot.PoolMetrics;
import io.cpool.boot.testing.Tenants;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class KeyedMetersTest {
    private final SimpleMeterRegistry meters = new SimpleMeterRegistry();

    private double gauge(String name) {
        return meters.get(name).gauge().value();
    }

    @Test
    void metersAreTotalsUnderEverySetOfNames() {
        WITH_TENANTS
                .withPropertyValues(
                        "cpool.metrics.names=cpool,hikaricp,otel",
                        "cpool.pools.tenants.maximum-total=9",
                        "cpool.minimum-idle=1")
                .run(context -> {
                    context.getBean(MeterBinder.class).bindTo(meters);
                    int before = meters.getMeters().size();
                    poolIn(context).borrow("acme").close();
                    poolIn(context).borrow("bolt").close();

                    assertThat(meters.getMeters()).hasSize(before);
                    assertThat(gauge("cpool.connections.keys")).isEqualTo(2);
                    for (String prefix : List.of("cpool.connections", "hikaricp.connections")) {
                        assertThat(gauge(prefix)).isEqualTo(2);
                        assertThat(gauge(prefix + ".min")).isEqualTo(2);
                        assertThat(gauge(prefix + ".max")).isEqualTo(9);
                        assertThat(meters.get(prefix + ".acquire")
                                        .tag("pool", "tenants")
                                        .timer()
                                        .count())
                                .isEqualTo(2);
                    }
                    assertThat(gauge("db.client.connection.max")).isEqualTo(9);
                });
    }

    @Test
    void withoutSpringTheMetersOutliveTheirBinderAndLeaveWithThePool() {
        try (var pool = KeyedConnectionPool.builder(new Tenants()).build()) {
            new PoolMetrics(pool).bindTo(meters);
            pool.borrow("acme").close();
            System.gc();

            assertThat(gauge("cpool.connections.idle")).isOne();
        }
        assertThat(meters.getMeters()).isEmpty();
    }

    @Test
    void aWaitIsObservedWithoutItsKey() {
        List<Observation.Context> started = new CopyOnWriteArrayList<>();
        var observations = ObservationRegistry.create();
        observations.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public void onStart(Observation.Context context) {
                started.add(context);
            }

            @Override
            public boolean supportsContext(Observation.Context context) {
                return true;
            }
        });
        WITH_TENANTS.withBean(ObservationRegistry.class, () -> observations).run(context -> {
            Observation.createNotStarted("request", observations)
                    .observe(() -> poolIn(context).borrow("acme").close());

            assertThat(started).extracting(Observation.Context::getName).containsExactly("request", "cpool.wait");
            assertThat(started.get(1).getAllKeyValues().toString())
                    .contains("tenants", "served")
                    .doesNotContain("acme");
        });
    }
}
