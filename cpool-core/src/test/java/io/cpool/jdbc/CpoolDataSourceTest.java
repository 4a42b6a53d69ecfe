package io.cpool.jdbc;

import static io.cpool.jdbc.Database.borrowAndQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.PoolException;
import io.cpool.PoolListener;
import io.cpool.PoolPolicy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

class CpoolDataSourceTest {
    private static final PoolPolicy QUICK =
            Database.ONE.toBuilder().connectionTimeout(Duration.ofMillis(500)).build();

    private static final PoolPolicy OFFERED =
            PoolPolicy.builder().maximumPoolSize(7).build();
    private static final Duration OFFERED_DRAIN = Duration.ofSeconds(9);

    private final FakeDriver driver = new FakeDriver();

    @Test
    void itStartsLazilyAndThenKeepsItsName() throws Exception {
        try (var source = new CpoolDataSource(driver.dataSource(), Database.ONE)) {
            source.setPoolName("orders");
            source.setLoginTimeout(3);
            assertThat(source.pool().name()).isEqualTo("orders");
            assertThat(source.pool().policy().connectionTimeout()).hasSeconds(3);
            assertThat(driver.calls).isEmpty();

            source.setPoolName("orders");
            assertThatIllegalStateException()
                    .isThrownBy(() -> source.setPoolName("other"))
                    .withMessageContaining("orders");
            source.setPolicy(QUICK);
            assertThat(source.pool().policy()).isEqualTo(QUICK);
            assertThat(source.getLoginTimeout()).isOne();
        }
    }

    @Test
    void aLoginTimeoutStaysOnTopOfTheOfferedPolicy() {
        try (var source = new CpoolDataSource()) {
            source.setLoginTimeout(3);
            assertThat(source.settings().useDefaults(OFFERED, OFFERED_DRAIN)).isTrue();
            assertThat(source.getPolicy())
                    .isEqualTo(OFFERED.toBuilder()
                            .connectionTimeout(Duration.ofSeconds(3))
                            .build());
            assertThat(source.getDrainTimeout()).isEqualTo(OFFERED_DRAIN);
        }
    }

    @Test
    void anyGivenPolicyOutranksTheOfferedOne() {
        for (PoolPolicy given : List.of(PoolPolicy.builder().build(), PoolPolicy.defaults())) {
            try (var source = new CpoolDataSource(driver.dataSource(), given)) {
                assertThat(source.settings().useDefaults(OFFERED, OFFERED_DRAIN))
                        .isFalse();
                assertThat(source.getPolicy()).isEqualTo(PoolPolicy.defaults()).isSameAs(given);
                assertThat(source.getDrainTimeout()).isEqualTo(OFFERED_DRAIN);
            }
        }
    }

    @Test
    void withNoPolicyItTakesTheOfferedOne() {
        try (var source = new CpoolDataSource(driver.dataSource())) {
            ConnectionPool<Connection> started = source.pool();
            assertThat(source.settings().useDefaults(OFFERED, OFFERED_DRAIN)).isTrue();
            assertThat(started.policy()).isEqualTo(OFFERED);
        }
    }

    @Test
    void aPolicyGivenToTheStartedPoolOutranksTheOfferedOne() {
        try (var source = new CpoolDataSource(driver.dataSource())) {
            source.pool().reconfigure(QUICK);
            assertThat(source.settings().useDefaults(OFFERED, OFFERED_DRAIN)).isFalse();
            assertThat(source.getPolicy()).isEqualTo(QUICK);

            source.setLoginTimeout(3);
            assertThat(source.settings().useDefaults(OFFERED, OFFERED_DRAIN)).isFalse();
            assertThat(source.getPolicy().maximumPoolSize()).isOne();
        }
    }

    @Test
    void aDrainTimeoutOfZeroThatWasSetStays() {
        try (var source = new CpoolDataSource()) {
            source.setDrainTimeout(Duration.ZERO);
            assertThat(source.settings().useDefaults(OFFERED, OFFERED_DRAIN)).isTrue();
            assertThat(source.getDrainTimeout()).isZero();
        }
    }

    @Test
    void aViewsLoginTimeoutIsThePoolsConnectionTimeout() throws Exception {
        try (var pool = new ConnectionPool<>(new JdbcConnectionFactory(driver.dataSource()), QUICK)) {
            DataSource view = PooledDataSource.of(pool);
            assertThat(view.getLoginTimeout()).isOne();
            view.setLoginTimeout(3);
            assertThat(pool.policy().connectionTimeout()).hasSeconds(3);
            view.setLoginTimeout(0);
            assertThat(pool.policy().connectionTimeout())
                    .isEqualTo(PoolPolicy.defaults().connectionTimeout());
            assertThat(view.unwrap(PooledDataSource.class).pool()).isSameAs(pool);
        }
    }

    @Test
    void itPoolsADriversDataSourceAndUnwraps() throws Exception {
        JdbcDataSource driverSource = new JdbcDataSource();
        driverSource.setURL("jdbc:h2:mem:driverSource");
        try (var source = new CpoolDataSource(driverSource, PoolPolicy.defaults())) {
            source.setUsername("ann");
            source.setPassword("");
            assertThat(borrowAndQuery(source, "SELECT CURRENT_USER")).isEqualTo("ANN");
            assertThat(source.unwrap(DataSource.class)).isSameAs(source);
            assertThat(source.unwrap(PooledDataSource.class).pool()).isSameAs(source.pool());
            assertThat(source.unwrap(JdbcDataSource.class)).isSameAs(driverSource);
            assertThat(source.isWrapperFor(Connection.class)).isFalse();
            assertThatThrownBy(() -> source.getConnection("bob", ""))
                    .isInstanceOf(SQLFeatureNotSupportedException.class);
        }
    }

