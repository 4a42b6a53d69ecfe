package io.cpool.jdbc;

import static io.cpool.jdbc.Database.MARIADB;
import static io.cpool.jdbc.Database.MYSQL;
import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.borrowAndQuery;
import static io.cpool.jdbc.Database.borrowAndRun;
import static io.cpool.jdbc.Database.created;
import static io.cpool.jdbc.Database.dataSource;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.newName;
import static io.cpool.jdbc.Database.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cpool.testing.PgBouncer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Options and statements that change how the pool's own undoing behaves. */
class UnusualSetUpTest {

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aRollbackDoesNotChainAnotherTransaction(Database db) throws Exception {
        String table = db.newTable();
        try (var source = db.dataSource()) {
            source.setInitSql("SET completion_type = 'CHAIN'");
            borrowAndRun(source, "BEGIN");
            borrowAndRun(source, "INSERT INTO " + table + " VALUES (1)");
            borrowAndRun(source, "COMMIT");
            borrowAndRun(source, "INSERT INTO " + table + " VALUES (2)");
            assertThat(db.rows(table)).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mysql:loadbalance", "mysql:replication"})
    void mySqlsDriverWithSeveralHostsKeepsItsConnection(String scheme) throws Exception {
        String host = "127.0.0.1:" + MYSQL.server().port();
        try (var source = MYSQL.dataSource()) {
            source.setUrl("jdbc:" + scheme + "://" + host + "," + host + "/cpool");
            for (String sql : List.of("SET @tenant = 'a'", "SET @tenant = 'b', NAMES utf8mb4", "SET @tenant = 'c'")) {
                borrowAndRun(source, sql);
                assertThat(MYSQL.nextTenant(source)).isNull();
            }
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MYSQL   | ?maxRows=5&sessionVariables=time_zone='-03:00'
            MYSQL   | ?sessionVariables=time_zone='-03:00',sql_select_limit=5
            MARIADB | ?sessionVariables=time_zone='-03:00',sql_select_limit=5
            MARIADB | ?sessionVariables=time_zone='-03:00',explicit_defaults_for_timestamp=0,gtid_domain_id=7
            """)
    void everyVariableOfTheUrlOutlastsAReset(Database db, String options) throws Exception {
        String read = "SELECT CONCAT_WS('|', @@time_zone, @@sql_select_limit, @@explicit_defaults_for_timestamp"
                + " /*M! , @@gtid_domain_id */)";
        try (var source = db.dataSource();
                Connection fresh = db.connect(options)) {
            source.setUrl(source.getUrl() + options);
            for (String sql : List.of("DO 0", "SET NAMES utf8mb4", "SET time_zone = '+01:00'", "FLUSH STATUS")) {
                borrowAndRun(source, sql);
                assertThat(borrowAndQuery(source, read))
                        .as(sql)
                        .startsWith("-03:00")
                        .isEqualTo(query(fresh, read));
            }
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void anUndoneVariableKeepsNoType(Database db) throws Exception {
        String read = "SELECT CONCAT(COALESCE(@x, 1), COLLATION(COALESCE(@x, 'a')))";
        try (var source = db.dataSource();
                Connection fresh = db.connect("")) {
            for (String value : List.of("1.5", "_latin1'a'")) {
                borrowAndRun(source, "SET @x = " + value);
                assertThat(borrowAndQuery(source, read)).isEqualTo(query(fresh, read));
            }
        }
    }

    @Test
    void aCachedStatementKeepsNoSqlMode() throws Exception {
        try (var source = MARIADB.dataSource()) {
            source.setUrl(source.getUrl() + "?useServerPrepStmts=true");
            for (String mode : List.of("SET sql_mode = 'PIPES_AS_CONCAT'", "DO 0")) {
                try (Connection connection = source.getConnection()) {
                    execute(connection, mode);
                    try (PreparedStatement statement = connection.prepareStatement("SELECT '1' || '2'");
                            ResultSet row = statement.executeQuery()) {
                        row.next();
                        assertThat(row.getString(1)).isEqualTo(mode.equals("DO 0") ? "1" : "12");
                    }
                }
            }
        }
    }

    @Test
    void aFunctionInAPackageCounts() throws Exception {
        String name = newName();
        MARIADB.server()
                .execute(
                        "SET sql_mode = ORACLE",
                        "CREATE PACKAGE " + name + " AS FUNCTION enter RETURN INT; END",
                        "CREATE PACKAGE BODY " + name
                                + " AS FUNCTION enter RETURN INT AS BEGIN SET @tenant = 'a'; RETURN 1; END; END");
        try (var source = MARIADB.dataSource()) {
            source.setInitSql("SET sql_mode = ORACLE");
            borrowAndRun(source, "SELECT " + name + ".enter()");
            assertThat(MARIADB.nextTenant(source)).isNull();
        }
    }

    @Test
    void aSettingThatCannotBePutBackNeverFailsTheNextBorrower() throws Exception {
        try (var source = POSTGRESQL.dataSource()) {
            borrowAndRun(source, "SELECT set_config('a..b', 'x', false) WHERE false");
            assertThat(borrowAndQuery(source, "SELECT 1")).isEqualTo("1");
        }
    }

    @Test
    void aBlockIsNoHarmlessRoutine() throws Exception {
        try (var source = POSTGRESQL.dataSource()) {
            source.setHarmlessRoutines(Set.of("*"));
            borrowAndRun(source, "DO $$ BEGIN SET app.tenant = 'a'; END $$");
            assertThat(POSTGRESQL.nextTenant(source)).isNull();
        }
    }

    @Test
    void initSqlOfAnotherConnectionBehindPgBouncerIsNoStrangersScript() throws Exception {
        try (var bouncer = new PgBouncer(POSTGRESQL.server(), "transaction", "pool_size=1");
                var source = POSTGRESQL.dataSource(bouncer.port())) {
            source.setInitSql("SET statement_timeout = 9000");
            borrowAndRun(source, "SELECT 1");
            source.pool().rotate();
            for (int i = 0; i < 3; i++) {
                borrowAndRun(source, "SET app.variable" + i + " = 'a'");
            }
            assertThat(borrowAndQuery(source, "SHOW statement_timeout")).isEqualTo("9s");
            assertThat(created(source)).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void sqliteKeepsItsDatabaseAfterItRolledBackByItself(boolean autoCommit) throws Exception {
        try (var source = dataSource("jdbc:sqlite::memory:")) {
            source.setAutoCommit(autoCommit);
            source.setInitSql("CREATE TABLE t (n PRIMARY KEY)");
            for (int i = 0; i < 2; i++) {
                try (Connection connection = source.getConnection()) {
                    connection.setAutoCommit(false);
                    execute(connection, "INSERT INTO t VALUES (1)");
                    assertThatThrownBy(() -> execute(connection, "INSERT OR ROLLBACK INTO t VALUES (1)"))
                            .isInstanceOf(SQLException.class);
                }
            }
            assertThat(borrowAndQuery(source, "SELECT COUNT(*) FROM t")).isEqualTo("0");
            assertThat(created(source)).isOne();
        }
    }

    @Test
    void aSavepointDoesNotLeaveSqlitesAutoCommitOff() throws Exception {
        try (var source = dataSource("jdbc:sqlite::memory:")) {
            borrowAndRun(source, "CREATE TABLE t (n)");
            try (Connection connection = source.getConnection()) {
                connection.setSavepoint();
                execute(connection, "INSERT INTO t VALUES (1)");
            }
            try (Connection connection = source.getConnection()) {
                assertThat(connection.getAutoCommit()).isTrue();
                assertThat(query(connection, "SELECT COUNT(*) FROM t")).isEqualTo("0");
            }
        }
    }

    @Test
    void sqliteDropsTemporaryTablesThatReferToEachOther() throws Exception {
        try (var source = dataSource("jdbc:sqlite::memory:?foreign_keys=true")) {
            borrowAndRun(
                    source,
                    "CREATE TEMP TABLE a (n PRIMARY KEY)",
                    "CREATE TEMP TABLE b (n REFERENCES a)",
                    "INSERT INTO a VALUES (1)",
                    "INSERT INTO b VALUES (1)");
            assertThat(borrowAndQuery(source, "SELECT COUNT(*) FROM sqlite_temp_master"))
                    .isEqualTo("0");
            assertThat(borrowAndQuery(source, "PRAGMA foreign_keys")).isEqualTo("1");
        }
    }
}
