package io.cpool.boot.internal.datasource;

import static io.cpool.boot.testing.JdbcFixtures.ON_CPOOL;
import static io.cpool.boot.testing.JdbcFixtures.ON_HIKARI;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.IsolationLevel;
import io.cpool.PoolPolicy;
import io.cpool.jdbc.CpoolDataSource;
import io.cpool.jdbc.Isolation;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Gives the same keys to both pools, through Boot, and compares what is in force once they run. */
class SameAsHikariTest {
    /** The options whose defaults differ. */
    private static final String BASE = "pool-name=main;minimum-idle=1;connection-timeout=30000;";

    /** HikariCP sets it for the whole JVM. */
    @AfterEach
    void resetLoginTimeout() {
        DriverManager.setLoginTimeout(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "maximum-pool-size=7;validation-timeout=300;idle-timeout=70000;max-lifetime=90000;keepalive-time=40000",
                "max-lifetime=600",
                "max-lifetime=-1;keepalive-time=-1",
                "max-lifetime=29999;keepalive-time=29999;idle-timeout=9999;leak-detection-threshold=1999",
                "max-lifetime=30000;keepalive-time=30000;idle-timeout=29000;leak-detection-threshold=30000",
                "max-lifetime=60000;keepalive-time=30000;idle-timeout=59001;leak-detection-threshold=60001",
                "max-lifetime=600;leak-detection-threshold=2000;idle-timeout=10000;keepalive-time=0",
                "max-lifetime=0;leak-detection-threshold=9999999;idle-timeout=9999999",
                "connection-timeout=0;idle-timeout=0",
                "connection-timeout=40000;maximum-pool-size=2;minimum-idle=20",
                "max-lifetime=0x1000000;minimum-idle=0",
                "pool-name=Orders Pool",
                "data-source-properties=MODE=MySQL",
                "data-source-properties=MODE=MySQL\nNON_KEYWORDS : KEY,VALUE",
                "data-source-properties=MODE=MySQL;data-source-properties.IGNORECASE=TRUE",
                "auto-commit=false;schema=INFORMATION_SCHEMA;transaction-isolation=transaction_serializable",
                "transaction-isolation=4;jdbc-url=jdbc:h2:mem:same;username=ann;password=secret",
                "connection-init-sql=set schema INFORMATION_SCHEMA;catalog="
            })
    void theSameKeysHaveTheSameEffect(String row) {
        String[] keys = Arrays.stream((BASE + row).split(";"))
                .map(key -> "spring.datasource.hikari." + key)
                .toArray(String[]::new);
        ON_HIKARI
                .withPropertyValues(keys)
                .run(hikari -> ON_CPOOL.withPropertyValues(keys)
                        .run(cpool -> assertThat(effective(cpool.getBean(CpoolDataSource.class)))
                                .isEqualTo(effective(hikari.getBean(HikariDataSource.class)))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"spring.datasource.name=shop", "spring.datasource.hikari.poolName=shop"})
    void thePoolHasTheSameName(String key) {
        ON_HIKARI
                .withPropertyValues(key)
                .run(hikari -> ON_CPOOL.withPropertyValues(key)
                        .run(cpool -> assertThat(cpool.getBean(CpoolDataSource.class)
                                        .pool()
                                        .name())
                                .isEqualTo(
                                        hikari.getBean(HikariDataSource.class).getPoolName())));
    }

    @ParameterizedTest
    @EnumSource(IsolationLevel.class)
    void eachIsolationNameStandsForTheSameLevel(IsolationLevel level) {
        assertThat(Isolation.parse(level.name())).isEqualTo(Isolation.parse(Integer.toString(level.getLevelId())));
    }

    private static Map<String, Object> effective(HikariDataSource source) throws SQLException {
        Map<String, Object> values = session(source);
        values.put("name", source.getPoolName());
        values.put("maximum", source.getMaximumPoolSize());
        values.put("minimum", source.getMinimumIdle());
        values.put("borrow", source.getConnectionTimeout());
        // For no limit, HikariCP gives the driver none, and cpool gives it about 25 days.
        values.put(
                "login",
                source.getLoginTimeout() == 0
                        ? Math.round(Integer.MAX_VALUE / 1000.0)
                        : (long) source.getLoginTimeout());
        values.put("validation", source.getValidationTimeout());
        values.put("idle", source.getIdleTimeout());
        values.put("lifetime", source.getMaxLifetime());
        values.put("keepalive", source.getKeepaliveTime());
        values.put("leak", source.getLeakDetectionThreshold());
        values.put("driver", Map.copyOf(source.getDataSourceProperties()));
        return values;
    }

    private static Map<String, Object> effective(CpoolDataSource source) throws SQLException {
        Map<String, Object> values = session(source);
        PoolPolicy policy = source.pool().policy();
        values.put("name", source.pool().name());
        values.put("maximum", policy.maximumPoolSize());
        values.put("minimum", policy.minimumIdle());
        values.put("borrow", policy.connectionTimeout().toMillis());
        values.put("login", policy.createTimeout().plusMillis(500).toSeconds());
        values.put("validation", policy.validationTimeout().toMillis());
        values.put("idle", policy.idleTimeout().toMillis());
        values.put("lifetime", policy.maxLifetime().toMillis());
        values.put("keepalive", policy.keepaliveTime().toMillis());
        values.put("leak", policy.leakTimeout().toMillis());
        values.put("driver", source.getProperties());
        return values;
    }

    private static Map<String, Object> session(DataSource source) throws SQLException {
        try (Connection connection = source.getConnection()) {
            return new TreeMap<>(Map.of(
                    "url", connection.getMetaData().getURL(),
                    "user", connection.getMetaData().getUserName(),
                    "autoCommit", connection.getAutoCommit(),
                    "isolation", connection.getTransactionIsolation(),
                    "catalog", connection.getCatalog(),
                    "schema", connection.getSchema()));
        }
    }
}
