package io.cpool.jdbc;

import static io.cpool.jdbc.Database.MYSQL;
import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.created;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.newName;
import static io.cpool.jdbc.Database.query;
import static io.cpool.jdbc.Database.raw;
import static io.cpool.jdbc.RandomBorrowers.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.testing.PgBouncer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs each random program on a pooled connection and on a new one. After each step, both have given the same answer, and
 * show the same modes, committed rows and locks.
 */
class SameStepsTest {
    private static final long SEED = Long.getLong("cpool.test.seed", 20_270_102);
    private static final int PROGRAMS = Integer.getInteger("cpool.test.programs", 120);
    private static final int[] LEVELS = {1, 2, 4, 8, 2, 4, 8, 0, 3};

    /** In these, {@code $} is the side's name and {@code #} the step's number. The first four are the commonest. */
    private static final List<String> USUAL = List.of(
            "SELECT n FROM tick$",
            "INSERT INTO $ VALUES (#)",
            "SELECT n FROM $ ORDER BY n",
            "SELECT 1",
            "SELECT n FROM plain$",
            "SELECT n FROM tick$ FOR UPDATE",
            "DELETE FROM $",
            "INSERT INTO $ VALUES (NULL)",
            "SELECT missing FROM $",
            "SELEC");

    private static final String RARE_ON_POSTGRESQL = """
            SHOW transaction_isolation
            SHOW transaction_read_only
            SELECT current_setting('default_transaction_isolation')
            SET app.tenant = 'Zoë'
            SELECT NULLIF(current_setting('app.tenant', true), '')
            SET TRANSACTION ISOLATION LEVEL SERIALIZABLE, READ ONLY
            SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ
            SET default_transaction_read_only = on
            SELECT set_config('default_transaction_isolation', 'serializable', false)
            RESET default_transaction_isolation
            CALL wild$()
            BEGIN
            COMMIT
            ROLLBACK
            COMMENT ON TABLE $ IS '#'""";

