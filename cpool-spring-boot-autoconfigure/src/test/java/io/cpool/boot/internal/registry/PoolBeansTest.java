package io.cpool.boot.internal.registry;

import static io.cpool.boot.testing.Fixtures.RUNNER;
import static io.cpool.boot.testing.Fixtures.pool;
import static io.cpool.boot.testing.Fixtures.report;
import static io.cpool.boot.testing.Fixtures.withAdapter;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.ConnectionFactory;
import io.cpool.ConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.boot.CpoolAutoConfiguration;
import io.cpool.boot.internal.actuate.CpoolHealthIndicator;
import io.cpool.boot.testing.Fixtures.Wire;
import io.cpool.boot.testing.Fixtures.WireAdapter;
import java.sql.Connection;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;

class PoolBeansTest {

    static class Constant<T> implements ConnectionFactory<T> {
        private final T value;

        Constant(T value) {
            this.value = value;
        }

        @Override
        public T create() {
            return value;
        }

        @Override
        public boolean validate(T connection) {
            return true;
        }

        @Override
        public void close(T connection) {}
    }

    static class Adapters {
        @Bean
        @Primary
        WireAdapter east() {
            return new WireAdapter();
        }

        @Bean
        ConnectionFactory<Wire> west() {
            return new WireAdapter();
        }

        @Bean
        Constant<List<String>> lists() {
            return new Constant<>(List.of());
        }

        @Bean
        @Scope(proxyMode = ScopedProxyMode.INTERFACES)
        ConnectionFactory<Long> scoped() {
            return new Constant<>(1L);
        }

        @Bean
        FactoryBean<ConnectionFactory<String>> made() {
            return new FactoryBean<>() {
                @Override
                public ConnectionFactory<String> getObject() {
                    return new Constant<>("");
                }

                @Override
                public Class<?> getObjectType() {
                    return ConnectionFactory.class;
                }
            };
        }
    }

    record Client(
            ConnectionPool<Wire> primary,
            @Qualifier("west") ConnectionPool<Wire> qualified,
            ConnectionPool<List<String>> nested,
            ConnectionPool<Long> proxied,
            ConnectionPool<String> product) {}

    @Test
    void eachAdapterGetsAPoolThatIsInjectedByTypeOrQualifier() {
        RUNNER.withUserConfiguration(Adapters.class, Client.class).run(context -> {
            Client client = context.getBean(Client.class);
            assertThat(List.of(client.primary, client.qualified, client.nested, client.proxied, client.product))
                    .extracting(ConnectionPool::name)
                    .containsExactly("east", "west", "lists", "scoped", "made");
            assertThat(context.getBeanNamesForType(ConnectionPool.class))
                    .containsExactlyInAnyOrder("eastPool", "westPool", "listsPool", "scopedPool", "madePool");
        });
    }

    static class LateAdapter {
        @Bean
        static BeanDefinitionRegistryPostProcessor late() {
            return registry -> registry.registerBeanDefinition("tardy", new RootBeanDefinition(WireAdapter.class));
        }
    }

    @Test
    void anAdapterFromAPostProcessorGetsAPool() {
        RUNNER.withUserConfiguration(LateAdapter.class)
                .run(context -> assertThat(pool(context, "tardy").name()).isEqualTo("tardy"));
    }

    @AutoConfiguration(after = CpoolAutoConfiguration.class)
    static class Library {
        @Bean
        @ConditionalOnBean(ConnectionPool.class)
        String template() {
            return "";
        }
    }

    @Test
    void conditionsSeeThePools() {
        withAdapter("wire")
                .withConfiguration(AutoConfigurations.of(Library.class))
                .run(context -> assertThat(context).hasBean("template"));
    }

