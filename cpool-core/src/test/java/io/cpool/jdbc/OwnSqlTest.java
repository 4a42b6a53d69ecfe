package io.cpool.jdbc;

import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.borrowAndQuery;
import static io.cpool.jdbc.Database.borrowAndRun;
import static io.cpool.jdbc.Database.created;
import static io.cpool.jdbc.Database.newName;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.testing.FaultProxy;
import java.sql.Connection;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the pool sends unasked never fails a connect, or a later borrower. */
class OwnSqlTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            MARIADB      | SHOW GLOBAL
            MARIADB      | SHOW SESSION
            MARIADB      | CONCAT_WS('-'
            MARIADB      | COLLATION(
            MARIADB      | _binary''
            MARIADB      | IF(CONCAT_WS
            MARIADB      | RELEASE_ALL_LOCKS
            MYSQL_DRIVER | SHOW GLOBAL
            MYSQL_DRIVER | COLLATION(
            MYSQL_DRIVER | SELECT @@session.
            MYSQL_DRIVER | AND NO CHAIN
            POSTGRESQL   | pg_settings
            POSTGRESQL   | standard_conforming_strings
            POSTGRESQL   | unnest(
            POSTGRESQL   | SHOW TRANSACTION
            POSTGRESQL   | pg_get_keywords
            POSTGRESQL   | pg_locks
            POSTGRESQL   | pg_catalog.set_config
            POSTGRESQL   | RESET ALL
            """)
    void aServerThatLacksAStatementStillServesCleanConnections(Database db, String lacking) throws Exception {
        String routine = db.newTenantRoutines();
        String other = db.setTenant("'home'").replace("tenant", "other");
        try (FaultProxy proxy = db.server().proxy()) {
            proxy.spoil(lacking);
            for (SessionReset mode : SessionReset.values()) {
                try (var source = db.dataSource(proxy)) {
                    source.setSessionReset(mode);
                    source.setInitSql(other);
                    source.setIsolation(Isolation.SERIALIZABLE);
                    for (String sql : List.of(
                            db.setTenant("'a'"),
                            db.setTenant("'b'"),
                            "SELECT f" + routine + "('a')",
                            "CALL p" + routine + "('a')")) {
                        borrowAndRun(source, sql);
                        assertThat(db.nextTenant(source) == null)
                                .as("%s: %s", mode, sql)
                                .isEqualTo(mode != SessionReset.NEVER);
                    }
                    if (db == POSTGRESQL) {
                        source.pool().run(connection -> connection.setSchema("pg_catalog"));
                        assertThat(borrowAndQuery(source, "SELECT current_schema"))
                                .isEqualTo("public");
                    }
                }
            }
            assertThat(proxy.spoilings()).isPositive();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_DRIVER"})
    void aConnectSendsNoDoStatement(Database db) throws Exception {
        try (FaultProxy proxy = db.server().proxy();
                var source = db.dataSource(proxy)) {
            proxy.spoil("DO ");
            assertThat(borrowAndQuery(source, "SELECT 1")).isEqualTo("1");
            assertThat(proxy.spoilings()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_DRIVER"})
    void aServerWithOnlyAPlainRollbackKeepsItsConnection(Database db) throws Exception {
        String table = db.newTable();
        try (FaultProxy proxy = db.server().proxy();
                var source = db.dataSource(proxy)) {
            proxy.spoil("AND NO CHAIN");
            borrowAndRun(source, "BEGIN", "INSERT INTO " + table + " VALUES (1)");
            borrowAndRun(source, "INSERT INTO " + table + " VALUES (2)");
            assertThat(db.rows(table)).isOne();
            assertThat(proxy.spoilings()).isOne();
            assertThat(created(source)).isOne();
        }
    }

    @Test
    void aRoleFromInitSqlThatMayNotReadTheSettingsStillConnects() throws Exception {
        String user = POSTGRESQL.newUser();
        try (var source = POSTGRESQL.dataSource()) {
            source.setInitSql("SET session_preload_libraries = ''; SET ROLE " + user);
            borrowAndRun(source, "RESET ROLE");
            assertThat(borrowAndQuery(source, "SELECT current_user")).isEqualTo(user);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, READ_COMMITTED, SESSION CHARACTERISTICS",
        "MARIADB, REPEATABLE_READ, ISOLATION LEVEL",
        "MYSQL_DRIVER, REPEATABLE_READ, ISOLATION LEVEL",
        "MYSQL_DRIVER, REPEATABLE_READ, READ WRITE",
        "MYSQL_DRIVER, REPEATABLE_READ, USE `"
    })
    void anOptionThatTheServerHasAlreadyIsNotSent(Database db, Isolation level, String sql) throws Exception {
        try (FaultProxy proxy = db.server().proxy();
                var source = db.dataSource(proxy)) {
            proxy.spoil(sql);
            source.setIsolation(level);
            source.setReadOnly(false);
            source.setCatalog("cpool");
            try (Connection connection = source.getConnection()) {
                assertThat(connection.getTransactionIsolation()).isEqualTo(level.level());
            }
            assertThat(proxy.spoilings()).isZero();
        }
    }

    @Test
    void aSettingThatTheServerSpellsAnewIsPutBackInPlace() throws Exception {
        String routine = POSTGRESQL.newTenantRoutines();
        POSTGRESQL.server().execute("CREATE EXTENSION IF NOT EXISTS pg_trgm");
        try (var source = POSTGRESQL.dataSource()) {
            source.setInitSql("SET pg_trgm.similarity_threshold = 0.40");
            borrowAndRun(source, "SET pg_trgm.similarity_threshold = 0.6");
            borrowAndRun(source, "SET pg_trgm.similarity_threshold = 0.6", "SELECT 'a' % 'b'");
            for (int i = 0; i < 3; i++) {
                assertThat(borrowAndQuery(source, "SHOW pg_trgm.similarity_threshold"))
                        .isEqualTo("0.4");
                borrowAndRun(source, "SELECT f" + routine + "('a')");
            }
            assertThat(created(source)).isOne();
        }
    }

    /** Each is a plain custom setting until its module loads: then its value is wrong, it is unknown, or it is forbidden. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SET pg_trgm.similarity_threshold = 'many' | pg_trgm.similarity_threshold | 0.6          | 0.3
            SELECT 1                                  | pg_trgm.no_such_setting      | 0.6          |
            SELECT 1                                  | plpgsql.variable_conflict    | use_variable | error
            """)
    void aRefusedUndoIsNoLaterBorrowersError(String init, String name, String value, String expected) throws Exception {
        String loads = newName();
        POSTGRESQL
                .server()
                .execute(
                        "CREATE EXTENSION IF NOT EXISTS pg_trgm",
                        "CREATE FUNCTION " + loads
                                + "() RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN RETURN 'a' % 'b'; END $$");
        try (var source = POSTGRESQL.dataSource()) {
            source.setUsername(POSTGRESQL.newUser());
            source.setInitSql(init);
            source.setHarmlessRoutines(Set.of(loads));
            String[] set = {"SET " + name + " = '" + value + "'", POSTGRESQL.setTenant("'a'")};
            borrowAndRun(source, set);
            borrowAndRun(source, set[0], set[1], "SELECT " + loads + "()");
            assertThat(borrowAndQuery(source, "SELECT current_setting('" + name + "', true)"))
                    .isEqualTo(expected);
            assertThat(POSTGRESQL.nextTenant(source)).isNull();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "prepareThreshold=-1",
                "prepareThreshold=0",
                "preferQueryMode=simple",
                "maxResultBuffer=1M&defaultRowFetchSize=1"
            })
    void theUndoReadsItsAnswersInEveryModeOfTheDriver(String option) throws Exception {
        String routine = POSTGRESQL.newTenantRoutines();
        try (var source = POSTGRESQL.dataSource()) {
            source.setUrl(source.getUrl() + "?" + option);
            for (String change :
                    List.of("SET app.tenant = 'a'", "SET work_mem = '9MB'", "CALL p" + routine + "('a')")) {
                for (int i = 0; i < 7; i++) {
                    borrowAndRun(source, "PREPARE p AS SELECT 1", "PREPARE \"Zoë's\" AS SELECT 1", change);
                    borrowAndRun(source, "SELECT f" + routine + "('a')");
                    assertThat(POSTGRESQL.nextTenant(source)).isNull();
                }
            }
            assertThat(created(source)).isOne();
        }
    }
}
