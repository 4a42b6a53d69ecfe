package io.cpool.boot.internal.datasource;

import static io.cpool.boot.testing.Fixtures.report;
import static io.cpool.boot.testing.JdbcFixtures.ON_CPOOL;
import static io.cpool.boot.testing.JdbcFixtures.mainPool;
import static io.cpool.boot.testing.JdbcFixtures.urlOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.PoolPolicy;
import io.cpool.boot.internal.properties.PropertyIndex;
import io.cpool.boot.internal.registry.PoolRegistry;
import io.cpool.boot.testing.Fixtures;
import io.cpool.jdbc.CpoolDataSource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.sql.Connection;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.SocketFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.core.JdbcTemplate;

@ExtendWith(OutputCaptureExtension.class)
class HikariKeysTest {

    private static ApplicationContextRunner with(String... keys) {
        return ON_CPOOL.withPropertyValues(Arrays.stream(keys)
                .map(key -> "spring.datasource.hikari." + key)
                .toArray(String[]::new));
    }

    @Test
    void timesAreMilliseconds(CapturedOutput output) {
        with(
                        "maximumPoolSize=7",
                        "minimum_idle=1",
                        "connection-timeout=2500",
                        "validation-timeout=300",
                        "idle-timeout=70000",
                        "max-lifetime=90000",
                        "keepalive-time=40000",
                        "leak-detection-threshold=3000")
                .run(context -> assertThat(mainPool(context).policy())
                        .isEqualTo(PoolPolicy.builder()
                                .maximumPoolSize(7)
                                .minimumIdle(1)
                                .connectionTimeout(Duration.ofMillis(2500))
                                .validationTimeout(Duration.ofMillis(300))
                                .idleTimeout(Duration.ofSeconds(70))
                                .maxLifetime(Duration.ofSeconds(90))
                                .keepaliveTime(Duration.ofSeconds(40))
                                .leakTimeout(Duration.ofSeconds(3))
                                .build()));
        assertThat(output).doesNotContain("HikariCP's settings");
    }

    @Test
    void zeroMeansWhatItDoesToHikari() {
        with("connection-timeout=0", "max-lifetime=0", "idle-timeout=0").run(context -> {
            PoolPolicy policy = mainPool(context).policy();
            assertThat(policy.connectionTimeout()).hasMillis(Integer.MAX_VALUE);
            assertThat(policy.maxLifetime()).isZero();
            assertThat(policy.idleTimeout()).isZero();
        });
    }

