package io.cpool.benchmarks.sizing;

import io.cpool.testing.TestServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** What each borrow runs. None calls a user's function, which would make the pool clean the session. */
enum Load {
    HOT("updates of 4 rows"),
    SLOW("5 ms calls"),
    CPU("1 ms of CPU"),
    MIX("9 look-ups to 1 slow call");

    private static final int HOT_ROWS = 4;
    private static final int ITEMS = 1_000;
    private static final int TERMS = 14_000;

    final String summary;

    Load(String summary) {
        this.summary = summary;
    }

    static void createTables(TestServer server) throws SQLException {
        server.execute(
                "CREATE TABLE counter (id INT PRIMARY KEY, hits BIGINT)",
                "INSERT INTO counter SELECT n, 0 FROM generate_series(1, " + HOT_ROWS + ") n",
                "CREATE TABLE item (id INT PRIMARY KEY, price INT)",
                "INSERT INTO item SELECT n, 2 * n FROM generate_series(1, " + ITEMS + ") n",
                "ANALYZE item");
    }

    /** Removes the dead rows that {@link #HOT} leaves, which would slow down whoever runs next. */
    static void compactTables(TestServer server) throws SQLException {
        server.execute("VACUUM FULL counter");
    }

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the name as a table shows it. */
    String cell() {
        return "`" + id() + "`";
    }

    void run(Connection connection) throws SQLException {
        var random = ThreadLocalRandom.current();
        switch (this) {
            case HOT -> update(connection, 1 + random.nextInt(HOT_ROWS));
            case SLOW -> query(connection, "SELECT ? FROM pg_sleep(0.005)", 1, 1);
            case CPU ->
                query(connection, "SELECT sum(n) FROM generate_series(1, ?) n", TERMS, TERMS * (TERMS + 1L) / 2);
            case MIX -> {
                // At random, since clients that counted to ten would make their slow calls in step.
                if (random.nextInt(10) == 0) {
                    SLOW.run(connection);
                } else {
                    int id = 1 + random.nextInt(ITEMS);
                    query(connection, "SELECT price FROM item WHERE id = ?", id, 2L * id);
                }
            }
        }
    }

    private static void update(Connection connection, int id) throws SQLException {
        connection.setAutoCommit(false);
        try (PreparedStatement statement =
                connection.prepareStatement("UPDATE counter SET hits = hits + 1 WHERE id = ?")) {
            statement.setInt(1, id);
            if (statement.executeUpdate() != 1) {
                throw new SQLException("no counter " + id);
            }
        }
        connection.commit();
        connection.setAutoCommit(true);
    }

    private static void query(Connection connection, String sql, int parameter, long expected) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setInt(1, parameter);
            try (ResultSet rows = statement.executeQuery()) {
                if (!rows.next() || rows.getLong(1) != expected) {
                    throw new SQLException("wrong answer to " + sql);
                }
            }
        }
    }
}
