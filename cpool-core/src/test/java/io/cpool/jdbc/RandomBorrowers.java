package io.cpool.jdbc;

import static io.cpool.jdbc.Database.created;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.raw;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/** Runs random borrowers on a pool, and compares what the next one finds with a new connection. */
final class RandomBorrowers {
    private static final long SEED = Long.getLong("cpool.test.seed", 20_261_231);
    private static final int PROGRAMS = Integer.getInteger("cpool.test.programs", 120);

    /**
     * The subject, the ways to change its session, and the queries that show all of it.
     *
     * @param whereAmI a query whose columns and rows depend on the schema or database
     */
    record Subject(
            CpoolDataSource source, List<String> changes, List<String> looks, List<String> schemas, String whereAmI) {}

    private RandomBorrowers() {}

    static void run(Subject subject, boolean autoCommit) throws Exception {
        CpoolDataSource source = subject.source;
        run(
                subject,
                autoCommit,
                (source.isShareIdle() ? 2 : 1) * PROGRAMS / (source.getUrl().contains(":h2:") ? 2 : 20));
    }

    /** Behind a proxy, each full reset is a reconnect. A program has two borrows on average. */
    static void runBehindProxy(Subject subject) throws Exception {
        run(subject, true, PROGRAMS * 3 / 2);
    }

    private static void run(Subject subject, boolean autoCommit, int mostConnections) throws Exception {
        Random random = new Random(SEED);
        try (CpoolDataSource source = subject.source) {
            source.setAutoCommit(autoCommit);
            List<Object> expected;
            try (Connection fresh = Versions.beside(source, source.getUrl()).get()) {
                fresh.setAutoCommit(autoCommit);
                expected = observe(fresh, subject, 0);
            }
            long createdBefore = created(source);
            List<String> history = new ArrayList<>();
            for (int program = 0; program < PROGRAMS; program++) {
                // Sometimes several in a row, since a look would settle what one has left for the next to overwrite.
                for (int borrows = random.nextInt(3); borrows >= 0; borrows--) {
                    try (Connection connection = source.getConnection()) {
                        for (int steps = random.nextInt(5); steps >= 0; steps--) {
                            step(connection, subject, random, history);
                            intrude(source, other -> step(other, subject, random, history));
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
            // A new connection passes trivially, so the pool must not have replaced too many.
            assertThat(created(source) - createdBefore + 1)
                    .as("connections")
                    .isLessThanOrEqualTo(Math.max(2, mostConnections));
        }
    }

    /** Has another borrower use the pool's one connection, if its holder has given it up. Says whether it has. */
    static boolean intrude(CpoolDataSource source, Database.Borrow borrow) throws SQLException {
        if (source.pool().stats().active() > 0) {
            return false;
        }
        source.pool().run(borrow::run);
        return true;
    }

    private static void step(Connection handle, Subject subject, Random random, List<String> history) {
        // The first few changes are those that can wait to be undone.
        String sql = subject.changes.get(random.nextInt(random.nextInt(4) == 0 ? 3 : subject.changes.size()));
        String schema = subject.schemas.get(random.nextInt(subject.schemas.size()));
        int kind = random.nextInt(30);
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
                case 26, 27, 28, 29 -> preparedRows(c, subject.whereAmI);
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
        boolean autoCommit = c.getAutoCommit();
        c.setAutoCommit(false); // Outside a transaction, pgjdbc would hide an outdated statement by trying again.
        seen.add(preparedRows(c, subject.whereAmI));
        c.rollback();
        c.setAutoCommit(autoCommit);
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

    static List<String> rows(Connection c, String sql) throws SQLException {
        try (Statement statement = c.createStatement()) {
            return statement.execute(sql) ? rows(statement.getResultSet()) : List.of();
        }
    }

    private static List<String> preparedRows(Connection c, String sql) throws SQLException {
        try (PreparedStatement statement = c.prepareStatement(sql)) {
            return rows(statement.executeQuery());
        }
    }

    private static List<String> rows(ResultSet rows) throws SQLException {
        List<String> found = new ArrayList<>();
        while (rows.next()) {
            StringJoiner row = new StringJoiner("|");
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                row.add(rows.getString(i));
            }
            found.add(row.toString());
        }
        return found;
    }
}
