package io.cpool.jdbc;

import static io.cpool.jdbc.Database.MARIADB;
import static io.cpool.jdbc.Database.MYSQL_DRIVER;
import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.borrowAndQuery;
import static io.cpool.jdbc.Database.borrowAndRun;
import static io.cpool.jdbc.Database.created;
import static io.cpool.jdbc.Database.dataSource;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.newName;
import static io.cpool.jdbc.Database.query;
import static io.cpool.jdbc.Database.raw;
import static io.cpool.jdbc.Database.undone;
import static org.assertj.core.api.Assertions.assertThat;

import com.mysql.cj.jdbc.JdbcConnection;
import io.cpool.PoolEntry;
import io.cpool.testing.PgBouncer;
import io.cpool.testing.TestServer;
import io.cpool.testing.TestServer.Kind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An undo goes back to the state in which the pool received the connection, whoever set that up. */
class BaselineTest {

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void textIsStoredWholeAfterEveryKindOfUndo(Database db) throws Exception {
        String table = newName();
        String routine = db.newTenantRoutines();
        db.server().execute("CREATE TABLE " + table + " (t VARCHAR(9)) CHARACTER SET utf8mb4");
        try (var source = db.dataSource()) {
            for (String sql : List.of(
                    "SET @x=1",
                    "SELECT GET_LOCK('" + table + "', 0)",
                    "SET NAMES utf8mb3",
                    "CALL p" + routine + "('a')")) {
                borrowAndRun(source, sql);
                borrowAndRun(source, "DELETE FROM " + table, "INSERT INTO " + table + " VALUES ('Zoë')");
                assertThat(borrowAndQuery(source, "SELECT HEX(t) FROM " + table))
                        .as(sql)
                        .isEqualTo("5A6FC3AB");
                assertThat(borrowAndQuery(source, "SELECT t FROM " + table))
                        .as(sql)
                        .isEqualTo("Zoë");
            }
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"session", "transaction"})
    void theTimeZoneSurvivesBehindPgBouncer(String mode) throws Exception {
        String routine = POSTGRESQL.newTenantRoutines();
        try (var bouncer = new PgBouncer(POSTGRESQL.server(), mode, "pool_size=1");
                var source = POSTGRESQL.dataSource(bouncer.port())) {
            for (String sql : List.of(
                    "SET work_mem = '8MB'", "SET TIME ZONE 'UTC'", "DISCARD ALL", "SELECT f" + routine + "('a')")) {
                borrowAndRun(source, sql);
                assertThat(borrowAndQuery(source, "SELECT timestamptz '2020-01-01 20:00Z'::date"))
                        .as(sql)
                        .isEqualTo("2020-01-02");
            }
            assertThat(created(source))
                    .as("one more in place of each full reset")
                    .isEqualTo(3);
        }
    }

    @Test
    void anotherClientOfPgBouncerKeepsWhatItsConnectQuerySet() throws Exception {
        String routine = POSTGRESQL.newTenantRoutines();
        String options =
                "pool_size=1 connect_query='SET search_path = a, public; SET statement_timeout = 9000; SET app.region = eu'";
        try (var bouncer = new PgBouncer(POSTGRESQL.server(), "transaction", options);
                var source = POSTGRESQL.dataSource(bouncer.port());
                var other = POSTGRESQL.dataSource(bouncer.port())) {
            for (String sql : List.of(
                    "SELECT pg_advisory_lock(1), pg_advisory_unlock(1)",
                    "CREATE TEMP TABLE t (n INT)",
                    "SELECT f" + routine + "('a')")) {
                borrowAndRun(source, sql);
                assertThat(borrowAndQuery(
                                other,
                                "SELECT concat_ws('|', current_setting('search_path'),"
                                        + " current_setting('statement_timeout'), current_setting('app.region'))"))
                        .as(sql)
                        .isEqualTo("a, public|9s|eu");
            }
        }
    }

