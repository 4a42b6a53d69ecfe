package io.cpool.jdbc.internal.dialect.postgresql;

import static io.cpool.jdbc.internal.dialect.postgresql.PostgreSqlSnapshot.literal;

import io.cpool.jdbc.internal.dialect.base.DriverExtras;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.dialect.base.UndoRequest;
import io.cpool.jdbc.internal.sql.Change;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes and sends the SQL that undoes a PostgreSQL session's changes, in one round trip. It never sends {@code DISCARD
 * ALL}, which would drop the driver's prepared statements, and the settings of whoever set the session up.
 */
final class PostgreSqlUndo {
    static final String SEARCH_PATH = "search_path";

    private static final String DEALLOCATIONS =
            "SELECT pg_catalog.string_agg('DEALLOCATE ' || pg_catalog.quote_ident(name), '; ')"
                    + " FROM pg_catalog.pg_prepared_statement() WHERE from_sql";

    private final Connection raw;
    private final DriverExtras driver;
    private final PostgreSqlSnapshot first;

    private int planFlushes;

    /** A quick reset has put the search path back, but not yet told the driver. */
    private boolean pathMoved;

    /** Null once it has not been enough, since the same function is likely to be called again. */
    private @Nullable String quickReset;

    PostgreSqlUndo(Connection raw, DriverExtras driver, PostgreSqlSnapshot first, boolean mayResetQuickly) {
        this.raw = raw;
        this.driver = driver;
        this.first = first;
        quickReset = mayResetQuickly ? quickReset(first) : null;
    }

    private static String quickReset(PostgreSqlSnapshot to) {
        StringBuilder sql = new StringBuilder(
                "SELECT pg_catalog.current_setting('search_path'), pg_catalog.current_setting('role'), session_user,"
                        + " pg_catalog.pg_advisory_unlock_all(); RESET ALL; CLOSE ALL; UNLISTEN *; DISCARD TEMP");
        for (String name : to.everySetting()) {
            if (name.equals("application_name")) { // The driver sets it on every connection, and a SET is cheapest.
                sql.append("; SET application_name = ").append(literal(to.value(name)));
            } else if (!name.equals("role")) {
                sql.append("; SELECT ").append(set(name, to));
            }
        }
        return sql.toString();
    }

    /** Resets all but the role and the driver's plans, which is about a tenth faster. Returns whether that was enough. */
    boolean resetQuickly() throws SQLException {
        String sql = quickReset;
        if (sql == null) {
            return false;
        }
        quickReset = null;
        try (PreparedStatement statement = raw.prepareStatement(sql)) {
            statement.execute();
            ResultSet before = statement.getResultSet();
            before.next();
            pathMoved = !first.searchPath.equals(before.getString(1));
            if (pathMoved || !first.role.equals(before.getString(2)) || !first.user.equals(before.getString(3))) {
                return false;
            }
        } catch (SQLException e) {
            Sql.rethrowIfLost(raw, e); // The borrower's role may lack the right to a setting.
            return false;
        }
        PgJdbc.dropNotifications(driver, raw);
        quickReset = sql;
        return true;
    }

    /** Puts back the settings that the request names, and ends the kinds of object that it names. */
    void byName(UndoRequest request) throws SQLException {
        run(request.changes(), roleFirst(request.settings()), first, false);
    }

    /** Puts a custom setting back, or to its default if its first value is not valid. One that cannot be set is left. */
    void restoreIfAllowed(String name) throws SQLException {
        String set = "SET " + Sql.quote(name, '"') + " TO ";
        String value = first.value(name);
        try {
            Sql.execute(raw, set + (value == null ? "DEFAULT" : literal(value)));
        } catch (SQLException e) {
            switch (Sql.state(e)) {
                case "22023" -> Sql.execute(raw, set + "DEFAULT");
                case "42501", "42602", "42704", "55P02" -> {} // Forbidden, reserved, unknown, or fixed at start-up.
                default -> throw e;
            }
        }
    }

