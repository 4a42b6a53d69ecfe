package io.cpool.jdbc;

import static io.cpool.jdbc.Database.MARIADB;
import static io.cpool.jdbc.Database.MYSQL;
import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.borrowAndRun;
import static io.cpool.jdbc.Database.created;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.newName;
import static io.cpool.jdbc.Database.query;
import static io.cpool.jdbc.Database.raw;
import static io.cpool.jdbc.Database.requests;
import static java.sql.Connection.TRANSACTION_SERIALIZABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cpool.jdbc.Database.Borrow;
import io.cpool.testing.FaultProxy;
import io.cpool.testing.PgBouncer;
import io.cpool.testing.TestServer;
import io.cpool.testing.TestServer.Kind;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Auto-commit, read-only and isolation that stay in the session between borrowers. */
class ModesTest {

    /** Does what Spring does for a read-only, serializable transaction. */
    private static Borrow read(String... statements) {
        return connection -> {
            connection.setReadOnly(true);
            int isolation = connection.getTransactionIsolation();
            connection.setTransactionIsolation(TRANSACTION_SERIALIZABLE);
            boolean autoCommit = connection.getAutoCommit();
            connection.setAutoCommit(false);
            for (String sql : statements) {
                execute(connection, sql);
            }
            connection.commit();
            connection.setAutoCommit(autoCommit);
            connection.setTransactionIsolation(isolation);
            connection.setReadOnly(false);
        };
    }

    private static void borrow(CpoolDataSource source, Borrow borrow) throws SQLException {
        try (Connection connection = source.getConnection()) {
            borrow.run(connection);
        }
    }

    private static void probe(CpoolDataSource source) {
        source.pool().check(Duration.ofSeconds(30)).join();
    }

    /** Fails if any session has a lock on the table. On PostgreSQL, a snapshot's transaction would have one. */
    private static void assertUnlocked(Database db, String table) throws SQLException {
        db.server()
                .execute(
                        db == POSTGRESQL ? "SET lock_timeout = 1000" : "SET lock_wait_timeout = 1",
                        db == POSTGRESQL ? "TRUNCATE " + table : "LOCK TABLES " + table + " WRITE");
    }

