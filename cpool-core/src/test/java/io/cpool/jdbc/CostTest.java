package io.cpool.jdbc;

import static io.cpool.jdbc.Database.MARIADB;
import static io.cpool.jdbc.Database.MYSQL;
import static io.cpool.jdbc.Database.ONE;
import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.borrowAndQuery;
import static io.cpool.jdbc.Database.borrowAndRun;
import static io.cpool.jdbc.Database.created;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.query;
import static io.cpool.jdbc.Database.raw;
import static io.cpool.jdbc.Database.requests;
import static io.cpool.jdbc.Database.undone;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.mysql.cj.jdbc.JdbcConnection;
import io.cpool.jdbc.Database.Borrow;
import io.cpool.testing.FaultProxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;

/** What clean-up costs in round trips, and that an undo which is put off is never seen. */
@ParameterizedClass
@EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL_DRIVER"})
class CostTest {
    @Parameter
    Database db;

    private FaultProxy proxy;
    private CpoolDataSource source;

    @BeforeEach
    void open() {
        proxy = db.server().proxy();
        source = db.dataSource(proxy);
    }

    @AfterEach
    void close() {
        if (source != null) {
            source.close();
            proxy.close();
        }
    }

    /** Counts the requests beyond those of the same borrow on an unpooled connection. */
    private long extra(Borrow borrow) throws SQLException {
        long pooled = requests(proxy, source, borrow);
        try (Connection unpooled =
                DriverManager.getConnection(source.getUrl(), source.getUsername(), source.getPassword())) {
            borrow.run(unpooled);
            long before = proxy.requests();
            borrow.run(unpooled);
            return pooled - (proxy.requests() - before);
        }
    }

    private void select(Connection connection, String name) throws SQLException {
        if (db == POSTGRESQL) {
            connection.setSchema(name);
        } else {
            connection.setCatalog(name);
        }
    }

    @Test
    void aTenantThatEachBorrowerSetsCostsNothing() throws Exception {
        AtomicInteger tenant = new AtomicInteger();
        assertThat(extra(c -> execute(c, db.setTenant("'" + tenant.incrementAndGet() + "'"), "SELECT 1")))
                .isZero();
        assertThat(extra(c -> {
                    String sql = db == POSTGRESQL ? "SELECT set_config('app.tenant', ?, false)" : "SET @tenant = ?";
                    try (PreparedStatement set = c.prepareStatement(sql)) {
                        set.setString(1, "Zoë");
                        set.execute();
                    }
                    assertThat(db.tenant(c)).isEqualTo("Zoë");
                }))
                .isZero();
        int trial = 1; // The first undo of a name shows that the server takes it.
        assertThat(undone(source, Undo.OVERWRITTEN)).isEqualTo(59 - trial);
        assertThat(db.nextTenant(source)).isNull();
        assertThat(undone(source, Undo.SETTINGS)).isEqualTo(1 + trial);
    }

    @Test
    void aSchemaThatEachBorrowerSetsCostsNothingAndACatalogOneRoundTrip() throws Exception {
        AtomicInteger tenant = new AtomicInteger();
        assertThat(extra(c -> {
                    select(c, tenant.incrementAndGet() % 2 == 0 ? "information_schema" : "mysql");
                    execute(c, "SELECT 1");
                }))
                .isEqualTo(db == POSTGRESQL ? 0 : 1);
    }

    @Test
    void anUnwrapThatSendsNothingCostsNoReset() throws Exception {
        Class<?> type = db == POSTGRESQL
                ? PGConnection.class
                : db == MARIADB ? org.mariadb.jdbc.Connection.class : JdbcConnection.class;

        assertThat(extra(c -> {
                    c.unwrap(type);
                    execute(c, "SELECT 1");
                }))
                .isZero();
    }

    @Test
    void builtInCallsCostNothing() throws Exception {
        assertThat(extra(
                        c -> execute(c, "SELECT now(), ascii('a'), count(*) FROM (SELECT atan(1) n) t WHERE 1 IN (1)")))
                .isZero();
        assertThat(undone(source, Undo.SESSION)).isZero();
    }

