package io.cpool.jdbc.keyed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionFactory;
import io.cpool.KeyedConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.jdbc.ErrorClassifier.Verdict;
import io.cpool.jdbc.JdbcConnectionFactory;
import io.cpool.jdbc.KeyedDataSource;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLNonTransientException;
import java.sql.SQLTransientConnectionException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.h2.jdbc.JdbcConnection;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyedDataSourceTest {
    private final String prefix = "jdbc:h2:mem:" + UUID.randomUUID();
    private final KeyedConnectionPool<String, Connection> pool = KeyedConnectionPool.builder(this::adapter)
            .name("tenants")
            .policy(PoolPolicy.builder().maximumPoolSize(1).build())
            .build();
    private @Nullable String tenant = "acme";
    private final KeyedDataSource source = KeyedDataSource.of(pool, () -> tenant);

    private ConnectionFactory<Connection> adapter(String key) throws SQLException {
        return switch (key) {
            case "nobody" -> throw new IllegalArgumentException("No such tenant");
            case "later" -> throw new SQLTransientConnectionException("The directory is busy");
            default ->
                JdbcConnectionFactory.builder(prefix + key)
                        .errorClassifier(error -> Verdict.READ_ONLY)
                        .build();
        };
    }

    @AfterEach
    void close() {
        pool.close();
    }

    private String ask(String key, String sql) throws SQLException {
        tenant = key;
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            assertThat(row.next()).isTrue();
            return row.getString(1);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:h2:mem:evicted-%s",
                "jdbc:sqlite::memory:",
                "jdbc:sqlite:file:evicted-%s?mode=memory&cache=shared"
            })
    void aDatabaseInMemoryOutlivesTheConnectionsThatOtherKeysTake(String url) throws SQLException {
        try (var one = KeyedConnectionPool.builder((String key) -> new JdbcConnectionFactory(url.formatted(key)))
                .policy(PoolPolicy.builder().maximumPoolSize(1).build())
                .maximumTotal(1)
                .build()) {
            for (String key : List.of("a", "b")) {
                one.run(key, connection -> connection.createStatement().execute("CREATE TABLE " + key + " (n INT)"));
            }
            assertThat(one.keyCount()).isEqualTo(2);
            int rows =
                    one.call("a", connection -> connection.createStatement().executeUpdate("INSERT INTO a VALUES (1)"));
            assertThat(rows).isOne();

            one.remove("b");
            await().until(() -> one.keyCount() == 1);
        }
    }

    @Test
    void eachBorrowGoesToTheCurrentKey() throws SQLException {
        assertThat(ask("acme", "SELECT DATABASE()")).endsWith("ACME");
        assertThat(ask("globex", "SELECT DATABASE()")).endsWith("GLOBEX");
        assertThat(ask("acme", "SELECT DATABASE()")).endsWith("ACME");
        assertThat(pool.stats().created()).isEqualTo(2);
    }

    @Test
    void aClosedHandleCannotReachTheNextBorrow() throws SQLException {
        Connection first = source.getConnection();
        first.setAutoCommit(false);
        first.close();
        try (Connection second = source.getConnection()) {
            first.close();
            first.abort(Runnable::run);
            assertThatThrownBy(first::createStatement).isInstanceOf(SQLException.class);
            assertThat(second.getAutoCommit()).isTrue();
            assertThat(pool.stats().active()).isOne();
        }
    }

    @Test
    void withNoKeyItThrowsThoughAConnectionIsIdle() throws SQLException {
        source.getConnection().close();
        tenant = null;
        assertThatThrownBy(source::getConnection)
                .isInstanceOf(SQLNonTransientConnectionException.class)
                .hasMessageContaining("Pool 'tenants' has no current key");
        assertThat(pool.stats().borrowed()).isOne();
    }

    @Test
    void anUnknownKeyIsNotWorthARetry() {
        tenant = "nobody";
        assertThatThrownBy(source::getConnection)
                .isInstanceOf(SQLNonTransientConnectionException.class)
                .hasRootCauseMessage("No such tenant");
    }

    @Test
    void aLookupThatFailedForNowIsWorthARetry() {
        tenant = "later";
        assertThatThrownBy(source::getConnection).isInstanceOf(SQLTransientConnectionException.class);
    }

    @Test
    void anExhaustedKeyIsWorthARetry() throws SQLException {
        try (Connection held = source.getConnection()) {
            pool.reconfigure(pool.policy().toBuilder()
                    .connectionTimeout(Duration.ofMillis(50))
                    .build());
            assertThatThrownBy(source::getConnection).isInstanceOf(SQLTransientConnectionException.class);
            assertThat(held.isClosed()).isFalse();
        }
    }

    @Test
    void abortRetiresTheConnection() throws SQLException {
        ask("acme", "SELECT 1");
        Connection connection = source.getConnection();
        connection.abort(Runnable::run);
        assertThat(connection.isClosed()).isTrue();
        assertThat(pool.stats().active()).isZero();
        ask("acme", "SELECT 1");
        assertThat(pool.stats().created()).isEqualTo(2);
    }

    @Test
    void aFailoverRotatesOnlyTheKeyThatWasBorrowed() throws SQLException {
        ask("globex", "SELECT 1");
        tenant = "acme";
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            tenant = null;
            assertThatThrownBy(() -> statement.execute("DELETE FROM missing")).isInstanceOf(SQLException.class);
        }
        ask("globex", "SELECT 1");
        assertThat(pool.stats().created()).isEqualTo(2);
        ask("acme", "SELECT 1");
        assertThat(pool.stats().created()).isEqualTo(3);
    }

    @Test
    void aHandleRefusesNewWorkForAnotherKeyButCanFinishItsOwn() throws SQLException {
        try (Connection connection = source.getConnection()) {
            connection.setAutoCommit(false);
            Statement plain = connection.createStatement();
            PreparedStatement prepared = connection.prepareStatement("SELECT DATABASE()");
            DatabaseMetaData metaData = connection.getMetaData();
            Savepoint savepoint = connection.setSavepoint();
            ResultSet open = prepared.executeQuery();

            tenant = "globex?password=hush";
            for (ThrowingCallable work : List.<ThrowingCallable>of(
                    connection::createStatement,
                    () -> connection.prepareStatement("SELECT 1"),
                    () -> connection.prepareCall("CALL 1"),
                    connection::setSavepoint,
                    connection::getCatalog,
                    () -> connection.unwrap(JdbcConnection.class),
                    () -> plain.executeQuery("SELECT 1"),
                    () -> plain.addBatch("SELECT 1"),
                    plain::executeBatch,
                    prepared::addBatch,
                    () -> connection.setSchema("PUBLIC"),
                    prepared::execute,
                    prepared::executeUpdate,
                    open::deleteRow,
                    metaData::getSchemas)) {
                assertThatThrownBy(work)
                        .isInstanceOf(SQLNonTransientException.class)
                        .hasMessageContainingAll("'tenants'", "key acme", "now globex?password=***");
            }
            assertThat(open.next() ? open.getString(1) : null).endsWith("ACME");
            connection.rollback(savepoint);
            connection.commit();
            connection.setAutoCommit(true);

            for (String allowed : Arrays.asList(null, "acme")) {
                tenant = allowed;
                assertThat(prepared.execute()).isTrue();
            }
            tenant = "globex";
        }
        assertThat(ask("acme", "SELECT DATABASE()")).endsWith("ACME");
        assertThat(pool.stats().created())
                .as("a refusal is not the driver's error")
                .isOne();
    }

    @Test
    void aSupplierThatThrowsMeansNoKeyToAHandle() throws SQLException {
        var strict = KeyedDataSource.of(pool, () -> Objects.requireNonNull(tenant));
        try (Connection connection = strict.getConnection()) {
            tenant = null;
            assertThat(connection.getCatalog()).endsWith("ACME");
        }
    }

    @Test
    void viewsWithFixedKeysServeTwoTenantsAtOnce() throws SQLException {
        try (Connection current = source.getConnection();
                Connection other = KeyedDataSource.of(pool, () -> "globex").getConnection()) {
            assertThat(current.getCatalog()).endsWith("ACME");
            assertThat(other.getCatalog()).endsWith("GLOBEX");
        }
    }

    @Test
    void itIsAViewOfThePool() throws SQLException {
        assertThat(source.unwrap(KeyedDataSource.class).pool()).isSameAs(pool);
        assertThat(source).hasToString("KeyedDataSource[tenants]");
        source.setLoginTimeout(7);
        assertThat(pool.policy().connectionTimeout()).hasSeconds(7);
        assertThatThrownBy(() -> source.getConnection("a", "b")).isInstanceOf(SQLFeatureNotSupportedException.class);
        pool.close();
        assertThatThrownBy(source::getConnection)
                .isInstanceOfSatisfying(
                        SQLNonTransientConnectionException.class,
                        error -> assertThat(error.getSQLState()).isEqualTo("08003"));
    }
}