    @ParameterizedTest
    @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
    void aTransactionSendsOnlyItsWorkAndItsEnd(Database db) throws Exception {
        String select = "SELECT n FROM " + db.newTable();
        try (FaultProxy proxy = db.server().proxy();
                CpoolDataSource source = db.dataSource(proxy)) {
            assertThat(requests(proxy, source, read())).isZero();
            Borrow abandoned = connection -> {
                connection.setReadOnly(true);
                connection.setAutoCommit(false);
                execute(connection, select);
            };
            // The oldest pgjdbc writes BEGIN apart without waiting for its answer, which the proxy may count.
            for (Borrow borrow : List.of(read(select), abandoned)) {
                await().pollInSameThread()
                        .pollInterval(Duration.ofMillis(1))
                        .atMost(Duration.ofSeconds(60))
                        .untilAsserted(() ->
                                assertThat(requests(proxy, source, borrow)).isEqualTo(2));
            }

            long before = proxy.requests();
            probe(source);
            assertThat(proxy.requests() - before).as("a probe").isOne();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aTenantsDatabaseOrVariableLeavesTheModesInPlace(Database db) throws Exception {
        String select = "SELECT n FROM cpool." + db.newTable();
        try (FaultProxy proxy = db.server().proxy();
                CpoolDataSource source = db.dataSource(proxy)) {
            assertThat(requests(proxy, source, connection -> {
                        connection.setCatalog("mysql");
                        read(select).run(connection);
                    }))
                    .isEqualTo(4);
            assertThat(requests(proxy, source, read(db.setTenant("'a'"), select)))
                    .isEqualTo(3);
            assertThat(db.nextTenant(source)).isNull();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, '', ''",
        "MARIADB, '', ''",
        "MARIADB, '', ENGINE=MyISAM",
        "MYSQL, '', ENGINE=MyISAM",
        "MYSQL, ?useLocalTransactionState=true, ENGINE=MyISAM"
    })
    void anIdleConnectionHoldsNoLockAlsoAfterATestQuery(Database db, String options, String engine) throws Exception {
        String table = newName();
        db.server().execute("CREATE TABLE " + table + " (n INT) " + engine);
        for (boolean autoCommit : new boolean[] {true, false}) {
            try (CpoolDataSource source = db.dataSource()) {
                source.setUrl(source.getUrl() + options);
                source.setAutoCommit(autoCommit);
                source.setTestQuery("SELECT n FROM " + table);
                borrow(source, read("SELECT n FROM " + table));
                assertUnlocked(db, table);
                probe(source);
                assertUnlocked(db, table);
                assertThat(created(source)).isOne();
            }
        }
    }

    /** The oldest driver of MariaDB never tells the server of read-only, on any pool. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void theServerEnforcesReadOnlyAndNeitherThatNorAModeLeftInPlaceIsAFailover(Database db) throws Exception {
        String table = db.newTable();
        try (CpoolDataSource source = db.dataSource()) {
            source.setTestQuery("DELETE FROM " + table + " WHERE n < 0");
            for (int n = 1; n <= 3; n++) {
                // No driver takes this for a write.
                assertThatThrownBy(() -> borrow(source, read("SELECT n FROM " + table + " FOR UPDATE")))
                        .hasFieldOrPropertyWithValue("SQLState", "25006");
                borrow(source, read("SELECT n FROM " + table));
                borrowAndRun(source, "INSERT INTO " + table + " VALUES (" + n + ")");
                assertThat(db.rows(table)).isEqualTo(n);
                borrow(source, read("SELECT n FROM " + table));
                probe(source);
            }
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"CHAIN", "RELEASE"})
    void thePoolsOwnRollbackNeitherChainsNorDisconnects(String completion) throws Exception {
        try (CpoolDataSource source = MARIADB.dataSource()) {
            source.setAutoCommit(false);
            source.setInitSql("SET completion_type = '" + completion + "'");
            borrow(source, read("SELECT 1"));
            assertThat(Database.borrowAndQuery(source, "SELECT @@in_transaction"))
                    .isEqualTo("0");
        }
    }

    @Test
    void aBorrowThatRanNothingIsNotRolledBack() throws Exception {
        try (FaultProxy proxy = MARIADB.server().proxy();
                CpoolDataSource source = MARIADB.dataSource(proxy)) {
            source.setAutoCommit(false);
            assertThat(requests(proxy, source, c -> c.getMetaData().getDatabaseProductName()))
                    .isZero();
        }
    }

    @Test
    void aLargeObjectsStreamReadsInTheBorrowersMode() throws Exception {
        String table = newName();
        MYSQL.server()
                .execute(
                        "CREATE TABLE " + table + " (n INT PRIMARY KEY, b BLOB)",
                        "INSERT INTO " + table + " VALUES (1, 'ab')");
        try (CpoolDataSource source = MYSQL.dataSource()) {
            source.setUrl(source.getUrl() + "?emulateLocators=true");
            try (Connection connection = source.getConnection()) {
                connection.setAutoCommit(false);
                InputStream stream;
                try (Statement statement = connection.createStatement()) {
                    ResultSet row = statement.executeQuery("SELECT n, 'b' AS b FROM " + table);
                    row.next();
                    stream = row.getBlob(2).getBinaryStream();
                }
                connection.commit();
                connection.setAutoCommit(true);
                assertThat(stream.read()).isEqualTo('a');
            }
            assertUnlocked(MYSQL, table);
        }
    }

    @Test
    void aLevelIsSetAlthoughItWasTheDefaultBeforeAReload() throws Exception {
        try (TestServer server = TestServer.launch(Kind.POSTGRESQL);
                CpoolDataSource source = Database.dataSource(server.jdbcUrl())) {
            source.setUsername(server.user());
            source.setPassword(server.password());
            source.getConnection().close();
            server.execute("ALTER SYSTEM SET default_transaction_isolation = serializable", "SELECT pg_reload_conf()");
            try (Connection connection = source.getConnection()) {
                await().pollInSameThread()
                        .until(() -> connection.getTransactionIsolation() == TRANSACTION_SERIALIZABLE);
                connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
                assertThat(query(connection, "SHOW transaction_isolation")).isEqualTo("read committed");
            }
        }
    }

    private static void assertEachCallReachesTheDriver(CpoolDataSource source) throws SQLException {
        try (source;
                Connection connection = source.getConnection()) {
            connection.setTransactionIsolation(TRANSACTION_SERIALIZABLE);
            assertThat(raw(connection).getTransactionIsolation()).isEqualTo(TRANSACTION_SERIALIZABLE);
            connection.setAutoCommit(false);
            assertThat(raw(connection).getAutoCommit()).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MARIADB, jdbc:mariadb:sequential:, ''",
        "MYSQL, jdbc:mysql:loadbalance:, ''",
        "MYSQL, jdbc:mysql:, ?autoReconnect=yes",
        "MYSQL, jdbc:mysql:, ?sessionVariables=completion_type=1"
    })
    void aDriverThatRoutesOrReconnectsOrAServerThatChainsGetsEachCall(Database db, String scheme, String options)
            throws Exception {
        CpoolDataSource source = db.dataSource();
        source.setUrl(source.getUrl().replaceFirst("jdbc:\\w+:", scheme) + options);
        assertEachCallReachesTheDriver(source);
    }

    @Test
    void soDoesPgBouncer() throws Exception {
        try (var bouncer = new PgBouncer(POSTGRESQL.server(), "session", "")) {
            assertEachCallReachesTheDriver(POSTGRESQL.dataSource(bouncer.port()));
        }
    }

    @Test
    void withNeverAModeThatSqlHasLeftIsNotTakenForTheFirst() throws Exception {
        try (CpoolDataSource source = MYSQL.dataSource()) {
            source.setSessionReset(SessionReset.NEVER);
            borrowAndRun(source, "SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE");
            borrow(source, connection -> {
                connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
                assertThat(query(connection, "SELECT @@transaction_isolation")).isEqualTo("REPEATABLE-READ");
            });
        }
    }
}
