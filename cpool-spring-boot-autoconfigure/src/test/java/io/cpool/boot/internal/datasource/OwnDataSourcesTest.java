package io.cpool.boot.internal.datasource;

import static io.cpool.boot.testing.Fixtures.report;
import static io.cpool.boot.testing.JdbcFixtures.ON_CPOOL;
import static io.cpool.boot.testing.JdbcFixtures.ON_HIKARI;
import static io.cpool.boot.testing.JdbcFixtures.WITHOUT_MAIN;
import static io.cpool.boot.testing.JdbcFixtures.h2;
import static io.cpool.boot.testing.JdbcFixtures.health;
import static io.cpool.boot.testing.JdbcFixtures.mainPool;
import static io.cpool.boot.testing.JdbcFixtures.poolOf;
import static io.cpool.boot.testing.JdbcFixtures.urlOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.cpool.ConnectionPool;
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import io.cpool.boot.CpoolDataSourceAutoConfiguration;
import io.cpool.boot.testing.Fixtures;
import io.cpool.jdbc.CpoolDataSource;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.Connection;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** DataSources that the application declares, in YAML or as beans. */
@ExtendWith(OutputCaptureExtension.class)
class OwnDataSourcesTest {
    private static final String ORDERS = "cpool.pools.orders.jdbc.url=jdbc:h2:mem:orders";

    record Orders(
            @Qualifier("orders") DataSource source,
            @Qualifier("orders") ConnectionPool<Connection> pool) {}

    record Unqualified(DataSource source) {}

