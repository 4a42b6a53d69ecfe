package io.cpool.jdbc;

import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static io.cpool.jdbc.Database.H2;
import static io.cpool.jdbc.Database.MARIADB;
import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.borrowAndRun;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.newName;
import static io.cpool.jdbc.Database.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cpool.KeyedConnectionPool;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** When a borrower holds the one server connection under {@code shareIdle}, and what it gets when it did not. */
class ShareIdleTest {

    private static CpoolDataSource sharing(Database db) {
        CpoolDataSource source = db.dataSource();
        source.setShareIdle(true);
        return source;
    }

    private static boolean isHeld(CpoolDataSource source) {
        return source.pool().stats().active() == 1;
    }

    private static long pins(CpoolDataSource source, Pin reason) {
        return ((JdbcConnectionFactory) source.pool().factory()).pinCount(reason);
    }

    @ParameterizedTest
    @EnumSource
    void itIsHeldOnlyForAStatementAResultOrATransactionThatHasRunOne(Database db) throws Exception {
        String table = db.newTable();
        try (CpoolDataSource source = sharing(db);
                Connection connection = source.getConnection()) {
            assertThat(isHeld(source)).isFalse();
            try (Statement statement = connection.createStatement()) {
                statement.execute("SELECT count(*) FROM " + table);
                assertThat(statement.getConnection()).isSameAs(connection);
                assertThat(isHeld(source)).isTrue();
            }
            assertThat(isHeld(source)).isFalse();

            DatabaseMetaData metaData = connection.getMetaData();
            try (ResultSet unused = metaData.getTableTypes()) {
                assertThat(isHeld(source)).isTrue();
            }
            assertThat(metaData.getConnection()).isSameAs(connection);
            assertThat(metaData.getDatabaseProductName()).isNotEmpty();

            connection.setAutoCommit(false);
            assertThat(isHeld(source)).isFalse();
            execute(connection, "INSERT INTO " + table + " VALUES (1)");
            assertThat(isHeld(source)).isTrue();
            connection.commit();
            assertThat(isHeld(source)).isFalse();

            assertThatThrownBy(() -> execute(connection, "SELEC")).isInstanceOf(SQLException.class);
            assertThat(isHeld(source)).isTrue();
            connection.rollback();
            assertThat(isHeld(source)).isFalse();
            assertThat(db.rows(table)).isOne();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            POSTGRESQL | SET work_mem = '9MB'                         | SESSION_STATE
            POSTGRESQL | SELECT set_config('app.tenant', 'a', false)  | SESSION_STATE
            POSTGRESQL | SET ROLE pg_monitor                          | SESSION_STATE
            POSTGRESQL | BEGIN                                        | SESSION_STATE
            POSTGRESQL | CREATE TEMP TABLE scratch (n INT)            | SESSION_STATE
            POSTGRESQL | SELECT pg_advisory_lock(25)                  | SESSION_STATE
            POSTGRESQL | LISTEN news                                  | SESSION_STATE
            POSTGRESQL | PREPARE p AS SELECT 1                        | SESSION_STATE
            POSTGRESQL | DECLARE c CURSOR WITH HOLD FOR SELECT 1      | SESSION_STATE
            POSTGRESQL | LOAD 'plpgsql'                               | SESSION_STATE
            POSTGRESQL | SELECT f$('a')                               | SESSION_STATE
            POSTGRESQL | SELECT setseed(0.5)                          | LAST_VALUE
            POSTGRESQL | SELECT pg_backend_pid()                      | LAST_VALUE
            MYSQL      | SELECT @a := 1                               | SESSION_STATE
            MYSQL      | SET TRANSACTION READ ONLY                    | SESSION_STATE
            MYSQL      | START TRANSACTION                            | SESSION_STATE
            MYSQL      | USE mysql                                    | SESSION_STATE
            MYSQL      | PREPARE p FROM 'SELECT 1'                    | SESSION_STATE
            MYSQL      | SELECT GET_LOCK('$', 0)                      | SESSION_STATE
            MARIADB    | CREATE TEMPORARY TABLE scratch (n INT)       | SESSION_STATE
            MARIADB    | CALL p$('a')                                 | SESSION_STATE
            MARIADB    | SELECT f$('a')                               | SESSION_STATE
            MARIADB    | SELECT SQL_CALC_FOUND_ROWS 1 LIMIT 0         | LAST_VALUE
            H2         | SET @a = 1                                   | SESSION_STATE
            """)
    void whatTheSessionRemembersPinsItAndIsCounted(Database db, String sql, Pin reason) throws Exception {
        try (CpoolDataSource source = sharing(db)) {
            try (Connection connection = source.getConnection()) {
                execute(connection, sql.contains("$") ? sql.replace("$", db.newTenantRoutines()) : sql);
                execute(connection, "SELECT 1");
                assertThat(isHeld(source)).isTrue();
                assertThat(pins(source, reason)).isOne();
            }
            assertThat(isHeld(source)).isFalse();
        }
    }

    @Test
    void soDoAnUnwrappedObjectALargeObjectAndAnUnknownDatabase() throws Exception {
        try (CpoolDataSource source = sharing(POSTGRESQL)) {
            try (Connection connection = source.getConnection()) {
                assertThat(connection.unwrap(Connection.class)).isSameAs(connection);
                assertThat(isHeld(source)).isFalse();
                connection.unwrap(org.postgresql.PGConnection.class);
                assertThat(pins(source, Pin.UNWRAPPED)).isOne();
            }
            try (Connection connection = source.getConnection()) {
                connection.setAutoCommit(false);
                java.sql.Blob blob;
                try (Statement statement = connection.createStatement()) {
                    ResultSet row = statement.executeQuery("SELECT lo_from_bytea(0, 'abc')");
                    row.next();
                    blob = row.getBlob(1);
                }
                connection.commit();
                assertThat(blob.length()).isEqualTo(3);
                assertThat(pins(source, Pin.LARGE_OBJECT)).isOne();
            }
        }
        try (CpoolDataSource source = Database.dataSource("jdbc:sqlite::memory:")) {
            source.setShareIdle(true);
            try (Connection unused = source.getConnection()) {
                assertThat(isHeld(source)).isTrue();
                assertThat(pins(source, Pin.UNKNOWN)).isOne();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void settersFollowTheBorrowerAndReachNobodyElse(Database db) throws Exception {
        String where = db == POSTGRESQL
                ? "SELECT current_schema()"
                : "SELECT DATABASE(), count(*) FROM cpool." + db.newTable();
        try (CpoolDataSource source = sharing(db);
                Connection mine = source.getConnection();
                Connection other = source.getConnection()) {
            String home = query(other, where);
            mine.setSchema("information_schema");
            mine.setCatalog("information_schema");
            mine.setNetworkTimeout(Runnable::run, 54_321);
            mine.setClientInfo("ApplicationName", "mine");
            mine.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            mine.setReadOnly(true);
            mine.setAutoCommit(false);
            for (int i = 0; i < 3; i++) {
                assertThat(query(other, where)).isEqualTo(home);
                assertThat(other.isReadOnly()).isFalse();
                assertThat(other.getNetworkTimeout()).isZero();
                assertThat(query(mine, where)).isEqualTo("information_schema");
                assertThat(mine.getNetworkTimeout()).isEqualTo(54_321);
                assertThat(mine.getClientInfo("ApplicationName")).isEqualTo("mine");
                assertThat(mine.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_SERIALIZABLE);
                assertThat(mine.isReadOnly()).isTrue();
                mine.rollback();
            }
        }
    }

    @Test
    void soDoTheRarerSettersAndAnAbortEndsOnlyItsOwnBorrow() throws Exception {
        try (CpoolDataSource source = sharing(POSTGRESQL);
                Connection mine = source.getConnection();
                Connection other = source.getConnection()) {
            var info = new Properties();
            info.setProperty("ApplicationName", "mine");
            mine.setClientInfo(info);
            mine.setHoldability(ResultSet.HOLD_CURSORS_OVER_COMMIT);
            mine.setTypeMap(Map.of("point", String.class));

            assertThat(other.getHoldability()).isEqualTo(ResultSet.CLOSE_CURSORS_AT_COMMIT);
            assertThat(other.getTypeMap()).isEmpty();
            assertThat(query(other, "SHOW application_name")).isNotEqualTo("mine");
            assertThat(mine.getHoldability()).isEqualTo(ResultSet.HOLD_CURSORS_OVER_COMMIT);
            assertThat(mine.getTypeMap()).containsOnlyKeys("point");
            assertThat(query(mine, "SHOW application_name")).isEqualTo("mine");

            other.setAutoCommit(false);
            String transaction = query(other, "SELECT txid_current()");
            mine.abort(Runnable::run);
            assertThat(mine.isClosed()).isTrue();
            assertThat(query(other, "SELECT txid_current()")).isEqualTo(transaction);
        }
    }

    private static String newSerialTable(Database db) throws SQLException {
        String table = newName();
        db.server().execute("CREATE TABLE " + table + " (id SERIAL, n INT)");
        return table;
    }

    private static void assertRefused(Connection connection, String sql) {
        assertThatThrownBy(() -> execute(connection, sql)).hasMessageContaining("share-idle");
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, lastval()", "MARIADB, LAST_INSERT_ID()", "MYSQL, @@session.identity"})
    void theLastIdIsTheBorrowersOwnOrAnError(Database db, String last) throws Exception {
        String insert = "INSERT INTO " + newSerialTable(db) + " (n) VALUES (0)";
        try (CpoolDataSource source = sharing(db)) {
            try (Connection connection = source.getConnection()) {
                execute(connection, insert);
                execute(connection, "SELECT 1");
                assertThat(query(connection, "SELECT " + last)).isEqualTo("1");
            }
            try (Connection connection = source.getConnection()) {
                assertRefused(connection, "SELECT " + last);
                connection.setAutoCommit(false);
                for (String id : new String[] {"2", "3"}) {
                    execute(connection, insert);
                    assertThat(query(connection, "SELECT " + last)).isEqualTo(id);
                    connection.commit();
                }
            }
            try (Connection connection = source.getConnection()) {
                connection.setAutoCommit(false);
                execute(connection, insert);
                connection.setAutoCommit(true);
                borrowAndRun(source, insert);
                assertRefused(connection, "SELECT " + last);

                execute(connection, insert.replace("VALUES (0)", "SELECT 0 WHERE false"));
                assertThatThrownBy(() -> query(connection, "SELECT " + last)).isInstanceOf(SQLException.class);
                execute(connection, insert);
                assertThat(query(connection, "SELECT " + last)).isEqualTo("6");
            }
        }
    }

    @Test
    void soIsTheOutcomeOfTheStatementBefore() throws Exception {
        String table = newSerialTable(MARIADB);
        try (CpoolDataSource source = sharing(MARIADB);
                Connection connection = source.getConnection()) {
            for (String sql : new String[] {
                "SELECT ROW_COUNT()",
                "SELECT found_rows ()",
                "SHOW WARNINGS",
                "SELECT @@warning_count",
                "SHOW COUNT(*) ERRORS"
            }) {
                execute(connection, "UPDATE " + table + " SET n = 1");
                assertRefused(connection, sql);
            }
            execute(connection, "SELECT 'ROW_COUNT()' AS row_count, t.n AS identity FROM " + table + " t");
            execute(connection, "CREATE PROCEDURE p" + table + "() SELECT LAST_INSERT_ID(), ROW_COUNT()");

            connection.setAutoCommit(false);
            execute(connection, "INSERT INTO " + table + " (n) VALUES (1), (2)");
            assertThat(query(connection, "SELECT ROW_COUNT()")).isEqualTo("2");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void advancingOneSequenceDoesNotVouchForAnother(Database db) throws Exception {
        String orders = newName();
        db.server().execute("CREATE SEQUENCE " + orders, "CREATE SEQUENCE l" + orders);
        String next = db == POSTGRESQL ? "nextval('%s')" : "NEXTVAL(%s)";
        String last = db == POSTGRESQL ? "currval('%s')" : "LASTVAL(%s)";
        try (CpoolDataSource source = sharing(db);
                Connection connection = source.getConnection()) {
            connection.setAutoCommit(false);
            execute(connection, "SELECT " + next.formatted(orders));
            connection.setAutoCommit(true);
            borrowAndRun(source, "SELECT " + next.formatted(orders));
            assertThatThrownBy(() -> execute(
                            connection, "SELECT " + next.formatted("l" + orders) + ", " + last.formatted(orders)))
                    .hasMessageContaining(db == POSTGRESQL ? "not yet defined" : "share-idle");
        }
    }

    @Test
    void aStatementThatLeavesTheWarningsOrFoundRowsAloneDoesNotMakeThemOwn() throws Exception {
        String table = newSerialTable(MARIADB);
        try (CpoolDataSource source = sharing(MARIADB);
                Connection connection = source.getConnection()) {
            borrowAndRun(source, "SELECT CAST('theirs' AS SIGNED)");
            connection.setAutoCommit(false);
            execute(connection, "DO 1");
            assertRefused(connection, "SHOW WARNINGS");
            execute(connection, "UPDATE " + table + " SET n = 1 WHERE n IN (SELECT 1)");
            assertThat(query(connection, "SHOW WARNINGS")).isNull();
            assertRefused(connection, "SELECT FOUND_ROWS()");
        }
    }

    @Test
    void whatNeedsNoEarlierStatementWorks() throws Exception {
        String table = newSerialTable(POSTGRESQL);
        String last = "currval('" + table + "_id_seq')";
        try (CpoolDataSource source = sharing(POSTGRESQL);
                Connection connection = source.getConnection()) {
            execute(connection, "ALTER TABLE " + table + " ALTER n SET DEFAULT " + last, "SELECT 1 AS load, 2 AS copy");
            Statement closed = connection.createStatement();
            closed.close();
            closed.cancel();
            assertThat(isHeld(source)).isFalse();
            assertThat(query(connection, "INSERT INTO " + table + " (n) VALUES (1) RETURNING " + last))
                    .isEqualTo("1");
        }
    }

    @Test
    void anArrayMadeBeforeItsStatementAndANullCatalogPin() throws Exception {
        try (CpoolDataSource source = sharing(POSTGRESQL)) {
            try (Connection connection = source.getConnection()) {
                connection.createArrayOf("int4", new Object[] {1});
                assertThat(isHeld(source)).isTrue();
            }
            try (Connection connection = source.getConnection()) {
                connection.setCatalog(null);
                assertThat(isHeld(source)).isTrue();
            }
        }
    }

    @Test
    void warningsGoWithTheBorrower() throws Exception {
        try (CpoolDataSource source = sharing(MARIADB);
                Connection connection = source.getConnection()) {
            execute(connection, "DROP TABLE IF EXISTS missing");
            borrowAndRun(source, "SELECT 1");
            assertThat((Throwable) connection.getWarnings()).hasMessageContaining("missing");
            connection.clearWarnings();
            assertThat((Throwable) connection.getWarnings()).isNull();
        }
    }

    @Test
    void aBorrowerCanTimeOutMidwayAndGoOnOrBeClosedWhileItWaits() throws Exception {
        try (CpoolDataSource source = sharing(H2);
                Connection other = source.getConnection()) {
            Connection mine = source.getConnection();
            source.setPolicy(Database.ONE.toBuilder()
                    .connectionTimeout(Duration.ofMillis(50))
                    .build());
            try (Statement unused = other.createStatement()) {
                assertThatThrownBy(() -> query(mine, "SELECT 1")).isInstanceOf(SQLTransientConnectionException.class);
                assertThat(mine.isValid(0)).isFalse();
            }
            Thread.currentThread().interrupt();
            mine.getCatalog();
            assertThat(Thread.interrupted()).isTrue();

            source.setPolicy(Database.ONE);
            Statement open = other.createStatement();
            var waiting = spawn("waiting", () -> query(mine, "SELECT 1"));
            await().until(() -> source.pool().stats().waiting() == 1);
            mine.close();
            open.close();
            assertThatThrownBy(() -> join(waiting)).hasStackTraceContaining("closed");
            assertThat(isHeld(source)).isFalse();
        }
    }

    @Test
    void aKeyedConnectionStaysWithItsKey() throws Exception {
        String name = newName();
        var tenant = new AtomicReference<>("a");
        try (var pool = KeyedConnectionPool.<String, Connection>builder(
                        key -> JdbcConnectionFactory.builder("jdbc:h2:mem:" + name + key)
                                .shareIdle(true)
                                .build())
                .policy(Database.ONE)
                .maximumTotal(1)
                .build()) {
            var source = KeyedDataSource.of(pool, tenant::get);
            try (Connection first = source.getConnection()) {
                tenant.set("b");
                try (Connection second = source.getConnection()) {
                    assertThat(query(second, "SELECT DATABASE()")).endsWith("B");
                    assertThatThrownBy(() -> query(first, "SELECT 1")).hasMessageContaining("belongs to the key a");
                    tenant.set("a");
                    assertThat(query(first, "SELECT DATABASE()")).endsWith("A");
                }
            }
        }
    }
}
