package io.cpool.jdbc.internal.dialect;

import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.Handshake;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Grammar;
import io.cpool.jdbc.internal.sql.SqlReader;
import io.cpool.jdbc.internal.sql.Tokens;
import io.cpool.jdbc.internal.sql.Tokens.Syntax;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Ref;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Oracle. Its driver cannot reset a session, so a connection whose session SQL changed is replaced. */
final class Oracle implements Dialect {
    private static final Set<Syntax> SYNTAX = EnumSet.of(Syntax.Q_QUOTES);
    private static final Grammar GRAMMAR = sql -> new Reader(sql).read();

    /** Killed, not logged on, shutting down, out of idle or connect time, and the ways of losing the socket. */
    private static final Set<Integer> FATAL = Set.of(28, 1012, 1089, 2396, 2399, 3113, 3114, 3135, 17002, 17008, 17410);

    /** No password, a wrong one, no right to a session, a locked account and an expired password. */
    private static final Set<Integer> REFUSED_LOGIN = Set.of(1005, 1017, 1045, 28000, 28001);

    private static final Set<Integer> OPEN_READ_ONLY = Set.of(16000);

    @Override
    public boolean isProduct(String name) {
        return name.equals("Oracle");
    }

    @Override
    public Set<Syntax> syntax() {
        return SYNTAX;
    }

    @Override
    public Grammar grammar() {
        return GRAMMAR;
    }

    /** A locator reads and writes through its connection, and so does a stream on one. */
    @Override
    public boolean usesConnection(Object value) {
        return value instanceof Blob
                || value instanceof Clob
                || value instanceof Ref
                || value.getClass().getSimpleName().contains("lob");
    }

    @Override
    public boolean isFatal(SQLException error) {
        return is(error, FATAL);
    }

    @Override
    public boolean isRefusedWrite(SQLException error) {
        return is(error, OPEN_READ_ONLY);
    }

    @Override
    public boolean isRefusedLogin(SQLException error) {
        return is(error, REFUSED_LOGIN);
    }

    /** Other databases use the same numbers, but not Oracle's own states or its prefix. */
    private static boolean is(SQLException error, Set<Integer> codes) {
        return codes.contains(error.getErrorCode())
                && (Sql.state(error).matches("6\\d000|72000|99999")
                        || String.valueOf(error.getMessage()).contains("ORA-"));
    }

    @Override
    public boolean isDriver(String className) {
        return className.startsWith("oracle.jdbc.");
    }

    @Override
    public boolean limitHandshake(Handshake handshake) {
        handshake.offer("oracle.net.CONNECT_TIMEOUT", handshake.millis());
        return handshake.offer("oracle.jdbc.ReadTimeout", handshake.millis());
    }

    private static final class Reader extends SqlReader {
        private static final Set<String> SESSION_PACKAGES = words("dbms_session dbms_lock");
        private static final Pattern DYNAMIC =
                Pattern.compile("\\W?\\s*(alter\\s+session|set\\s+role|create\\s+private)\\b");

        Reader(String sql) {
            super(sql, SYNTAX);
        }

        @Override
        protected void statement(String verb) {
            switch (verb) {
                case "begin", "declare" -> scan(); // A block of PL/SQL, not a transaction.
                case "create" -> add(tokens.is("private") ? Change.TEMPORARY : 0); // A global one is in the schema.
                case "alter" -> alter();
                default -> {
                    if (tokens.is(".")) {
                        noteCall(verb, tokens.copy());
                    }
                    super.statement(verb);
                }
            }
        }

        private void alter() {
            if (tokens.skip("session")) {
                boolean schemaOnly =
                        tokens.skip("set") && tokens.skip("current_schema") && tokens.skip("=") && !tokens.advance();
                add(schemaOnly ? Change.SCHEMA : Change.ANYTHING);
            }
        }

        @Override
        protected void set() {
            add(tokens.is("transaction") || tokens.is("constraint") || tokens.is("constraints") ? 0 : Change.ANYTHING);
        }

        @Override
        protected void token() {
            if (tokens.is("immediate") && tokens.advance()) {
                boolean unused = tokens.skip("q") || tokens.skip("nq") || tokens.skip("n");
                add(tokens.isString() && DYNAMIC.matcher(tokens.text()).lookingAt() ? Change.ANYTHING : 0);
            } else if (tokens.followedBy(".")) {
                Tokens dot = tokens.copy();
                dot.next();
                noteCall(tokens.text(), dot);
            }
        }

        private void noteCall(String owner, Tokens dot) {
            dot.next();
            add(
                    (SESSION_PACKAGES.contains(owner) && !dot.is("sleep")) || dot.is("set_client_info")
                            ? Change.ANYTHING
                            : 0);
        }
    }
}
