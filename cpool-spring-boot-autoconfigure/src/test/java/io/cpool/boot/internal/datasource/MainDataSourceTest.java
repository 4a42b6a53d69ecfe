package io.cpool.boot.internal.datasource;

import static io.cpool.boot.testing.Fixtures.report;
import static io.cpool.boot.testing.JdbcFixtures.ON_CPOOL;
import static io.cpool.boot.testing.JdbcFixtures.ON_HIKARI;
import static io.cpool.boot.testing.JdbcFixtures.health;
import static io.cpool.boot.testing.JdbcFixtures.mainPool;
import static io.cpool.boot.testing.JdbcFixtures.urlOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import io.cpool.boot.CpoolDataSourceAutoConfiguration;
import io.cpool.boot.internal.actuate.CpoolEndpoint;
import io.cpool.boot.internal.aot.CpoolRuntimeHints;
import io.cpool.boot.internal.registry.PoolRegistry;
import io.cpool.boot.testing.Fixtures;
import io.cpool.boot.testing.JdbcFixtures;
import io.cpool.jdbc.CpoolDataSource;
import io.cpool.jdbc.Undo;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;

/** The DataSource that Boot builds from {@code spring.datasource.type}. */
class MainDataSourceTest {

    record Service(String getJdbcUrl, String getUsername, String getPassword) implements JdbcConnectionDetails {}

