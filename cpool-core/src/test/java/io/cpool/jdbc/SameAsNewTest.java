package io.cpool.jdbc;

import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.dataSource;
import static io.cpool.jdbc.Database.newName;
import static io.cpool.jdbc.RandomBorrowers.rows;
import static io.cpool.jdbc.RandomBorrowers.run;
import static io.cpool.jdbc.Versions.pool;

import io.cpool.jdbc.RandomBorrowers.Subject;
import io.cpool.testing.PgBouncer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever random borrowers did, the next one finds what a new connection shows. */
class SameAsNewTest {
    @ParameterizedTest
    @CsvSource({
        "newest, admin, '', true",
        "newest, admin, ?prepareThreshold=1, false",
        "newest, plain, ?prepareThreshold=-1, true",
        "oldest, admin, ?prepareThreshold=1, true",
        "oldest, plain, '', false",
        "oldest, plain, ?preferQueryMode=simple, true"
    })
    void postgresql(String driver, String user, String options, boolean autoCommit) throws Exception {
        run(postgresqlOn(pool(POSTGRESQL, options, driver, user)), autoCommit);
    }

    @Test
    void withShareIdle() throws Exception {
        CpoolDataSource source = pool(POSTGRESQL, "?prepareThreshold=1", "newest", "admin");
        source.setShareIdle(true);
        run(postgresqlOn(source), true);
        for (Database db : List.of(Database.MARIADB, Database.MYSQL)) {
            source = pool(db, "?useServerPrepStmts=true", "newest", "admin");
            source.setShareIdle(true);
            runOnMySql(db, source, "admin", true);
        }
    }

    @Test
    void postgresqlThroughPgBouncer() throws Exception {
        try (var bouncer = new PgBouncer(POSTGRESQL.server(), "session", "")) {
            RandomBorrowers.runBehindProxy(postgresqlOn(POSTGRESQL.dataSource(bouncer.port())));
        }
    }

    private static Subject postgresqlOn(CpoolDataSource source) throws SQLException {
        String name = POSTGRESQL.newTenantRoutines();
        POSTGRESQL
                .server()
                .execute(
                        "CREATE TABLE " + name + " (t TEXT)",
                        "CREATE TABLE here" + name + " AS SELECT 'home' AS place",
                        "CREATE SCHEMA " + name,
                        "CREATE TABLE " + name + ".here" + name + " AS SELECT 1 AS n, 'other' AS place",
                        "GRANT USAGE ON SCHEMA " + name + " TO PUBLIC",
                        "GRANT ALL ON " + name + ", here" + name + ", " + name + ".here" + name + " TO PUBLIC",
                        "CREATE FUNCTION wild" + name
                                + "() RETURNS void LANGUAGE plpgsql AS $$ BEGIN SET search_path = pg_catalog;"
                                + " SET TIME ZONE 'UTC'; PERFORM pg_advisory_lock(9); LISTEN wild; CREATE TEMP TABLE wild (n INT);"
                                + " SET ROLE pg_monitor; END $$");
        return new Subject(
                source, lines(name, """
                        SET app.tenant = 'a'
                        SET app.tenant TO 'Zoë'
                        SELECT set_config('app.other', 'b', false)
                        SET LOCAL app.tenant = 'c'
                        RESET app.tenant
                        SET search_path = pg_catalog, public
                        SET search_path = $
                        SET LOCAL search_path = $
                        SELECT set_config('search_path', '$', false)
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
                        SELECT 1/0"""), lines(name, """
                        SELECT name, setting FROM pg_settings WHERE name NOT LIKE 'plpgsql.%' OR source <> 'default'
                        SELECT NULLIF(current_setting('app.tenant', true), ''), NULLIF(current_setting('app.other', true), '')
                        SELECT current_user, session_user, current_database()
                        SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
                        SELECT relname FROM pg_class WHERE relnamespace = pg_my_temp_schema()
                        SELECT * FROM pg_listening_channels()
                        SELECT name FROM pg_prepared_statements WHERE from_sql
                        SELECT name FROM pg_cursors WHERE is_holdable
                        SELECT txid_current_if_assigned()
                        SELECT 'Zoë 😀', encode(convert_to('Zoë 😀', 'UTF8'), 'hex')"""), List.of("pg_catalog", name), "SELECT * FROM here" + name);
    }

