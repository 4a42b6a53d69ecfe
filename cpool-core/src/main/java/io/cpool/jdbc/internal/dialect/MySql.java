package io.cpool.jdbc.internal.dialect;

import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects.Overwrite;
import io.cpool.jdbc.internal.sql.Grammar;
import io.cpool.jdbc.internal.sql.SqlReader;
import io.cpool.jdbc.internal.sql.Tokens.Syntax;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB, with either driver. {@link MySqlBaseline} does the undoing. */
final class MySql implements Dialect {
    /** The name under which a USE is undone. */
    static final String DATABASE = "$database";

    static final Grammar WITH_BACKSLASHES = grammar(EnumSet.of(Syntax.MYSQL_COMMENTS, Syntax.BACKSLASH_ESCAPES));
    static final Grammar WITHOUT_BACKSLASHES = grammar(EnumSet.of(Syntax.MYSQL_COMMENTS));

    /** A locked account on MariaDB and on MySQL, and one blocked after failed logins. */
    private static final Set<Integer> LOCKED = Set.of(4151, 3118, 3955);

    private static Grammar grammar(Set<Syntax> syntax) {
        return sql -> new Reader(sql, syntax).read();
    }

    @Override
    public boolean isProduct(String name) {
        return name.equals("MariaDB") || name.equals("MySQL");
    }

    @Override
    public Grammar grammar() {
        return WITH_BACKSLASHES;
    }

    @Override
    public Baseline open(Connection raw, ConnectionSetUp setUp) throws SQLException {
        return MySqlBaseline.open(raw, this, setUp);
    }

    @Override
    public void rollBack(Connection raw) throws SQLException {
        // Spelt out, or completion_type would decide. It also clears a SET TRANSACTION that nothing has used up.
        Sql.execute(raw, "ROLLBACK AND NO CHAIN NO RELEASE");
        // MySQL's driver misses a change made in SQL, and the next borrower's writes would never be committed.
        Sql.execute(raw, raw.getAutoCommit() ? "SET autocommit = 1" : "SET autocommit = 0");
    }

    /** With {@code emulateLocators}, MySQL's driver reads and writes a blob with statements. */
    @Override
    public boolean usesConnection(Object value) {
        return value.getClass().getName().contains("BlobFromLocator");
    }

    @Override
    public boolean isFatal(SQLException error) {
        return Sql.is(error, "70100", 1927); // The connection was killed.
    }

    @Override
    public boolean isRefusedWrite(SQLException error) {
        return Sql.is(error, "HY000", 1836)
                // A server option forbids the statement. Only the message says which option.
                || (Sql.is(error, "HY000", 1290)
                        && String.valueOf(error.getMessage()).matches("(?s).*read[-_]only.*"));
    }

    @Override
    public boolean isRefusedLogin(SQLException error) {
        return Sql.is(error, "42000", 1044) // No access to the database.
                || Sql.is(error, "42000", 1049) // No such database.
                || (Sql.state(error).equals("HY000") && LOCKED.contains(error.getErrorCode()));
    }

    @Override
    public boolean isDriver(String className) {
        return className.startsWith("org.mariadb.") || className.startsWith("com.mysql.");
    }

    @Override
    public String adaptUrl(String url) {
        return Handshake.refuseUserInfo(url, "mariadb");
    }

    @Override
    public boolean limitHandshake(Handshake handshake) {
        handshake.offer("connectTimeout", handshake.millis()); // With MariaDB's driver it covers the handshake.
        // With several hosts MySQL's reconnects by itself, and would keep the read timeout on those connections.
        return handshake.driver().getClass().getName().startsWith("com.mysql.")
                && handshake.url().matches("jdbc:mysql://[^,?]*(\\?.*)?")
                && handshake.offer("socketTimeout", handshake.millis());
    }

    @Override
    public @Nullable Socket socket(Connection raw) {
        return MySqlDriver.socket(raw);
    }

    private static final class Reader extends SqlReader {
        private static final Set<String> SESSION_SCOPE = words("session local");
        private static final Set<String> SERVER_SCOPE = words("global persist persist_only");

        /** Variables that change others, or that a driver or its cached statements keep a copy of. */
        private static final Pattern ENTANGLED = Pattern.compile(
                "names|char.*|collation_.*|tx_.*|transaction.*|session_track_.*|max_join_size|sql_big_selects"
                        + "|sql_mode|role|default|password|old|.*storage_engine");

