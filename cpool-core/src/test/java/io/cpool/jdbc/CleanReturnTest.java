package io.cpool.jdbc;

import static io.cpool.jdbc.Database.borrowAndRun;
import static io.cpool.jdbc.Database.created;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.jdbc.internal.handle.Handles;
import io.cpool.testing.FaultProxy;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Transactions, setters and open statements: none reaches the next borrower. */
class CleanReturnTest {

    @ParameterizedTest
    @EnumSource
    void unfinishedWorkIsRolledBackBeforeAnySettingIsPutBack(Database db) throws Exception {
        String table = db.newTable();
        try (var source = db.dataSource()) {
            try (Connection connection = source.getConnection()) {
                connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                connection.setAutoCommit(false);
                execute(connection, "INSERT INTO " + table + " VALUES (1)");
                connection.commit();
                execute(connection, "INSERT INTO " + table + " VALUES (2)");
                connection.rollback(connection.setSavepoint());
            }
            assertNextWriteIsCommitted(db, source, table, 1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTransactionOpenedInSqlIsRolledBack(Database db) throws Exception {
        for (String begin : List.of("BEGIN", db == Database.H2 ? "/* c */ begin work" : "-- c\nstart Transaction")) {
            String table = db.newTable();
            try (var source = db.dataSource()) {
                borrowAndRun(source, begin, "INSERT INTO " + table + " VALUES (1)");
                assertNextWriteIsCommitted(db, source, table, 0);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void aTransactionOpenedByAProcedureIsRolledBack(Database db) throws Exception {
        String table = db.newTable();
        db.server()
                .execute("CREATE PROCEDURE p" + table + "() BEGIN SET autocommit = 0; INSERT INTO " + table
                        + " VALUES (1); END");
        try (var source = db.dataSource()) {
            try (Connection connection = source.getConnection()) {
                connection.prepareCall("{call p" + table + "()}").execute();
            }
            assertNextWriteIsCommitted(db, source, table, 0);
        }
    }

    @Test
    void anAbortedTransactionDoesNotReachTheNextBorrower() throws Exception {
        Database db = Database.POSTGRESQL;
        try (var source = db.dataSource()) {
            assertThatThrownBy(() -> borrowAndRun(source, "BEGIN", "SELECT 1/0"))
                    .hasMessageContaining("zero");
            assertNextWriteIsCommitted(db, source, db.newTable(), 0);
        }
    }

    @ParameterizedTest
    @EnumSource
    void workAndSettersThroughAnUnwrappedConnectionAreUndone(Database db) throws Exception {
        String table = db.newTable();
        try (var source = db.dataSource()) {
            List<Object> before;
            try (Connection connection = source.getConnection()) {
                before = settings(connection);
                Connection raw = unwrap(connection);
                raw.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                raw.setAutoCommit(false);
                execute(raw, "INSERT INTO " + table + " VALUES (1)");
            }
            try (Connection connection = source.getConnection()) {
                assertThat(settings(connection)).isEqualTo(before);
                execute(unwrap(connection), "BEGIN", "INSERT INTO " + table + " VALUES (2)");
            }
            assertNextWriteIsCommitted(db, source, table, 0);
        }
    }

    @ParameterizedTest
    @EnumSource
    void everySetterIsUndoneThoughNothingWasConfigured(Database db) throws Exception {
        String other = Database.newName();
        db.server().execute("CREATE SCHEMA " + other);
        for (boolean autoCommit : new boolean[] {true, false}) {
            try (var source = db.dataSource()) {
                source.setAutoCommit(autoCommit);
                List<Object> before;
                try (Connection connection = source.getConnection()) {
                    before = settings(connection);
                    connection.setAutoCommit(true);
                    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                    connection.setReadOnly(true);
                    connection.setCatalog(other);
                    connection.setSchema(db == Database.H2 ? other.toUpperCase(Locale.ROOT) : other);
                    connection.setHoldability(ResultSet.HOLD_CURSORS_OVER_COMMIT
                            + ResultSet.CLOSE_CURSORS_AT_COMMIT
                            - connection.getHoldability());
                    connection.setNetworkTimeout(Runnable::run, 54_321);
                    if (db != Database.H2) {
                        connection.setClientInfo("ApplicationName", "borrower");
                    }
                    if (db == Database.POSTGRESQL || db.hasMySqlsDriver()) {
                        connection.setTypeMap(Map.of("point", String.class));
                    }
                    connection.createStatement().setQueryTimeout(77);
                    connection.setAutoCommit(!autoCommit);
                    assertThat(settings(connection)).isNotEqualTo(before);
                }
                try (Connection connection = source.getConnection()) {
                    if (!autoCommit) {
                        connection.rollback(); // The restoring must have been committed.
                    }
                    assertThat(settings(connection)).isEqualTo(before);
                }
                assertThat(created(source)).isOne();
            }
        }
    }

    @Test
    void setSchemaDoesNotShortenTheSearchPath() throws Exception {
        try (var source = Database.POSTGRESQL.dataSource()) {
            source.setInitSql("SET search_path = public, \"it's\", information_schema");
            try (Connection connection = source.getConnection()) {
                connection.setSchema("pg_catalog");
            }
            assertThat(Database.borrowAndQuery(source, "SHOW search_path"))
                    .isEqualTo("public, \"it's\", information_schema");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void aConnectionThatCannotLeaveItsDatabaseIsRetired(Database db) throws Exception {
        try (var source = db.dataSource()) {
            source.setUrl(source.getUrl().replace("/cpool", "/"));
            try (Connection connection = source.getConnection()) {
                connection.setCatalog("cpool");
            }
            assertThat(Database.borrowAndQuery(source, "SELECT DATABASE()")).isNull();
            borrowAndRun(source, "USE cpool");
            assertThat(Database.borrowAndQuery(source, "SELECT DATABASE()")).isNull();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBorrowThatLeftNothingCostsNoRoundTrip(Database db) throws Exception {
        String table = db.newTable();
        for (boolean autoCommit : new boolean[] {true, false}) {
            try (FaultProxy proxy = db.server().proxy();
                    var source = db.dataSource(proxy)) {
                source.setAutoCommit(autoCommit);
                assertFreeReturn(proxy, source.getConnection());

                // What Spring does for a read-only transaction with an isolation level.
                Connection connection = source.getConnection();
                int isolation = connection.getTransactionIsolation();
                connection.setReadOnly(true);
                connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                connection.setAutoCommit(false);
                if (db == Database.POSTGRESQL) {
                    execute(
                            connection,
                            "SET TRANSACTION READ ONLY",
                            "set local work_mem = '8MB'",
                            "SET CONSTRAINTS ALL DEFERRED");
                }
                query(connection, "SELECT 'BEGIN; SET x' FROM " + table);
                connection.commit();
                connection.setAutoCommit(autoCommit);
                connection.setTransactionIsolation(isolation);
                connection.setReadOnly(false);
                connection.clearWarnings();
                assertFreeReturn(proxy, connection);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void openStatementsAreClosedAndLeadBackToTheHandle(Database db) throws Exception {
        try (var source = db.dataSource()) {
            Connection connection = source.getConnection();
            Statement first = connection.createStatement();
            PreparedStatement second = connection.prepareStatement("SELECT 1");
            ResultSet rows = second.executeQuery();
            ResultSet tables = connection.getMetaData().getTables(null, null, "none", null);
            assertThat(rows.getStatement()).isSameAs(second);
            assertThat(second.getConnection()).isSameAs(connection);
            assertThat(connection.getMetaData().getConnection()).isSameAs(connection);
            assertThat(connection.unwrap(Connection.class)).isSameAs(connection);
            if (tables.getStatement() != null) {
                assertThat(tables.getStatement().getConnection()).isSameAs(connection);
            }
            connection.close();

            assertThat(((Statement) Handles.raw(first)).isClosed()).isTrue();
            assertThat(((Statement) Handles.raw(second)).isClosed()).isTrue();
            assertThat(((ResultSet) Handles.raw(tables)).isClosed()).isTrue();
            assertThatThrownBy(rows::next).hasMessageContaining("went back to the pool");
            borrowAndRun(source, "SELECT 1");
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void aResultLeftStreamingDoesNotBlockTheRollback(Database db) throws Exception {
        String table = db.newTable();
        try (var source = db.dataSource()) {
            try (Connection connection = source.getConnection()) {
                connection.setAutoCommit(false);
                execute(connection, "INSERT INTO " + table + " VALUES (1), (2), (3)");
                Statement statement = connection.createStatement();
                statement.setFetchSize(db.hasMySqlsDriver() ? Integer.MIN_VALUE : 1);
                statement.executeQuery("SELECT n FROM " + table).next();
            }
            assertNextWriteIsCommitted(db, source, table, 0);
        }
    }

    @Test
    void cursorsAndLargeObjectsLeadBackToTheHandleAndEndWithIt() throws Exception {
        try (var source = Database.POSTGRESQL.dataSource()) {
            Connection connection = source.getConnection();
            connection.setAutoCommit(false);
            execute(connection, "DECLARE c CURSOR FOR SELECT 1");
            PreparedStatement statement =
                    connection.prepareStatement("SELECT ?, 'c'::refcursor, lo_from_bytea(0, 'abc')");
            statement.setArray(1, connection.createArrayOf("int4", new Integer[] {1, 2}));
            ResultSet row = statement.executeQuery();
            row.next();
            Array array = (Array) row.getObject(1);
            Blob blob = row.getBlob(3);
            InputStream bytes = blob.getBinaryStream();
            assertThat((Integer[]) array.getArray()).containsExactly(1, 2);
            assertThat(bytes.read()).isEqualTo('a');
            assertThat(((ResultSet) row.getObject(2)).getStatement().getConnection())
                    .isSameAs(connection);
            connection.close();

            assertThatThrownBy(blob::length).isInstanceOf(SQLException.class);
            assertThatThrownBy(bytes::read).isInstanceOf(IOException.class);
            try (Connection next = source.getConnection()) {
                assertThatThrownBy(() -> next.prepareStatement("SELECT ?").setBlob(1, blob))
                        .hasMessageContaining("gone back to the pool");
            }
            borrowAndRun(source, "SELECT 1");
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSecondCloseOrALateAbortCannotTouchTheNextHolder(Database db) throws Exception {
        String table = db.newTable();
        try (var source = db.dataSource()) {
            Connection stale = source.getConnection();
            Statement staleStatement = stale.createStatement();
            stale.close();
            try (Connection next = source.getConnection()) {
                next.setAutoCommit(false);
                execute(next, "INSERT INTO " + table + " VALUES (1)");
                stale.close();
                stale.abort(Runnable::run);
                assertThatThrownBy(stale::rollback).isInstanceOf(SQLException.class);
                assertThatThrownBy(staleStatement::cancel).isInstanceOf(SQLException.class);
                assertThat(source.pool().stats().active()).isOne();
                next.commit();
            }
            assertNextWriteIsCommitted(db, source, table, 1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void thePlainPoolCleansUpToo(Database db) throws Exception {
        String table = db.newTable();
        try (var factory = db.factory(db.server().port()).build();
                var pool = new ConnectionPool<>(factory, Database.ONE)) {
            Statement stale;
            try (PoolEntry<Connection> entry = pool.borrow();
                    Connection connection = entry.resource()) {
                connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                stale = connection.createStatement();
                execute(connection, "BEGIN", "INSERT INTO " + table + " VALUES (1)");
                assertThat(stale.getConnection()).isSameAs(connection);
            }
            pool.run(connection -> {
                assertThatThrownBy(() -> stale.execute("SELECT 1")).isInstanceOf(SQLException.class);
                assertThat(connection.getTransactionIsolation()).isNotEqualTo(Connection.TRANSACTION_SERIALIZABLE);
                execute(connection, "INSERT INTO " + table + " VALUES (2)");
            });
            assertThat(db.rows(table)).isOne();
            assertThat(pool.stats().created()).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource
    void dropAndAbortCommitNothing(Database db) throws Exception {
        String table = db.newTable();
        try (var source = db.dataSource()) {
            PoolEntry<Connection> entry = source.pool().borrow();
            entry.resource().setAutoCommit(false);
            execute(entry.resource(), "INSERT INTO " + table + " VALUES (1)");
            source.pool().drop(entry);

            Connection connection = source.getConnection();
            execute(connection, "BEGIN", "INSERT INTO " + table + " VALUES (2)");
            connection.abort(Runnable::run);
            assertThat(connection.isClosed()).isTrue();

            borrowAndRun(source, "INSERT INTO " + table + " VALUES (1), (2)");
            assertThat(db.rows(table)).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptedThreadCanReturnUnfinishedWork(Database db) throws Exception {
        String table = db.newTable();
        try (var source = db.dataSource()) {
            try (Connection connection = source.getConnection()) {
                execute(connection, "BEGIN", "INSERT INTO " + table + " VALUES (1)");
                Thread.currentThread().interrupt();
            }
            assertThat(Thread.interrupted()).isTrue();
            assertNextWriteIsCommitted(db, source, table, 0);
        }
    }

    @Test
    void theCleanUpThreadEndsWithThePool() throws Exception {
        Thread[] cleaner = new Thread[1];
        FakeDriver driver = new FakeDriver();
        driver.on("rollback", () -> cleaner[0] = Thread.currentThread());
        try (var source = new CpoolDataSource(driver.dataSource(), Database.ONE)) {
            borrowAndRun(source, "BEGIN");
        }
        assertThat(cleaner[0].isDaemon()).isTrue();
        await().atMost(Duration.ofSeconds(3)).until(() -> !cleaner[0].isAlive());
    }

    private static void assertNextWriteIsCommitted(Database db, CpoolDataSource source, String table, int before)
            throws SQLException {
        borrowAndRun(source, "INSERT INTO " + table + " VALUES (99)");
        assertThat(db.rows(table)).isEqualTo(before + 1);
        assertThat(created(source)).as("connections opened").isOne();
    }

    private static void assertFreeReturn(FaultProxy proxy, Connection connection) throws SQLException {
        connection.isValid(5); // Its answer shows that all earlier one-way messages have been counted.
        long before = proxy.requests();
        connection.close();
        assertThat(proxy.requests()).isEqualTo(before);
    }

    private static Connection unwrap(Connection connection) throws SQLException {
        return connection.unwrap(Database.raw(connection).getClass());
    }

    private static List<Object> settings(Connection c) throws SQLException {
        try (Statement statement = c.createStatement()) {
            return Arrays.asList(
                    c.getAutoCommit(),
                    c.isReadOnly(),
                    c.getTransactionIsolation(),
                    c.getCatalog(),
                    c.getSchema(),
                    c.getHoldability(),
                    c.getNetworkTimeout(),
                    c.getTypeMap(),
                    c.getClientInfo(),
                    statement.getQueryTimeout());
        }
    }
}