    @ParameterizedTest
    @CsvSource({
        "MARIADB, newest, admin, '', true",
        "MARIADB, newest, plain, ?useServerPrepStmts=true, false",
        "MARIADB, oldest, admin, ?useServerPrepStmts=true, true",
        "MARIADB, oldest, plain, '', false",
        "MYSQL_DRIVER, newest, admin, '', true",
        "MYSQL_DRIVER, oldest, plain, ?useServerPrepStmts=true&cachePrepStmts=true, true",
        "MYSQL, newest, plain, ?useServerPrepStmts=true, true",
        "MYSQL, newest, admin, ?useServerPrepStmts=true&cachePrepStmts=true&useLocalSessionState=true, false",
        "MYSQL, oldest, admin, '', true",
        "MYSQL, oldest, plain, ?useServerPrepStmts=true&cachePrepStmts=true&cacheResultSetMetadata=true, true"
    })
    void mysql(Database db, String driver, String user, String options, boolean autoCommit) throws Exception {
        runOnMySql(db, pool(db, options, driver, user), user, autoCommit);
    }

    private static void runOnMySql(Database db, CpoolDataSource source, String user, boolean autoCommit)
            throws Exception {
        String login = source.getUsername();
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
                        "GRANT " + role + " TO " + login,
                        "CREATE TABLE here" + name + " AS SELECT 'home' AS place",
                        "CREATE DATABASE " + name,
                        "CREATE TABLE " + name + ".here" + name + " AS SELECT 1 AS n, 'other' AS place",
                        "GRANT SELECT ON " + name + ".* TO " + login,
                        "CREATE PROCEDURE wild" + name
                                + "() BEGIN SET time_zone = '+01:00', autocommit = 0, @other = 1;"
                                + " DO GET_LOCK('" + name + "', 0); INSERT INTO " + name + " VALUES ('x');"
                                + " CREATE TEMPORARY TABLE cpool.scratch (n INT); END");
        if (user.equals("plain")) { // It gets its rights through a role, so the server lists few of them.
            db.server()
                    .execute(
                            "CREATE ROLE r" + login,
                            "GRANT INSERT, DELETE, EXECUTE, LOCK TABLES, CREATE TEMPORARY TABLES ON cpool.* TO r"
                                    + login,
                            "GRANT r" + login + " TO " + login,
                            "SET DEFAULT ROLE r" + login + (db == Database.MYSQL ? " TO " : " FOR ") + login);
        }
        source.pool().rotate();
        run(
                new Subject(
                        source,
                        lines(name, """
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
                                USE $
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
                                SET ROLE\s""" + role),
                        lines(name, """
                                SHOW SESSION VARIABLES WHERE variable_name NOT REGEXP 'timestamp|rand_seed|pseudo_thread|statement_id|gtid|(error|warning)_count'
                                SELECT @tenant, @other
                                SELECT CURRENT_ROLE(), DATABASE(), IS_USED_LOCK('$')
                                SELECT * FROM cpool.scratch
                                SELECT COUNT(*) >= 0 FROM mysql.db
                                DELETE FROM cpool.$ WHERE false
                                SELECT 'Zoë 😀', HEX(CONVERT('Zoë 😀' USING utf8mb4))
                                DEALLOCATE PREPARE p"""),
                        List.of(name, "information_schema"),
                        "SELECT * FROM here" + name),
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
                        List.of("INFORMATION_SCHEMA"),
                        "SELECT CURRENT_SCHEMA"),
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
                                SELECT nothing"""), looks, List.of("main"), "SELECT 1"), autoCommit);
    }

    private static List<String> lines(String name, String text) {
        return text.replace("$", name).lines().toList();
    }
}
