package io.cpool.boot.internal.datasource;

import static io.cpool.boot.testing.Fixtures.borrowToLimit;
import static io.cpool.boot.testing.JdbcFixtures.ON_CPOOL;
import static io.cpool.boot.testing.JdbcFixtures.WITHOUT_MAIN;
import static io.cpool.boot.testing.JdbcFixtures.h2;
import static io.cpool.boot.testing.JdbcFixtures.health;
import static io.cpool.boot.testing.JdbcFixtures.mainPool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.LimitReason;
import io.cpool.PoolException;
import io.cpool.PoolStats;
import io.cpool.WhenUnavailable;
import io.cpool.boot.internal.registry.PoolRegistry;
import io.cpool.internal.engine.Counts;
import io.cpool.jdbc.CpoolDataSource;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class ReplicasTest {
    private static final String KEY = "cpool.pools.data-source.jdbc.replicas";
    private static final ApplicationContextRunner TWO =
            ON_CPOOL.withPropertyValues(KEY + "=jdbc:h2:mem:one, jdbc:h2:mem:two");

    private static String database(ApplicationContext context, boolean readOnly) {
        var transaction = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
        transaction.setReadOnly(readOnly);
        return transaction.execute(
                status -> context.getBean(JdbcTemplate.class).queryForObject("select database()", String.class));
    }

    private static List<String> reads(ApplicationContext context) {
        return Stream.generate(() -> database(context, true)).limit(4).toList();
    }

    private static ConnectionPool<?> replica(ApplicationContext context, int number) {
        return context.getBean(PoolRegistry.class)
                .find("dataSource-replica-" + number)
                .plain();
    }

    @ParameterizedTest
    @ValueSource(strings = {"eager", "lazy"})
    void readsTakeTurnsAndAllElseReachesThePrimary(String fetch) {
        TWO.withPropertyValues("spring.datasource.connection-fetch=" + fetch).run(context -> {
            await().until(() -> reads(context).containsAll(List.of("ONE", "TWO")));
            assertThat(reads(context)).containsExactlyInAnyOrder("ONE", "TWO", "ONE", "TWO");
            assertThat(database(context, false)).isEqualTo("MAIN");
            assertThat(context.getBean(JdbcTemplate.class).queryForObject("select database()", String.class))
                    .isEqualTo("MAIN");
            assertThat(mainPool(context).name()).isEqualTo("dataSource");
            assertThat(health(context).get("db").getStatus()).isEqualTo(Status.UP);
            assertThat(context.getBean(MeterRegistry.class)
                            .get("jdbc.connections.max")
                            .gauges())
                    .hasSize(1);
            DataSource derived = DataSourceBuilder.derivedFrom(context.getBean(DataSource.class))
                    .build();
            assertThat(((CpoolDataSource) derived).getUrl()).isEqualTo("jdbc:h2:mem:main");
        });
    }

    /** As Boot does for spring.flyway.user and spring.liquibase.user. */
    @Test
    void aMigrationWithALoginOfItsOwnGetsThePrimarysUrl() {
        TWO.run(context -> {
            var derived = DataSourceBuilder.derivedFrom(context.getBean(DataSource.class))
                    .type(SimpleDriverDataSource.class)
                    .username("migrator")
                    .build();

            assertThat(derived.getUrl()).isEqualTo("jdbc:h2:mem:main");
        });
    }

    @Test
    void underHikariCpsNamesEachPoolHasMetersOfItsOwn() {
        TWO.withPropertyValues("cpool.metrics.names=hikaricp").run(context -> {
            var meters = context.getBean(MeterRegistry.class);
            assertThat(meters.get("hikaricp.connections").gauges())
                    .extracting(gauge -> gauge.getId().getTag("pool"))
                    .containsExactlyInAnyOrder("HikariPool-1", "dataSource-replica-1", "dataSource-replica-2");
            var usage = meters.get("hikaricp.connections.usage")
                    .tag("pool", "HikariPool-1")
                    .timer();
            long before = usage.count();
            database(context, false);
            assertThat(usage.count()).isGreaterThan(before);
        });
    }

    @Test
    void replicasFollowThePrimaryAndCloseWithIt() {
        List<ConnectionPool<?>> pools = new ArrayList<>();
        ON_CPOOL.withPropertyValues(
                        KEY + "[0]=jdbc:h2:mem:one;INIT=SET @a = GREATEST(1,2)",
                        KEY + "[1]=jdbc:h2:mem:two",
                        "spring.datasource.hikari.maximum-pool-size=3")
                .run(context -> {
                    pools.addAll(List.of(mainPool(context), replica(context, 1), replica(context, 2)));
                    assertThat(replica(context, 2).policy())
                            .isEqualTo(mainPool(context).policy().toBuilder()
                                    .whenUnavailable(WhenUnavailable.FAIL)
                                    .build());
                    await().until(() -> reads(context).containsAll(List.of("ONE", "TWO")));

                    DataSource source = context.getBean(DataSource.class);
                    source.unwrap(CpoolDataSource.class).setSchema("INFORMATION_SCHEMA");
                    await().untilAsserted(() -> {
                        try (Connection connection = source.getConnection()) {
                            connection.setReadOnly(true);
                            assertThat(connection.getSchema()).isEqualTo("INFORMATION_SCHEMA");
                        }
                    });
                });
        assertThat(pools)
                .hasSize(3)
                .allSatisfy(pool -> assertThatThrownBy(pool::borrow)
                        .isInstanceOfSatisfying(
                                PoolException.class,
                                e -> assertThat(e.reason()).isEqualTo(PoolException.Reason.CLOSED)));
    }

    @Test
    void aDeadReplicaStopsNeitherStartUpNorReadsAndIsUsedWhenItIsBack() {
        ON_CPOOL.withPropertyValues(
                        KEY + "=jdbc:h2:mem:late;IFEXISTS=TRUE",
                        "cpool.fail-fast=true",
                        "spring.datasource.username=sa",
                        "spring.datasource.url=jdbc:h2:mem:own")
                .run(context -> {
                    assertThat(reads(context)).containsOnly("OWN");
                    assertThat(health(context).get("cpool").getStatus()).isEqualTo(Status.UP);
                    assertThat(health(context).get("cpool").getDetails().toString())
                            .contains("DOWN");
                    try (Connection created = DriverManager.getConnection("jdbc:h2:mem:late", "sa", "")) {
                        await().untilAsserted(() -> assertThat(reads(context)).containsOnly(created.getCatalog()));
                    }
                });
    }

    @Test
    void aReplicaThatNeverAnswersIsSkipped() throws Exception {
        try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            ON_CPOOL.withPropertyValues(
                            KEY + "=jdbc:h2:tcp://127.0.0.1:" + silent.getLocalPort() + "/silent",
                            "cpool.connection-timeout=60s",
                            "cpool.create-timeout=60s",
                            "cpool.shutdown-timeout=0")
                    .run(context -> {
                        long start = System.nanoTime();
                        assertThat(reads(context)).containsOnly("MAIN");
                        assertThat(System.nanoTime() - start).isLessThan(15_000_000_000L);
                    });
        }
    }

    @Test
    void aBusyReplicaIsPassedOverAndAReadWaitsOneDeadlineAtMost() {
        TWO.withPropertyValues("cpool.maximum-pool-size=1", "cpool.connection-timeout=1s")
                .run(context -> {
                    await().ignoreExceptions().until(() -> reads(context).containsAll(List.of("ONE", "TWO")));
                    try (var unusedFirst = replica(context, 1).borrow()) {
                        assertThat(reads(context)).containsOnly("TWO");
                        try (var unusedSecond = replica(context, 2).borrow()) {
                            assertThatThrownBy(() -> database(context, true)).hasStackTraceContaining("-replica-");
                        }
                    }
                    assertThat(replica(context, 1).stats().timeouts()
                                    + replica(context, 2).stats().timeouts())
                            .isEqualTo(1);
                });
    }

    @Test
    void anAdaptiveReplicaIsPassedOverAtItsLimit() {
        TWO.withPropertyValues("cpool.sizing=adaptive", "cpool.maximum-pool-size=50")
                .run(context -> {
                    await().until(() -> reads(context).containsAll(List.of("ONE", "TWO")));
                    var held = borrowToLimit(replica(context, 1));

                    assertThat(reads(context)).containsOnly("TWO");
                    held.forEach(entry -> entry.close());
                });
    }

    @ParameterizedTest
    @CsvSource({"0, 0, false", "2, 1, false", "2, 0, true"})
    void belowItsLimitAReplicaIsFullOnlyIfItOpensNothingForItsQueue(int waiting, int opening, boolean full)
            throws Exception {
        var sevenOfTen = new Counts(7, 0, 7, 50, waiting, opening, 0, 0, 7, 0, 7, 0, 0, 0, 0, 10, LimitReason.POLICY);

        assertThat(Replica.isFull(
                        BeanUtils.instantiateClass(PoolStats.class.getDeclaredConstructor(Counts.class), sevenOfTen)))
                .isEqualTo(full);
    }

    @Configuration(proxyBeanMethods = false)
    static class Concrete {
        @Bean
        CpoolDataSource dataSource() {
            return h2("main");
        }
    }

    @Test
    void itIsRefusedWhereItCannotApply() {
        ApplicationContextRunner own = WITHOUT_MAIN.withPropertyValues(KEY + "=jdbc:h2:mem:one");
        refused(own.withUserConfiguration(Concrete.class), "is declared as CpoolDataSource");
        refused(own.withBean("dataSource", DataSource.class, () -> new DelegatingDataSource(h2("main"))), "bypass");
        refused(
                ON_CPOOL.withPropertyValues(KEY + "=jdbc:h2:mem:one,postgres://u:hunter2@127.0.0.1/db"),
                "URL 2 does not begin");
        refused(ON_CPOOL.withPropertyValues(KEY + "=jdbc:nosuch:db?password=hunter2"), "URL 1 of " + KEY);
        refused(TWO.withPropertyValues("cpool.pools.data-source-replica-1.maximum-pool-size=2"), "takes the settings");
        refused(
                ON_CPOOL.withPropertyValues(
                        "cpool.pools.orders.jdbc.url=jdbc:h2:mem:orders",
                        "cpool.pools.orders.jdbc.replicas=jdbc:h2:mem:one"),
                "declares a plain pool");
    }

    private static void refused(ApplicationContextRunner runner, String reason) {
        runner.run(context -> assertThat(context)
                .getFailure()
                .hasStackTraceContaining(reason)
                .satisfies(failure -> {
                    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                        assertThat(cause.toString()).doesNotContain("hunter2");
                    }
                }));
    }
}