    @Test
    void aViewSharesThePool() throws Exception {
        try (var pool = new ConnectionPool<>(new JdbcConnectionFactory(driver.dataSource()))) {
            try (Connection connection = PooledDataSource.of(pool).getConnection()) {
                assertThat(connection.isClosed()).isFalse();
                assertThat(pool.stats().active()).isOne();
            }
            assertThat(pool.stats().idle()).isOne();
        }
    }

    @Test
    void aBadConfigurationIsAnSqlExceptionAndCanBeCorrected() throws Exception {
        try (var source = new CpoolDataSource()) {
            assertThatThrownBy(source::getConnection)
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("no url");
            source.setUrl("jdbc:nosuch:db");
            assertThatThrownBy(source::getConnection).hasCauseInstanceOf(MissingDriverException.class);
            source.setUrl("jdbc:h2:mem:corrected");
            assertThat(borrowAndQuery(source, "SELECT 1")).isEqualTo("1");
        }
    }

    @Test
    void aBusyPoolIsTransientAndAClosedOneIsNot() throws Exception {
        var source = new CpoolDataSource(driver.dataSource(), Database.ONE);
        try (source;
                Connection held = source.getConnection()) {
            source.setPolicy(QUICK);
            assertThatThrownBy(source::getConnection)
                    .isInstanceOf(SQLTransientConnectionException.class)
                    .hasCauseInstanceOf(PoolException.class)
                    .hasMessageContaining("busy");
            Thread.currentThread().interrupt();
            assertThatThrownBy(source::getConnection)
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("interrupted");
            assertThat(Thread.interrupted()).isTrue();
            assertThat(held.isClosed()).isFalse();
        }
        assertThatThrownBy(source::getConnection).isInstanceOf(SQLNonTransientConnectionException.class);
    }

    @Test
    void anUnreachableServerKeepsTheDriversStateAndCause() {
        SQLException refused = new SQLException("refused", "08S01", 17);
        driver.on("getConnection", () -> {
            throw refused;
        });
        try (var source = new CpoolDataSource(driver.dataSource(), QUICK)) {
            await().untilAsserted(() -> assertThatThrownBy(source::getConnection)
                    .isInstanceOf(SQLTransientConnectionException.class)
                    .hasFieldOrPropertyWithValue("SQLState", "08S01")
                    .hasFieldOrPropertyWithValue("errorCode", 17)
                    .hasCause(refused));
        }
    }

    @Test
    void closedBeforeItStartedItNeverConnects() {
        var source = new CpoolDataSource(driver.dataSource(), Database.ONE);
        source.close();
        assertThatThrownBy(source::getConnection).hasMessageContaining("closed");
        assertThat(driver.calls).isEmpty();
    }

    @Test
    void closeLeavesABorrowedConnectionToItsHolder() throws Exception {
        var source = Database.H2.dataSource();
        try (Connection connection = source.getConnection()) {
            source.close();
            assertThat(Database.query(connection, "SELECT 1")).isEqualTo("1");
        }
    }

    @Test
    void aBorrowThatADrainAbortsAtOnceIsAnSqlException() {
        var source = new CpoolDataSource(driver.dataSource(), Database.ONE);
        source.pool().addListener(new PoolListener() {
            @Override
            public void onBorrow(long waitedNanos) {
                source.pool().close(Duration.ZERO);
            }
        });
        assertThatThrownBy(source::getConnection)
                .isInstanceOf(SQLNonTransientConnectionException.class)
                .hasMessageContaining("closed");
    }

    @Test
    void theFirstBorrowersClassLoaderNeedNotSeeTheDriver() throws Exception {
        try (var source = Database.dataSource("jdbc:h2:mem:loader")) {
            source.setDriverClassName("org.h2.Driver");
            FutureTask<String> borrow = new FutureTask<>(() -> borrowAndQuery(source, "SELECT 1"));
            Thread thread = new Thread(borrow);
            thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
            thread.start();
            assertThat(borrow.get()).isEqualTo("1");
        }
    }

    @Test
    void closeDrains() throws Exception {
        var source = Database.H2.dataSource();
        source.setDrainTimeout(Duration.ofMinutes(1));
        CompletableFuture<Void> closing;
        try (Connection connection = source.getConnection()) {
            closing = CompletableFuture.runAsync(source::close, task -> new Thread(task).start());
            assertThatThrownBy(source::getConnection).hasMessageContaining("closed");
            assertThat(Database.query(connection, "SELECT 1")).isEqualTo("1");
            assertThat(closing).isNotDone();
        }
        assertThat(closing).succeedsWithin(Duration.ofSeconds(20));
    }

    @Test
    void aUrlBesideADriversDataSourceIsRefusedAlsoFromProperties() {
        try (var source = new CpoolDataSource(driver.dataSource())) {
            source.pool();
            assertThatThrownBy(() -> source.settings().change(old -> old.withNamed("url", "jdbc:h2:mem:other")))
                    .hasMessageContaining("takes no url");
            assertThat(source.getUrl()).isNull();
        }
    }
}