    @Configuration(proxyBeanMethods = false)
    static class OrdersClient {
        @Bean(defaultCandidate = false)
        JdbcClient ordersClient(@Qualifier("orders") DataSource orders) {
            return JdbcClient.create(orders);
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class TwoBuilt {
        @Bean
        @Primary
        @ConfigurationProperties("app.first")
        DataSource first() {
            return DataSourceBuilder.create().type(CpoolDataSource.class).build();
        }

        @Bean
        @ConfigurationProperties("app.reports")
        DataSource reports() {
            return DataSourceBuilder.create().type(CpoolDataSource.class).build();
        }
    }

    @Test
    void aYamlPoolGivesADataSourceBesideTheMainOne() {
        ON_CPOOL.withPropertyValues(ORDERS, "cpool.pools.audit-log.jdbc.url=jdbc:h2:mem:audit")
                .withUserConfiguration(Orders.class, Unqualified.class, OrdersClient.class)
                .run(context -> {
                    Orders orders = context.getBean(Orders.class);
                    DataSource main = context.getBean(Unqualified.class).source();

                    assertThat(poolOf(orders.source())).isSameAs(orders.pool());
                    assertThat(context.getBean("ordersClient", JdbcClient.class)
                                    .sql("select database()")
                                    .query(String.class)
                                    .single())
                            .isEqualTo("ORDERS");
                    assertThat(urlOf(main)).isEqualTo("jdbc:h2:mem:main");
                    assertThat(context.getBean(JdbcTemplate.class).getDataSource())
                            .isSameAs(main);
                    assertThat(context.getBean(JdbcTransactionManager.class).getDataSource())
                            .isSameAs(main);
                    assertThat(health(context))
                            .containsOnlyKeys("cpool", "db/dataSource", "db/ordersDataSource", "db/auditLogDataSource");
                    assertThat(context.getBean(MeterRegistry.class)
                                    .get("jdbc.connections.max")
                                    .gauges())
                            .extracting(gauge -> gauge.getId().getTag("name"))
                            .containsExactlyInAnyOrder("dataSource", "orders", "auditLog");
                });
    }

    @Test
    void aYamlPoolDoesNotDisplaceHikari() {
        ON_HIKARI
                .withPropertyValues(ORDERS)
                .withUserConfiguration(Unqualified.class)
                .run(context ->
                        assertThat(context.getBean(Unqualified.class).source()).isInstanceOf(HikariDataSource.class));
    }

    @Test
    void aYamlPoolAloneDoesNotBecomeTheMainOne() {
        WITHOUT_MAIN
                .withPropertyValues(ORDERS)
                .withUserConfiguration(Orders.class)
                .run(context -> {
                    assertThat(urlOf(context.getBean(Orders.class).source())).isEqualTo("jdbc:h2:mem:orders");
                    assertThat(context).doesNotHaveBean(JdbcTemplate.class);
                });
    }

    @Test
    void neitherKindNeedsSpringJdbc() {
        Fixtures.RUNNER
                .withConfiguration(AutoConfigurations.of(CpoolDataSourceAutoConfiguration.class))
                .withClassLoader(new FilteredClassLoader("org.springframework.jdbc", "org.springframework.boot.jdbc"))
                .withPropertyValues(ORDERS)
                .withBean("dataSource", DataSource.class, () -> h2("own"))
                .run(context ->
                        assertThat(health(context).get("cpool").getDetails()).containsOnlyKeys("dataSource", "orders"));
    }

    @Test
    void builtOnesReadHikarisKeysUnderTheirOwnPrefix(CapturedOutput output) {
        ON_CPOOL.withUserConfiguration(TwoBuilt.class)
                .withPropertyValues(
                        "cpool.maximum-pool-size=4",
                        "app.first.url=jdbc:h2:mem:first",
                        "app.reports.jdbc-url=jdbc:h2:mem:reports",
                        "app.reports.maximum-pool-size=2",
                        "app.reports.register-mbeans=true",
                        "cpool.pools.reports.max-uses=9")
                .run(context -> {
                    DataSource reports = context.getBean("reports", DataSource.class);
                    assertThat(urlOf(reports)).isEqualTo("jdbc:h2:mem:reports");
                    assertThat(poolOf(reports).policy())
                            .extracting(PoolPolicy::maximumPoolSize, PoolPolicy::maxUses)
                            .containsExactly(2, 9);
                    assertThat(mainPool(context).policy().maximumPoolSize()).isEqualTo(4);
                    assertThat(health(context).get("cpool").getDetails()).containsOnlyKeys("first", "reports");
                });
        assertThat(output).contains("ignored: [app.reports.register-mbeans]").doesNotContain("app.first");
    }

    @Test
    void oneInsideAProxyBeanIsConfiguredReportedAndClosed() {
        ON_CPOOL.withBean("dataSource", DataSource.class, () -> new TransactionAwareDataSourceProxy(h2("inner")))
                .withPropertyValues("cpool.pools.data-source.maximum-pool-size=3")
                .run(context -> {
                    var pool = mainPool(context);
                    assertThat(pool.policy().maximumPoolSize()).isEqualTo(3);
                    assertThat(health(context).get("cpool").getDetails()).containsOnlyKeys("dataSource");

                    context.close();
                    assertThatThrownBy(pool::borrow).isInstanceOf(PoolException.class);
                });
    }

    @Test
    void aPolicyGivenInCodeWins(CapturedOutput output) {
        CpoolDataSource own = h2("own");
        own.setPolicy(PoolPolicy.builder().maximumPoolSize(2).build());
        ON_CPOOL.withBean("own", DataSource.class, () -> own)
                .withPropertyValues("cpool.pools.own.maximum-pool-size=3")
                .run(context -> assertThat(own.getPolicy().maximumPoolSize()).isEqualTo(2));

        assertThat(output).contains("gets its policy in code, so [cpool.pools.own.maximum-pool-size");
    }

    @Test
    void oneThatIsAlreadyRunningTakesAPolicyButNoConnectionOptions() throws Exception {
        try (CpoolDataSource used = h2("used")) {
            used.getConnection().close();
            var runner = ON_CPOOL.withBean("used", DataSource.class, () -> used, bean -> bean.setDestroyMethodName(""));

            runner.withPropertyValues("cpool.pools.used.maximum-pool-size=3")
                    .run(context ->
                            assertThat(used.getPolicy().maximumPoolSize()).isEqualTo(3));
            runner.withPropertyValues("cpool.pools.used.jdbc.schema=OTHER")
                    .run(context -> assertThat(report(context)).contains("cpool.pools.used.jdbc.schema", "too late"));
        }
    }
}
