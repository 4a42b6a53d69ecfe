package io.cpool.jdbc.internal.dialect.postgresql;

import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.sql.Change;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a PostgreSQL session holds beyond the server's defaults, as read in one round trip. */
final class PostgreSqlSnapshot {
    private static final String QUERY = """
            SELECT lower(name), current_setting(name) FROM pg_catalog.pg_settings WHERE source = 'session'
            UNION ALL SELECT '#role', current_setting('role')
            UNION ALL SELECT '#user', session_user::text
            UNION ALL SELECT '#path', current_setting('search_path')
            UNION ALL SELECT '#read only', current_setting('transaction_read_only')
            UNION ALL SELECT '#standard', current_setting('standard_conforming_strings')
            UNION ALL SELECT '#pid', pg_catalog.pg_backend_pid()::text
            UNION ALL SELECT '#listen ' || channel, channel FROM pg_catalog.pg_listening_channels() channel""";

    private static final String OBJECTS = """

            UNION ALL SELECT '#temporary', '' FROM pg_catalog.pg_class
              WHERE pg_catalog.pg_my_temp_schema() <> 0 AND relnamespace = pg_catalog.pg_my_temp_schema()
            UNION ALL SELECT '#prepared', '' FROM pg_catalog.pg_prepared_statements WHERE from_sql
            UNION ALL SELECT '#cursor', '' FROM pg_catalog.pg_cursors WHERE is_holdable
            UNION ALL SELECT '#lock', '' FROM pg_catalog.pg_locks
              WHERE locktype = 'advisory' AND pid = pg_catalog.pg_backend_pid()""";

    /** Each setting that was made with SET. */
    private final Map<String, String> settings = new TreeMap<>();

    /** The custom settings that were asked for by name. Null stands for one that is not set. */
    private final Map<String, @Nullable String> variables = new HashMap<>();

    private final List<String> channels = new ArrayList<>();

    final String role;
    final String user;
    final String searchPath;
    final boolean writable;
    final String pid;
    final String standardStrings;

    /** The kinds of {@link Change} of which the session holds something, if that was asked. */
    final int objects;

    PostgreSqlSnapshot(Connection raw, boolean withObjects) throws SQLException {
        Map<String, String> rows = Sql.pairs(raw, withObjects ? QUERY + OBJECTS : QUERY);
        rows.forEach((key, value) -> {
            if (key.startsWith("#listen ")) {
                channels.add(value);
            } else if (!key.startsWith("#") && !key.startsWith("transaction_")) {
                settings.put(key, value);
            }
        });
        role = rows.getOrDefault("#role", "none");
        user = rows.getOrDefault("#user", "");
        searchPath = rows.getOrDefault("#path", "");
        writable = Objects.equals(rows.get("#read only"), "off");
        pid = rows.getOrDefault("#pid", "");
        standardStrings = rows.getOrDefault("#standard", "on");
        objects = (rows.containsKey("#temporary") ? Change.TEMPORARY : 0)
                | (rows.containsKey("#prepared") ? Change.PREPARED : 0)
                | (rows.containsKey("#cursor") ? Change.CURSORS : 0)
                | (rows.containsKey("#lock") ? Change.LOCKS : 0);
    }

    /** Reads those of the custom settings that it does not know yet. The session must be at its baseline. */
    void readVariables(Connection raw, Collection<String> names) throws SQLException {
        List<String> missing = names.stream()
                .filter(name -> name.contains(".") && !variables.containsKey(name))
                .toList();
        if (!missing.isEmpty()) {
            Map<String, String> found = Sql.pairs(
                    raw,
                    "SELECT name, current_setting(name, true) FROM unnest(" + array(missing)
                            + ") name WHERE current_setting(name, true) IS NOT NULL");
            missing.forEach(name -> variables.put(name, found.get(name)));
        }
    }

    boolean knowsVariable(String name) {
        return variables.containsKey(name);
    }

    /** Returns the channels that the session listens on. */
    List<String> channels() {
        return List.copyOf(channels);
    }

    List<String> settingNames() {
        return List.copyOf(settings.keySet());
    }

    /** Returns all that a full reset has to set again. The role comes last, as it may lack the right to set the others. */
    List<String> everySetting() {
        Set<String> names = new LinkedHashSet<>(settings.keySet());
        variables.keySet().stream().filter(name -> value(name) != null).forEach(names::add);
        names.add("role");
        return List.copyOf(names);
    }

    /** Returns what to set the setting to. Null means the server's default. */
    @Nullable
    String value(String name) {
        return name.equals("role") ? role : settings.containsKey(name) ? settings.get(name) : variables.get(name);
    }

    static String array(Collection<String> texts) {
        return "ARRAY["
                + String.join(
                        ", ", texts.stream().map(PostgreSqlSnapshot::literal).toList()) + "]::text[]";
    }

    /** The E form means the same whatever {@code standard_conforming_strings} is. */
    static String literal(@Nullable String text) {
        return text == null ? "NULL" : "E" + Sql.quote(text.replace("\\", "\\\\"), '\'');
    }
}