    static class OwnPoolByName {
        @Bean
        ConnectionPool<Wire> westPool(@Qualifier("west") ConnectionFactory<Wire> west) {
            return new ConnectionPool<>(
                    west, PoolPolicy.builder().maximumPoolSize(3).build());
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void ownPoolWinsByName(CapturedOutput output) {
        RUNNER.withUserConfiguration(Adapters.class, OwnPoolByName.class)
                .withPropertyValues("cpool.pools.east.maximum-pool-size=7", "cpool.pools.west.maximum-pool-size=7")
                .run(context -> {
                    assertThat(pool(context, "west").stats().maximum()).isEqualTo(3);
                    assertThat(pool(context, "east").stats().maximum()).isEqualTo(7);
                    assertThat(context.getBean(PoolRegistry.class).find("west")).isNotNull();
                });
        assertThat(output).contains("Pool 'west' is not built by the starter").doesNotContain("'east' is not");
    }

    static class OwnPoolByType {
        @Bean
        ConnectionPool<Wire> mine(WireAdapter adapter) {
            return ConnectionPool.builder(adapter).name("custom").build();
        }
    }

    @Test
    void ownPoolWinsByTypeAndIsManaged() {
        withAdapter("wire").withUserConfiguration(OwnPoolByType.class).run(context -> {
            assertThat(context.getBeanNamesForType(ConnectionPool.class)).containsExactly("mine");
            assertThat(context.getBean(CpoolHealthIndicator.class).health().getDetails())
                    .containsOnlyKeys("custom");
        });
    }

    static class Raw {
        @Bean
        @SuppressWarnings("rawtypes")
        ConnectionFactory vague() {
            return new WireAdapter();
        }
    }

    static class Wildcard {
        @Bean
        ConnectionFactory<?> vague() {
            return new WireAdapter();
        }
    }

    static class Bounded {
        @Bean
        ConnectionFactory<? extends Number> vague() {
            return new Constant<>(1);
        }
    }

    static class RawClass {
        @Bean
        @SuppressWarnings("rawtypes")
        Constant vague() {
            return new Constant<>(1);
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Raw.class, Wildcard.class, Bounded.class, RawClass.class})
    void anAdapterWithoutATypeIsRefused(Class<?> configuration) {
        RUNNER.withUserConfiguration(configuration)
                .run(context -> assertThat(report(context)).contains("'vague'", "raw", "ConnectionFactory<"));
    }

    @Test
    void aTakenBeanNameIsReported() {
        withAdapter("wire")
                .withBean("wirePool", String.class, () -> "")
                .run(context -> assertThat(report(context)).contains("'wirePool'", "Rename"));
    }

    record Databases(@Qualifier("orders") ConnectionPool<Connection> first, ConnectionPool<Connection> auditLogPool) {}

    @Test
    void jdbcPoolsNeedNoJavaAndNoSpringJdbc() {
        RUNNER.withClassLoader(new FilteredClassLoader("org.springframework.jdbc", "org.springframework.boot.jdbc"))
                .withUserConfiguration(Databases.class)
                .withBean("orders", String.class, () -> "an unrelated bean with the pool's name")
                .withPropertyValues(
                        "cpool.pools.orders.jdbc.url=jdbc:h2:mem:orders",
                        "cpool.pools.audit-log.jdbc.url=jdbc:h2:mem:audit")
                .run(context -> {
                    Databases databases = context.getBean(Databases.class);
                    assertThat(databases.first.<String, Exception>call(Connection::getCatalog))
                            .isEqualTo("ORDERS");
                    assertThat(databases.auditLogPool.<String, Exception>call(Connection::getCatalog))
                            .isEqualTo("AUDIT");
                    assertThat(context.getBeanProvider(DataSource.class).getIfUnique())
                            .isNull();
                });
    }

    @Test
    void jdbcOptionsReachTheConnection() {
        RUNNER.withPropertyValues(
                        "cpool.pools.db.jdbc.url=jdbc:h2:mem:options",
                        "cpool.pools.db.jdbc.username=app",
                        "cpool.pools.db.jdbc.password=secret",
                        "cpool.pools.db.jdbc.driver-class-name=org.h2.Driver",
                        "cpool.pools.db.jdbc.properties.DATABASE_TO_LOWER=true",
                        "cpool.pools.db.jdbc.auto-commit=false",
                        "cpool.pools.db.jdbc.isolation=TRANSACTION_SERIALIZABLE",
                        "cpool.pools.db.jdbc.schema=information_schema",
                        "cpool.pools.db.jdbc.session-reset=never",
                        "cpool.pools.db.jdbc.init-sql=set @greeting = concat('a', 'b')")
                .run(context -> {
                    try (var entry = pool(context, "db").borrow();
                            var statement = ((Connection) entry.resource()).createStatement();
                            var row = statement.executeQuery("select @greeting, current_user")) {
                        Connection connection = statement.getConnection();
                        assertThat(row.next()).isTrue();
                        assertThat(row.getString(1)).isEqualTo("ab");
                        assertThat(row.getString(2)).isEqualTo("app");
                        assertThat(connection.getAutoCommit()).isFalse();
                        assertThat(connection.getSchema()).isEqualTo("information_schema");
                        assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_SERIALIZABLE);
                    }
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "off", "FALSE"})
    void disabledMeansNoBeanAndNoCheck(String off) {
        withAdapter("wire")
                .withPropertyValues("cpool.enabled=" + off, "cpool.nonsense=1")
                .run(context -> assertThat(context.getBeanDefinitionNames())
                        .noneMatch(name -> name.contains("cpool") || name.equals("wirePool")));
    }

    @Test
    void anyWordForTrueEnables() {
        withAdapter("wire")
                .withPropertyValues("cpool.enabled=yes")
                .run(context -> assertThat(context).hasBean("wirePool"));
    }

    @Test
    void aSourceContributesPoolsAndTheirNames() {
        try (var own = new ConnectionPool<>(new WireAdapter())) {
            RUNNER.withBean(
                            "owner",
                            PoolSource.class,
                            () -> () -> List.of(new Registration("inner", "owner", own, true)))
                    .withPropertyValues("cpool.pools.inner.fail-fast=true")
                    .run(context -> {
                        assertThat(own.stats().created()).isPositive();
                        assertThat(context.getBean(CpoolHealthIndicator.class)
                                        .health()
                                        .getDetails())
                                .containsOnlyKeys("inner");
                    });
        }
    }
}
