package io.cpool.jdbc;

import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.created;
import static io.cpool.jdbc.Database.dataSource;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.newName;
import static io.cpool.jdbc.Database.raw;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.testing.PgBouncer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs random borrowers. Whatever they did, the next one finds what a new connection shows. */
class SameAsNewTest {
    private static final long SEED = Long.getLong("cpool.test.seed", 20_261_231);
    private static final int PROGRAMS = Integer.getInteger("cpool.test.programs", 120);

    /** The subject, the ways to change its session, and the queries that show all of it. */
    private record Subject(CpoolDataSource source, List<String> changes, List<String> looks, List<String> schemas) {}

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void postgresql(boolean autoCommit) throws Exception {
        run(postgresqlAt(POSTGRESQL.server().port()), autoCommit);
    }

    @Test
    void postgresqlThroughPgBouncer() throws Exception {
        try (var bouncer = new PgBouncer(POSTGRESQL.server(), "session", "")) {
            run(postgresqlAt(bouncer.port()), true);
        }
    }

    private static Subject postgresqlAt(int port) throws SQLException {
        String name = POSTGRESQL.newTenantRoutines();
        POSTGRESQL
                .server()
                .execute(
                        "CREATE TABLE " + name + " (t TEXT)",
                        "CREATE FUNCTION wild" + name
                                + "() RETURNS void LANGUAGE plpgsql AS $$ BEGIN SET search_path = pg_catalog;"
                                + " SET TIME ZONE 'UTC'; PERFORM pg_advisory_lock(9); LISTEN wild; CREATE TEMP TABLE wild (n INT);"
                                + " SET ROLE pg_monitor; END $$");
        return new Subject(
                POSTGRESQL.dataSource(port),
                lines(name, """
                        SET app.tenant = 'a'
                        SET app.tenant TO 'Zoë'
                        SELECT set_config('app.other', 'b', false)
                        SET LOCAL app.tenant = 'c'
                        RESET app.tenant
                        SET search_path = pg_catalog, public
                        SET work_mem = '9MB'
                        SET work_mem = 'wrong'
                        SET no_such_setting = 1
                        SET plpgsql.no_such_setting = 1
                        SET TIME ZONE 'America/Lima'
                        SET application_name = 'x'
                        SET standard_conforming_strings = off
                        SET log_min_duration_statement = 99999
                        SET ROLE pg_monitor
                        SET SESSION AUTHORIZATION pg_monitor
                        SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE, READ ONLY
                        RESET ALL
                        DISCARD ALL
                        UPDATE pg_settings SET setting = '7' WHERE name = 'lock_timeout'
                        SELECT pg_advisory_lock(7)
                        CREATE TEMP TABLE scratch (n INT)
                        LISTEN news
                        PREPARE p AS SELECT 1
                        DECLARE c CURSOR WITH HOLD FOR SELECT 1
                        SELECT public.f$('a')
                        CALL public.p$('a')
                        SELECT * FROM public.wild$()
                        DO 'BEGIN SET app.other = 1; END'
                        INSERT INTO public.$ VALUES ('x')
                        SAVEPOINT s
                        ROLLBACK TO s
                        SELECT 1/0"""),
                lines(name, """
                        SELECT name, setting FROM pg_settings WHERE name NOT LIKE 'plpgsql.%' OR source <> 'default'
                        SELECT NULLIF(current_setting('app.tenant', true), ''), NULLIF(current_setting('app.other', true), '')
                        SELECT current_user, session_user, current_database()
                        SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
                        SELECT relname FROM pg_class WHERE relnamespace = pg_my_temp_schema()
                        SELECT * FROM pg_listening_channels()
                        SELECT name FROM pg_prepared_statements WHERE from_sql
                        SELECT name FROM pg_cursors WHERE is_holdable
                        SELECT txid_current_if_assigned()
                        SELECT 'Zoë 😀', encode(convert_to('Zoë 😀', 'UTF8'), 'hex')"""),
                List.of("pg_catalog", "information_schema"));
    }

