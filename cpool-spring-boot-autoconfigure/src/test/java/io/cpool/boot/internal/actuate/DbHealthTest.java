package io.cpool.boot.internal.actuate;

import static io.cpool.boot.testing.JdbcFixtures.ON_CPOOL;
import static io.cpool.boot.testing.JdbcFixtures.h2;
import static io.cpool.boot.testing.JdbcFixtures.health;
import static io.cpool.boot.testing.JdbcFixtures.mainPool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cpool.KeyedConnectionFactory;
import io.cpool.KeyedConnectionPool;
import io.cpool.jdbc.CpoolDataSource;
import io.cpool.jdbc.JdbcConnectionFactory;
import io.cpool.jdbc.KeyedDataSource;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.time.Duration;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

class DbHealthTest {

    static final class Router extends AbstractRoutingDataSource {
        Router(Map<Object, Object> targets) {
            setTargetDataSources(targets);
        }

        @Override
        protected Object determineCurrentLookupKey() {
            return "pooled";
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"eager", "lazy"})
    void aBusyPoolIsUpAndNobodyQueues(String fetch) {
        ON_CPOOL.withPropertyValues("cpool.maximum-pool-size=1", "spring.datasource.connection-fetch=" + fetch)
                .run(context -> {
                    var pool = mainPool(context);
                    try (var held = pool.borrow()) {
                        long start = System.nanoTime();
                        Map<String, Health> health = health(context);

                        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(2));
                        assertThat(health).containsOnlyKeys("cpool", "db");
                        assertThat(health.values())
                                .extracting(Health::getStatus)
                                .containsOnly(Status.UP);
                        assertThat(held.resource().isClosed()).isFalse();
                    }
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Tag("slow")
    void silentServersCostOneTimeLimitForAllIndicators(boolean withCpool) throws Exception {
        try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            String url = "jdbc:mariadb://127.0.0.1:" + silent.getLocalPort() + "/db";
            ON_CPOOL.withPropertyValues(
                            "spring.datasource.url=" + url,
                            "management.health.cpool.enabled=" + withCpool,
                            "cpool.shutdown-timeout=0",
                            "cpool.validation-timeout=100ms",
                            "cpool.pools.a.jdbc.url=" + url,
                            "cpool.pools.b.jdbc.url=" + url)
                    .run(context -> {
                        long start = System.nanoTime();
                        Map<String, Health> health = health(context);
                        Duration took = Duration.ofNanos(System.nanoTime() - start);
                        silent.close();

                        assertThat(health.values())
                                .hasSize(withCpool ? 4 : 3)
                                .extracting(Health::getStatus)
                                .as("their connects are still within their limit")
                                .containsOnly(Status.UP);
                        // One after another, they would take one limit each.
                        assertThat(took).isLessThan(HealthChecks.TIMEOUT.multipliedBy(3));
                        await().untilAsserted(() -> assertThat(health(context).values())
                                .extracting(Health::getStatus)
                                .containsOnly(Status.DOWN));
                        assertThat(health(context).get("db/dataSource").getDetails())
                                .containsKey("error");
                    });
        }
    }

    @ParameterizedTest
    @CsvSource({
        "management.health.db.enabled=true, DOWN",
        "cpool.pools.data-source.health-required=true, DOWN",
        "other=1, UP"
    })
    void aDatabaseThatTheApplicationLeftOutOfHealthStaysOut(String property, String status) {
        ON_CPOOL.withPropertyValues("management.health.db.enabled=false", property)
                .run(context -> {
                    mainPool(context).close();

                    assertThat(health(context).get("cpool").getStatus().getCode())
                            .isEqualTo(status);
                });
    }

    @Test
    void theNextRequestSeesAChangeAtOnce() {
        ON_CPOOL.run(context -> {
            assertThat(health(context).values()).extracting(Health::getStatus).containsOnly(Status.UP);

            mainPool(context).close();

            assertThat(health(context).values()).extracting(Health::getStatus).containsOnly(Status.DOWN);
        });
    }

    @Test
    void onlyPooledTargetsOfARouterAreReplaced() throws Exception {
        try (CpoolDataSource pooled = h2("pooled")) {
            pooled.setPolicy(pooled.getPolicy().toBuilder().maximumPoolSize(1).build());
            var targets =
                    Map.<Object, Object>of("pooled", pooled, "plain", new DriverManagerDataSource("jdbc:h2:mem:"));
            ON_CPOOL.withBean("dataSource", DataSource.class, () -> new Router(targets))
                    .run(context -> {
                        try (Connection held = pooled.getConnection()) {
                            Map<String, Health> health = health(context);

                            assertThat(health.get("db/pooled").getStatus()).isEqualTo(Status.UP);
                            assertThat(health.get("db/plain").getDetails()).containsKey("validationQuery");
                            assertThat(held.isClosed()).isFalse();
                        }
                    });
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aKeyedDataSourceIsUpWithNoCurrentKeyAndBorrowsNothing(boolean proxied) {
        KeyedConnectionFactory<String, Connection> adapters =
                key -> JdbcConnectionFactory.builder("jdbc:h2:mem:" + key).build();
        try (var pool = KeyedConnectionPool.builder(adapters).build()) {
            DataSource keyed = KeyedDataSource.of(pool, () -> null);
            ON_CPOOL.withBean(
                            "dataSource",
                            DataSource.class,
                            () -> proxied ? new LazyConnectionDataSourceProxy(keyed) : keyed)
                    .run(context -> {
                        Health db = health(context).get("db");

                        assertThat(db.getStatus()).isEqualTo(Status.UP);
                        assertThat(db.getDetails()).isEqualTo(Map.of("keys", 0, "failingKeys", 0));
                        assertThat(pool.stats().borrowed()).isZero();
                    });
        }
    }

    @Test
    void anIgnoredRouterLeavesOneIndicator() {
        ON_CPOOL.withBean("target", DataSource.class, () -> h2("target"))
                .withBean("router", DataSource.class, () -> new Router(Map.of("pooled", h2("unused"))))
                .withPropertyValues("management.health.db.ignore-routing-data-sources=true")
                .run(context ->
                        assertThat(context.getBean("dbHealthContributor")).isInstanceOf(DbHealthIndicator.class));
    }

    @Test
    void theApplicationsOwnIndicatorStays() {
        HealthIndicator own = () -> Health.unknown().build();
        ON_CPOOL.withBean("dbHealthContributor", HealthIndicator.class, () -> own)
                .run(context ->
                        assertThat(context.getBean("dbHealthContributor")).isSameAs(own));
    }
}
