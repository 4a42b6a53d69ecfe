package io.cpool.jdbc;

import static io.cpool.jdbc.Database.MARIADB;
import static io.cpool.jdbc.Database.ONE;
import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.borrowAndQuery;
import static io.cpool.jdbc.Database.borrowAndRun;
import static io.cpool.jdbc.Database.created;
import static io.cpool.jdbc.Database.dataSource;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.newName;
import static io.cpool.jdbc.Database.query;
import static io.cpool.jdbc.Database.raw;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cpool.jdbc.Database.Borrow;
import io.cpool.testing.FaultProxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;

/** State that does not show as a plain SET still does not reach the next borrower. */
class NextBorrowerTest {

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void aTenantThatARoutineSetIsUnset(Database db) throws Exception {
        String name = db.newTenantRoutines();
        List<String> calls = new ArrayList<>(
                List.of("select f%s('a')", "SELECT 1 FROM (SELECT 1 n) t WHERE f%s('a') IS NOT NULL", "CALL p%s('a')"));
        calls.addAll(
                db == POSTGRESQL
                        ? List.of(
                                "SELECT * FROM \"public\".\"f%s\"('a')",
                                "VALUES (f%s('a'))",
                                "DO $$ BEGIN PERFORM f%s('a'); END $$",
                                "select \"pg_catalog\".\"set_config\"('app.tenant', 'a', false)",
                                "select set_config(lower('APP.tenant'), 'a', false)")
                        : List.of("SELECT `cpool`.`f%s`('a')", "DO f%s('a')", "SET @y = f%s('a')", "{call p%s('a')}"));
        try (var source = db.dataSource()) {
            for (String call : calls) {
                for (int twice = 0; twice < 2; twice++) { // The first time, the pool has to ask about the name.
                    try (Connection connection = source.getConnection()) {
                        connection.prepareStatement(call.replace("%s", name)).execute();
                        assertThat(db.tenant(connection)).as(call).isEqualTo("a");
                    }
                    assertThat(db.nextTenant(source)).as(call).isNull();
                }
            }
            try (Connection connection = source.getConnection()) {
                connection
                        .prepareCall("{call " + (db == POSTGRESQL ? "f" : "p") + name + "('a')}")
                        .execute();
            }
            assertThat(db.nextTenant(source)).isNull();
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aFunctionThatDidNotExistAtFirstIsNotRememberedAsHarmless(Database db) throws Exception {
        String name = newName();
        String create = db == POSTGRESQL
                ? "CREATE FUNCTION " + name
                        + "() RETURNS TEXT LANGUAGE sql AS $$ SELECT set_config('app.tenant', 'a', false) $$"
                : "CREATE FUNCTION " + name + "() RETURNS INT RETURN f" + db.newTenantRoutines() + "('a')";
        try (var source = db.dataSource()) {
            assertThatThrownBy(() -> borrowAndRun(source, "SELECT " + name + "()"))
                    .isInstanceOf(SQLException.class);
            borrowAndRun(source, create, "SELECT " + name + "()", "DROP FUNCTION " + name);
            assertThat(db.nextTenant(source)).isNull();
            db.server().execute(create);
            borrowAndRun(source, "SELECT " + name + "()");
            assertThat(db.nextTenant(source)).isNull();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            POSTGRESQL | CREATE TABLE pg_temp.x (n INT)                             | SELECT to_regclass('x')
            POSTGRESQL | SELECT 1 n INTO LOCAL TEMP x                               | SELECT to_regclass('x')
            POSTGRESQL | SET search_path = pg_temp; CREATE TABLE x (n INT)          | SELECT to_regclass('pg_temp.x')
            POSTGRESQL | DO $$ BEGIN EXECUTE 'PREPARE "a""b" AS SELECT 1'; END $$   | SELECT count(*) FROM pg_prepared_statements WHERE from_sql
            POSTGRESQL | UPDATE pg_settings SET setting = '999' WHERE name = 'work_mem' | SHOW work_mem
            POSTGRESQL | SET SESSION AUTHORIZATION pg_monitor                       | SELECT session_user || current_user
            POSTGRESQL | DECLARE c CURSOR WITH HOLD FOR SELECT 1                    | SELECT count(*) FROM pg_cursors WHERE is_holdable
            MARIADB    | SET STATEMENT max_statement_time = 9 FOR SELECT GET_LOCK('sst', 0) | SELECT IS_USED_LOCK('sst')
            MARIADB    | BEGIN NOT ATOMIC SET @x = 1; END                           | SELECT @x
            MARIADB    | SET max_join_size = 5                                      | SELECT CONCAT(@@sql_big_selects, @@max_join_size)
            MARIADB    | SET last_insert_id = 5                                     | SELECT LAST_INSERT_ID()
            MARIADB    | SET timestamp = 5                                          | SELECT NOW() > '2000-01-01'
            MYSQL      | SELECT 1, 2 INTO @x, @y                                    | SELECT @y
            H2         | SET TIME ZONE 'America/Lima'                               | SELECT EXTRACT(TIMEZONE_HOUR FROM CURRENT_TIME)
            H2         | SET NON_KEYWORDS KEY, VALUE                                | SELECT COUNT(*) FROM INFORMATION_SCHEMA.SETTINGS
            H2         | SET LOCK_TIMEOUT 77                                        | SELECT LOCK_TIMEOUT()
            H2         | EXECUTE IMMEDIATE 'SET @"a b" = 1'                         | SELECT @"a b"
            """)
    void isGone(Database db, String change, String look) throws Exception {
        try (var source = db.dataSource()) {
            assertIsGone(source, change, look);
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            PRAGMA foreign_keys(OFF)             | PRAGMA foreign_keys
            PRAGMA case_sensitive_like = 1       | SELECT 'a' LIKE 'A'
            PRAGMA query_only = 1                | PRAGMA query_only
            PRAGMA journal_mode = MEMORY         | PRAGMA journal_mode
            ATTACH ':memory:' AS [it's]          | SELECT COUNT(*) FROM pragma_database_list WHERE name <> 'temp'
            CREATE VIEW temp.v AS SELECT 1       | SELECT COUNT(*) FROM sqlite_temp_master
            """)
    void isGoneFromSqlite(String change, String look, @TempDir Path folder) throws Exception {
        try (var source = dataSource("jdbc:sqlite:" + folder.resolve("db") + "?foreign_keys=true")) {
            assertIsGone(source, change, look);
            try (Connection connection = source.getConnection()) {
                connection.prepareStatement(change).close(); // SQLite runs some of these as it prepares them.
            }
            assertIsGone(source, change, look);
            assertThat(created(source)).isOne();
        }
    }

    private static void assertIsGone(CpoolDataSource source, String change, String look) throws SQLException {
        String before = borrowAndQuery(source, look);
        try (Connection connection = source.getConnection()) {
            execute(connection, change);
            assertThat(query(connection, look)).isNotEqualTo(before);
        }
        assertThat(borrowAndQuery(source, look)).isEqualTo(before);
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void anOutParameterIsGoneEvenIfItsProcedureIsHarmless(Database db) throws Exception {
        String name = newName();
        db.server().execute("CREATE PROCEDURE " + name + "(OUT n INT) SET n = 7");
        for (Set<String> harmless : List.of(Set.<String>of(), Set.of(name))) {
            try (var source = db.dataSource()) {
                source.setHarmlessRoutines(harmless);
                assertIsGone(source, "CALL " + name + "(@out)", "SELECT @out");
            }
        }
    }

    @Test
    void whatAFunctionLeftOnMariaDbIsGoneHoweverItWasRun() throws Exception {
        String name = newName();
        MARIADB.server()
                .execute(
                        "CREATE TABLE " + name + " (n INT PRIMARY KEY) SELECT 1 n",
                        "CREATE FUNCTION calm" + name + "() RETURNS INT RETURN 1",
                        "CREATE FUNCTION sly" + name + "() RETURNS INT RETURN @x := 1",
                        "CREATE FUNCTION loud" + name
                                + "() RETURNS INT BEGIN SET lc_time_names = 'de_DE'; RETURN 1; END",
                        "CREATE FUNCTION fails" + name + "() RETURNS INT BEGIN DO loud" + name
                                + "(); SIGNAL SQLSTATE '45000'; RETURN 1; END");
        String loud = "SELECT loud" + name + "()";
        try (var source = MARIADB.dataSource()) {
            source.setUrl(source.getUrl() + "?allowMultiQueries=true");
            for (Borrow borrow : List.<Borrow>of(
                    c -> execute(c, "SELECT sly" + name + "()"),
                    c -> execute(c, loud, "SELECT calm" + name + "()"),
                    c -> execute(c, loud + "; SELECT 1"),
                    c -> c.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE)
                            .executeQuery("SELECT n FROM " + name + " WHERE loud" + name + "() = n")
                            .next(),
                    c -> assertThatThrownBy(() -> execute(c, "SELECT fails" + name + "()"))
                            .isInstanceOf(SQLException.class),
                    c -> {
                        try (Statement streaming = c.createStatement()) {
                            streaming.setFetchSize(1);
                            streaming.executeQuery(loud + " FROM seq_1_to_9");
                        }
                    },
                    c -> {
                        try (Statement batch = c.createStatement()) {
                            batch.addBatch("DO loud" + name + "()");
                            batch.addBatch("DO 1");
                            batch.executeBatch();
                        }
                    })) {
                borrowAndRun(source, "SELECT calm" + name + "()");
                try (Connection connection = source.getConnection()) {
                    borrow.run(connection);
                }
                assertThat(borrowAndQuery(source, "SELECT CONCAT_WS('', @x, @@lc_time_names)"))
                        .isEqualTo("en_US");
            }
        }
    }

    @Test
    void notificationsQueuedInTheDriverAreGone() throws Exception {
        try (var source = POSTGRESQL.dataSource()) {
            borrowAndRun(source, "LISTEN news", "NOTIFY news, 'secret'");
            try (Connection connection = source.getConnection()) {
                assertThat(connection.unwrap(PGConnection.class).getNotifications())
                        .isEmpty();
            }
        }
    }

    @Test
    void aDeclaredTemporaryTableIsGoneFromDerby() throws Exception {
        System.setProperty("derby.stream.error.file", "target/derby.log");
        try (var source = dataSource("jdbc:derby:memory:declared;create=true")) {
            borrowAndRun(source, "DECLARE GLOBAL TEMPORARY TABLE t (n INT) NOT LOGGED", "SELECT * FROM SESSION.t");
            assertThatThrownBy(() -> borrowAndRun(source, "SELECT * FROM SESSION.t"))
                    .hasMessageContaining("does not exist");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            Oracle               | false | 2 | CREATE PRIVATE TEMPORARY TABLE ora$ptt_t (n INT)
            Oracle               | true  | 2 | BEGIN dbms_session.set_identifier(?); END;
            Oracle               | false | 1 | ALTER SESSION SET CURRENT_SCHEMA = other
            DB2/LINUXX8664       | false | 2 | DECLARE GLOBAL TEMPORARY TABLE t (n INT)
            Microsoft SQL Server | false | 2 | CREATE TABLE #t (n INT)
            Microsoft SQL Server | true  | 2 | CREATE TABLE ##t (n INT)
            Microsoft SQL Server | false | 2 | EXECUTE AS USER = 'a'
            Microsoft SQL Server | false | 2 | OPEN SYMMETRIC KEY k DECRYPTION BY CERTIFICATE c
            Microsoft SQL Server | true  | 2 | {call sp_set_session_context(?, ?)}
            Microsoft SQL Server | true  | 2 | EXEC sp_getapplock ?, 'Exclusive', 'Session'
            Microsoft SQL Server | true  | 2 | SET CONTEXT_INFO 0x01
            Microsoft SQL Server | false | 2 | SELECT 1 AS [it's]; SET LANGUAGE French
            Microsoft SQL Server | true  | 1 | SET NOCOUNT ON; INSERT INTO t VALUES (?)
            Microsoft SQL Server | true  | 1 | DECLARE @x int; SET @x = ?
            Microsoft SQL Server | true  | 1 | SELECT 1 n INTO #t
            """)
    void aStandInIsReplacedOnlyForWhatOutlastsTheStatement(
            String product, boolean prepared, int connections, String sql) throws Exception {
        try (var source = new CpoolDataSource(FakeDriver.of(product).dataSource(), ONE)) {
            try (Connection connection = source.getConnection()) {
                assertThat(
                                prepared
                                        ? connection.prepareStatement(sql).execute()
                                        : connection.createStatement().execute(sql))
                        .isTrue();
            }
            source.getConnection().close();
            assertThat(created(source)).isEqualTo(connections);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL_DRIVER"})
    void aDriverThatSplitsReadsFromWritesIsCleanOnBothSessions(Database db) throws Exception {
        String routine = db.newTenantRoutines();
        try (FaultProxy reader = db.server().proxy();
                var source = db.dataSource()) {
            String hosts = "//127.0.0.1:" + db.server().port() + ",localhost:" + reader.port() + "/cpool";
            source.setUrl(
                    switch (db) {
                        case POSTGRESQL ->
                            "jdbc:aws-wrapper:postgresql:" + hosts
                                    + "?wrapperPlugins=readWriteSplitting&singleWriterConnectionString=true";
                        case MARIADB -> "jdbc:mariadb:replication:" + hosts;
                        default -> "jdbc:mysql:replication:" + hosts;
                    });
            for (String sql : List.of(db.setTenant("'A'"), "SELECT f" + routine + "('A')")) {
                for (boolean switchesBack : new boolean[] {false, true}) {
                    try (Connection connection = source.getConnection()) {
                        String writer = db.id(connection);
                        connection.setReadOnly(true);
                        assertThat(db.id(connection)).isNotEqualTo(writer);
                        execute(connection, sql);
                        connection.setReadOnly(!switchesBack);
                    }
                    try (Connection connection = source.getConnection()) {
                        assertThat(db.tenant(connection)).isNull();
                        connection.setReadOnly(true);
                        assertThat(db.tenant(connection)).isNull();
                    }
                }
                if (db == POSTGRESQL || sql.startsWith("SET")) {
                    assertThat(created(source)).as(sql).isOne();
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void sqlThroughAnUnwrappedConnectionIsUndone(Database db) throws Exception {
        try (var source = db.dataSource()) {
            for (boolean thenThroughTheHandle : new boolean[] {false, true}) {
                try (Connection connection = source.getConnection()) {
                    execute(connection.unwrap(raw(connection).getClass()), db.setTenant("'a'"));
                    if (thenThroughTheHandle) {
                        execute(connection, "SELECT 1");
                    }
                }
                assertThat(db.nextTenant(source)).isNull();
            }
            assertThat(created(source)).isOne();
        }
    }

    @Test
    void theDriversOwnOptionsGoBackAndAnUnfinishedCopyIsNotWaitedFor() throws Exception {
        String table = POSTGRESQL.newTable();
        try (var source = POSTGRESQL.dataSource()) {
            source.setPolicy(
                    ONE.toBuilder().validationTimeout(Duration.ofHours(1)).build());
            try (Connection connection = source.getConnection()) {
                connection.unwrap(PGConnection.class).setDefaultFetchSize(7);
            }
            try (Connection connection = source.getConnection()) {
                assertThat(connection.unwrap(PGConnection.class).getDefaultFetchSize())
                        .isZero();
                connection.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY " + table + " FROM STDIN");
            }
            assertThat(borrowAndQuery(source, "SELECT COUNT(*) FROM " + table)).isEqualTo("0");
        }
    }

    @Test
    void aTransactionThatAValueOpenedIsRolledBack() throws Exception {
        String table = POSTGRESQL.newTable();
        try (var source = POSTGRESQL.dataSource()) {
            source.setAutoCommit(false);
            try (Connection connection = source.getConnection()) {
                ResultSetMetaData columns;
                try (Statement statement = connection.createStatement()) {
                    columns = statement.executeQuery("SELECT * FROM " + table).getMetaData();
                }
                connection.commit();
                columns.isNullable(1); // The driver asks the server.
            }
            try (Connection connection = source.getConnection()) {
                connection.setReadOnly(true); // It refuses this inside a transaction.
                assertThat(connection.isReadOnly()).isTrue();
            }
        }
    }
}
