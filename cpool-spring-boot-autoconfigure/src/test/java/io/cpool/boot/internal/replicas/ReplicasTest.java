package io.cpool.boot.internal.replicas;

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
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import io.cpool.WhenUnavailable;
import io.cpool.boot.internal.registry.PoolRegistry;
import io.cpool.jdbc.CpoolDataSource;
import io.cpool.jdbc.Credentials;
import io.cpool.jdbc.ErrorClassifier;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Setting replicas up and routing to them, on H2, which gives no position. */
@ExtendWith(OutputCaptureExtension.class)
class ReplicasTest {
    private static final String JDBC = Reads.JDBC;
    private static final String KEY = JDBC + "replicas";
    private static final String WHO =
            "select user() || ' ' || isolation_level from information_schema.sessions where session_id = session_id()";
    private static final ApplicationContextRunner TWO =
            ON_CPOOL.withPropertyValues(KEY + "=jdbc:h2:mem:one, jdbc:h2:mem:two");

    private static String database(ApplicationContext context, boolean readOnly) {
        return Reads.transaction(context, readOnly)
                .execute(status ->
                        context.getBean(JdbcTemplate.class).queryForObject("select database()", String.class));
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
                            connection.createStatement().close();
                            assertThat(connection.getCatalog()).isIn("ONE", "TWO");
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
    @Tag("slow")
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
    @Tag("slow")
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

    @Test
    void withoutAPositionReadsTakeThePrimaryForTheLagLimitAfterAWrite(CapturedOutput log) {
        TWO.withPropertyValues(JDBC + "max-replica-lag=1h").run(context -> {
            await().until(() -> reads(context).containsAll(List.of("ONE", "TWO")));
            database(context, false);
            assertThat(reads(context)).containsOnly("MAIN");
            assertThat(Reads.counted(context, "recent_write")).isEqualTo(4);
            assertThat(Reads.healthOf(context, 1))
                    .containsEntry("status", "UP")
                    .containsEntry("replication", "NO_POSITION");
            assertThat(log.getAll())
                    .containsOnlyOnce("Pool 'dataSource-replica-1' is taken to be max-replica-lag behind");
        });
        // The reads on the primary are no writes themselves, or they would never leave it.
        TWO.withPropertyValues(JDBC + "max-replica-lag=300 ms").run(context -> {
            database(context, false);
            await().pollInterval(Duration.ofMillis(10))
                    .until(() -> !reads(context).contains("MAIN"));
        });
        TWO.withPropertyValues(JDBC + "replica-reads=Any").run(context -> {
            await().until(() -> reads(context).containsAll(List.of("ONE", "TWO")));
            database(context, false);
            assertThat(reads(context)).doesNotContain("MAIN");
        });
    }

    @Test
    void aReplicaHasItsOwnSizeIsolationAndLogin() throws Exception {
        String replica = "cpool.pools.data-source-replica-";
        try (Connection unusedFirst = DriverManager.getConnection("jdbc:h2:mem:own1", "reader", "sécret");
                Connection unusedSecond = DriverManager.getConnection("jdbc:h2:mem:own2", "inurl", "other")) {
            WITHOUT_MAIN
                    .withBean("dataSource", DataSource.class, () -> {
                        CpoolDataSource source = h2("ownmain");
                        source.setCredentials(() -> new Credentials("writer", "token"));
                        source.setPolicy(PoolPolicy.builder()
                                .maximumPoolSize(7)
                                .minimumIdle(7)
                                .maxUses(99)
                                .build());
                        return source;
                    })
                    .withPropertyValues(
                            KEY + "=jdbc:h2:mem:own1,jdbc:h2:mem:own2;USER=inurl;PASSWORD=other",
                            replica + "1.maximum-pool-size=2",
                            replica + "1.jdbc.isolation=repeatable-read",
                            replica + "1.jdbc.username=reader",
                            replica + "1.jdbc.password=sécret")
                    .run(context -> {
                        PoolPolicy policy = replica(context, 1).policy();
                        assertThat(List.of(policy.maximumPoolSize(), policy.minimumIdle(), policy.maxUses()))
                                .containsExactly(2, 2, 99);
                        assertThat(replica(context, 2).policy().maximumPoolSize())
                                .isEqualTo(7);
                        Set<String> seen = new HashSet<>();
                        await().untilAsserted(() -> {
                            seen.add(Reads.read(context, WHO, String.class));
                            assertThat(seen).contains("READER REPEATABLE READ", "INURL READ COMMITTED");
                        });
                    });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"eager", "lazy"})
    void aTransactionGetsTheIsolationThatItAsksForOnAReplicaWithAnother(String fetch) {
        ON_CPOOL.withPropertyValues(
                        KEY + "=jdbc:h2:mem:one",
                        "spring.datasource.connection-fetch=" + fetch,
                        JDBC + "isolation=repeatable-read",
                        "cpool.pools.data-source-replica-1.jdbc.isolation=read-committed")
                .run(context -> {
                    await().until(() -> reads(context).contains("ONE"));
                    var transaction = Reads.transaction(context, true);
                    var jdbc = context.getBean(JdbcTemplate.class);
                    transaction.setIsolationLevel(Connection.TRANSACTION_REPEATABLE_READ);
                    transaction.executeWithoutResult(status -> {
                        assertThat(jdbc.queryForObject(WHO, String.class)).endsWith("REPEATABLE READ");
                        assertThat(database(context, true)).isEqualTo("ONE");
                    });
                    transaction.setIsolationLevel(Connection.TRANSACTION_SERIALIZABLE);
                    transaction.executeWithoutResult(
                            status -> assertThat(database(context, true)).isEqualTo("MAIN"));
                    assertThat(Reads.counted(context, "serializable")).isEqualTo(1);
                });
    }

    @Test
    void aReplicaInheritsTheCredentialsTheClassifierAndTheThreadFactory() {
        Set<String> connectedOn = ConcurrentHashMap.newKeySet();
        var judged = new AtomicInteger();
        WITHOUT_MAIN
                .withBean("dataSource", DataSource.class, () -> {
                    CpoolDataSource source = h2("inherit");
                    source.setThreadFactory(task -> new Thread(task, "mine"));
                    source.setCredentials(() -> {
                        connectedOn.add(Thread.currentThread().getName());
                        return new Credentials("token", "token");
                    });
                    source.setErrorClassifier(error -> {
                        judged.incrementAndGet();
                        return ErrorClassifier.standard().classify(error);
                    });
                    return source;
                })
                .withPropertyValues(KEY + "=jdbc:h2:mem:heir")
                .run(context -> {
                    await().until(() -> Reads.read(context, "select database() || user()", String.class)
                            .equals("HEIRTOKEN"));
                    assertThatThrownBy(() -> Reads.read(context, "select nonsense", String.class))
                            .isInstanceOf(DataAccessException.class);
                    assertThat(judged).hasValue(1);
                    assertThat(connectedOn).containsOnly("mine");
                });
    }

    @Test
    void aConnectionThatIsKeptMovesToThePrimaryForAWriteAndStaysThere(CapturedOutput log) {
        ON_CPOOL.withPropertyValues(KEY + "=jdbc:h2:mem:one").run(context -> {
            await().until(() -> reads(context).contains("ONE"));
            try (Connection kept = context.getBean(DataSource.class).getConnection()) {
                var jdbc = new JdbcTemplate(new SingleConnectionDataSource(kept, true));
                String where = "select database() || ' ' || current_schema";
                kept.setReadOnly(true);
                kept.setSchema("INFORMATION_SCHEMA");
                var early = kept.prepareStatement("select 1");
                assertThat(jdbc.queryForObject(where, String.class)).isEqualTo("ONE INFORMATION_SCHEMA");
                kept.setReadOnly(false);
                assertThat(jdbc.queryForObject(where, String.class)).isEqualTo("MAIN INFORMATION_SCHEMA");
                assertThat(early.execute()).isTrue();
                kept.setReadOnly(true);
                assertThat(jdbc.queryForObject(where, String.class)).isEqualTo("MAIN INFORMATION_SCHEMA");
            }
            assertThat(Reads.counted(context, "held")).isEqualTo(1);
            assertThat(log.getAll()).containsOnlyOnce("its connection was already in use there");
            assertThat(replica(context, 1).stats().active()
                            + mainPool(context).stats().active())
                    .isZero();
        });
    }

    @Test
    void aConnectionDoesNotLeaveWhatItsSqlHasSetBehind() {
        ON_CPOOL.withPropertyValues(KEY + "=jdbc:h2:mem:one").run(context -> {
            await().until(() -> reads(context).contains("ONE"));
            try (Connection kept = context.getBean(DataSource.class).getConnection()) {
                kept.setReadOnly(true);
                kept.createStatement().execute("SET @tenant = 7");
                kept.setReadOnly(false);
                assertThatThrownBy(kept::createStatement).hasMessageContaining("that would be lost");
                assertThat(mainPool(context).stats().active()).isZero();
            }
        });
    }

    @Test
    void onlyTheTransactionsOwnConnectionIsARead() {
        TWO.run(context -> {
            await().until(() -> reads(context).containsAll(List.of("ONE", "TWO")));
            DataSource source = context.getBean(DataSource.class);
            Reads.transaction(context, true).executeWithoutResult(status -> {
                try (Connection apart = source.getConnection()) {
                    apart.setAutoCommit(false);
                    assertThat(apart.prepareStatement("select 1")
                                    .getConnection()
                                    .getCatalog())
                            .isEqualTo("MAIN");
                } catch (SQLException e) {
                    throw new AssertionError(e);
                }
            });
        });
    }

    @Test
    void aPauseLeavesNoConnectionOrThreadThatWatches() {
        ON_CPOOL.withPropertyValues(KEY + "=jdbc:h2:mem:one", "spring.datasource.name=paused")
                .run(context -> {
                    await().until(() -> reads(context).contains("ONE"));
                    assertThat(watchers()).containsOnly("cpool-paused-position", "cpool-paused-replica-1-position");
                    context.stop();
                    await().until(() -> watchers().isEmpty());
                    context.start();
                    await().until(() -> reads(context).contains("ONE"));
                });
        await().until(() -> watchers().isEmpty());
    }

    private static List<String> watchers() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.matches("cpool-paused.*-position"))
                .toList();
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
        refused(ON_CPOOL.withPropertyValues(KEY + "=jdbc:nosuch:db?password=hunter2"), "its URL 1 cannot be used");
        refused(TWO.withPropertyValues("cpool.pools.data-source-replica-1.jdbc.read-only=false"), "no effect");
        refused(TWO.withPropertyValues("cpool.pools.data-source-replica-1.maximum-pool-size=0"), "is impossible");
        refused(
                TWO.withPropertyValues("spring.datasource.url=jdbc:mariadb:replication://127.0.0.1:1,127.0.0.1:1/db"),
                "sends reads to replicas itself");
        refused(TWO.withPropertyValues(JDBC + "max-replica-lag=5"), "without a unit");
        refused(TWO.withPropertyValues(JDBC + "max-replica-lag=-2s"), "0 for no limit");
        refused(TWO.withPropertyValues(JDBC + "replica-reads=fresh"), "one of [current, any]");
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