    @Test
    void connectionOptionsReachTheConnection() {
        with(
                        "jdbc-url=jdbc:h2:mem:other",
                        "driver-class-name=org.h2.Driver",
                        "username=ann",
                        "password=secret",
                        "auto-commit=false",
                        "read-only=true",
                        "transaction-isolation=TRANSACTION_SERIALIZABLE",
                        "catalog=OTHER",
                        "schema=INFORMATION_SCHEMA",
                        "connection-init-sql=set @greeting = 'hello'",
                        "connection-test-query=select 2",
                        "data-source-properties.MODE=MySQL")
                .run(context -> {
                    CpoolDataSource source = context.getBean(CpoolDataSource.class);
                    try (Connection connection = source.getConnection()) {
                        assertThat(connection.getAutoCommit()).isFalse();
                        assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_SERIALIZABLE);
                        assertThat(connection.getSchema()).isEqualTo("INFORMATION_SCHEMA");
                    }
                    String sql = "select concat(@greeting, ' ', user(), ' ', setting_value) from settings"
                            + " where setting_name = 'MODE'";
                    assertThat(new JdbcTemplate(source).queryForObject(sql, String.class))
                            .isEqualTo("hello ANN MySQL");
                    assertThat(urlOf(source)).isEqualTo("jdbc:h2:mem:other");
                    assertThat(source)
                            .extracting("password", "readOnly", "catalog", "testQuery")
                            .containsExactly("secret", true, "OTHER", "select 2");
                });
    }

    @Test
    void theyRankAboveSharedKeysAndBelowThePoolsOwn() {
        with(
                        "maximum-pool-size=7",
                        "max-lifetime=90000",
                        "schema=NONE",
                        "data-source-properties.a=1",
                        "dataSourceProperties.b=1")
                .withPropertyValues(
                        "cpool.max-uses=5",
                        "cpool.maximum-pool-size=5",
                        "cpool.max-lifetime=5m",
                        "cpool.pools.data-source.max-lifetime=9m",
                        "cpool.pools.data-source.jdbc.schema=PUBLIC",
                        "cpool.pools.data-source.jdbc.properties.b=2")
                .run(context -> {
                    CpoolDataSource source = context.getBean(CpoolDataSource.class);
                    assertThat(source.getPolicy().maxUses()).isEqualTo(5);
                    assertThat(source.getPolicy().maximumPoolSize()).isEqualTo(7);
                    assertThat(source.getPolicy().maxLifetime()).hasMinutes(9);
                    assertThat(source.getSchema()).isEqualTo("PUBLIC");
                    assertThat(source.getProperties()).isEqualTo(Map.of("a", "1", "b", "2"));
                });
    }

    @Test
    void variablesAndPlaceholdersWork() {
        Fixtures.withVariables(
                        with("minimum-idle=${ABSENT:}", "keepalive-time=${KEEP} "),
                        Map.of(
                                "SPRING_DATASOURCE_HIKARI_MAXIMUM_POOL_SIZE", "6",
                                "SPRING_DATASOURCE_HIKARI_MAXLIFETIME", "120000",
                                "KEEP", "60000"))
                .run(context -> assertThat(mainPool(context).policy())
                        .isEqualTo(PoolPolicy.builder()
                                .maximumPoolSize(6)
                                .maxLifetime(Duration.ofMinutes(2))
                                .keepaliveTime(Duration.ofMinutes(1))
                                .build()));
    }

    @Test
    void oneWarningNamesWhatIsIgnoredOrLowered(CapturedOutput output) {
        with("register-mbeans=true", "maximum-pool-size=2", "minimum-idle=20", "max-lifetime=600")
                .run(context -> {
                    assertThat(mainPool(context).policy().minimumIdle()).isEqualTo(2);
                    assertThat(mainPool(context).policy().maxLifetime()).hasMinutes(30);
                });

        assertThat(output.getOut().lines().filter(line -> line.matches(".*WARN.*spring.datasource.hikari.*")))
                .singleElement()
                .asString()
                .contains(
                        "ignored: [spring.datasource.hikari.register-mbeans]",
                        "minimum-idle is lowered",
                        "max-lifetime is 600 milliseconds");
    }

    @Test
    void poolNameNamesThePoolAndItsUsualKeysStillApply(CapturedOutput output) {
        with("pool-name=Legacy Pool")
                .withPropertyValues(
                        "cpool.pools.data-source.maximum-pool-size=3",
                        "cpool.pools.data-source.shutdown-timeout=9s",
                        "cpool.pools.data-source.max-uses=1",
                        "cpool.pools.legacy-pool.max-uses=2")
                .run(context -> {
                    assertThat(mainPool(context).name()).isEqualTo("Legacy Pool");
                    assertThat(context.getBean(PoolRegistry.class).find("Legacy Pool"))
                            .isNotNull();
                    assertThat(mainPool(context).policy().maximumPoolSize()).isEqualTo(3);
                    assertThat(mainPool(context).policy().maxUses()).isEqualTo(2);
                    assertThat(context.getBean(PropertyIndex.class)
                                    .lifecycleOf("Legacy Pool")
                                    .getShutdownTimeout())
                            .hasSeconds(9);
                });
        assertThat(output).doesNotContain("has no effect");
    }

    @Test
    void aPositiveInitializationFailTimeoutMeansFailFast() {
        String missing = "jdbc-url=jdbc:h2:mem:missing;IFEXISTS=TRUE";
        with(missing, "pool-name=legacy", "connection-timeout=250", "initialization-fail-timeout=1")
                .run(context -> assertThat(report(context)).contains("fail-fast is on", "'legacy'"));
        with(missing, "initialization-fail-timeout=-1")
                .withPropertyValues("cpool.fail-fast=true")
                .run(context -> assertThat(context).hasNotFailed());
        with(missing, "pool-name=legacy", "initialization-fail-timeout=1")
                .withPropertyValues("cpool.pools.data-source.fail-fast=false")
                .run(context -> assertThat(context).hasNotFailed());
        with("initialization-fail-timeout=soon")
                .run(context -> assertThat(report(context)).contains("initialization-fail-timeout", "milliseconds"));
    }

    /** Stands for a server whose handshake takes 12 s: it notes how long the driver would wait, and connects nowhere. */
    public static final class SlowSockets extends SocketFactory {
        static final CompletableFuture<Integer> PATIENCE = new CompletableFuture<>();

        @Override
        public Socket createSocket() {
            return new Socket() {
                @Override
                public void connect(SocketAddress address, int timeoutMillis) throws IOException {
                    PATIENCE.complete(timeoutMillis);
                    throw new IOException("simulated");
                }
            };
        }

        @Override
        public Socket createSocket(String host, int port) {
            return createSocket();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) {
            return createSocket();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress local, int localPort) {
            return createSocket();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
            return createSocket();
        }
    }

    @Test
    void connectionTimeoutGivesASlowLoginItsTime() {
        with("connection-timeout=40000", "data-source-properties.socketFactory=" + SlowSockets.class.getName())
                .withPropertyValues("spring.datasource.url=jdbc:postgresql://localhost/slow")
                .run(context -> {
                    var borrow = mainPool(context).borrowAsync();
                    assertThat(SlowSockets.PATIENCE.get(20, TimeUnit.SECONDS)).isBetween(20_000, 40_000);
                    assertThat(mainPool(context).policy().createTimeout()).hasSeconds(40);
                    borrow.cancel(false);
                });
    }

    @Test
    void aKeyThatWouldChangeTheDatabaseOrTheLoginStopsStartUp() {
        for (String key : List.of("data-source-class-name", "credentials-provider-class-name")) {
            with(key + "=com.example.Other")
                    .run(context -> assertThat(report(context)).contains(key));
        }
    }

    @Test
    void anErrorNamesHikarisKey() {
        with("maximum-pool-size=0")
                .run(context -> assertThat(report(context)).contains("spring.datasource.hikari.maximum-pool-size"));
        with("leak-detection-threshold=soon")
                .run(context ->
                        assertThat(report(context)).contains("spring.datasource.hikari.leak-detection-threshold"));
    }

    @Test
    void aDataSourceClassDoesNotEndUpOnTheEmbeddedDatabase() {
        with("data-source-class-name=org.postgresql.ds.PGSimpleDataSource")
                .withPropertyValues("spring.datasource.url=")
                .run(context ->
                        assertThat(report(context)).contains("data-source-class-name", "spring.datasource.url"));
    }
}
