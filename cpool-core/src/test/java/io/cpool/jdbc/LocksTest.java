package io.cpool.jdbc;

import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.borrowAndRun;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.query;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A lock that a borrower leaves is freed, and its place in the application is reported. */
class LocksTest {

    private static String take(Database db) {
        return db == POSTGRESQL ? "SELECT pg_try_advisory_lock(815)::int" : "SELECT GET_LOCK('815', 0)";
    }

    private static String free(Database db) {
        return db == POSTGRESQL ? "SELECT pg_advisory_unlock(815)" : "SELECT RELEASE_LOCK('815')";
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void aLockIsFreeWhenCloseReturnsAndIsLoggedOnce(Database db) throws Exception {
        String hidden = db == POSTGRESQL ? "DO $$ BEGIN PERFORM pg_advisory_lock(815); END $$" : "CALL lock815()";
        if (db != POSTGRESQL) {
            db.server().execute("CREATE PROCEDURE lock815() DO GET_LOCK('815', 0)");
        }
        try (Connection other = db.connect("")) {
            for (String sql : List.of(take(db), hidden)) {
                for (var source : List.of(db.dataSource(), db.setUpBy())) {
                    try (source;
                            var log = new JdbcLog()) {
                        borrowAndRun(source, take(db), free(db));
                        assertThat(log.linesWith("")).isEmpty();
                        for (int i = 0; i < 3; i++) {
                            borrowAndRun(source, sql);
                            assertThat(query(other, take(db))).isEqualTo("1");
                            execute(other, free(db));
                        }
                        assertThat(log.linesWith("session lock")).as(sql).hasSize(1);
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void theWarningNamesTheStatementAndEachCallerOnce(Database db) throws Exception {
        String sql = "/* hush */ " + take(db) + ",\n 'hush', " + (db == POSTGRESQL ? "$x$hush$x$" : "\"hush\"");
        try (var source = db.dataSource();
                var log = new JdbcLog()) {
            for (int i = 0; i < 3; i++) {
                nightlyJob(source, sql);
                hourlyJob(source, sql);
            }
            String shown = db == POSTGRESQL ? "pg_try_advisory_lock(?)::int" : "GET_LOCK(?, ?)";
            assertThat(log.linesWith("session lock"))
                    .allSatisfy(line -> assertThat(line)
                            .contains("\"SELECT " + shown + ", ?, ?\"")
                            .doesNotContain("hush"))
                    .satisfiesExactly(
                            line -> assertThat(line).contains("LocksTest.nightlyJob(LocksTest.java:"),
                            line -> assertThat(line).contains("LocksTest.hourlyJob(LocksTest.java:"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void theWarningShowsNoTextWhoseEscapesTheBorrowerHasChanged(Database db) throws Exception {
        try (var source = db.dataSource();
                var log = new JdbcLog()) {
            borrowAndRun(
                    source,
                    db == POSTGRESQL
                            ? "SET standard_conforming_strings = off"
                            : "SET sql_mode = 'NO_BACKSLASH_ESCAPES'",
                    take(db) + (db == POSTGRESQL ? ", 'it\\'s hush'" : ", 'C:\\', 'hush'"));
            assertThat(log.linesWith("session lock")).singleElement().asString().doesNotContain("hush");
        }
    }

    private static void nightlyJob(CpoolDataSource source, String sql) throws SQLException {
        try (Connection connection = source.getConnection()) {
            connection.createStatement().execute(sql);
            execute(connection, "SELECT abs(1)");
        }
    }

    private static void hourlyJob(CpoolDataSource source, String sql) throws SQLException {
        try (Connection connection = source.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.execute();
        }
    }
}
