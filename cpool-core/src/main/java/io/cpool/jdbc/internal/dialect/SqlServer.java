package io.cpool.jdbc.internal.dialect;

import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.dialect.base.ConnectionSetUp;
import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.Handshake;
import io.cpool.jdbc.internal.dialect.base.Reflect;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Grammar;
import io.cpool.jdbc.internal.sql.SqlReader;
import io.cpool.jdbc.internal.sql.Tokens;
import io.cpool.jdbc.internal.sql.Tokens.Syntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Set;

/** SQL Server. Its driver offers no reset of a session, so a connection whose session SQL changed is replaced. */
final class SqlServer implements Dialect {
    private static final Set<Syntax> SYNTAX = EnumSet.of(Syntax.BRACKETS, Syntax.NESTED_COMMENTS);
    private static final Grammar BATCH = sql -> new Reader(sql, false).read();
    private static final Grammar SCOPED = sql -> new Reader(sql, true).read();

    /** A wrong login, a disabled or locked one, and a password that must change. */
    private static final Set<Integer> REFUSED_LOGIN = Set.of(18456, 18470, 18486, 18487, 18488);

    @Override
    public boolean isProduct(String name) {
        return name.equals("Microsoft SQL Server");
    }

    @Override
    public Set<Syntax> syntax() {
        return SYNTAX;
    }

    @Override
    public Grammar grammar() {
        return BATCH;
    }

    @Override
    public Baseline open(Connection raw, ConnectionSetUp setUp) throws SQLException {
        setUp.init().run(false);
        Grammar ofPrepared = runsPreparedAsBatch(raw) ? BATCH : SCOPED;
        return new Baseline(raw, BATCH) {
            @Override
            public Grammar grammar(boolean prepared) {
                return prepared ? ofPrepared : BATCH;
            }
        };
    }

    /** By default the driver runs a prepared statement as a procedure, whose options and tables end with it. */
    private static boolean runsPreparedAsBatch(Connection raw) throws SQLException {
        Object driver = Reflect.unwrap(raw, "com.microsoft.sqlserver.jdbc.ISQLServerConnection");
        try {
            return driver != null
                    && !String.valueOf(Reflect.call(driver, "getPrepareMethod")).matches("(?i)prep.*");
        } catch (ReflectiveOperationException beforeThatOption) {
            return false;
        }
    }

    /** The driver refuses {@code rollback()} in auto-commit mode. */
    @Override
    public void rollBack(Connection raw) throws SQLException {
        Sql.execute(raw, "IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION");
    }

    @Override
    public boolean isFatal(SQLException error) {
        return isOwn(error) && error.getErrorCode() == 596; // The session was killed.
    }

    @Override
    public boolean isRefusedWrite(SQLException error) {
        return isOwn(error) && error.getErrorCode() == 3906;
    }

    @Override
    public boolean isRefusedLogin(SQLException error) {
        return isOwn(error) && REFUSED_LOGIN.contains(error.getErrorCode());
    }

    /** "Cannot open database" comes with a failed login, also while the database recovers or fails over. */
    @Override
    public boolean isPassingRefusal(SQLException error) {
        return isOwn(error) && error.getErrorCode() == 4060;
    }

    /** The driver makes its states from the server's, or with {@code xopenStates} gives one of two. */
    private static boolean isOwn(SQLException error) {
        return Sql.state(error).matches("S\\d{4}|08001|42000");
    }

    @Override
    public boolean isDriver(String className) {
        return className.startsWith("com.microsoft.sqlserver.");
    }

    @Override
    public boolean limitHandshake(Handshake handshake) {
        handshake.offer("loginTimeout", Math.min(Handshake.seconds(handshake.millis()), 65_535));
        return false;
    }

    /** T-SQL needs no semicolons, so any token may start a statement. */
    private static final class Reader extends SqlReader {
        private static final Set<String> PROCEDURES =
                words("sp_set_session_context sp_getapplock sp_setapprole sp_bindsession");
        private static final Set<String> TRANSACTION = words("tran transaction distributed");

