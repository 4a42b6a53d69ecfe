package io.cpool.jdbc.internal.dialect.mysql;

import io.cpool.NotReusableException;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.sql.SqlReader;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a MySQL or MariaDB session holds beyond the server's defaults. Values are kept as SQL literals in ASCII. */
final class MySqlSnapshot {
    /** A reset leaves these two alone. Before roles, the comments hide the call. */
    static final String IDENTITY = "CONCAT_WS('-', HEX(DATABASE()), 'as'"
            + " /*!80000 , HEX(CURRENT_ROLE()) */ /*M!100005 , HEX(CURRENT_ROLE()) */)";

    /**
     * The driver relies on these, so they are kept even if they equal a server default, which may change. MariaDB's learns
     * the isolation level only from the server's report of a SET.
     */
    private static final Set<String> PINNED = SqlReader.words("""
            character_set_client character_set_results collation_connection sql_mode time_zone transaction_isolation
            tx_isolation""");

    /** These change by themselves, follow another one, or cannot be set. */
    private static final Pattern IGNORED = Pattern.compile("autocommit|character_set_(connection|database)"
            + "|collation_database|(original_commit_)?timestamp|rand_seed.|(last_)?insert_id|identity|statement_id"
            + "|last_gtid|(wsrep_)?gtid_(seq_no|next|owned|executed|purged|.*_pos|.*_state)"
            + "|(error|warning)_count|in_transaction|pseudo_thread_id|(external|proxy)_user|max_user_connections"
            + "|max_allowed_packet|net_buffer_length|redirect_url");

    /** The system variables that differ from the server's. */
    private final Map<String, String> settings = new TreeMap<>();

    /** Those that have no global value to compare with. */
    private final Map<String, String> sessionOnly = new HashMap<>();

    /** The user variables that were asked for by name, each with its {@code @}. */
    private final Map<String, String> variables = new TreeMap<>();

    private final boolean mariadb;

    final String initConnect;
    final boolean writable;
    final boolean commitChains;
    final String identity;
    final String databaseCollation;
    final @Nullable String database;
    final @Nullable String role;

    MySqlSnapshot(Connection raw) throws SQLException {
        Map<String, String> global = show(raw, "GLOBAL");
        Map<String, String> session = show(raw, "SESSION");
        session.forEach((name, value) -> {
            if (!IGNORED.matcher(name).matches() && (PINNED.contains(name) || !value.equals(global.get(name)))) {
                (global.containsKey(name) ? settings : sessionOnly).put(name, literal(name, value));
            }
        });
        mariadb = global.getOrDefault("version", "").contains("MariaDB");
        initConnect = global.getOrDefault("init_connect", "");
        databaseCollation = session.getOrDefault("collation_database", "");
        commitChains = !"NO_CHAIN".equals(session.get("completion_type"));
        writable = "OFF".equals(global.get("read_only"))
                && !"ON".equals(global.get("innodb_read_only"))
                && !"ON".equals(session.getOrDefault("transaction_read_only", session.get("tx_read_only")));
        try (Statement statement = raw.createStatement();
                ResultSet row = statement.executeQuery("SELECT " + IDENTITY + ", DATABASE(), COALESCE("
                        + "/*!80000 CURRENT_ROLE(), */ /*M!100005 CURRENT_ROLE(), */ NULL) LIMIT 1")) {
            row.next();
            identity = Sql.text(row, 1);
            database = row.getString(2);
            role = row.getString(3);
        }
    }

    /** SHOW takes no LIMIT, and so obeys sql_select_limit. */
    private static Map<String, String> show(Connection raw, String scope) throws SQLException {
        String sql = "SHOW " + scope + " VARIABLES";
        Map<String, String> all = Sql.pairs(raw, sql);
        if (all.containsKey("wait_timeout")) {
            return all;
        }
        String limit = Sql.value(raw, "SELECT @@SESSION.sql_select_limit LIMIT 1");
        if (!limit.equals(Integer.toString(all.size()))) {
            throw new SQLException("The server does not list its variables");
        }
        Sql.execute(raw, "SET sql_select_limit = 100000");
        try {
            all = Sql.pairs(raw, sql);
        } finally {
            Sql.execute(raw, "SET sql_select_limit = " + limit);
        }
        if (scope.equals("SESSION")) {
            all.put("sql_select_limit", limit);
        }
        return all;
    }

