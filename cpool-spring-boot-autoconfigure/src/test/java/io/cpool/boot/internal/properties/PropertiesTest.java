package io.cpool.boot.internal.properties;

import static io.cpool.boot.testing.Fixtures.RUNNER;
import static io.cpool.boot.testing.Fixtures.pool;
import static io.cpool.boot.testing.Fixtures.report;
import static io.cpool.boot.testing.Fixtures.withAdapter;
import static io.cpool.boot.testing.Fixtures.withVariables;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import com.jayway.jsonpath.JsonPath;
import io.cpool.Heartbeat;
import io.cpool.PoolPolicy;
import io.cpool.boot.CpoolAutoConfiguration;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.test.context.DynamicPropertyRegistrar;
import org.springframework.test.context.support.DynamicPropertyRegistrarBeanInitializer;

@ExtendWith(OutputCaptureExtension.class)
class PropertiesTest {
    private static final Path METADATA = Path.of("target/classes/META-INF/spring-configuration-metadata.json");

    private static PropertyIndex read(String yaml, Map<String, Object> variables) throws IOException {
        var environment = new StandardEnvironment();
        var sources = environment.getPropertySources();
        sources.addFirst(new SystemEnvironmentPropertySource("systemEnvironment", variables));
        new YamlPropertySourceLoader()
                .load("yaml", new ByteArrayResource(yaml.getBytes(UTF_8)))
                .forEach(sources::addLast);
        return new PropertyIndex(environment);
    }

    @Test
    void defaultsAreThePolicys() {
        assertThat(new PoolProperties().toPolicy()).isEqualTo(PoolPolicy.defaults());
    }

    @Test
    void everyOptionIsInheritedAndCanBeOverridden() throws IOException {
        String options = """
                {maximum-pool-size: 20, connection-timeout: 1s, minimum-idle: 2, max-lifetime: 1h,
                 max-lifetime-jitter: 0.2, max-uses: 3, idle-timeout: 4m, heartbeat: lazy, alive-bypass-window: 5ms,
                 keepalive-time: 6s, housekeeping-interval: 7s, leak-timeout: 8s, validation-timeout: 9s,
                 create-timeout: 11s, max-waiters: 12}""";
        PoolPolicy expected = PoolPolicy.builder()
                .maximumPoolSize(20)
                .connectionTimeout(Duration.ofSeconds(1))
                .minimumIdle(2)
                .maxLifetime(Duration.ofHours(1))
                .maxLifetimeJitter(0.2)
                .maxUses(3)
                .idleTimeout(Duration.ofMinutes(4))
                .heartbeat(Heartbeat.LAZY)
                .aliveBypassWindow(Duration.ofMillis(5))
                .keepaliveTime(Duration.ofSeconds(6))
                .housekeepingInterval(Duration.ofSeconds(7))
                .leakTimeout(Duration.ofSeconds(8))
                .validationTimeout(Duration.ofSeconds(9))
                .createTimeout(Duration.ofSeconds(11))
                .maxWaiters(12)
                .build();

        var inherited = read("cpool: " + options + "\ncpool.pools.b.max-uses: 99", Map.of());
        var overridden = read("cpool.max-uses: 99\ncpool.pools.a: " + options, Map.of());

        assertThat(inherited.pool("a").toPolicy()).isEqualTo(expected);
        assertThat(inherited.pool("b").toPolicy())
                .isEqualTo(expected.toBuilder().maxUses(99).build());
        assertThat(overridden.pool("a").toPolicy()).isEqualTo(expected);
    }