    private static final String RARE_ON_MYSQL = """
            SHOW SESSION VARIABLES WHERE variable_name REGEXP '^(autocommit|(tx|transaction)_(isolation|read_only))$$'
            SELECT @@autocommit
            SET @tenant = 'Zoë'
            SELECT @tenant
            SET TRANSACTION ISOLATION LEVEL SERIALIZABLE, READ ONLY
            SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED
            SET SESSION TRANSACTION READ ONLY
            SET autocommit = 0
            SET autocommit = 1
            SET completion_type = 'CHAIN'
            CALL wild$()
            BEGIN
            COMMIT
            ROLLBACK
            DROP TABLE IF EXISTS missing$""";

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, newest, '', true",
        "POSTGRESQL, newest, ?readOnlyMode=always, false",
        "POSTGRESQL, oldest, ?prepareThreshold=1, true",
        "MARIADB, newest, '', true",
        "MARIADB, newest, ?useServerPrepStmts=true, false",
        "MARIADB, oldest, '', true",
        "MYSQL_DRIVER, newest, '', true",
        "MYSQL, newest, '', true",
        "MYSQL, newest, ?useLocalTransactionState=true&useLocalSessionState=true&useServerPrepStmts=true, true",
        "MYSQL, oldest, '', false"
    })
    void direct(Database db, String driver, String options, boolean autoCommit) throws Exception {
        try (CpoolDataSource source = Versions.pool(db, options, driver, "admin")) {
            source.setAutoCommit(autoCommit);
            compare(db, source, Versions.beside(source, source.getUrl()), autoCommit, () -> null);
        }
    }

    /** After each step that frees the connection, another borrower takes it and leaves what it can. */
    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, newest, true",
        "POSTGRESQL, oldest, false",
        "MARIADB, newest, true",
        "MARIADB, oldest, false",
        "MYSQL, newest, true"
    })
    void withShareIdle(Database db, String driver, boolean autoCommit) throws Exception {
        try (CpoolDataSource source = Versions.pool(db, "", driver, "admin")) {
            source.setAutoCommit(autoCommit);
            source.setShareIdle(true);
            assertThat(compare(db, source, Versions.beside(source, source.getUrl()), autoCommit, () -> null))
                    .as("intrusions")
                    .isGreaterThan(PROGRAMS);
        }
    }

    private static void dirty(Database db, Connection other, int turn) throws SQLException {
        other.setTransactionIsolation(LEVELS[turn % 4]);
        other.setReadOnly(turn % 3 == 0);
        other.setAutoCommit(turn % 2 == 0);
        execute(other, turn % 5 < 3 ? "SELECT 1" : db.setTenant("'other'"));
        if (turn % 7 == 0) {
            other.setCatalog("mysql");
            other.setSchema("pg_catalog");
        }
    }

    @ParameterizedTest
    @CsvSource({"session, newest", "transaction, newest", "transaction, oldest"})
    void throughPgBouncer(String mode, String driver) throws Exception {
        String options = "?prepareThreshold=0";
        try (var bouncer = new PgBouncer(POSTGRESQL.server(), mode, mode.equals("session") ? "" : "pool_size=1");
                CpoolDataSource source = Versions.pool(POSTGRESQL, options, driver, "admin")) {
            Sql.Query<Connection> fresh = Versions.beside(source, source.getUrl());
            source.setUrl(POSTGRESQL.url(bouncer.port()) + options);
            try (Connection other = Versions.beside(source, source.getUrl()).get()) {
                compare(
                        POSTGRESQL,
                        source,
                        fresh,
                        true,
                        () -> assertThat(query(other, "SHOW transaction_isolation"))
                                .as("what another client of the proxy gets")
                                .isEqualTo("read committed"));
            }
        }
    }

    /** Returns how often another borrower came between two steps. */
    private static int compare(
            Database db,
            CpoolDataSource source,
            Sql.Query<Connection> fresh,
            boolean autoCommit,
            Sql.Query<?> idleCheck)
            throws SQLException {
        var random = new Random(SEED);
        List<String> history = new ArrayList<>();
        int intrusions = 0;
        long createdBefore = created(source);
        try (Connection observer = db.connect("")) {
            var pooled = new Side(db, observer);
            var reference = new Side(db, observer);
            for (int program = 0; program < PROGRAMS; program++) {
                long retiredBefore = source.pool().stats().retired();
                try (Connection handle = source.getConnection();
                        Connection unpooled = fresh.get()) {
                    unpooled.setAutoCommit(autoCommit);
                    pooled.begin(handle, raw(handle).getClass());
                    reference.begin(unpooled, unpooled.getClass());
                    for (Step step : program(db, random)) {
                        history.add(step.toString());
                        assertThat(pooled.take(step))
                                .as("seed %d, after %s", SEED, history)
                                .isEqualTo(reference.take(step));
                        int turn = intrusions;
                        intrusions += RandomBorrowers.intrude(source, other -> dirty(db, other, turn)) ? 1 : 0;
                    }
                    // The server ends what a closed connection has left only a moment later.
                    execute(unpooled, "ROLLBACK");
                }
                history.add("close\n");
                history.subList(0, Math.max(0, history.size() - 40)).clear();
                if (source.pool().stats().retired() > retiredBefore) { // To MySQL's driver, some misuse is fatal.
                    await().pollInSameThread().until(() -> !pooled.observe().contains("locked"));
                }
                assertThat(pooled.observe())
                        .as("seed %d, after %s", SEED, history)
                        .isEqualTo(reference.observe())
                        .doesNotContain("locked");
                idleCheck.get();
            }
        }
        assertThat(created(source) - createdBefore).as("connections").isLessThan(3 + PROGRAMS / 8);
        return intrusions;
    }

    private enum Act {
        AUTO_COMMIT,
        READ_ONLY,
        ISOLATION,
        COMMIT,
        ROLLBACK,
        RUN,
        PREPARE_AND_KEEP,
        RUN_KEPT,
        BATCH,
        SAVEPOINT,
        ROLLBACK_TO,
        METADATA,
        CATALOG,
        VALIDATE
    }

    private record Step(Act act, int value, String sql, boolean unwrapped) {
        @Override
        public String toString() {
            return (unwrapped ? "unwrapped " : "") + act + " " + (sql.isEmpty() ? value : sql);
        }
    }

    /** Half are transactions as Spring makes them, with some steps left out and others put in. */
    private static List<Step> program(Database db, Random random) {
        List<Step> steps = new ArrayList<>();
        if (random.nextBoolean()) {
            int readOnly = random.nextInt(2);
            steps.add(new Step(Act.READ_ONLY, readOnly, "", false));
            steps.add(new Step(Act.ISOLATION, LEVELS[random.nextInt(4)], "", false));
            steps.add(new Step(Act.AUTO_COMMIT, 0, "", false));
            steps.add(new Step(Act.RUN, 0, sql(db, random), false));
            steps.add(new Step(random.nextInt(3) == 0 ? Act.ROLLBACK : Act.COMMIT, 0, "", false));
            steps.add(new Step(Act.AUTO_COMMIT, 1, "", false));
            steps.add(new Step(Act.READ_ONLY, 0, "", false));
            steps.removeIf(step -> random.nextInt(step.act == Act.AUTO_COMMIT && step.value == 0 ? 30 : 5) == 0);
        }
        for (int more = random.nextInt(steps.isEmpty() ? 10 : 3); more > 0; more--) {
            Act act = random.nextInt(3) == 0 ? Act.RUN : Act.values()[random.nextInt(Act.values().length)];
            boolean hasSql = act == Act.RUN || act == Act.PREPARE_AND_KEEP;
            int value = act == Act.ISOLATION ? LEVELS[random.nextInt(LEVELS.length)] : random.nextInt(2);
            steps.add(
                    random.nextInt(steps.size() + 1),
                    new Step(act, value, hasSql ? sql(db, random) : "", random.nextInt(25) == 0));
        }
        return steps;
    }

    private static String sql(Database db, Random random) {
        List<String> rare =
                (db == POSTGRESQL ? RARE_ON_POSTGRESQL : RARE_ON_MYSQL).lines().toList();
        int kind = random.nextInt(4);
        return kind == 0
                ? rare.get(random.nextInt(rare.size()))
                : USUAL.get(random.nextInt(kind == 1 ? USUAL.size() : 4));
    }

    /** One of the two connections, with tables of its own. */
    private static final class Side {
        private final String name = newName();
        private final Database db;
        private final Connection observer;
        private Connection connection;
        private Class<? extends Connection> driversType;
        private PreparedStatement kept;
        private Savepoint savepoint;
        private int number;

        Side(Database db, Connection observer) throws SQLException {
            this.db = db;
            this.observer = observer;
            String noVacuum = db == POSTGRESQL ? " WITH (autovacuum_enabled = false)" : ""; // It would take locks.
            execute(
                    observer,
                    own("CREATE TABLE $ (n INT PRIMARY KEY)" + noVacuum),
                    own("CREATE TABLE tick$ (n INT)" + noVacuum),
                    own("INSERT INTO tick$ VALUES (0)"),
                    own("CREATE TABLE plain$ (n INT)" + (db == POSTGRESQL ? "" : " ENGINE=MyISAM")),
                    own(
                            db == POSTGRESQL
                                    ? "CREATE PROCEDURE wild$() LANGUAGE sql AS 'SET default_transaction_isolation = serializable'"
                                    : "CREATE PROCEDURE wild$() BEGIN SET autocommit = 0;"
                                            + " SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE, READ ONLY; END"));
        }

        private String own(String sql) {
            return sql.replace("$$", "\0").replace("$", name).replace('\0', '$').replace("#", String.valueOf(number));
        }

        void begin(Connection next, Class<? extends Connection> type) {
            connection = next;
            driversType = type;
            kept = null;
            savepoint = null;
        }

        List<Object> take(Step step) throws SQLException {
            number++;
            List<Object> seen = new ArrayList<>();
            seen.add(outcome(() -> run(step, step.unwrapped ? connection.unwrap(driversType) : connection)));
            seen.add(outcome(connection::getAutoCommit));
            seen.add(outcome(connection::isReadOnly));
            seen.add(outcome(connection::getTransactionIsolation));
            seen.addAll(observe());
            return seen;
        }

        private static Object outcome(Sql.Query<?> call) {
            try {
                return call.get();
            } catch (SQLException e) {
                return "fails with " + e.getSQLState() + " " + e.getErrorCode();
            }
        }

        private Object run(Step step, Connection c) throws SQLException {
            switch (step.act) {
                case AUTO_COMMIT -> c.setAutoCommit(step.value == 1);
                case READ_ONLY -> c.setReadOnly(step.value == 1);
                case ISOLATION -> c.setTransactionIsolation(step.value);
                case COMMIT -> c.commit();
                case ROLLBACK -> c.rollback();
                case RUN -> {
                    return rows(c, own(step.sql));
                }
                case PREPARE_AND_KEEP -> {
                    kept = c.prepareStatement(own(step.sql));
                    return c.isValid(5); // MySQL answers a prepare before it lets go of the tables.
                }
                case RUN_KEPT -> {
                    return kept != null && kept.execute();
                }
                case BATCH -> {
                    try (Statement batch = c.createStatement()) {
                        batch.addBatch(own("INSERT INTO $ VALUES (#)"));
                        return batch.executeBatch()[0];
                    }
                }
                case SAVEPOINT -> savepoint = c.setSavepoint("s");
                case ROLLBACK_TO -> {
                    if (savepoint != null) {
                        c.rollback(savepoint);
                    } else {
                        execute(c, "ROLLBACK TO SAVEPOINT s"); // It may be an earlier borrower's.
                    }
                }
                case METADATA ->
                    c.getMetaData().getPrimaryKeys("cpool", null, name).close();
                case CATALOG -> c.setCatalog(step.value == 0 ? "cpool" : "information_schema");
                case VALIDATE -> {
                    return c.isValid(5);
                }
            }
            return "done";
        }

        /** It also moves the tick on, which shows a snapshot's age to the next query. */
        List<Object> observe() throws SQLException {
            List<Object> seen = new ArrayList<>();
            seen.add(rows(observer, own("SELECT n FROM $ ORDER BY n")));
            for (String table : List.of(name, "tick" + name, "plain" + name)) {
                seen.add(isLocked(table) ? "locked" : "free");
            }
            if (outcome(() -> rows(observer, own("SELECT n FROM tick$ FOR UPDATE NOWAIT"))) instanceof List<?>) {
                execute(observer, own("UPDATE tick$ SET n = #"));
            } else {
                seen.add("locked");
            }
            return seen;
        }

        private boolean isLocked(String table) throws SQLException {
            if (db == POSTGRESQL) { // A predicate lock blocks nobody, and outlasts its transaction.
                return query(
                                observer,
                                "SELECT 1 FROM pg_locks WHERE mode <> 'SIReadLock' AND relation = '" + table
                                        + "'::regclass")
                        != null;
            } else if (db == MYSQL) {
                return query(
                                observer,
                                "SELECT 1 FROM performance_schema.metadata_locks JOIN performance_schema.threads"
                                        + " ON thread_id = owner_thread_id WHERE name = 'thread/sql/one_connection' AND object_name = '"
                                        + table + "'")
                        != null;
            }
            try {
                execute(observer, "LOCK TABLES " + table + " WRITE NOWAIT", "UNLOCK TABLES");
                return false;
            } catch (SQLException e) {
                assertThat(e.getErrorCode()).isEqualTo(1205);
                return true;
            }
        }
    }
}