    @Test
    void aUsersFunctionCostsOneReset() throws Exception {
        String call = "SELECT f" + db.newTenantRoutines() + "('a')";
        // On MariaDB that is two commands, which MariaDB's driver sends without waiting in between.
        assertThat(extra(c -> execute(c, call))).isBetween(1L, db == POSTGRESQL ? 1L : 3L);
        assertThat(undone(source, Undo.SESSION)).isEqualTo(30);
    }

    @Test
    void bracketsThatAreNoCallsCostNothing() throws Exception {
        String table = db.newTable();
        String statements = db == POSTGRESQL ? """
                WITH a (x) AS (SELECT 1), b (y, z) AS (SELECT 1, 2) SELECT x::numeric(3), CAST(y AS varchar(9)) FROM a, b
                SELECT sum(n) FILTER (WHERE n > 0) OVER (PARTITION BY (n)) FROM (VALUES (1)) v (n) ORDER BY (n)
                SELECT * FROM unnest(ARRAY[1]) WITH ORDINALITY u (n, i) JOIN (VALUES (1)) AS v (n) USING (n)
                INSERT INTO $ AS t (n) VALUES (1) ON CONFLICT (n) DO UPDATE SET (n) = ROW (1)
                SELECT DISTINCT ON (n) n FROM $ WHERE n = ANY (ARRAY[1]) GROUP BY ROLLUP (n) LIMIT (1)""" : """
                WITH a (x) AS (SELECT 1), b (y, z) AS (SELECT 1, 2) SELECT CAST(y AS CHAR(9)) FROM a, b
                SELECT SUM(n) OVER (PARTITION BY (n)), IF (n, 1, 2), COALESCE (n) FROM $ USE INDEX (PRIMARY)
                INSERT IGNORE cpool.$ (n) VALUE (1) ON DUPLICATE KEY UPDATE n = VALUES(n)
                REPLACE INTO `$`(n) VALUES (1)
                SELECT * FROM $ WHERE n = ANY (SELECT 1)""";
        if (db == MYSQL) { // On MariaDB a stored function can have this name.
            statements += "\nSELECT * FROM JSON_TABLE('[1]', '$[*]' COLUMNS (n INT PATH '$')) j";
        }
        String[] all = statements.replaceAll("(?<!')\\$", table).split("\n", -1);
        assertThat(extra(c -> execute(c, all))).isZero();
        assertThat(undone(source, Undo.SESSION)).isZero();
    }

