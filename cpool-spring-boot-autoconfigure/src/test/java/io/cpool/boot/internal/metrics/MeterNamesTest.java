package io.cpool.boot.internal.metrics;

import static io.cpool.boot.testing.Fixtures.RUNNER;
import static io.cpool.boot.testing.Fixtures.pool;
import static io.cpool.boot.testing.Fixtures.report;
import static io.cpool.boot.testing.JdbcFixtures.ON_CPOOL;
import static io.cpool.boot.testing.JdbcFixtures.ON_HIKARI;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.boot.MeterNames;
import io.cpool.boot.PoolMetrics;
import io.cpool.boot.testing.Fixtures.WireAdapter;
import io.cpool.boot.testing.JdbcFixtures;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class MeterNamesTest {
    private static final ApplicationContextRunner AS_HIKARI =
            ON_CPOOL.withPropertyValues("cpool.metrics.names=hikaricp");

    /** Serves one borrow, lets another time out, and returns the lines of HikariCP's meters. */
    private static List<String> scrape(ApplicationContextRunner runner) {
        List<String> lines = new ArrayList<>();
        var prometheus = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        runner.withBean(PrometheusMeterRegistry.class, () -> prometheus)
                .withPropertyValues(
                        "spring.datasource.hikari.maximum-pool-size=1",
                        "spring.datasource.hikari.connection-timeout=250",
                        "management.metrics.distribution.slo.hikaricp.connections.acquire=200ms,1h",
                        "management.metrics.distribution.percentiles.hikaricp.connections.usage=0.99")
                .run(context -> {
                    DataSource source = context.getBean(DataSource.class);
                    await().ignoreExceptions()
                            .until(() -> JdbcFixtures.urlOf(source) != null); // The first login may be slow.
                    try (var unused = source.getConnection()) {
                        assertThatThrownBy(source::getConnection).isInstanceOf(SQLException.class);
                    }
                    prometheus
                            .scrape()
                            .lines()
                            .filter(line -> line.contains("hikaricp"))
                            .forEach(lines::add);
                });
        return lines;
    }

    private static List<String> withoutValues(List<String> lines) {
        return lines.stream().map(line -> line.replaceFirst("} \\S+$", "}")).toList();
    }

    private static double value(List<String> lines, String name) {
        return lines.stream()
                .filter(line -> line.startsWith(name + "{"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    @Test
    void aScrapeHasTheNamesTagsAndTypesOfHikariCps() {
        System.clearProperty("com.zaxxer.hikari.pool_number"); // As in a new JVM.
        List<String> theirs = scrape(ON_HIKARI);
        List<String> ours = scrape(AS_HIKARI);

        assertThat(withoutValues(ours))
                .containsExactlyElementsOf(withoutValues(theirs))
                .contains(
                        "hikaricp_connections_acquire_seconds_bucket{pool=\"HikariPool-1\",le=\"0.2\"}",
                        "hikaricp_connections_usage_seconds{pool=\"HikariPool-1\",quantile=\"0.99\"}");
        for (List<String> lines : List.of(theirs, ours)) {
            double timeouts = value(lines, "hikaricp_connections_timeout_total");
            assertThat(timeouts).isPositive();
            assertThat(value(lines, "hikaricp_connections_acquire_seconds_count"))
                    .isEqualTo(2 + timeouts);
            assertThat(value(lines, "hikaricp_connections_usage_seconds_count")).isEqualTo(2);
            assertThat(value(lines, "hikaricp_connections_idle")).isEqualTo(1);
            assertThat(value(lines, "hikaricp_connections_max")).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "spring.datasource.name=shop, shop",
        "spring.datasource.hikari.pool-name=orders, orders",
        "spring.datasource.hikari.pool-name=dataSource, dataSource"
    })
    void aNameThatHikariCpWouldTakeIsTheTag(String property, String tag) {
        AS_HIKARI
                .withPropertyValues(property)
                .run(context -> assertThat(context.getBean(MeterRegistry.class)
                                .get("hikaricp.connections")
                                .gauge()
                                .getId()
                                .getTag("pool"))
                        .isEqualTo(tag));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cpool.metrics.names=HikariCP, otel",
                "cpool.metrics.names[0]=hikaricp;cpool.metrics.names[1]=otel"
            })
    void severalSetsArePublishedTogetherAndNoOther(String properties) {
        ON_CPOOL.withPropertyValues(properties.split(";", -1))
                .run(context -> assertThat(context.getBean(MeterRegistry.class).getMeters())
                        .extracting(meter -> meter.getId().getName())
                        .contains("hikaricp.connections", "db.client.connection.count")
                        .noneMatch(name -> name.startsWith("cpool")));
    }

    @Test
    void anUnknownSetStopsStartUp() {
        RUNNER.withPropertyValues("cpool.metrics.names=cpool,hikari")
                .run(context -> assertThat(report(context))
                        .contains("cpool.metrics.names", "'hikari'", "[cpool, hikaricp, otel]"));
    }

    @Test
    void otelsNamesFollowItsConventions() {
        var prometheus = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try (var pool =
                ConnectionPool.builder(new WireAdapter()).name("a \"b\"").build()) {
            new PoolMetrics(pool, MeterNames.OTEL).bindTo(prometheus);
            String scrape = pool.call(wire -> prometheus.scrape()).replace("db_client_connection_", "");

            assertThat(scrape.lines())
                    .contains(
                            "count{pool_name=\"a \\\"b\\\"\",state=\"used\"} 1.0",
                            "count{pool_name=\"a \\\"b\\\"\",state=\"idle\"} 0.0",
                            "# TYPE max gauge",
                            "# TYPE idle_max gauge",
                            "# TYPE idle_min gauge",
                            "# TYPE pending_requests gauge",
                            "# TYPE timeouts_total counter",
                            "# TYPE wait_time_seconds histogram",
                            "# TYPE use_time_seconds histogram",
                            "# TYPE create_time_seconds histogram");
        }
    }

    @Test
    void onlyHikariCpsNamesTimeAFailedConnect() {
        var registry = new SimpleMeterRegistry();
        var adapter = new WireAdapter();
        adapter.down = true;
        try (var pool = new ConnectionPool<>(adapter)) {
            new PoolMetrics(pool, MeterNames.CPOOL, MeterNames.HIKARICP).bindTo(registry);
            assertThat(pool.tryBorrow()).isEmpty();

            await().until(() ->
                    registry.get("hikaricp.connections.creation").timer().count() > 0);
            assertThat(registry.get("cpool.connections.creation").timer().count())
                    .isZero();
        }
    }

    @Test
    void metersLeaveWithTheirPoolButNotWithTheOneThatItReplaced() {
        var registry = new SimpleMeterRegistry();
        var old = ConnectionPool.builder(new WireAdapter()).name("wire").build();
        new PoolMetrics(old, MeterNames.CPOOL, MeterNames.values()).bindTo(registry);
        int count = registry.getMeters().size();
        var rebuilt = ConnectionPool.builder(new WireAdapter()).name("wire").build();
        new PoolMetrics(rebuilt, MeterNames.CPOOL, MeterNames.values()).bindTo(registry);
        old.close();
        rebuilt.borrow().close();

        assertThat(registry.getMeters()).hasSize(count);
        assertThat(registry.get("cpool.connections").gauge().value()).isEqualTo(1);
        rebuilt.close();
        assertThat(registry.getMeters()).isEmpty();
        new PoolMetrics(rebuilt).bindTo(registry);
        assertThat(registry.getMeters()).isEmpty();
    }
}