    @Test
    void isLeftToHikariUnlessAskedFor() {
        ON_HIKARI.withPropertyValues("cpool.maximum-pool-size=3").run(context -> {
            assertThat(context.getBean(HikariDataSource.class).getMaximumPoolSize())
                    .isNotEqualTo(3);
            assertThat(context.getBean(PoolRegistry.class).all()).isEmpty();
            assertThat(health(context).get("db").getDetails()).containsEntry("validationQuery", "isValid()");
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"harmless-routines=Audit, app.log", "harmless-routines[0]=audit;harmlessRoutines[1]=app.log"})
    void takesHarmlessRoutinesAsTextOrAsAList(String keys) {
        ON_CPOOL.withPropertyValues(keys.replaceAll("harmless", "cpool.pools.data-source.jdbc.$0")
                        .split(";", -1))
                .run(context -> assertThat(
                                context.getBean(CpoolDataSource.class).getHarmlessRoutines())
                        .containsOnly("audit", "app.log"));
    }

    @Test
    void theDriverDecidesWhatAUrlIs() {
        ON_CPOOL.withPropertyValues(
                        "spring.datasource.url=jdbc-secrets:h2:mem:main",
                        "spring.datasource.driver-class-name=" + SecretsDriver.class.getName(),
                        "cpool.pools.data-source.jdbc.replicas=jdbc-secrets:h2:mem:one, jdbc-secrets:h2:mem:two",
                        "cpool.pools.notes.jdbc.url=jdbc-secrets:h2:mem:notes",
                        "cpool.pools.notes.jdbc.driver-class-name=" + SecretsDriver.class.getName())
                .run(context -> {
                    assertThat(context.getBean(JdbcTemplate.class).queryForObject("SELECT DATABASE()", String.class))
                            .isEqualTo("MAIN");
                    assertThat(context.getBean(PoolRegistry.class).all()).hasSize(4);
                });
    }

    /** Like that of AWS Secrets Manager, it has a scheme of its own. */
    public static final class SecretsDriver extends org.h2.Driver {
        @Override
        public boolean acceptsURL(String url) {
            return url.startsWith("jdbc-secrets:");
        }

        @Override
        public Connection connect(String url, Properties properties) throws SQLException {
            return new org.h2.Driver().connect(url.replace("-secrets", ""), properties);
        }
    }

    @Test
    void countsCleanUpsByKind() {
        ON_CPOOL.run(context -> {
            context.getBean(JdbcTemplate.class).execute("SET @x = 1");
            var meters = context.getBean(MeterRegistry.class);
            assertThat(meters.get("cpool.connections.undo")
                            .tags("pool", "dataSource")
                            .functionCounters())
                    .hasSize(Undo.values().length)
                    .filteredOn(counter -> counter.count() > 0)
                    .singleElement()
                    .satisfies(counter ->
                            assertThat(counter.getId().getTag("kind")).isEqualTo("settings"));
        });
    }

    @Test
    void worksWithHikariExcluded() {
        ON_CPOOL.withClassLoader(new FilteredClassLoader("com.zaxxer"))
                .withPropertyValues("spring.datasource.hikari.maximum-pool-size=3")
                .run(context -> {
                    assertThat(context.getBean(JdbcTemplate.class).queryForObject("select 1", Integer.class))
                            .isOne();
                    assertThat(mainPool(context).policy().maximumPoolSize()).isEqualTo(3);
                });
    }

    /** What an application writes on Boot 4.0, which has no connection-fetch. */
    static class LazyProxy implements BeanPostProcessor {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            return bean instanceof DataSource source ? new LazyConnectionDataSourceProxy(source) : bean;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"eager", "lazy"})
    void isInHealthMetersAndTheEndpointAlsoBehindTheLazyProxy(String fetch) {
        boolean byHand = fetch.equals("lazy") && SpringBootVersion.getVersion().startsWith("4.0.");
        (byHand ? ON_CPOOL.withBean(LazyProxy.class) : ON_CPOOL)
                .withPropertyValues(
                        "spring.datasource.connection-fetch=" + fetch,
                        "management.endpoints.web.exposure.include=cpool",
                        "cpool.maximum-pool-size=4",
                        "cpool.pools.data-source.minimum-idle=2")
                .run(context -> {
                    DataSource source = context.getBean(DataSource.class);
                    assertThat(source)
                            .isInstanceOf(
                                    fetch.equals("lazy") ? LazyConnectionDataSourceProxy.class : CpoolDataSource.class);
                    var pool = mainPool(context);
                    MeterRegistry meters = context.getBean(MeterRegistry.class);
                    try (Connection held = source.getConnection()) {
                        held.createStatement().execute("select 1");

                        assertThat(gauge(meters, "jdbc.connections.active", "name"))
                                .isOne();
                        assertThat(gauge(meters, "cpool.connections.active", "pool"))
                                .isOne();
                    }
                    await().until(() -> gauge(meters, "jdbc.connections.idle", "name") >= 2);
                    assertThat(gauge(meters, "jdbc.connections.max", "name")).isEqualTo(4);
                    assertThat(gauge(meters, "jdbc.connections.min", "name")).isEqualTo(2);
                    assertThat(pool.name()).isEqualTo("dataSource");
                    assertThat(health(context).get("cpool").getDetails()).containsOnlyKeys("dataSource");
                    assertThat(health(context).get("db").getDetails()).containsEntry("database", "H2");
                    assertThat(context.getBean(CpoolEndpoint.class).pools().toString())
                            .contains("dataSource");
                });
    }

    private static double gauge(MeterRegistry meters, String name, String tag) {
        return meters.get(name).tag(tag, "dataSource").gauge().value();
    }

