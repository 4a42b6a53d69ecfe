package io.cpool.jdbc;

import static io.cpool.jdbc.Database.borrowAndRun;
import static io.cpool.jdbc.Database.created;
import static io.cpool.jdbc.Database.execute;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.Heartbeat;
import io.cpool.PoolPolicy;
import io.cpool.jdbc.ErrorClassifier.Verdict;
import io.cpool.testing.FaultProxy;
import io.cpool.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What an error does to the connection and to the pool. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FailureTest {
    private static final PoolPolicy TWO =
            Database.ONE.toBuilder().maximumPoolSize(2).build();

    @ParameterizedTest
    @EnumSource
    void aFatalErrorRetiresTheConnectionAndHasTheOthersProbed(Database db) throws Exception {
        try (FaultProxy proxy = db.server().proxy();
                var source = db.dataSource(proxy)) {
            source.setPolicy(TWO);
            try (Connection first = source.getConnection()) {
                source.getConnection().close();
                proxy.resetFlows();
                assertThatThrownBy(() -> execute(first, "SELECT 1")).isInstanceOf(SQLException.class);
            }
            // The idle one is dead too, and inside its bypass window.
            borrowAndRun(source, "SELECT 1");
            await().until(() -> source.pool().stats().retired() == 2);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSessionThatTheServerEndedIsRetired(Database db) throws Exception {
        try (var source = db.dataSource()) {
            try (Connection connection = source.getConnection()) {
                String kill = switch (db) {
                    case H2 -> "SELECT ABORT_SESSION(%s)";
                    case POSTGRESQL -> "SELECT pg_terminate_backend(%s, 5000)";
                    case MARIADB, MYSQL_DRIVER, MYSQL -> "KILL %s";
                };
                db.server().execute(kill.formatted(db.id(connection)));
                assertThatThrownBy(() -> execute(connection, "SELECT 1")).isInstanceOf(SQLException.class);
            }
            borrowAndRun(source, "SELECT 1");
            assertThat(created(source)).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aQueryTimeoutOrAConstraintViolationKeepsTheConnection(Database db) throws Exception {
        String insert = "INSERT INTO " + db.newTable() + " VALUES (1)";
        String slow = switch (db) {
            case H2 -> "SELECT MAX(RAND()) FROM SYSTEM_RANGE(1, 100000000000)";
            case POSTGRESQL -> "SELECT pg_sleep(30)";
            case MARIADB, MYSQL_DRIVER -> "SELECT MAX(RAND()) FROM seq_1_to_100000000000";
            case MYSQL -> "SELECT SLEEP(30) FROM information_schema.engines";
        };
        try (var source = db.dataSource()) {
            assertThatThrownBy(() -> borrowAndRun(source, insert, insert)).isInstanceOf(SQLException.class);
            try (Connection connection = source.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.setQueryTimeout(1);
                assertThatThrownBy(() -> statement.execute(slow)).isInstanceOf(SQLException.class);
            }
            borrowAndRun(source, "SELECT 1");
            assertThat(created(source)).isOne();
        }
    }

    @Test
    void aConnectionThatTheDriverClosedIsRetiredWhateverTheError() throws Exception {
        FakeDriver driver = new FakeDriver();
        try (var source = new CpoolDataSource(driver.dataSource(), Database.ONE)) {
            try (Connection connection = source.getConnection()) {
                driver.on("isClosed", () -> true);
                driver.on("commit", () -> {
                    throw new SQLException("no state");
                });
                assertThatThrownBy(connection::commit).hasMessage("no state");
            }
            assertThat(source.pool().stats().retired()).isOne();
        }
    }

    @Test
    void aClassifierCanBePluggedIn() throws Exception {
        Database db = Database.H2;
        String table = db.newTable();
        try (var source = db.dataSource()) {
            source.setErrorClassifier(e -> "22012".equals(e.getSQLState()) ? Verdict.FATAL : Verdict.HARMLESS);
            assertThatThrownBy(
                            () -> borrowAndRun(source, "BEGIN", "INSERT INTO " + table + " VALUES (1)", "SELECT 1/0"))
                    .isInstanceOf(SQLException.class);
            borrowAndRun(source, "SELECT 1");
            assertThat(created(source)).isEqualTo(2);
            assertThat(db.rows(table)).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, BOTH", "MARIADB, BOTH", "MYSQL_DRIVER, NONE"})
    void aServerThatBecameReadOnlyRetiresEveryConnection(Database db, Heartbeat heartbeat) throws Exception {
        boolean postgresql = db == Database.POSTGRESQL;
        String user = Database.newName().substring(0, 16);
        try (TestServer server = TestServer.launch(db.kind);
                var source = db.dataSource(server.port())) {
            server.execute("CREATE TABLE t (n INT)");
            if (!postgresql) { // read_only does not bind an administrator.
                server.execute("GRANT ALL ON cpool.* TO " + user + " IDENTIFIED BY '" + server.password() + "'");
                source.setUsername(user);
            }
            source.setPolicy(TWO.toBuilder().heartbeat(heartbeat).build());
            try (Connection first = source.getConnection()) {
                source.getConnection().close();
                server.execute(
                        postgresql
                                ? new String[] {
                                    "ALTER SYSTEM SET default_transaction_read_only = on", "SELECT pg_reload_conf()"
                                }
                                : new String[] {"SET GLOBAL read_only = 1"});
                await().untilAsserted(() -> assertThatThrownBy(() -> execute(first, "INSERT INTO t VALUES (1)"))
                        .hasMessageContaining("read-only"));
            }
            await().until(() -> source.pool().stats().retired() == 2);
        }
    }

    @Test
    void aFailoverReachesTheIdleConnectionsOfAPlainPool() throws Exception {
        FakeDriver driver = new FakeDriver();
        driver.on("isReadOnly", () -> false);
        driver.on("execute", () -> {
            throw new SQLException("read-only", "25006");
        });
        try (var pool = new ConnectionPool<>(new JdbcConnectionFactory(driver.dataSource()), TWO)) {
            Connection idle;
            try (var first = pool.borrow()) {
                idle = pool.call(connection -> connection);
                assertThatThrownBy(() -> execute(first.resource(), "INSERT")).isInstanceOf(SQLException.class);
            }
            pool.run(connection -> assertThat(connection).isNotSameAs(idle));
            await().until(() -> pool.stats().retired() == 2);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void aWriteRefusedAtTheBorrowersOwnWishIsHarmless(Database db) throws Exception {
        String insert = "INSERT INTO " + db.newTable() + " VALUES (1)";
        try (var source = db.dataSource()) {
            assertThatThrownBy(() -> borrowAndRun(source, "START TRANSACTION READ ONLY", insert))
                    .isInstanceOf(SQLException.class);
            try (Connection connection = source.getConnection()) {
                connection.setReadOnly(true);
                connection.setAutoCommit(false);
                // The oldest driver for MariaDB keeps that setter to itself.
                Throwable refusal = catchThrowable(() -> execute(connection, insert));
                assertThat(refusal != null || db == Database.MARIADB).isTrue();
            }
            borrowAndRun(source, insert);
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWrongPasswordFailsAtOnceWithTheDriversState(Database db) {
        try (var source = db.dataSource()) {
            source.setPassword("not-the-password");
            source.setPolicy(PoolPolicy.builder()
                    .connectionTimeout(Duration.ofMinutes(5))
                    .build());
            SQLException failure =
                    catchThrowableOfType(SQLInvalidAuthorizationSpecException.class, source::getConnection);
            SQLException cause = (SQLException) failure.getCause();
            assertThat(failure.getSQLState()).startsWith("28").isEqualTo(cause.getSQLState());
            assertThat(failure.getErrorCode()).isEqualTo(cause.getErrorCode());
            assertThat(failure.getMessage()).contains(cause.getMessage().substring(0, 20));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void anUnknownDatabaseFailsAtOnce(Database db) {
        try (var source = db.dataSource()) {
            source.setUrl(source.getUrl() + "_typo");
            source.setPolicy(PoolPolicy.builder()
                    .connectionTimeout(Duration.ofMinutes(5))
                    .build());
            assertThatThrownBy(source::getConnection)
                    .isInstanceOf(SQLNonTransientConnectionException.class)
                    .hasMessageContaining("cpool_typo");
        }
    }

    @Test
    void aFailedRollbackIsNotFollowedByAnythingThatCommits() throws Exception {
        FakeDriver driver = new FakeDriver();
        CountDownLatch closed = new CountDownLatch(1);
        try (var source = new CpoolDataSource(driver.dataSource(), Database.ONE)) {
            try (Connection connection = source.getConnection()) {
                connection.setAutoCommit(false);
                execute(connection, "INSERT");
                driver.forget();
                driver.on("rollback", () -> {
                    throw new SQLException("no");
                });
                driver.on("isClosed", () -> driver.names().contains("abort"));
                driver.on("close", () -> {
                    closed.countDown();
                    return null;
                });
            }
            assertThat(closed.await(10, SECONDS)).isTrue();
            assertThat(driver.names()).startsWith("abort").doesNotContain("setAutoCommit", "commit");
        }
    }

    @Test
    void aDriverThatCannotAbortRollsBackBeforeItCloses() throws Exception {
        FakeDriver driver = new FakeDriver();
        try (var factory = new JdbcConnectionFactory(driver.dataSource())) {
            Connection connection = factory.create();
            connection.setAutoCommit(false);
            execute(connection, "INSERT");
            driver.forget();
            factory.close(connection);
            assertThat(driver.names()).endsWith("rollback", "close");
        }
    }
}