    @Test
    void aHarmlessRoutineCostsNothing() throws Exception {
        String name = db.newTenantRoutines();
        source.setHarmlessRoutines(Set.of(" \"F" + name + "\"() ", "p" + name, ""));
        assertThat(extra(c -> execute(c, "SELECT f" + name + "('a')", "CALL p" + name + "('a')")))
                .isZero();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new CpoolDataSource().setHarmlessRoutines(Set.of("app_*")))
                .withMessageContaining("app_*");
    }

    @Test
    void withNeverASetCostsNothingAndStays() throws Exception {
        source.setSessionReset(SessionReset.NEVER);
        String other = db == POSTGRESQL ? "SET work_mem = '8MB'" : "SET sql_mode = ''";
        assertThat(extra(c -> execute(c, db.setTenant("'a'"), other))).isZero();
        assertThat(db.nextTenant(source)).isEqualTo("a");
    }

    @Test
    void preparedStatementsSurviveAnUndo() throws Exception {
        source.setUrl(source.getUrl() + "?prepareThreshold=1&useServerPrepStmts=true&cachePrepStmts=true");
        String change = db == POSTGRESQL ? "DO $$ BEGIN END $$" : "SET sql_mode = ''";
        Set<String> prepares = new HashSet<>();
        for (int i = 0; i < 8; i++) {
            try (Connection connection = source.getConnection()) {
                try (PreparedStatement statement = connection.prepareStatement("SELECT 4711")) {
                    statement.execute();
                }
                String seen = query(
                        connection,
                        db == POSTGRESQL
                                ? "SELECT name FROM pg_prepared_statements WHERE statement = 'SELECT 4711'"
                                : "SELECT variable_value FROM information_schema.session_status WHERE variable_name = 'COM_STMT_PREPARE'");
                if (i > 1) {
                    prepares.add(seen);
                }
                execute(connection, change);
            }
        }
        assertThat(prepares).hasSize(1).doesNotContainNull();
    }

    @Test
    void noBorrowerSeesTheLastOnesTenant() throws Exception {
        String set = db.setTenant("'b'");
        Map<String, Borrow> attempts = Map.of(
                "fails",
                        c -> assertThatThrownBy(() -> execute(c, db.setTenant("'b' 'c', ,")))
                                .isInstanceOf(SQLException.class),
                "is prepared and never run", c -> c.prepareStatement(set).close(),
                "is batched and never run", c -> c.createStatement().addBatch(set),
                "is an empty batch", c -> c.prepareStatement(set).executeBatch(),
                "sets another name", c -> execute(c, set.replace("tenant", "other")),
                "lacks its parameter",
                        c -> assertThatThrownBy(c.prepareStatement(
                                        db == POSTGRESQL
                                                ? "SELECT set_config('app.tenant', ?, false)"
                                                : "SET @tenant = ?")::execute)
                                .isInstanceOf(SQLException.class),
                "reads the old value",
                        c -> execute(
                                c,
                                db == POSTGRESQL
                                        ? "SELECT set_config('app.tenant', current_setting('app.tenant'), false)"
                                        : "SET @tenant = @tenant"),
                "goes around the pool",
                        c -> assertThat(db.tenant(c.unwrap(raw(c).getClass()))).isNull());
        for (var attempt : attempts.entrySet()) {
            borrowAndRun(source, db.setTenant("'a'"));
            try (Connection connection = source.getConnection()) {
                attempt.getValue().run(connection);
                assertThat(db.tenant(connection))
                        .as("after a SET that " + attempt.getKey())
                        .isNull();
            }
        }
        for (Borrow begin : List.<Borrow>of(c -> c.setAutoCommit(false), c -> execute(c, "BEGIN"))) {
            borrowAndRun(source, db.setTenant("'a'"));
            try (Connection connection = source.getConnection()) {
                begin.run(connection);
                execute(connection, set, "ROLLBACK");
                assertThat(db.tenant(connection)).isEqualTo(db == POSTGRESQL ? null : "b");
            }
        }
        assertThat(created(source)).isOne();
    }

    @Test
    void noBorrowerSeesTheLastOnesSchema() throws Exception {
        String look = db == POSTGRESQL ? "SELECT current_schema" : "SELECT DATABASE()";
        String home = borrowAndQuery(source, look);
        for (Borrow check : List.<Borrow>of(
                c -> assertThat(query(c, look)).isEqualTo(home),
                c -> assertThat(db == POSTGRESQL ? c.getSchema() : c.getCatalog())
                        .isEqualTo(home),
                c -> {
                    var unused = catchThrowable(() -> select(c, db == POSTGRESQL ? null : "nowhere"));
                    assertThat(query(c, look)).isEqualTo(home);
                })) {
            try (Connection connection = source.getConnection()) {
                select(connection, "information_schema");
            }
            try (Connection connection = source.getConnection()) {
                check.run(connection);
            }
        }
    }

    @Test
    void aSetThatTheDriverRunsAndThenRefusesStillHolds() throws Exception {
        borrowAndRun(source, db.setTenant("'a'"));
        try (Connection connection = source.getConnection();
                Connection unpooled = db.connect("")) {
            for (Connection each : List.of(connection, unpooled)) {
                var unused = catchThrowable(() -> each.createStatement().executeQuery(db.setTenant("'b'")));
            }
            assertThat(db.tenant(connection)).isEqualTo(db.tenant(unpooled));
        }
    }

    @Test
    void theTestQuerySeesTheBaseline() throws Exception {
        source.setTestQuery("SELECT * FROM " + db.newTable());
        source.setPolicy(ONE.toBuilder().aliveBypassWindow(Duration.ZERO).build());
        for (int i = 0; i < 3; i++) {
            try (Connection connection = source.getConnection()) {
                select(connection, "information_schema");
            }
        }
        assertThat(created(source)).isOne();
    }
}
