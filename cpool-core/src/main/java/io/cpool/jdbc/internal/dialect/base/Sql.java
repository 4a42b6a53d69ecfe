package io.cpool.jdbc.internal.dialect.base;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The pool's own statements. */
public final class Sql {
    private Sql() {}

    public static void execute(Connection raw, String sql) throws SQLException {
        try (Statement statement = raw.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Returns the first value of the result. None, or NULL, reads as empty. */
    public static String value(Connection raw, String sql) throws SQLException {
        return pairs(raw, sql).keySet().stream().findFirst().orElse("");
    }

    /** Maps each row's first column to its last. NULL reads as empty. */
    public static Map<String, String> pairs(Connection raw, String sql) throws SQLException {
        Map<String, String> pairs = new LinkedHashMap<>();
        try (Statement statement = raw.createStatement()) {
            statement.setMaxRows(0); // A URL can give every statement a limit.
            if (statement.execute(sql)) {
                ResultSet rows = statement.getResultSet();
                int last = rows.getMetaData().getColumnCount();
                while (rows.next()) {
                    pairs.put(text(rows, 1), text(rows, last));
                }
            }
        }
        return pairs;
    }

    public static String text(ResultSet row, int column) throws SQLException {
        return Objects.requireNonNullElse(row.getString(column), "");
    }

    public static String quote(String text, char quote) {
        return quote + text.replace(String.valueOf(quote), quote + String.valueOf(quote)) + quote;
    }

    public static String state(SQLException error) {
        return Objects.requireNonNullElse(error.getSQLState(), "");
    }

    public static boolean is(SQLException error, String state, int code) {
        return error.getErrorCode() == code && state(error).equals(state);
    }

    /** Returns null if the server lacks or forbids what was asked for. Only the loss of the connection is an error. */
    public static <R> @Nullable R attempt(Connection raw, Query<R> query) throws SQLException {
        try {
            return query.get();
        } catch (SQLException e) {
            rethrowIfLost(raw, e);
            return null;
        }
    }

    public static void rethrowIfLost(Connection raw, SQLException error) throws SQLException {
        if (raw.isClosed()) {
            throw error;
        }
    }

    /** Calls to the driver that have a result. */
    @FunctionalInterface
    public interface Query<R> {
        R get() throws SQLException;
    }
}
