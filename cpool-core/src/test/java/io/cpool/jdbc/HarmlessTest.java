package io.cpool.jdbc;

import static io.cpool.jdbc.Database.MARIADB;
import static io.cpool.jdbc.Database.MYSQL;
import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.borrowAndQuery;
import static io.cpool.jdbc.Database.borrowAndRun;
import static io.cpool.jdbc.Database.created;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.newName;
import static io.cpool.jdbc.Database.raw;
import static io.cpool.jdbc.Database.undone;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cpool.jdbc.Database.Borrow;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A function counts as a change of the session unless it is known to be harmless. */
class HarmlessTest {
    private static final String SETS_TENANT =
            " RETURNS TEXT LANGUAGE sql AS $$ SELECT set_config('app.tenant', 'a', false) $$";

    private static void assertUndone(Database db, CpoolDataSource source, Borrow borrow) throws SQLException {
        for (int i = 0; i < 3; i++) { // The pool remembers what it has learnt of a name.
            try (Connection connection = source.getConnection()) {
                borrow.run(connection);
                assertThat(db.tenant(connection)).isEqualTo("a");
            }
            assertThat(db.nextTenant(source)).isNull();
        }
    }

    /** Returns a pool on a new PostgreSQL database, in which these statements have run. */
    private static CpoolDataSource inNewDatabase(String... statements) throws SQLException {
        String name = newName();
        POSTGRESQL.server().execute("CREATE DATABASE " + name);
        CpoolDataSource source = POSTGRESQL.dataSource();
        source.setUrl(source.getUrl().replace("/cpool", "/" + name));
        administer(source, statements);
        return source;
    }

