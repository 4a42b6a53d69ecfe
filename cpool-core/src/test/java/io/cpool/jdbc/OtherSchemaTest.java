package io.cpool.jdbc;

import static io.cpool.jdbc.Database.MARIADB;
import static io.cpool.jdbc.Database.MYSQL;
import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.borrowAndQuery;
import static io.cpool.jdbc.Database.borrowAndRun;
import static io.cpool.jdbc.Database.created;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.newName;
import static io.cpool.jdbc.Database.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cpool.jdbc.Database.Borrow;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A statement that was prepared in one database or schema never runs in another. */
class OtherSchemaTest {
    private static final String CACHED = "?useServerPrepStmts=true&cachePrepStmts=true";

    /** Creates a database of this name, and here and there a table of it, whose one row tells where it is. */
    private static String newTwinTables(Database db) throws SQLException {
        String name = newName();
        db.server()
                .execute(
                        "CREATE DATABASE " + name,
                        "CREATE TABLE " + name + " AS SELECT 'home ' AS place",
                        "CREATE TABLE " + name + "." + name + " AS SELECT NULLIF(1, 0) AS n, 'other' AS place");
        return name;
    }

    private static String place(Connection connection, String table) throws SQLException {
        try (PreparedStatement all = connection.prepareStatement("SELECT * FROM " + table);
                ResultSet row = all.executeQuery()) {
            row.next();
            return row.getString("place").strip();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void eachTenantReadsItsOwnRowsAfterAFunctionWasCalled(Database db) throws Exception {
        String name = newTwinTables(db);
        db.server().execute("CREATE FUNCTION " + name + "() RETURNS INT NO SQL RETURN 1");
        try (var source = db.dataSource();
                Connection fresh = db.connect("")) {
            source.setUrl(source.getUrl() + CACHED);
            for (int i = 0; i < 8; i++) {
                borrowAndRun(source, "SELECT " + (i % 4 == 0 ? name + "()" : "1"));
                try (Connection connection = source.getConnection()) {
                    String catalog = i % 2 == 0 ? name : "cpool";
                    connection.setCatalog(catalog);
                    connection.setAutoCommit(false);
                    assertThat(place(connection, name)).isEqualTo(i % 2 == 0 ? "other" : "home");
                    assertThat(connection.getCatalog()).isEqualTo(catalog);
                }
            }
            String tracking = "SELECT @@session_track_state_change";
            assertThat(borrowAndQuery(source, tracking)).isEqualTo(query(fresh, tracking));
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MARIADB, ''",
        "MARIADB, &sessionVariables=session_track_schema=OFF",
        "MARIADB, &transactionReplay=true",
        "MARIADB, &useCatalogTerm=SCHEMA",
        "MYSQL_DRIVER, ''",
        "MYSQL, ''",
        "MYSQL, &useLocalSessionState=true&cacheResultSetMetadata=true",
        "MYSQL, &databaseTerm=SCHEMA"
    })
    void aCachedStatementFollowsTheDatabase(Database db, String options) throws Exception {
        String name = newTwinTables(db);
        List<Borrow> moves = List.of(
                c -> execute(c, "USE " + name),
                c -> {
                    c.setCatalog(name);
                    c.setSchema(name); // The driver heeds one of the two.
                },
                c -> {
                    Statement batch = c.createStatement();
                    batch.addBatch("/*!40101 USE " + name + " */");
                    batch.executeBatch();
                });
        try (var source = db.dataSource()) {
            source.setUrl(source.getUrl() + CACHED + options);
            for (int i = 0; i < 12; i++) {
                try (Connection connection = source.getConnection()) {
                    moves.get(i % 3).run(connection);
                    assertThat(place(connection, name)).as("borrow %d", i).isEqualTo("other");
                    connection.prepareStatement("SELECT * FROM " + name).executeQuery(); // Left open.
                }
                try (Connection connection = source.getConnection()) {
                    assertThat(place(connection, name)).as("after borrow %d", i).isEqualTo("home");
                }
            }
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void anInsertLandsInItsBorrowersDatabaseAndNoStatementPilesUp(Database db) throws Exception {
        String name = newTwinTables(db);
        String open = "SELECT variable_value FROM " + (db == MYSQL ? "performance" : "information")
                + "_schema.global_status WHERE variable_name = 'Prepared_stmt_count'";
        try (var source = db.dataSource()) {
            source.setUrl(source.getUrl() + CACHED);
            int before = Integer.parseInt(borrowAndQuery(source, open));
            for (int i = 0; i < 40; i++) {
                try (Connection connection = source.getConnection()) {
                    execute(connection, i % 2 == 0 ? "USE " + name : "SELECT 1");
                    try (PreparedStatement insert =
                            connection.prepareStatement("INSERT INTO " + name + " (place) VALUES (?)")) {
                        insert.setString(1, "new");
                        insert.execute();
                    }
                }
            }
            assertThat(Integer.parseInt(borrowAndQuery(source, open))).isLessThan(before + 5);
        }
        assertThat(db.rows(name)).isEqualTo(21);
        assertThat(db.rows(name + "." + name)).isEqualTo(21);
    }

    @ParameterizedTest
    @CsvSource({"MARIADB, ''", "MYSQL_DRIVER, ?useLocalSessionState=true", "MYSQL, ?useLocalSessionState=true"})
    void aDatabaseThatWasRevokedOrDroppedIsRefusedToTheNextBorrower(Database db, String options) throws Exception {
        String name = newTwinTables(db);
        String user = db.newUser();
        try (var source = db.dataSource()) {
            source.setUrl(source.getUrl() + options);
            source.setUsername(user);
            for (String change : List.of("REVOKE ALL ON $.* FROM " + user, "DROP DATABASE $")) {
                db.server().execute("GRANT ALL ON " + name + ".* TO " + user);
                for (int i = 0; i < 3; i++) {
                    try (Connection connection = source.getConnection()) {
                        connection.setCatalog(name);
                        assertThat(place(connection, name)).isEqualTo("other");
                    }
                }
                db.server().execute(change.replace("$", name));
                try (Connection connection = source.getConnection()) {
                    assertThatThrownBy(() -> connection.setCatalog(name))
                            .isInstanceOfSatisfying(
                                    SQLException.class,
                                    e -> assertThat(e.getErrorCode()).isIn(1044, 1049));
                    assertThat(place(connection, name)).isEqualTo("home");
                }
            }
        }
    }

    /** Creates schemas a and b, and in them and in public a table whose column has an enum type of its own. */
    private static String newEnumTables() throws SQLException {
        String name = newName();
        for (String schema : List.of("public", "a" + name, "b" + name)) {
            POSTGRESQL
                    .server()
                    .execute(
                            "CREATE SCHEMA IF NOT EXISTS " + schema,
                            "CREATE TYPE %s.e%s AS ENUM ('%1$s')".formatted(schema, name),
                            "CREATE TABLE %s.%s AS SELECT '%1$s'::%1$s.e%2$s AS place".formatted(schema, name));
        }
        return name;
    }

    /** Runs of borrows are long enough for the driver to have the server prepare the query. */
    private static void assertFollows(String name, CpoolDataSource source, Chooser choose) throws SQLException {
        for (String schema : List.of("public", "a" + name, "b" + name, "public", "b" + name, "a" + name)) {
            for (int i = 0; i < 6; i++) {
                try (Connection connection = source.getConnection()) {
                    if (!schema.equals("public")) {
                        choose.run(connection, schema);
                    }
                    connection.setAutoCommit(false); // Outside a transaction the driver would try again.
                    assertThat(place(connection, name)).isEqualTo(schema);
                    connection.commit();
                }
            }
        }
        assertThat(created(source)).isOne();
    }

    private interface Chooser {
        void run(Connection connection, String schema) throws SQLException;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT set_config('search_path', ?, false)",
                "SELECT set_config('search_path', ?, true)",
                "SET search_path TO $",
                "SET SEARCH_PATH TO $",
                "SET LOCAL search_path TO $",
                "SET SCHEMA '$'",
                "SET ROLE $",
                "SET LOCAL ROLE $",
                "SET SESSION AUTHORIZATION $"
            })
    void aPreparedQueryFollowsTheSchema(String sql) throws Exception {
        String name = newEnumTables();
        POSTGRESQL.server().execute("CREATE ROLE a" + name + " SUPERUSER", "CREATE ROLE b" + name + " SUPERUSER");
        try (var source = POSTGRESQL.dataSource()) {
            assertFollows(name, source, (connection, schema) -> {
                connection.setAutoCommit(!sql.contains("LOCAL") && !sql.contains("true"));
                try (PreparedStatement choose = connection.prepareStatement(sql.replace("$", schema))) {
                    if (sql.contains("?")) {
                        choose.setString(1, schema);
                    }
                    choose.execute();
                }
            });
        }
    }

    @Test
    void aPreparedQueryFollowsASchemaThatWasRolledBack() throws Exception {
        String name = newEnumTables();
        try (var source = POSTGRESQL.dataSource()) {
            source.setUrl(source.getUrl() + "?prepareThreshold=1");
            for (int i = 0; i < 6; i++) {
                try (Connection connection = source.getConnection()) {
                    connection.setAutoCommit(i % 2 == 1);
                    connection.setSchema("a" + name);
                    connection.setAutoCommit(false);
                    assertThat(place(connection, name)).isEqualTo("a" + name);
                    connection.rollback();
                    assertThat(place(connection, name)).isEqualTo(i % 2 == 1 ? "a" + name : "public");
                    connection.commit();
                    connection.setAutoCommit(true);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            POSTGRESQL | SET TIME ZONE 'America/New_York' | SELECT extract(epoch FROM '2020-01-02'::timestamptz)
            POSTGRESQL | SET DateStyle = 'ISO, DMY'       | SELECT '01/02/2020'::date::text
            MYSQL      | SET lc_time_names = 'de_DE'      | SELECT MONTHNAME('2020-01-01')
            MYSQL      | SET div_precision_increment = 10 | SELECT 1 / 3
            MYSQL      | SET @u = 'Ann'                   | SELECT JSON_OBJECT('by', COALESCE(@u, 'system'))
            MYSQL      | SET @u = 5                       | SELECT UPPER(IFNULL(@u, 'system'))
            MARIADB    | SET @u = 5                       | SELECT UPPER(IFNULL(@u, 'system'))
            MARIADB    | SET @कंपनी = 5                    | SELECT IFNULL(@कंपनी, 'none')
            """)
    void aPreparedQueryKeepsNoSettingOfAnEarlierBorrower(Database db, String set, String sql) throws Exception {
        String options = db == POSTGRESQL ? "?prepareThreshold=1" : "?useServerPrepStmts=true&cachePrepStmts=true";
        try (var source = db.dataSource();
                Connection fresh = db.connect(options)) {
            source.setUrl(source.getUrl() + options);
            for (int i = 0; i < 3; i++) {
                try (Connection connection = source.getConnection()) {
                    execute(connection, set);
                    if (!set.contains("@")) { // A variable's type is a limit that the manual states.
                        assertThat(ask(connection, sql)).isNotEqualTo(ask(fresh, sql));
                    }
                }
                try (Connection connection = source.getConnection()) {
                    assertThat(ask(connection, sql)).isEqualTo(ask(fresh, sql));
                }
            }
            assertThat(created(source)).isOne();
        }
    }

    private static String ask(Connection connection, String sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet row = statement.executeQuery()) {
            return row.next() ? row.getString(1) : null;
        }
    }

    @Test
    void aPreparedQueryFollowsATableThatEndsWithItsTransaction() throws Exception {
        String name = newEnumTables();
        try (var source = POSTGRESQL.dataSource()) {
            assertFollows(name, source, (connection, schema) -> {
                connection.setAutoCommit(false);
                execute(connection, "CREATE TEMP TABLE %s ON COMMIT DROP AS TABLE %s.%1$s".formatted(name, schema));
            });
        }
    }

    @Test
    void aSettingWhoseNameTheServerCutsShortIsUndone() throws Exception {
        try (var source = POSTGRESQL.dataSource()) {
            borrowAndRun(source, "SET app." + "x".repeat(64) + " = 'a'");
            assertThat(borrowAndQuery(source, "SHOW app." + "x".repeat(64))).isEmpty();
        }
    }

    @Test
    void aDatabaseThatIsReplacedIsChosenAgain() throws Exception {
        String name = newName();
        MARIADB.server().execute("CREATE DATABASE " + name);
        try (var source = MARIADB.dataSource()) {
            source.setCatalog(name);
            borrowAndRun(source, "CREATE OR REPLACE DATABASE " + name);
            assertThat(borrowAndQuery(source, "SELECT DATABASE()")).isEqualTo(name);
        }
    }

    @Test
    void aPreparedQueryFollowsATemporaryTable() throws Exception {
        String name = newEnumTables();
        try (var source = POSTGRESQL.dataSource()) {
            assertFollows(
                    name,
                    source,
                    (c, schema) -> execute(c, "CREATE TEMP TABLE " + name + " AS TABLE " + schema + "." + name));
        }
    }
}
