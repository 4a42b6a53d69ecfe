package io.cpool.boot.internal.datasource;

import static io.cpool.boot.testing.JdbcFixtures.urlOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cpool.boot.internal.registry.PoolRegistry;
import io.cpool.boot.testing.JdbcFixtures;
import io.cpool.jdbc.CpoolDataSource;
import java.sql.Connection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cloud.autoconfigure.ConfigurationPropertiesRebinderAutoConfiguration;
import org.springframework.cloud.autoconfigure.RefreshAutoConfiguration;
import org.springframework.cloud.context.config.ContextRefreshedWithApplicationEvent;
import org.springframework.cloud.context.properties.ConfigurationPropertiesRebinder;
import org.springframework.cloud.context.refresh.ContextRefresher;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.MapPropertySource;
import org.springframework.jdbc.core.JdbcTemplate;

class CloudRefreshTest {
    private final Map<String, Object> keys = new ConcurrentHashMap<>(
            Map.of("app.refreshed.jdbc-url", "jdbc:h2:mem:reports", "app.refreshed.maximum-pool-size", "1"));

    private final ApplicationContextRunner cloud = JdbcFixtures.WITHOUT_MAIN
            .withConfiguration(AutoConfigurations.of(
                    RefreshAutoConfiguration.class, ConfigurationPropertiesRebinderAutoConfiguration.class))
            .withInitializer(context ->
                    context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("server", keys)));

    @Configuration(proxyBeanMethods = false)
    static class AsInTheManual {
        @Bean
        @ConfigurationProperties("app.refreshed")
        DataSource reports() {
            return DataSourceBuilder.create().type(CpoolDataSource.class).build();
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class PartlyInCode {
        @Bean
        @ConfigurationProperties("app.coded")
        CpoolDataSource coded() {
            CpoolDataSource source = JdbcFixtures.h2("coded");
            source.setSchema("INFORMATION_SCHEMA");
            return source;
        }
    }

    private static void refresh(ConfigurableApplicationContext context) {
        // The refresher needs the SpringApplication, which a context runner does not announce.
        context.publishEvent(new ContextRefreshedWithApplicationEvent(new SpringApplication(), new String[0], context));
        context.getBean(ContextRefresher.class).refresh();
    }

    private static String ask(DataSource source, String what) {
        return String.valueOf(new JdbcTemplate(source).queryForObject("select " + what, String.class));
    }

    @Test
    void unchangedValuesLeaveThePoolAlone() {
        cloud.withUserConfiguration(AsInTheManual.class).run(context -> {
            CpoolDataSource source = context.getBean(CpoolDataSource.class);
            String session = ask(source, "session_id()");
            source.pool()
                    .reconfigure(
                            source.getPolicy().toBuilder().maximumPoolSize(4).build());

            refresh(context);
            context.getBean(ConfigurationPropertiesRebinder.class).rebind();

            assertThat(ask(source, "session_id()")).isEqualTo(session);
            assertThat(source.getPolicy().maximumPoolSize()).isEqualTo(4);
        });
    }

    @Test
    void aNewLoginOrUrlRotatesTheSamePool() {
        cloud.withUserConfiguration(AsInTheManual.class).run(context -> {
            CpoolDataSource source = context.getBean(CpoolDataSource.class);
            var pool = source.pool();
            new JdbcTemplate(source).execute("create user ann password 'new' admin");

            keys.putAll(Map.of("app.refreshed.username", "ann", "app.refreshed.password", "new"));
            refresh(context);
            assertThat(ask(source, "user()")).isEqualTo("ANN");

            try (Connection held = source.getConnection()) {
                keys.put("app.refreshed.jdbc-url", "jdbc:h2:mem:elsewhere");
                refresh(context);
                assertThat(held.getCatalog()).isEqualTo("REPORTS");
            }
            assertThat(urlOf(source)).isEqualTo("jdbc:h2:mem:elsewhere");
            assertThat(source.pool()).isSameAs(pool);
            assertThat(context.getBean(PoolRegistry.class).all())
                    .singleElement()
                    .extracting("pool")
                    .isSameAs(pool);
            assertThat(JdbcFixtures.health(context).values())
                    .isNotEmpty()
                    .allMatch(health -> health.getStatus().equals(Status.UP));
        });
    }

    @Test
    void aNewSizeAppliesWithoutRotating() {
        cloud.withUserConfiguration(AsInTheManual.class).run(context -> {
            CpoolDataSource source = context.getBean(CpoolDataSource.class);
            String session = ask(source, "session_id()");

            keys.put("app.refreshed.maximum-pool-size", "3");
            refresh(context);

            assertThat(source.pool().policy().maximumPoolSize()).isEqualTo(3);
            assertThat(ask(source, "session_id()")).isEqualTo(session);
        });
    }

    @Test
    void aMistakeFailsTheRefreshAndChangesNothing() {
        cloud.withUserConfiguration(AsInTheManual.class).run(context -> {
            CpoolDataSource source = context.getBean(CpoolDataSource.class);
            keys.putAll(Map.of("app.refreshed.jdbc-url", "jdbc:unknown:x", "app.refreshed.maximum-pool-size", "3"));

            assertThatThrownBy(() -> refresh(context)).hasMessageContaining("keeps its settings");
            assertThat(urlOf(source)).isEqualTo("jdbc:h2:mem:reports");
            assertThat(source.getPolicy().maximumPoolSize()).isOne();

            keys.put("app.refreshed.jdbc-url", "jdbc:h2:mem:reports");
            refresh(context);
            assertThat(source.getPolicy().maximumPoolSize()).isEqualTo(3);
        });
    }

    @Test
    void whatCodeSetStaysAndReturnsWhenItsKeyIsRemoved() {
        keys.put("app.coded.schema", "PUBLIC");
        cloud.withUserConfiguration(PartlyInCode.class).run(context -> {
            CpoolDataSource source = context.getBean(CpoolDataSource.class);
            assertThat(ask(source, "current_schema")).isEqualTo("PUBLIC");

            keys.remove("app.coded.schema");
            refresh(context);

            assertThat(ask(source, "current_schema")).isEqualTo("INFORMATION_SCHEMA");
            assertThat(urlOf(source)).isEqualTo("jdbc:h2:mem:coded");
        });
    }
}