    private static void administer(CpoolDataSource source, String... statements) throws SQLException {
        var server = POSTGRESQL.server();
        try (Connection admin = DriverManager.getConnection(source.getUrl(), server.user(), server.password())) {
            execute(admin, statements);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void aFunctionThatOnlyARoleMayCallCounts(Database db) throws Exception {
        String name = db.newTenantRoutines();
        String user = db.newUser();
        db.server()
                .execute(
                        "CREATE ROLE r" + user,
                        "GRANT EXECUTE ON FUNCTION f" + name + " TO r" + user,
                        "GRANT r" + user + " TO " + user,
                        "SET DEFAULT ROLE r" + user + (db == MYSQL ? " TO " : " FOR ") + user);
        try (var source = db.dataSource()) {
            source.setUsername(user);
            assertUndone(db, source, c -> execute(c, "SELECT f" + name + "('a')"));
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void aFunctionThatAMigrationDropsAndMakesAgainCounts(Database db) throws Exception {
        String name = newName();
        String create = "CREATE FUNCTION " + name + "()"
                + (db == POSTGRESQL ? SETS_TENANT : " RETURNS INT NO SQL BEGIN SET @tenant = 'a'; RETURN 1; END");
        try (var source = db.dataSource()) {
            assertUndone(db, source, c -> {
                db.server().execute(create);
                execute(c, "SELECT " + name + "()");
                db.server().execute("DROP FUNCTION " + name);
            });
        }
    }

    @Test
    void aFunctionThatIsNamedLikeAKeywordOrABuiltInCounts() throws Exception {
        List<String> names = List.of(
                "set",
                "filter",
                "over",
                "key",
                "value",
                "index",
                "log",
                "lower",
                "left",
                "\"select\"",
                "\"Upper\"",
                "größe",
                "कंपनी",
                "ตั้งผู้ใช้",
                "x".repeat(70),
                "é".repeat(40),
                "uuid_generate_v4",
                "st_area");
        try (var source = inNewDatabase(names.stream()
                .map(name -> "CREATE FUNCTION " + name + "(p point)" + SETS_TENANT)
                .toArray(String[]::new))) {
            for (String name : names) {
                assertUndone(POSTGRESQL, source, c -> execute(c, "SELECT " + name + "('0,0'::point)"));
            }
            assertThat(created(source)).isOne();
        }
    }

    @Test
    void aBuiltInThatIsOverloadedLaterCounts() throws Exception {
        try (var source = inNewDatabase()) {
            borrowAndRun(source, "SELECT log(1), ln(1)");
            borrowAndRun(source, "CREATE OR REPLACE FUNCTION log(b boolean)" + SETS_TENANT);
            assertUndone(POSTGRESQL, source, c -> execute(c, "SELECT log(true)"));

            borrowAndRun(source, "SELECT exp(1)");
            assertUndone(
                    POSTGRESQL,
                    source,
                    c -> execute(c, "CREATE OR REPLACE FUNCTION exp(b boolean)" + SETS_TENANT, "SELECT exp(true)"));

            borrowAndRun(source, "SELECT ln(1)");
            administer(source, "CREATE FUNCTION ln(b boolean)" + SETS_TENANT);
            source.pool().rotate();
            assertUndone(POSTGRESQL, source, c -> execute(c, "SELECT ln(true)"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aStoredFunctionThatIsNamedLikeABuiltInCounts(Database db) throws Exception {
        String name = newName();
        String body = "() RETURNS INT NO SQL BEGIN SET @tenant = 'a'; RETURN 1; END";
        String foreign = db == MYSQL ? "nextval" : "uuid_to_bin";
        db.server()
                .execute(
                        "CREATE DATABASE " + name,
                        "USE " + name,
                        "CREATE FUNCTION `now`" + body,
                        "CREATE FUNCTION " + foreign + body);
        try (var source = db.dataSource()) {
            source.setCatalog(name);
            source.setInitSql("SET sql_mode = ''");
            for (String call : List.of("`now`()", "now ()", "now/**/()", name + ".now()", foreign + "()")) {
                assertUndone(db, source, c -> execute(c, "SELECT now(), " + call));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "EXPLAIN ANALYZE EXECUTE p",
                "EXPLAIN (ANALYZE, COSTS off) EXECUTE p",
                "CREATE TABLE t$ AS EXECUTE p",
                "SELECT query_to_xml('SELECT f$(''a'')', true, true, '')",
                "SELECT DISTINCT ON (1) f$('a')",
                "SELECT cpool.pg_catalog.set_config('app.tenant', 'a', false)",
                "SELECT E'a'\n'b\\'c', f$('a') -- '",
                "CREATE TABLE t$ AS SELECT 'a' AS c; ALTER TABLE t$ ALTER c TYPE varchar USING f$(c)"
            })
    void sqlThatRunsOtherSqlCounts(String sql) throws Exception {
        String name = POSTGRESQL.newTenantRoutines();
        try (var source = POSTGRESQL.dataSource()) {
            assertUndone(POSTGRESQL, source, c -> {
                execute(c, "PREPARE p AS SELECT f" + name + "('a')", "DROP TABLE IF EXISTS t" + name);
                execute(c, sql.replace("$", name));
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"url", "initSql", "borrower"})
    void aBackslashHidesNoCallWhereItEscapesAQuote(String setBy) throws Exception {
        String name = POSTGRESQL.newTenantRoutines();
        String off = "SET standard_conforming_strings = off";
        try (var source = POSTGRESQL.dataSource()) {
            source.setUrl(
                    source.getUrl() + (setBy.equals("url") ? "?options=-c%20standard_conforming_strings=off" : ""));
            source.setInitSql(setBy.equals("initSql") ? off : null);
            assertUndone(POSTGRESQL, source, c -> {
                execute(c, setBy.equals("borrower") ? off : "SELECT 1");
                execute(c, "SELECT 'it\\'s' AS \"\\\", f" + name + "('a')");
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, ?preferQueryMode=simple", "MYSQL_DRIVER, ''", "MYSQL, ''"})
    void aStatementThatTheDriverRunsToLearnItsColumnsCounts(Database db, String options) throws Exception {
        String name = db.newTenantRoutines();
        try (var source = db.dataSource()) {
            source.setUrl(source.getUrl() + options);
            assertUndone(db, source, c -> {
                try (PreparedStatement statement = c.prepareStatement("SELECT f" + name + "('a')")) {
                    statement.getMetaData();
                }
            });
        }
    }

    @Test
    void theFunctionsOfWellKnownExtensionsNeedNoReset() throws Exception {
        try (var source = inNewDatabase(
                "CREATE EXTENSION \"uuid-ossp\"", "CREATE EXTENSION pgcrypto", "CREATE EXTENSION pg_trgm")) {
            for (int i = 0; i < 3; i++) {
                borrowAndRun(
                        source,
                        "SELECT public.uuid_generate_v4(), gen_salt('md5'), pgp_sym_encrypt('a', 'b'), similarity('a', 'b')",
                        "SELECT set_config('app.tenant'::text, 'a'::text, false)");
                assertThat(POSTGRESQL.nextTenant(source)).isNull();
            }
            assertThat(undone(source, Undo.SESSION)).isZero();

            borrowAndRun(source, "SELECT set_limit(0.9)");
            assertThat(borrowAndQuery(source, "SELECT show_limit()")).isEqualTo("0.3");
        }
    }

    @Test
    void aScriptWithVeryManyNamesCostsOneReset() throws Exception {
        StringBuilder script = new StringBuilder("SELECT 0");
        for (int i = 0; i < 160_000; i++) {
            script.append(", f").append(i).append("(1)");
        }
        try (var source = MARIADB.dataSource()) {
            assertThatThrownBy(() -> borrowAndRun(source, "] " + script)).isInstanceOf(SQLException.class);
            assertThat(undone(source, Undo.SESSION)).isOne();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"pg_settings", "pg_settings, pg_proc"})
    void withNoBaselineAChangedConnectionIsReplaced(String revoked) throws Exception {
        String user = POSTGRESQL.newUser();
        try (var source = inNewDatabase(
                        "CREATE FUNCTION f()" + SETS_TENANT, "REVOKE SELECT ON " + revoked + " FROM PUBLIC");
                var log = new JdbcLog()) {
            source.setUsername(user);
            try (Connection connection = source.getConnection()) {
                connection.unwrap(raw(connection).getClass());
                execute(connection, "SELECT count(*), now() WHERE 1 = ANY (ARRAY[1])");
            }
            String path = borrowAndQuery(source, "SHOW search_path");
            assertThat(created(source)).as("nothing has changed so far").isOne();

            assertUndone(POSTGRESQL, source, c -> execute(c, "SELECT f()"));
            assertUndone(POSTGRESQL, source, c -> execute(c, "SET app.tenant = 'a'"));
            assertUndone(POSTGRESQL, source, c -> execute(c.unwrap(raw(c).getClass()), "SET app.tenant = 'a'"));
            try (Connection connection = source.getConnection()) {
                connection.setSchema("pg_catalog");
            }
            assertThat(borrowAndQuery(source, "SHOW search_path")).isEqualTo(path);
            assertThat(log.linesWith("")).singleElement().asString().contains("is replaced", "record");
        }
    }
}
