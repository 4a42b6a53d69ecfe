package io.cpool.benchmarks.pools;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.metrics.micrometer.MicrometerMetricsTrackerFactory;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration.ConnectionValidator;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.cpool.PoolPolicy;
import io.cpool.boot.PoolMetrics;
import io.cpool.jdbc.CpoolDataSource;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/** The contenders' DataSources. The registry is the one that Spring Boot supplies when there is no exporter. */
final class JdbcPools {
    private JdbcPools() {}

    static Pool cpool(Setup setup) {
        var source = new CpoolDataSource();
        source.setUrl(setup.url());
        source.setPolicy(PoolPolicy.builder().maximumPoolSize(setup.size()).build());
        if (setup.metered()) {
            new PoolMetrics(source.pool()).bindTo(new SimpleMeterRegistry());
        }
        return new Source(source);
    }

    static Pool hikari(Setup setup) {
        var config = new HikariConfig();
        config.setJdbcUrl(setup.url());
        config.setMaximumPoolSize(setup.size());
        config.setConnectionTimeout(Setup.TIMEOUT.toMillis());
        if (setup.metered()) {
            config.setMetricsTrackerFactory(new MicrometerMetricsTrackerFactory(new SimpleMeterRegistry()));
        }
        // Unlike the bean-style constructor, this one gives HikariCP its fast path.
        return new Source(new HikariDataSource(config));
    }

    static Pool agroal(Setup setup) throws SQLException {
        return new Source(AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                .connectionPoolConfiguration(pool -> pool.maxSize(setup.size())
                        .acquisitionTimeout(Setup.TIMEOUT)
                        .maxLifetime(Setup.LIFETIME)
                        .idleValidationTimeout(Setup.BYPASS_WINDOW)
                        .connectionValidator(ConnectionValidator.defaultValidator())
                        .connectionFactoryConfiguration(factory -> factory.jdbcUrl(setup.url())))));
    }

    static Pool dbcp(Setup setup) {
        var source = new BasicDataSource();
        source.setUrl(setup.url());
        source.setMaxTotal(setup.size());
        source.setMaxIdle(setup.size());
        source.setMaxWait(Setup.TIMEOUT);
        source.setMaxConn(Setup.LIFETIME);
        // DBCP has no bypass window, so its default would pay a round trip on every borrow.
        source.setTestOnBorrow(false);
        return new Source(source);
    }

    private record Source(DataSource source) implements Pool {
        @Override
        public Object borrow() throws SQLException {
            return source.getConnection();
        }

        @Override
        public void release(Object borrowed) throws SQLException {
            ((Connection) borrowed).close();
        }

        @Override
        public void close() throws Exception {
            ((AutoCloseable) source).close();
        }
    }
}