        private static final Set<String> BUILT_IN = words("""
                connection_id curdate database date_add date_format date_sub datediff found_rows from_unixtime
                group_concat hex if ifnull json_extract json_unquote last_insert_id rand release_lock row_count sleep
                sysdate unhex unix_timestamp user utc_timestamp uuid version""");

        /** A comment with a version is run by some servers only. */
        private final boolean conditional;

        /** In the rest of this statement, any user variable may be assigned to. */
        private boolean assigns;

        Reader(String sql, Set<Syntax> syntax) {
            super(sql, syntax);
            conditional = sql.contains("/*!") || sql.contains("/*M!");
        }

        @Override
        protected void statement(String verb) {
            assigns = false;
            switch (verb) {
                case "call", "{" -> {
                    assigns = true;
                    call();
                }
                case "load", "get" -> {
                    assigns = true;
                    scan();
                }
                case "use" -> setting(DATABASE);
                case "execute", "if", "case", "loop", "while", "repeat", "for", "declare" -> block();
                case "begin" -> {
                    if (tokens.inStatement() && !tokens.is("work")) {
                        block();
                    }
                    super.statement(verb);
                }
                case "commit", "rollback" -> {
                    add(Change.TRANSACTION); // With completion_type it begins the next one.
                    super.statement(verb);
                }
                case "lock", "flush", "handler", "backup" -> add(Change.ANYTHING);
                case "create", "drop" -> {
                    noteRedefinition();
                    super.statement(verb);
                }
                case "insert", "replace" -> {
                    if (tokens.skip("into")) {
                        tokens.dottedName(); // The table's name is no call.
                        tokens.advance();
                    }
                    super.statement("insert");
                }
                default -> super.statement(verb);
            }
        }

        @Override
        protected void set() {
            if (tokens.is("statement")) {
                tokens.skipThrough("for");
                statement();
            } else if (tokens.is("transaction")) {
                add(Change.TRANSACTION); // It waits for the next transaction, which may be another borrower's.
            } else if (tokens.is("resource")) {
                add(Change.IRREVERSIBLE);
            } else {
                boolean constants = !conditional;
                do {
                    constants &= target();
                    constants &= value();
                } while (tokens.skip(","));
                overwrites(constants ? Overwrite.WITH_COUNT : Overwrite.NO);
            }
        }

        /** Reads up to the value. Returns whether it is a user variable that is set. */
        private boolean target() {
            boolean user = tokens.skip("@") && !tokens.skip("@");
            boolean server = !user && tokens.isAny(SERVER_SCOPE);
            if (server || (!user && tokens.isAny(SESSION_SCOPE))) {
                tokens.advance();
                tokens.skip(".");
            }
            String name = tokens.dottedName();
            if (user) {
                setting("@" + name);
            } else if (name.equals("autocommit")) {
                add(Change.TRANSACTION);
            } else if (name.equals("timestamp")) {
                add(Change.ANYTHING); // Its value does not tell whether it was set.
            } else if (!server && ENTANGLED.matcher(name).matches()) {
                add(Change.ANY_SETTING);
            } else if (!server) {
                setting(name);
            }
            tokens.advance();
            tokens.skip(":");
            tokens.skip("=");
            return user;
        }

        /** Reads up to the next assignment. Returns whether the value is a constant or a parameter. */
        private boolean value() {
            boolean constant = true;
            for (int depth = 0; tokens.inStatement() && (depth > 0 || !tokens.is(",")); tokens.advance()) {
                constant &= tokens.isString() || tokens.isNumber() || tokens.is("?");
                depth += tokens.is("(") ? 1 : tokens.is(")") ? -1 : 0;
                token();
            }
            return constant;
        }

        @Override
        protected void token() {
            if (tokens.is("into")) {
                assigns |= tokens.followedBy("@");
            } else if (tokens.is("@")) {
                boolean system = tokens.followedBy("@");
                if (tokens.advance() && !system) {
                    String name = tokens.dottedName();
                    if (assigns || tokens.followedBy(":=")) {
                        setting("@" + name);
                    }
                }
            } else if (tokens.isName() && (tokens.followedBy("(") || tokens.followedBy("."))) {
                String name = tokens.dottedName();
                if (name.equals("get_lock")) {
                    add(Change.LOCKS);
                } else if (tokens.followedBy("(") && !BUILT_IN.contains(name)) {
                    function(name);
                }
            }
        }
    }
}
