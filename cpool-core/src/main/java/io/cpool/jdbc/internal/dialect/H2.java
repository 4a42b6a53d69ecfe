package io.cpool.jdbc.internal.dialect;

import io.cpool.NotReusableException;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.Handshake;
import io.cpool.jdbc.internal.dialect.base.Reflect;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.dialect.base.UndoRequest;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Grammar;
import io.cpool.jdbc.internal.sql.SqlReader;
import io.cpool.jdbc.internal.sql.Tokens.Syntax;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** H2. It lists a session's state as the statements that would make it, so undoing is a comparison. */
final class H2 implements Dialect {
    private static final Set<Syntax> SYNTAX =
            EnumSet.of(Syntax.DOLLAR_QUOTES, Syntax.NESTED_COMMENTS, Syntax.SLASH_COMMENTS);
    private static final Grammar GRAMMAR = sql -> new Reader(sql).read();

    /** The connection is broken, or the database closed. */
    private static final Set<String> FATAL = Set.of("90067", "90098", "90121");

    @Override
    public boolean isProduct(String name) {
        return name.equals("H2");
    }

    @Override
    public Set<Syntax> syntax() {
        return SYNTAX;
    }

    @Override
    public Grammar grammar() {
        return GRAMMAR;
    }

    @Override
    public Baseline recordBaseline(Connection raw) throws SQLException {
        return new H2Baseline(raw); // It fails before version 2.
    }

    @Override
    public boolean undoesUnseenSql() {
        return true;
    }

    @Override
    public boolean keepsQueryTimeout() {
        return true;
    }

    @Override
    public boolean isFatal(SQLException error) {
        return FATAL.contains(Sql.state(error));
    }

    @Override
    public boolean isRefusedWrite(SQLException error) {
        return Sql.state(error).equals("90097");
    }

    @Override
    public boolean isDriver(String className) {
        return className.startsWith("org.h2.");
    }

    /** Every connection to the nameless database would get an empty one of its own. */
    @Override
    public String adaptUrl(String url) {
        return url.matches("(?s)jdbc:h2:mem:(;.*)?") ? url.replaceFirst("mem:", "mem:cpool-" + UUID.randomUUID()) : url;
    }

    @Override
    public boolean endsWithLastConnection(String url) {
        return url.matches("(?is)jdbc:h2:(\\w+://[^/]+/)?mem\\w*:(?!.*;DB_CLOSE_DELAY=-1).*");
    }

    @Override
    public boolean limitHandshake(Handshake handshake) {
        return handshake.url().matches("jdbc:h2:(tcp|ssl)://[^,]*")
                && !handshake.mentions("AUTO_RECONNECT")
                && reachesSockets(handshake.driver())
                && handshake.offer("NETWORK_TIMEOUT", handshake.millis());
    }

    /** The driver ignores {@code setNetworkTimeout}. */
    @Override
    public void limitReads(Connection raw, int millis) throws IOException {
        Socket socket = socket(raw);
        if (socket != null) {
            socket.setSoTimeout(millis);
        }
    }

    /** The driver's {@code abort} does nothing. */
    @Override
    public @Nullable Socket socket(Connection raw) {
        try {
            Object h2 = Reflect.unwrap(raw, "org.h2.jdbc.JdbcConnection");
            Object session = h2 == null ? null : Reflect.call(h2, "getSession");
            return session != null
                            && Reflect.field(session, "transferList").get(session) instanceof List<?> servers
                            && servers.size() == 1
                    ? (Socket) Reflect.call(servers.get(0), "getSocket")
                    : null;
        } catch (ReflectiveOperationException | SQLException embeddedOrUnknown) {
            return null;
        }
    }

    private static boolean reachesSockets(Driver driver) {
        try {
            Reflect.type(driver, "org.h2.value.Transfer").getMethod("getSocket");
            return driver.getMajorVersion() >= 2
                    && Reflect.type(driver, "org.h2.engine.SessionRemote")
                            .getDeclaredField("transferList")
                            .trySetAccessible();
        } catch (ReflectiveOperationException unknown) {
            return false;
        }
    }

    private static final class Reader extends SqlReader {
        /** What a session does not tell. */
        private static final Set<String> HIDDEN = words("lazy_query_execution throttle exclusive");

        Reader(String sql) {
            super(sql, SYNTAX);
        }

        @Override
        protected void statement(String verb) {
            switch (verb) {
                case "prepare" -> add(tokens.is("commit") ? Change.TRANSACTION : Change.IRREVERSIBLE);
                case "execute", "runscript" -> add(Change.ANYTHING | Change.TRANSACTION | Change.ISOLATION);
                case "declare" -> add(Change.TEMPORARY);
                default -> super.statement(verb);
            }
        }

        @Override
        protected void set() {
            if (tokens.is("transaction") || tokens.is("session")) {
                add(Change.ISOLATION);
            } else if (tokens.is("autocommit")) {
                add(Change.TRANSACTION);
            } else {
                add(tokens.isAny(HIDDEN) ? Change.IRREVERSIBLE : Change.ANY_SETTING);
            }
        }

        /** {@code @x := 1} and {@code SET(@x, 1)}. */
        @Override
        protected void token() {
            if (tokens.is(":") ? tokens.followedBy("=") : tokens.is("(") && tokens.followedBy("@")) {
                add(Change.ANY_SETTING);
            }
        }
    }

    private static final class H2Baseline extends Baseline {
        private static final String QUERY = """
                SELECT STATE_KEY, STATE_COMMAND FROM INFORMATION_SCHEMA.SESSION_STATE
                UNION ALL SELECT 'LOCK_TIMEOUT', CONCAT('SET LOCK_TIMEOUT ', LOCK_TIMEOUT())
                UNION ALL SELECT SETTING_NAME, CONCAT('SET ', SETTING_NAME, ' ', SETTING_VALUE)
                FROM INFORMATION_SCHEMA.SETTINGS
                WHERE SETTING_NAME IN ('QUERY_TIMEOUT', 'NON_KEYWORDS', 'VARIABLE_BINARY', 'TRUNCATE_LARGE_LENGTH')""";

        private final Map<String, String> first;

        H2Baseline(Connection raw) throws SQLException {
            super(raw, GRAMMAR);
            first = Map.copyOf(Sql.pairs(raw, QUERY));
        }

        @Override
        public Undo undo(UndoRequest request) throws SQLException {
            Map<String, String> now = Sql.pairs(raw, QUERY);
            if (now.equals(first)) {
                return Undo.SETTINGS;
            }
            for (String key : now.keySet()) {
                if (!first.containsKey(key)) {
                    Sql.execute(raw, unset(key));
                }
            }
            for (Map.Entry<String, String> state : first.entrySet()) {
                if (!state.getValue().equals(now.get(state.getKey()))) {
                    Sql.execute(raw, state.getValue());
                }
            }
            if (!Sql.pairs(raw, QUERY).equals(first)) {
                throw new NotReusableException("H2 did not put the session back as it was");
            }
            return Undo.SETTINGS;
        }

        @Override
        public boolean isShareable() {
            return raw.getClass().getName().equals("org.h2.jdbc.JdbcConnection");
        }

        private static String unset(String key) {
            if (key.startsWith("@")) {
                return "SET @" + Sql.quote(key.substring(1), '"') + " = NULL";
            }
            return switch (key) {
                case "TIME ZONE" -> "SET TIME ZONE LOCAL";
                case "NON_KEYWORDS" -> "SET NON_KEYWORDS";
                // DROP TABLE would take a permanent table of the same name first.
                default -> throw new NotReusableException("H2 cannot take back a temporary table or a search path");
            };
        }
    }
}