    /** Reads those of the user variables that it does not know yet. The session must be at its baseline. */
    void readVariables(Connection raw, Collection<String> names) throws SQLException {
        for (String name : names) {
            if (name.startsWith("@") && !variables.containsKey(name)) {
                try (Statement statement = raw.createStatement();
                        ResultSet row =
                                statement.executeQuery("SELECT %1$s, HEX(%1$s), CHARSET(%1$s), COLLATION(%1$s) LIMIT 1"
                                        .formatted(variable(name)))) {
                    row.next();
                    variables.put(name, typedLiteral(row));
                }
            }
        }
    }

    private static String typedLiteral(ResultSet row) throws SQLException {
        if (row.getString(2) == null) {
            return "NULL";
        }
        return switch (row.getMetaData().getColumnType(1)) {
            case Types.BIGINT, Types.INTEGER, Types.DECIMAL -> row.getString(1);
            case Types.DOUBLE ->
                "%s%s"
                        .formatted(
                                row.getDouble(1),
                                Double.toString(row.getDouble(1)).contains("E") ? "" : "E0");
            default -> "_%s x'%s' COLLATE `%s`".formatted(row.getString(3), row.getString(2), row.getString(4));
        };
    }

    List<String> settingNames() {
        return List.copyOf(settings.keySet());
    }

    List<String> variableNames() {
        return List.copyOf(variables.keySet());
    }

    boolean knowsVariable(String name) {
        return variables.containsKey(name);
    }

    boolean hasBackslashEscapes() {
        return !settings.getOrDefault("sql_mode", "").contains("NO_BACKSLASH_ESCAPES");
    }

    boolean hasSameSettings(MySqlSnapshot other) {
        return settings.equals(other.settings);
    }

    /** Returns the variables without a global value that a later snapshot has otherwise. */
    List<String> sessionOnlyLostIn(MySqlSnapshot later) {
        return sessionOnly.keySet().stream()
                .filter(name -> !Objects.equals(later.sessionOnly.get(name), sessionOnly.get(name)))
                .toList();
    }

    /** Goes back to this database. In SQL, since a driver that missed a USE would skip its setter. */
    void useDatabase(Connection raw) throws SQLException {
        if (database != null) {
            Sql.execute(raw, "USE " + Sql.quote(database, '`'));
        } else if (!Sql.value(raw, "SELECT DATABASE() LIMIT 1").isEmpty()) {
            throw new NotReusableException(
                    "a session cannot go back to having no database. Name one in the URL or as the catalog");
        }
    }

    /** Returns the assignment that puts a variable back. Not DEFAULT, which to MySQL switches foreign_key_checks off. */
    String assignment(String name) {
        if (!name.startsWith("@")) {
            return "@@SESSION." + name + " = "
                    + settings.getOrDefault(name, sessionOnly.getOrDefault(name, "@@GLOBAL." + name));
        }
        String value = variables.getOrDefault(name, "NULL");
        // NULL alone would keep the type and the collation of the value before it. MySQL calls an unset variable
        // binary too, but only a variable that was set so makes the expressions around it binary.
        String empty = variable(name) + (mariadb ? " = _binary'', " : " = '', ");
        return (value.equals("NULL") ? empty : "") + variable(name) + " = " + value;
    }

    private static String variable(String name) {
        return "@" + Sql.quote(name.substring(1), '`');
    }

    private static String literal(String name, String value) {
        if (value.isEmpty() && name.equals("character_set_results")) {
            return "NULL";
        } else if (value.matches("-?\\d+(\\.\\d+)?")) {
            return value;
        }
        return value.matches("[\\w,.:=+/* -]*")
                ? "'" + value + "'"
                : "_utf8mb4 x'" + HexFormat.of().formatHex(value.getBytes(StandardCharsets.UTF_8)) + "'";
    }
}