        /** What follows SET in an UPDATE, a foreign key or ALTER TABLE. */
        private static final Set<String> NO_OPTION = words("null default");

        private final boolean scoped;

        /** The next INTO names a table that exists. */
        private boolean fillsTable;

        Reader(String sql, boolean scoped) {
            super(sql, SYNTAX);
            this.scoped = scoped;
        }

        @Override
        protected void statement(String verb) {
            after(verb, tokens.copy());
            scan();
        }

        @Override
        protected void token() {
            if (tokens.isName()) {
                Tokens next = tokens.copy();
                next.next();
                boolean keyword = tokens.isWord() || PROCEDURES.contains(tokens.text());
                after(keyword ? tokens.text() : "", next);
            } else if (tokens.isString() && tokens.text().contains("sp_set_session_context")) {
                add(Change.ANYTHING); // Dynamic SQL has a scope of its own, which this outlasts.
            }
        }

        private void after(String word, Tokens next) {
            switch (word) {
                case "set" -> option(next);
                case "insert", "merge" -> fillsTable = true;
                case "table", "procedure", "proc" -> temporaryName(next);
                case "into" -> {
                    if (!fillsTable) {
                        temporaryName(next);
                    }
                    fillsTable = false;
                }
                case "select" -> fillsTable = false;
                case "sp_getapplock" -> add(isOwnedByTransaction(next) ? 0 : Change.ANYTHING);
                case "begin", "save" -> add(next.isAny(TRANSACTION) ? Change.TRANSACTION | Change.BEGINS : 0);
                case "commit", "rollback" -> add(Change.ENDS);
                case "exec", "execute" -> add(next.is("as") ? Change.ANYTHING : 0);
                case "open" -> add(next.is("symmetric") || next.is("master") ? Change.ANYTHING : 0);
                case "use" -> add(scoped || next.is("hint") || next.is("plan") ? 0 : Change.ANYTHING);
                case "setuser" -> add(Change.ANYTHING);
                case "declare" -> {
                    boolean named = next.isName() && next.next();
                    next.skip("insensitive");
                    next.skip("scroll");
                    add(named && next.skip("cursor") && !next.is("local") ? Change.CURSORS : 0);
                }
                default -> add(PROCEDURES.contains(word) ? Change.ANYTHING : 0);
            }
        }

        private void option(Tokens name) {
            if (name.is("context_info") && !name.followedBy("=")) {
                add(Change.ANYTHING); // The one option that outlasts a procedure.
            } else if (!scoped && name.is("transaction")) {
                add(Change.ISOLATION);
            } else if (!scoped && name.isWord() && !name.isAny(NO_OPTION)) {
                name.next();
                boolean column = name.is("=") || name.is(".") || (!name.isWord() && name.followedBy("="));
                add(column ? 0 : Change.ANYTHING | Change.TRANSACTION); // Such as IMPLICIT_TRANSACTIONS.
            }
        }

        private static boolean isOwnedByTransaction(Tokens arguments) {
            for (; arguments.inStatement() && !arguments.isName("sp_getapplock"); arguments.next()) {
                if (arguments.is("lockowner") && arguments.next() && arguments.skip("=")) {
                    arguments.skip("n");
                    return arguments.isString() && arguments.text().equals("transaction");
                }
            }
            return false;
        }

        private void temporaryName(Tokens name) {
            // A name has at most three qualifiers.
            for (int i = 0; i < 6 && (name.is(".") || (name.isName() && name.followedBy("."))); i++) {
                name.next();
            }
            boolean local = name.is("#") || (name.isName() && name.text().startsWith("#"));
            boolean global = name.is("#") ? name.followedBy("#") : name.text().startsWith("##");
            add(local && (global || !scoped) ? Change.TEMPORARY : 0);
        }
    }
}