    @Test
    void isSuspendedAndWarmedWithTheContext() {
        ON_CPOOL.withPropertyValues("cpool.minimum-idle=2").run(context -> {
            var pool = mainPool(context);
            await().until(() -> pool.stats().idle() == 2);

            context.stop();
            assertThat(pool.stats().total()).isZero();

            context.start();
            await().until(() -> pool.stats().idle() == 2);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"eager", "lazy"})
    void drainsAtShutdown(String fetch) {
        ON_CPOOL.withPropertyValues("spring.datasource.connection-fetch=" + fetch, "cpool.shutdown-timeout=1m")
                .run(context -> {
                    var pool = mainPool(context);
                    CompletableFuture<Void> closing;
                    try (Connection held = context.getBean(DataSource.class).getConnection()) {
                        held.createStatement().execute("select 1");
                        closing = CompletableFuture.runAsync(context::close);
                        await().untilAsserted(() ->
                                assertThatThrownBy(() -> pool.borrow().close()).isInstanceOf(PoolException.class));

                        assertThat(held.createStatement().execute("select 1")).isTrue();
                        assertThat(closing).isNotDone();
                    }
                    closing.join();
                    assertThat(pool.stats().total()).isZero();
                });
    }

    @Test
    void isFoundUnderLazyInitialization() {
        Fixtures.RUNNER
                .withUserConfiguration(CpoolDataSourceAutoConfiguration.class)
                .withBean("dataSource", DataSource.class, () -> JdbcFixtures.h2("lazy"))
                .withBean(LazyInitializationBeanFactoryPostProcessor.class)
                .run(context -> assertThat(context.getBean(PoolRegistry.class).find("dataSource"))
                        .isNotNull());
    }

    @Test
    void aServiceConnectionWinsOverEveryPropertyForTheLogin() {
        ON_CPOOL.withBean(Service.class, () -> new Service("jdbc:h2:mem:service", "service", "secret"))
                .withPropertyValues(
                        "spring.datasource.hikari.jdbc-url=jdbc:h2:mem:production",
                        "spring.datasource.hikari.username=production",
                        "spring.datasource.hikari.maximum-pool-size=3",
                        "cpool.pools.data-source.jdbc.password=production")
                .run(context -> {
                    CpoolDataSource source = context.getBean(CpoolDataSource.class);
                    assertThat(urlOf(source)).isEqualTo("jdbc:h2:mem:service");
                    assertThat(source.getUsername()).isEqualTo("service");
                    assertThat(source.getPassword()).isEqualTo("secret");
                    assertThat(source.getPolicy().maximumPoolSize()).isEqualTo(3);
                });
    }

    @Test
    void tellsHibernateThatAutoCommitIsOff() {
        ON_CPOOL.withPropertyValues("cpool.pools.data-source.jdbc.auto-commit=false")
                .run(context -> assertThat(
                                context.getBean("cpoolPoolMetadataProvider", DataSourcePoolMetadataProvider.class)
                                        .getDataSourcePoolMetadata(context.getBean(DataSource.class))
                                        .getDefaultAutoCommit())
                        .isFalse());
    }

    @Test
    void runsOnDefaultsWhenCpoolIsDisabled() {
        ON_CPOOL.withPropertyValues("cpool.enabled=false", "cpool.maximum-pool-size=3")
                .run(context -> assertThat(mainPool(context).policy()).isEqualTo(PoolPolicy.defaults()));
    }

    @Test
    void refusesWhatCannotWork() {
        ON_CPOOL.withPropertyValues("cpool.pools.data-source.jdbc.url=jdbc:h2:mem:second")
                .run(context -> assertThat(report(context))
                        .contains("cpool.pools.data-source.jdbc.url", "spring.datasource.url"));
        ON_CPOOL.withPropertyValues("spring.datasource.driver-class-name=org.mariadb.jdbc.Driver")
                .run(context -> assertThat(report(context)).contains("does not accept", "spring.datasource.url"));
        ON_CPOOL.withPropertyValues("spring.datasource.url=jdbc:h2:mem:absent;IFEXISTS=TRUE", "cpool.fail-fast=true")
                .run(context -> assertThat(report(context)).contains("fail-fast", "'dataSource'"));
        ON_HIKARI
                .withPropertyValues("cpool.pools.data-source.maximum-pool-size=3")
                .run(context ->
                        assertThat(report(context)).contains("no such adapter or pool", "spring.datasource.type"));
    }

    @Test
    void hintsCoverWhatDataSourceBuilderReflectsOn() throws Exception {
        var hints = new RuntimeHints();
        new CpoolRuntimeHints().registerHints(hints, null);

        assertThat(RuntimeHintsPredicates.reflection().onConstructorInvocation(CpoolDataSource.class.getConstructor()))
                .accepts(hints);
        assertThat(RuntimeHintsPredicates.reflection().onMethodInvocation(CpoolDataSource.class, "setUrl"))
                .accepts(hints);
    }
}