    @ParameterizedTest
    @CsvSource({
        "MARIADB, '', true",
        "MARIADB, ?useServerPrepStmts=true, false",
        "MYSQL_DRIVER, '', true",
        "MYSQL, '', true",
        "MYSQL, ?useServerPrepStmts=true&cachePrepStmts=true&useLocalSessionState=true, false"
    })
    void mysql(Database db, String options, boolean autoCommit) throws Exception {
        String name = db.newTenantRoutines();
        String role = name.substring(0, 16);
        db.server()
                .execute(
                        "CREATE TABLE " + name + " (t TEXT)",
                        "CREATE FUNCTION calm" + name + "() RETURNS INT NO SQL RETURN 1",
                        "CREATE FUNCTION sly" + name + "() RETURNS INT NO SQL RETURN GET_LOCK('" + name
                                + "', 0) + (@other := 5)",
                        "CREATE FUNCTION zone" + name
                                + "() RETURNS INT NO SQL BEGIN SET lc_time_names = 'de_DE'; CREATE TEMPORARY TABLE cpool.scratch (n INT); RETURN 1; END",
                        "CREATE ROLE " + role,
                        "GRANT " + role + " TO cpool",
                        "CREATE PROCEDURE wild" + name
                                + "() BEGIN SET time_zone = '+01:00', autocommit = 0, @other = 1;"
                                + " DO GET_LOCK('" + name + "', 0); INSERT INTO " + name + " VALUES ('x');"
                                + " CREATE TEMPORARY TABLE cpool.scratch (n INT); END");
        CpoolDataSource source = db.dataSource();
        source.setUrl(source.getUrl() + options);
        run(
                new Subject(source, lines(name, """
                                SET @tenant = 'a'
                                SET @tenant = 'Zoë', @other = 2
                                SELECT @other := 3
                                SELECT 4 INTO @tenant
                                SET sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES'
                                SET time_zone = '+05:00', sort_buffer_size = 123456
                                SET time_zone = 'wrong'
                                SET no_such_variable = 1
                                SET foreign_key_checks = 0
                                SET sql_select_limit = 0
                                SET max_join_size = 1000000
                                SET NAMES utf8mb3
                                SET character_set_results = utf8mb3
                                SET autocommit = 0
                                SET autocommit = 1
                                SET TRANSACTION READ ONLY
                                SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED, READ ONLY
                                USE mysql
                                SELECT GET_LOCK('$', 0)
                                LOCK TABLES cpool.$ WRITE
                                CREATE TEMPORARY TABLE cpool.scratch (n INT)
                                PREPARE p FROM 'SELECT 1'
                                SELECT cpool.f$('a')
                                CALL cpool.p$('a')
                                SELECT cpool.calm$()
                                SELECT cpool.sly$()
                                SELECT cpool.zone$()
                                CALL cpool.wild$()
                                INSERT INTO cpool.$ VALUES ('x')
                                SET ROLE\s""" + role), lines(name, """
                                SHOW SESSION VARIABLES WHERE variable_name NOT REGEXP 'timestamp|rand_seed|pseudo_thread|statement_id|gtid|state_change|(error|warning)_count'
                                SELECT @tenant, @other
                                SELECT CURRENT_ROLE(), DATABASE(), IS_USED_LOCK('$')
                                SELECT * FROM cpool.scratch
                                SELECT COUNT(*) >= 0 FROM mysql.db
                                DELETE FROM cpool.$ WHERE false
                                SELECT 'Zoë 😀', HEX(CONVERT('Zoë 😀' USING utf8mb4))
                                DEALLOCATE PREPARE p"""), List.of("mysql", "information_schema")),
                autoCommit);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void h2(boolean autoCommit) throws Exception {
        String name = newName();
        run(
                new Subject(
                        dataSource("jdbc:h2:mem:" + name
                                + ";INIT=CREATE TABLE IF NOT EXISTS t (t VARCHAR)\\;SET @tenant = 'home'"),
                        lines(name, """
                                SET @tenant = 'a'
                                SELECT @other := 'Zoë'
                                SET SCHEMA information_schema
                                SET SCHEMA_SEARCH_PATH information_schema
                                SET TIME ZONE 'America/Lima'
                                SET LOCK_TIMEOUT 7
                                SET QUERY_TIMEOUT 7000
                                SET NON_KEYWORDS KEY
                                SET VARIABLE_BINARY TRUE
                                SET AUTOCOMMIT OFF
                                SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE
                                CREATE LOCAL TEMPORARY TABLE scratch (n INT)
                                EXECUTE IMMEDIATE 'SET @other = 1'
                                INSERT INTO public.t VALUES ('x')
                                SELECT 1/0"""),
                        lines(name, """
                                SELECT * FROM information_schema.session_state ORDER BY 1
                                SELECT * FROM information_schema.settings WHERE setting_name NOT LIKE 'info.%' ORDER BY 1
                                SELECT LOCK_TIMEOUT(), TRANSACTION_ID(), CURRENT_USER
                                SELECT COUNT(*) FROM information_schema.locks
                                SELECT 'Zoë 😀', RAWTOHEX('Zoë 😀')"""),
                        List.of("INFORMATION_SCHEMA")),
                autoCommit);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void sqlite(boolean autoCommit, @TempDir Path folder) throws Exception {
        CpoolDataSource source = dataSource("jdbc:sqlite:" + folder.resolve("db") + "?synchronous=off");
        source.setInitSql("CREATE TABLE IF NOT EXISTS t (t)");
        List<String> looks = new ArrayList<>(lines("", """
                SELECT name FROM sqlite_temp_master
                SELECT name FROM pragma_database_list WHERE name <> 'temp'
                SELECT 'a' LIKE 'A', 'Zoë 😀', hex('Zoë 😀')"""));
        try (Connection any = DriverManager.getConnection("jdbc:sqlite::memory:")) {
            for (String pragma : rows(any, "SELECT name FROM pragma_pragma_list")) {
                // These describe the file, or do something.
                if (!pragma.matches(".*(_list|_version|_count|_check|checkpoint|optimize|vacuum|shrink_memory)")) {
                    looks.add("PRAGMA " + pragma);
                }
            }
        }
        run(new Subject(source, lines("", """
                                PRAGMA foreign_keys = ON
                                PRAGMA recursive_triggers(1)
                                PRAGMA case_sensitive_like = 1
                                PRAGMA query_only = 1
                                PRAGMA cache_size = 7
                                PRAGMA busy_timeout = 7
                                PRAGMA locking_mode = EXCLUSIVE
                                PRAGMA journal_mode = TRUNCATE
                                PRAGMA temp_store = MEMORY
                                ATTACH ':memory:' AS other
                                CREATE TEMP TABLE scratch (n)
                                CREATE INDEX temp.i ON scratch (n)
                                SAVEPOINT s
                                INSERT INTO t VALUES ('x')
                                SELECT nothing"""), looks, List.of("main")), autoCommit);
    }

    private static void run(Subject subject, boolean autoCommit) throws SQLException {
        Random random = new Random(SEED);
        try (CpoolDataSource source = subject.source) {
            source.setAutoCommit(autoCommit);
            source.getConnection().close();
            List<Object> expected;
            try (Connection fresh =
                    DriverManager.getConnection(source.getUrl(), source.getUsername(), source.getPassword())) {
                fresh.setAutoCommit(autoCommit);
                expected = observe(fresh, subject, 0);
            }
            List<String> history = new ArrayList<>();
            for (int program = 0; program < PROGRAMS; program++) {
                // Sometimes several in a row, since a look would settle what one has left for the next to overwrite.
                for (int borrows = random.nextInt(3); borrows >= 0; borrows--) {
                    try (Connection connection = source.getConnection()) {
                        for (int steps = random.nextInt(5); steps >= 0; steps--) {
                            step(connection, subject, random, history);
                        }
                    }
                    history.add("close");
                }
                try (Connection next = source.getConnection()) {
                    List<Object> found = observe(next, subject, random.nextInt(subject.looks.size()));
                    List<Object> unexpected = new ArrayList<>(found);
                    unexpected.removeAll(expected);
                    assertThat(unexpected)
                            .as("seed %d, after %s", SEED, history)
                            .isEmpty();
                    assertThat(found).as("seed %d, after %s", SEED, history).hasSameSizeAs(expected);
                }
                history.clear();
            }
            // A new connection passes trivially, so most must have been undone in place.
            assertThat(created(source))
                    .as("connections")
                    .isLessThanOrEqualTo(Math.max(2, PROGRAMS / (source.getUrl().contains(":h2:") ? 2 : 20)));
        }
    }

    private static void step(Connection handle, Subject subject, Random random, List<String> history) {
        // The first few changes are those that can wait to be undone.
        String sql = subject.changes.get(random.nextInt(random.nextInt(4) == 0 ? 3 : subject.changes.size()));
        String schema = subject.schemas.get(random.nextInt(subject.schemas.size()));
        int kind = random.nextInt(26);
        boolean unwrapped = random.nextInt(8) == 0;
        history.add((unwrapped ? "unwrapped " : "") + kind + (kind > 11 ? " " + sql : ""));
        try {
            Connection c = unwrapped ? handle.unwrap(raw(handle).getClass()) : handle;
            switch (kind) {
                case 0 -> c.setAutoCommit(false);
                case 1 -> c.setAutoCommit(true);
                case 2, 3 -> {
                    if (c.getAutoCommit()) {
                        c.setAutoCommit(false); // To MySQL's driver, ending no transaction is a fatal error.
                    } else if (kind == 2) {
                        c.commit();
                    } else {
                        c.rollback();
                    }
                }
                case 4 -> c.setReadOnly(true);
                case 5 -> c.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                case 6 -> c.setSchema(schema);
                case 7 -> c.setCatalog(schema);
                case 8 -> c.setClientInfo("ApplicationName", "Zoë");
                case 9 -> c.setNetworkTimeout(Runnable::run, 54_321);
                case 10 -> execute(c, "BEGIN");
                case 11 -> execute(c, random.nextBoolean() ? "COMMIT" : "ROLLBACK");
                case 12 -> c.prepareStatement(sql).close();
                case 13 -> handle.createStatement().execute(sql); // Left open.
                case 14 -> {
                    try (Statement batch = c.createStatement()) {
                        batch.addBatch(sql);
                        batch.executeBatch();
                    }
                }
                case 15, 16, 17 -> {
                    try (PreparedStatement statement = c.prepareStatement(sql)) {
                        statement.execute();
                    }
                }
                default -> execute(c, sql);
            }
        } catch (SQLException e) {
            history.add("(failed with " + e.getSQLState() + ")"); // Failing is part of the program.
        }
    }

    /** Starts at any look, since the first one has to notice a setting that has not been put back. */
    private static List<Object> observe(Connection c, Subject subject, int from) throws SQLException {
        List<Object> seen = new ArrayList<>();
        for (int i = 0; i < subject.looks.size(); i++) {
            String look = subject.looks.get((from + i) % subject.looks.size());
            try {
                rows(c, look).forEach(row -> seen.add(look + " -> " + row));
            } catch (SQLException e) {
                seen.add(look + " fails with " + e.getSQLState());
            }
            if (!c.getAutoCommit()) {
                c.rollback(); // An undo that was not committed would show now.
            }
        }
        seen.add(Arrays.asList(
                c.getAutoCommit(),
                c.isReadOnly(),
                c.getTransactionIsolation(),
                c.getCatalog(),
                c.getSchema(),
                c.getNetworkTimeout(),
                c.getClientInfo()));
        return seen;
    }

    private static List<String> rows(Connection c, String sql) throws SQLException {
        List<String> found = new ArrayList<>();
        try (Statement statement = c.createStatement()) {
            for (ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
                    rows != null && rows.next(); ) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    row.add(rows.getString(i));
                }
                found.add(row.toString());
            }
        }
        return found;
    }

    private static List<String> lines(String name, String text) {
        return text.replace("$", name).lines().toList();
    }
}
