package io.cpool.boot.testing;

import io.cpool.ConnectionPool;
import io.cpool.boot.CpoolDataSourceAutoConfiguration;
import io.cpool.jdbc.CpoolDataSource;
import io.cpool.jdbc.PooledDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.CompositeHealthContributor;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthContributor;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.health.DataSourceHealthContributorAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.metrics.DataSourcePoolMetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.simple.SimpleMetricsExportAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** Contexts with Boot's JDBC support, health and metrics. */
public final class JdbcFixtures {
    public static final String TYPE = "spring.datasource.type=io.cpool.jdbc.CpoolDataSource";

    /** Everything but Boot's own DataSource. */
    public static final ApplicationContextRunner WITHOUT_MAIN = Fixtures.RUNNER.withConfiguration(AutoConfigurations.of(
            CpoolDataSourceAutoConfiguration.class,
            DataSourceTransactionManagerAutoConfiguration.class,
            JdbcTemplateAutoConfiguration.class,
            DataSourceHealthContributorAutoConfiguration.class,
            DataSourcePoolMetricsAutoConfiguration.class,
            MetricsAutoConfiguration.class,
            CompositeMeterRegistryAutoConfiguration.class,
            SimpleMetricsExportAutoConfiguration.class));

    public static final ApplicationContextRunner ON_HIKARI = WITHOUT_MAIN
            .withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class))
            .withPropertyValues("spring.datasource.url=jdbc:h2:mem:main");

    public static final ApplicationContextRunner ON_CPOOL = ON_HIKARI.withPropertyValues(TYPE);

    private JdbcFixtures() {}

    public static CpoolDataSource h2(String database) {
        var source = new CpoolDataSource();
        source.setUrl("jdbc:h2:mem:" + database);
        return source;
    }

    public static ConnectionPool<Connection> poolOf(DataSource source) throws SQLException {
        return source.unwrap(PooledDataSource.class).pool();
    }

    public static ConnectionPool<Connection> mainPool(ApplicationContext context) throws SQLException {
        return poolOf(context.getBean(DataSource.class));
    }

    public static String urlOf(DataSource source) throws SQLException {
        try (Connection connection = source.getConnection()) {
            return connection.getMetaData().getURL();
        }
    }

    /** Asks each indicator in turn, as Actuator does, and returns the answers by path, such as {@code db/dataSource}. */
    public static Map<String, Health> health(ApplicationContext context) {
        Map<String, Health> answers = new LinkedHashMap<>();
        context.getBeansOfType(HealthContributor.class)
                .forEach((bean, contributor) -> ask(bean.replaceFirst("Health.*", ""), contributor, answers));
        return answers;
    }

    private static void ask(String path, HealthContributor contributor, Map<String, Health> answers) {
        if (contributor instanceof CompositeHealthContributor parts) {
            parts.forEach(part -> ask(path + "/" + part.name(), part.contributor(), answers));
        } else {
            answers.put(path, ((HealthIndicator) contributor).health());
        }
    }
}