    @Test
    void aMiddleLayerRanksBetweenSharedAndOwnKeys() throws IOException {
        var two = new Property("other", List.of("key"), "2", null);

        var pool = read("cpool: {max-uses: 1, max-waiters: 1, pools.a.max-waiters: 3}", Map.of())
                .pool("a", Map.of("max-uses", two, "max-waiters", two));

        assertThat(List.of(pool.getMaxUses(), pool.getMaxWaiters())).containsExactly(2, 3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ordersDb.maximumPoolSize",
                "orders-db.maximum-pool-size",
                "orders_db.maximum_pool_size",
                "ordersdb.maximumpoolsize",
                "OrdersDB.Maximum-Pool-Size",
                "[orders.db].maximum-pool-size"
            })
    void everySpellingInAFileWorks(String key) {
        withAdapter("ordersDb")
                .withPropertyValues("cpool.pools." + key + "=7")
                .run(context ->
                        assertThat(pool(context, "ordersDb").stats().maximum()).isEqualTo(7));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CPOOL_POOLS_ORDERSDB2_MAXIMUMPOOLSIZE",
                "CPOOL_POOLS_ORDERS_DB2_MAXIMUM_POOL_SIZE",
                "CPOOL_POOLS_ORDERSDB2_MAXIMUM_POOL_SIZE",
                "CPOOL_POOLS_ORDERS_DB_2_MAXIMUMPOOLSIZE"
            })
    void everySpellingOfAVariableOverridesTheFile(String variable) throws IOException {
        var properties = read("cpool.pools.ordersDb2: {maximum-pool-size: 3, max-uses: 5}", Map.of(variable, "7"));

        assertThat(properties.sections())
                .singleElement()
                .satisfies(s -> assertThat(s.name()).isEqualTo("ordersDb2"));
        assertThat(properties.pool("ordersDb2").getMaximumPoolSize()).isEqualTo(7);
        assertThat(properties.pool("ordersDb2").getMaxUses()).isEqualTo(5);
    }

    @Test
    void variablesAloneDeclareAPool(CapturedOutput output) {
        Map<String, Object> variables = Map.of(
                "CPOOL_POOLS_ORDERS_DB_JDBC_URL", "jdbc:h2:mem:variables",
                "CPOOL_MAXIMUM_POOL_SIZE", "7",
                "CPOOL_SERVICE_HOST", "10.0.0.1",
                "CPOOL_PORT_80_TCP", "tcp://10.0.0.1:80",
                "CPOOL_MAX_SIZE", "9");

        withVariables(RUNNER, variables)
                .run(context ->
                        assertThat(pool(context, "orders-db").stats().maximum()).isEqualTo(7));

        assertThat(output).contains("CPOOL_MAX_SIZE").doesNotContain("CPOOL_SERVICE_HOST", "CPOOL_PORT");
    }

    @Test
    void driverPropertiesKeepTheirSpellingWhenAVariableOverridesThem() throws IOException {
        var properties = read("""
                cpool.pools.db.jdbc:
                  password: " a b "
                  properties: {ApplicationName: a, oracle.net.CONNECT_TIMEOUT: 30, sslmode: ""}
                """, Map.of("CPOOL_POOLS_DB_JDBC_PROPERTIES_APPLICATIONNAME", "b"));

        assertThat(properties.pool("db").getJdbc().password()).isEqualTo(" a b ");
        assertThat(properties.pool("db").getJdbc().properties())
                .isEqualTo(Map.of("ApplicationName", "b", "oracle.net.CONNECT_TIMEOUT", "30", "sslmode", ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    90s             | PT90S
                    90 s            | PT90S
                    " 90S "         | PT90S
                    PT1M30S         | PT90S
                    ${UNSET:90s}    | PT90S
                    0               | PT0S
                    -1              | PT0S
                    ${UNSET:}       | PT5M
                    ``              | PT5M
                    """)
    void timesAsPeopleWriteThem(String text, Duration expected) throws IOException {
        var properties = read("cpool.idle-timeout: 5m\ncpool.pools.a.idle-timeout: " + text, Map.of());

        assertThat(properties.pool("a").toPolicy().idleTimeout()).isEqualTo(expected);
    }

    @Test
    void emptySectionsAndForeignLettersAreFine() throws IOException {
        var properties = read("""
                cpool:
                  pools:
                    a:
                    b:
                      jdbc:
                    "[größe]": {max-uses: 1}
                    "[订单]": {max-uses: 2}
                """, Map.of());

        assertThat(properties.sections()).extracting(PoolSection::name).containsExactly("größe", "订单");
        assertThat(properties.pool("订单").getMaxUses()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cpool",
                "cpool.metrics",
                "cpool.Metrics",
                "cpool.metrics.names",
                "cpool.mail",
                "cpool.mail.enabled",
                "cpool.enabled",
                "cpool.pools",
                "cpool.pools.wire",
                "cpool.pools.gone",
                "cpool.pools.wire.jdbc",
                "cpool.pools.wire.jdbc.properties",
                "cpool.pools.wire.jdbc.replicas",
                "cpool.pools.wire.redis"
            })
    void aSectionWithNothingUnderItStarts(String key) throws IOException {
        for (String nothing : List.of("", "# names: otel", "~", "''", "{}", "[]", "${UNSET:}")) {
            var yaml = new YamlPropertySourceLoader()
                    .load("yaml", new ByteArrayResource((key + ": " + nothing).getBytes(UTF_8)));
            withAdapter("wire")
                    .withInitializer(
                            context -> yaml.forEach(context.getEnvironment().getPropertySources()::addLast))
                    .run(context -> {
                        assertThat(context).as("%s: %s", key, nothing).hasNotFailed();
                        assertThat(pool(context, "wire").policy()).isEqualTo(PoolPolicy.defaults());
                    });
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"cpool.metrcs:", "cpool.jdbc:", "cpool.mail: true", "cpool.metrics: otel", "cpool.pools.a.mail:"
            })
    void aMisplacedSectionOrOneWithAValueIsRefused(String yaml) {
        assertThatException()
                .isThrownBy(() -> read(yaml, Map.of()))
                .withMessageContainingAll(yaml.split(":", -1)[0], "is not an option");
    }

    @Test
    void aFractionIsNotCutToAWholeNumber() {
        assertThatException()
                .isThrownBy(() -> read("cpool.maximum-pool-size: 2.5", Map.of()).pool("a"))
                .withMessageContainingAll("cpool.maximum-pool-size", "1:26", "whole number");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    cpool.max-size                          | 5               | maximum-pool-size
                    cpool.pools.wire.max-size               | 5               | maximum-pool-size
                    cpool.pools.wire.url                    | x               | jdbc.url
                    cpool.pools.wire.scheduler              | x               | not an option
                    cpool.pools.maximum-pool-size           | 5               | cpool.pools.<name>
                    cpool.pools.wier.max-uses               | 5               | Those that exist: [wire]
                    cpool.pools.größe.max-uses              | 5               | cpool.pools[größe]
                    cpool.pools.db.jdbc.username            | x               | set cpool.pools.db.jdbc.url
                    cpool.pools.wire.jdbc.schema            | x               | comes from an adapter bean
                    cpool.pools.wire.jdbc.url               | jdbc:h2:mem:    | an adapter bean has that name
                    cpool.maximum-pool-size                 | 0               | from 1 to 65536
                    cpool.pools.wire.minimum-idle           | 11              | maximum-pool-size (10)
                    cpool.pools.wire.connection-timeout     | 0               | more than 0
                    cpool.shutdown-timeout                  | -1              | 0 or more
                    cpool.idle-timeout                      | 60              | 60s or 60ms
                    cpool.pools.wire.shutdown-timeout       | 60              | 60s or 60ms
                    cpool.max-lifetime                      | 1.5h            | a whole number and a unit
                    cpool.max-lifetime                      | 1 5s            | a whole number and a unit
                    cpool.max-uses                          | 1,000           | a whole number
                    cpool.max-lifetime-jitter               | 10%             | a fraction
                    cpool.heartbeat                         | often           | [none, lazy, intervals, both]
                    cpool.fail-fast                         | maybe           | true or false
                    cpool.scheduler                         | wire            | TaskScheduler
                    cpool.pools.db.jdbc.url                 | postgres://a/b  | must start with jdbc:
                    cpool.pools.db.jdbc.url                 | ``              | empty
                    cpool.pools.db.jdbc.url                 | jdbc:none://a/b | Add the database's JDBC driver
                    """)
    void aMistakeIsReportedWithItsPropertyAndFix(String key, String value, String fix) {
        withAdapter("wire")
                .withPropertyValues(key + "=" + value)
                .run(context -> assertThat(report(context)).contains(key, fix));
    }

    @ParameterizedTest
    @CsvSource({"autoCommit, true or false", "isolation, read-committed", "session_reset, one of"})
    void anUnreadableJdbcOptionIsReportedAsItWasWritten(String option, String fix) {
        RUNNER.withPropertyValues("cpool.pools.db.jdbc.url=jdbc:h2:mem:", "cpool.pools.db.jdbc." + option + "=maybe")
                .run(context -> assertThat(report(context)).contains("cpool.pools.db.jdbc." + option, fix));
    }

    @Test
    void aMissingDriverClassIsReportedWithoutSecrets(CapturedOutput output) {
        RUNNER.withPropertyValues(
                        "cpool.pools.db.jdbc.url=jdbc:none://app:s3cr3t@db/x?password=s3cr3t",
                        "cpool.pools.db.jdbc.driver-class-name=com.example.Driver")
                .run(context -> assertThat(report(context))
                        .contains("cpool.pools.db.jdbc.driver-class-name")
                        .doesNotContain("s3cr3t"));
        assertThat(output).doesNotContain("s3cr3t");
    }

    @Test
    void aMisspeltPoolVariableIsRefused() {
        withVariables(withAdapter("wire"), Map.of("CPOOL_POOLS_WIRE_MAX_SIZE", "1"))
                .run(context -> assertThat(report(context)).contains("CPOOL_POOLS_WIRE_MAX_SIZE"));
    }

    @Test
    void bootPrintsTheReport(CapturedOutput output) {
        assertThatException()
                .isThrownBy(() -> SpringApplication.run(
                        CpoolAutoConfiguration.class,
                        "--spring.main.web-application-type=none",
                        "--cpool.idle-timeout=60"));

        assertThat(output).contains("APPLICATION FAILED TO START", "cpool.idle-timeout", "Add the unit");
    }

    @Test
    void metadataDescribesEveryOptionWithItsDefault() throws IOException {
        var metadata = JsonPath.parse(METADATA.toFile());

        for (String option : Options.SHARED.keySet()) {
            List<Map<String, Object>> found = metadata.read("$.properties[?(@.name == 'cpool." + option + "')]");
            assertThat(found).as(option).singleElement().satisfies(property -> {
                assertThat((String) property.get("description")).endsWith(".").doesNotContain("{@", "*");
                assertThat(property.containsKey("defaultValue")).isEqualTo(!option.equals("scheduler"));
            });
        }
    }

    @ParameterizedTest
    @MethodSource("policyOptions")
    void eachPolicyOptionIsAPropertyWhoseDefaultInTheMetadataIsThePolicys(String option) throws IOException {
        List<Object> defaults = JsonPath.parse(METADATA.toFile())
                .read("$.properties[?(@.name == 'cpool." + option + "')].defaultValue");

        assertThat(defaults).hasSize(1);
        assertThat(read("cpool.pools.a." + option + ": " + defaults.get(0), Map.of())
                        .pool("a")
                        .toPolicy())
                .isEqualTo(PoolPolicy.defaults());
    }

    static Stream<String> policyOptions() {
        return Pattern.compile("(\\w+)=")
                .matcher(PoolPolicy.defaults().toString())
                .results()
                .map(option -> DataObjectPropertyName.toDashedForm(option.group(1)));
    }

    @Test
    void aValueThatArrivesAfterThePoolIsDeclaredIsUsed() {
        RUNNER.withPropertyValues("cpool.pools.db.jdbc.url=${container.url}")
                .withBean(DynamicPropertyRegistrarBeanInitializer.class)
                .withBean(DynamicPropertyRegistrar.class, () -> registry -> {
                    registry.add("container.url", () -> "jdbc:h2:mem:late");
                    registry.add("cpool.pools.db.max-uses", () -> 3);
                })
                .run(context -> {
                    pool(context, "db").borrow().close();
                    assertThat(pool(context, "db").policy().maxUses()).isEqualTo(3);
                });
    }

    @Test
    void boundJdbcPropertiesPrintNoSecret() throws IOException {
        var properties =
                read("cpool.pools.db.jdbc: {url: 'jdbc:x:s3cr3t', password: s3cr3t, properties.key: s3cr3t}", Map.of());

        assertThat(List.of(properties.pool("db").getJdbc(), properties.section("db"))
                        .toString())
                .doesNotContain("s3cr3t");
    }
}