    /** Puts every setting back as the snapshot has it, and ends these kinds of object. */
    void resetFully(int objects, PostgreSqlSnapshot to) throws SQLException {
        run(objects, to.everySetting(), to, true);
    }

    /** Sends it all as one implicit transaction, so that it takes effect whole or not at all. */
    private void run(int objects, Collection<String> names, PostgreSqlSnapshot to, boolean allSettings)
            throws SQLException {
        List<String> sql = new ArrayList<>();
        List<String> look = new ArrayList<>();
        if (allSettings) {
            look.add("pg_catalog.current_setting('search_path') AS path");
        }
        if ((objects & Change.PREPARED) != 0) {
            look.add("(" + DEALLOCATIONS + ") AS prepared");
        }
        if ((objects & Change.LOCKS) != 0) {
            look.add("pg_catalog.pg_advisory_unlock_all()");
        }
        if (!look.isEmpty()) {
            sql.add("SELECT " + String.join(", ", look));
        }
        if (allSettings) {
            sql.addAll(List.of("SET SESSION AUTHORIZATION DEFAULT", "RESET ALL"));
        }
        if ((objects & Change.CURSORS) != 0) {
            sql.add("CLOSE ALL");
        }
        if ((objects & Change.TEMPORARY) != 0) {
            sql.add("DISCARD TEMP");
        }
        if ((objects & Change.LISTENING) != 0) {
            sql.add("UNLISTEN *");
            first.channels().forEach(channel -> sql.add("LISTEN " + Sql.quote(channel, '"')));
        }
        if (!names.isEmpty()) {
            sql.add("SELECT "
                    + String.join(
                            ", ", names.stream().map(name -> set(name, to)).toList()));
        }
        if (!allSettings && names.contains(SEARCH_PATH)) {
            sql.add(flushPlans());
        }
        Map<String, String> answers = send(String.join("; ", sql), allSettings);

        List<String> more = new ArrayList<>();
        if ((objects & Change.PREPARED) != 0) {
            // With prepareThreshold=-1 the driver mixes up the labels of a text's results.
            more.add(answers.containsKey("prepared") ? answers.get("prepared") : Sql.value(raw, DEALLOCATIONS));
            more.remove("");
        }
        if (pathMoved || (allSettings && !first.searchPath.equals(answers.get("path")))) {
            pathMoved = false;
            more.add(flushPlans());
        }
        if (!more.isEmpty()) {
            Sql.execute(raw, String.join("; ", more));
        }
        if ((objects & Change.LISTENING) != 0 && first.channels().isEmpty()) {
            PgJdbc.dropNotifications(driver, raw);
        }
    }

    /** The borrower's role may lack the right to set the others. */
    private static Collection<String> roleFirst(Set<String> settings) {
        Set<String> names = new LinkedHashSet<>(settings.contains("role") ? Set.of("role") : Set.of());
        names.addAll(settings);
        return names;
    }

    private static String set(String name, PostgreSqlSnapshot to) {
        return "pg_catalog.set_config(" + literal(name) + ", " + literal(to.value(name)) + ", false)";
    }

    /**
     * A prepared statement fails if another path gives it other columns. The driver prepares anew after a SET that
     * names the path, unless its text is that of the last such SET.
     */
    private String flushPlans() {
        return "SET search_path FROM CURRENT /* " + (planFlushes++ & 1) + " */";
    }

    /** Returns the values in the first statement's row, if it has one, by their labels. */
    private Map<String, String> send(String sql, boolean prepare) throws SQLException {
        Map<String, String> answers = new HashMap<>();
        try (Statement statement = prepare ? raw.prepareStatement(sql) : raw.createStatement()) {
            boolean rows = prepare ? ((PreparedStatement) statement).execute() : statement.execute(sql);
            ResultSet row = statement.getResultSet();
            if (rows && row.next()) {
                for (int i = row.getMetaData().getColumnCount(); i > 0; i--) {
                    answers.put(row.getMetaData().getColumnLabel(i), Sql.text(row, i));
                }
            }
        }
        return answers;
    }
}