    @Test
    void aConnectQueryThatMakesOnlyACustomSettingIsNotLostToARoutine() throws Exception {
        String routine = POSTGRESQL.newTenantRoutines();
        String options = "pool_size=1 connect_query='SET app.region = eu'";
        try (var bouncer = new PgBouncer(POSTGRESQL.server(), "transaction", options);
                var source = POSTGRESQL.dataSource(bouncer.port())) {
            borrowAndRun(source, "SELECT f" + routine + "('a')");

            assertThat(borrowAndQuery(source, "SELECT current_setting('app.region')"))
                    .isEqualTo("eu");
        }
    }

    @Test
    void aRoleThatTheUsersDataSourceSetIsNeverWidened() throws Exception {
        String routine = POSTGRESQL.newTenantRoutines();
        try (var source = POSTGRESQL.setUpBy("SET work_mem = '5MB'", "SET ROLE pg_monitor")) {
            List<String> inPlace =
                    List.of("SET work_mem='8MB'", "RESET ROLE", "SELECT pg_advisory_lock(2)", "LISTEN a");
            List<String> broad = List.of("DISCARD ALL", "SELECT f" + routine + "('a')");
            for (String sql : Stream.concat(inPlace.stream(), broad.stream()).toList()) {
                borrowAndRun(source, sql);
                assertThat(borrowAndQuery(source, "SELECT current_user || current_setting('work_mem')"))
                        .as(sql)
                        .isEqualTo("pg_monitor5MB");
                assertThat(created(source)).as(sql).isEqualTo(broad.indexOf(sql) + 2);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void aVariableThatTheUsersDataSourceSetIsKeptThoughNoServerListsIt(Database db) throws Exception {
        String routine = db.newTenantRoutines();
        try (var source = db.setUpBy(db.setTenant("'Zoë''s'"))) {
            for (int i = 0; i < 5; i++) {
                borrowAndRun(source, db.setTenant("'a'"));
                assertThat(db.nextTenant(source)).isEqualTo("Zoë's");
            }
            assertThat(created(source))
                    .as("one replacement teaches the pool the name")
                    .isEqualTo(2);
            borrowAndRun(source, "CALL p" + routine + "('b')");
            assertThat(db.nextTenant(source)).isEqualTo("Zoë's");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void whatInitSqlMadeComesBack(Database db) throws Exception {
        String routine = db.newTenantRoutines();
        for (String init : List.of(db.setTenant("'home'"), "CALL p" + routine + "('home')")) {
            try (var source = db.dataSource()) {
                source.setInitSql(init);
                for (String sql : List.of(db.setTenant("'a'"), db.setTenant("'b'"), "SELECT f" + routine + "('c')")) {
                    borrowAndRun(source, sql);
                    assertThat(db.nextTenant(source))
                            .as("%s, then %s", init, sql)
                            .isEqualTo("home");
                }
                assertThat(created(source)).isOne();
            }
        }
    }

    @Test
    void initSqlThatOnlySetsAndWritesIsNotRepeated() throws Exception {
        String table = POSTGRESQL.newTable();
        try (var source = POSTGRESQL.dataSource()) {
            source.setInitSql("INSERT INTO " + table + " VALUES (1); SET app.tenant = 'home'; LISTEN " + table);
            borrowAndRun(source, "DO $$ BEGIN SET app.tenant = 'a'; LISTEN other; END $$");
            assertThat(POSTGRESQL.nextTenant(source)).isEqualTo("home");
            assertThat(borrowAndQuery(source, "SELECT string_agg(c, ',') FROM pg_listening_channels() c"))
                    .isEqualTo(table);
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "MARIADB | ?initSql=SET @tenant=1.50,@b=x'ff'",
                "MARIADB | ?sessionVariables=@tenant=1.50",
                "MYSQL   | ?sessionVariables=@tenant=1.50,sql_log_bin=0"
            })
    void whatTheUrlSetComesBack(Database db, String options) throws Exception {
        String routine = db.newTenantRoutines();
        String read = "SELECT CONCAT_WS('|', @tenant, HEX(@b), @@sql_log_bin)";
        try (var source = db.dataSource();
                Connection fresh = db.connect(options)) {
            source.setUrl(source.getUrl() + options);
            for (String sql :
                    List.of("SET @tenant = 'a'", "CALL p" + routine + "('a')", "CALL p" + routine + "('b')")) {
                borrowAndRun(source, sql);
                assertThat(borrowAndQuery(source, read)).startsWith("1.50").isEqualTo(query(fresh, read));
            }
            assertThat(created(source)).isOne();
        }
    }

    @Test
    void whatInitConnectSetComesBack() throws Exception {
        try (TestServer server = TestServer.launch(Kind.MARIADB);
                var source = MARIADB.dataSource(server.port())) {
            server.execute(
                    "CREATE FUNCTION f() RETURNS INT BEGIN SET @tenant = 'a'; RETURN 1; END",
                    "CREATE ROLE caller",
                    "GRANT EXECUTE ON cpool.* TO caller",
                    "GRANT SELECT ON cpool.* TO plain IDENTIFIED BY '" + server.password() + "'",
                    "GRANT caller TO plain",
                    "SET DEFAULT ROLE caller FOR plain",
                    "SET GLOBAL init_connect = \"SET @tenant = 'home', lc_time_names = 'de_DE'\"");
            source.setUsername("plain"); // It does not bind an administrator.
            borrowAndRun(source, "SELECT f()");
            assertThat(borrowAndQuery(source, "SELECT CONCAT(@tenant, @@lc_time_names, CURRENT_ROLE())"))
                    .isEqualTo("homede_DEcaller");
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void theConfiguredCatalogOutranksTheUrlsAfterEveryUndo(Database db) throws Exception {
        String other = newName();
        db.server().execute("CREATE DATABASE " + other + " CHARACTER SET ascii");
        try (var source = db.dataSource()) {
            source.setUrl(source.getUrl() + "?useLocalSessionState=true");
            source.setCatalog(other);
            for (String sql : List.of("SET @x=1", "USE cpool", "SET NAMES utf8mb3", "FLUSH STATUS")) {
                borrowAndRun(source, sql);
                try (Connection connection = source.getConnection()) {
                    assertThat(query(connection, "SELECT DATABASE()"))
                            .as(sql)
                            .isEqualTo(other)
                            .isEqualTo(connection.getCatalog());
                    assertThat(query(connection, "SELECT @@character_set_database"))
                            .as(sql)
                            .isEqualTo("ascii");
                }
            }
            assertThat(created(source)).isOne();
        }
    }

    /** Creates a table of one column, and a schema of the same name in which that table has two. */
    private static String newShadowedTable() throws SQLException {
        String name = newName();
        POSTGRESQL
                .server()
                .execute(
                        "CREATE SCHEMA " + name,
                        "CREATE TABLE " + name + " AS SELECT 1 a",
                        "CREATE TABLE " + name + "." + name + " AS SELECT 1 a, 2 b");
        return name;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPreparedStatementFollowsTheSchema(boolean autoCommit) throws Exception {
        String name = newShadowedTable();
        try (var source = POSTGRESQL.dataSource()) {
            source.setAutoCommit(autoCommit);
            for (int i = 0; i < 40; i++) {
                try (Connection connection = source.getConnection()) {
                    if (i % 2 == 0) {
                        connection.setSchema(name);
                    }
                    connection.setAutoCommit(false); // Outside a transaction the driver would try again.
                    try (PreparedStatement all = connection.prepareStatement("SELECT * FROM " + name)) {
                        assertThat(all.executeQuery().getMetaData().getColumnCount())
                                .isEqualTo(2 - i % 2);
                    }
                    connection.commit();
                }
            }
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"SELECT set_config('search_path', '%s', false)", "DO $$ BEGIN SET search_path = %s; END $$"})
    void aPlanFromAPathThatTheDriverMissedIsDropped(String sql) throws Exception {
        String name = newShadowedTable();
        try (var source = POSTGRESQL.dataSource()) {
            source.setUrl(source.getUrl() + "?prepareThreshold=1");
            for (int i = 0; i < 12; i++) {
                try (Connection connection = source.getConnection()) {
                    connection.setAutoCommit(false);
                    if (i % 2 == 0) {
                        execute(connection, sql.formatted(name));
                    }
                    try (PreparedStatement all =
                            connection.prepareStatement("SELECT * FROM " + name + " -- " + i / 2)) {
                        assertThat(all.executeQuery().getMetaData().getColumnCount())
                                .isEqualTo(2 - i % 2);
                    }
                    connection.commit();
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ":memory:",
                "",
                "file:m1?cache=shared&mode=memory",
                "file:m2?mode=memory&cache=shared",
                "file:/m3?vfs=memdb"
            })
    void anSqliteDatabaseInMemoryOutlivesEveryUndoAndRetirement(String name) throws Exception {
        try (var source = dataSource("jdbc:sqlite:" + name)) {
            source.setInitSql("CREATE TEMP TABLE scratch (n)");
            borrowAndRun(source, "CREATE TABLE t AS SELECT 7");
            borrowAndRun(source, "PRAGMA foreign_keys = ON");
            assertThat(borrowAndQuery(source, "PRAGMA foreign_keys")).isEqualTo("0");
            borrowAndRun(source, "DROP TABLE scratch"); // That cannot be undone.
            source.pool().rotate();
            assertThat(borrowAndQuery(source, "SELECT * FROM t")).isEqualTo("7");

            PoolEntry<Connection> entry = source.pool().borrow();
            execute(entry.resource(), "BEGIN", "DELETE FROM t");
            source.pool().drop(entry);
            assertThat(borrowAndQuery(source, "SELECT * FROM t")).isEqualTo("7");
        }
    }

    @Test
    void aTestcontainersUrlKeepsAConnectionOpenUntilTheFactoryCloses() throws Exception {
        try (var factory = JdbcConnectionFactory.builder("jdbc:tc:postgresql:15:///db")
                .driverClassName(Containers.class.getName())
                .build()) {
            factory.close(factory.create());
            assertThat(Containers.DRIVER.names()).filteredOn("close"::equals).hasSize(1);
            assertThat(Containers.OPENED).hasValue(2);
        }
        assertThat(Containers.DRIVER.names()).filteredOn("close"::equals).hasSize(2);
    }

    /** Stands in for Testcontainers' driver, which needs Docker. */
    public static final class Containers extends org.h2.Driver {
        static final FakeDriver DRIVER = new FakeDriver();
        static final AtomicInteger OPENED = new AtomicInteger();

        @Override
        public boolean acceptsURL(String url) {
            return true;
        }

        @Override
        public Connection connect(String url, Properties properties) {
            OPENED.incrementAndGet();
            return DRIVER.fake(Connection.class);
        }
    }

    @Test
    void mySqlsStatementCacheDoesNotGrowWithResets() throws Exception {
        try (var source = MYSQL_DRIVER.dataSource()) {
            source.setUrl(source.getUrl() + "?cachePrepStmts=true&useServerPrepStmts=true");
            for (int i = 0; i < 300; i++) {
                try (Connection connection = source.getConnection();
                        PreparedStatement statement = connection.prepareStatement("SELECT 1")) {
                    statement.executeQuery().close();
                    execute(connection, "SET NAMES utf8mb4");
                    assertThat(raw(connection).unwrap(JdbcConnection.class).getActiveStatementCount())
                            .isLessThan(5);
                }
            }
            assertThat(undone(source, Undo.SESSION)).isEqualTo(300);
        }
    }

    @Test
    void mySqlsDriverStillLimitsRowsAfterAReset() throws Exception {
        try (var source = MYSQL_DRIVER.dataSource()) {
            for (int i = 0; i < 3; i++) {
                try (Connection connection = source.getConnection();
                        Statement statement = connection.createStatement()) {
                    execute(connection, "SET NAMES utf8mb4");
                    statement.setMaxRows(1);
                    ResultSet rows = statement.executeQuery("SELECT 1 UNION SELECT 2");
                    assertThat(rows.next() && !rows.next()).isTrue();
                }
            }
        }
    }
}
