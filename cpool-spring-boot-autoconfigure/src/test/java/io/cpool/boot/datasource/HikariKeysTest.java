package io.cpool.boot.datasource;

import static io.cpool.boot.testing.Fixtures.report;
import static io.cpool.boot.testing.JdbcFixtures.ON_CPOOL;
import static io.cpool.boot.testing.JdbcFixtures.mainPool;
import static io.cpool.boot.testing.JdbcFixtures.urlOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.PoolPolicy;
import io.cpool.boot.testing.Fixtures;
import io.cpool.jdbc.CpoolDataSource;
import java.sql.Connection;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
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
                        with("minimum-idle=${ABSENT:}", "idle-timeout=${IDLE} "),
                        Map.of(
                                "SPRING_DATASOURCE_HIKARI_MAXIMUM_POOL_SIZE", "6",
                                "SPRING_DATASOURCE_HIKARI_MAXLIFETIME", "120000",
                                "IDLE", "60000"))
                .run(context -> assertThat(mainPool(context).policy())
                        .isEqualTo(PoolPolicy.builder()
                                .maximumPoolSize(6)
                                .maxLifetime(Duration.ofMinutes(2))
                                .idleTimeout(Duration.ofMinutes(1))
                                .build()));
    }

    @Test
    void oneWarningNamesWhatIsIgnoredLoweredOrSuspiciouslyShort(CapturedOutput output) {
        with("pool-name=legacy", "register-mbeans=true", "maximum-pool-size=2", "minimum-idle=20", "max-lifetime=600")
                .run(context -> {
                    assertThat(mainPool(context).name()).isEqualTo("dataSource");
                    assertThat(mainPool(context).policy().minimumIdle()).isEqualTo(2);
                    assertThat(mainPool(context).policy().maxLifetime()).hasMillis(600);
                });

        assertThat(output.getOut().lines().filter(line -> line.matches(".*WARN.*spring.datasource.hikari.*")))
                .singleElement()
                .asString()
                .contains(
                        "ignored: [spring.datasource.hikari.pool-name, spring.datasource.hikari.register-mbeans]",
                        "minimum-idle is lowered",
                        "max-lifetime is 600 milliseconds");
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
