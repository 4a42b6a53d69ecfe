package io.cpool.jdbc.internal.dialect;

import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Grammar;
import io.cpool.jdbc.internal.sql.SqlReader;
import io.cpool.jdbc.internal.sql.Tokens;
import io.cpool.jdbc.internal.sql.Tokens.Syntax;
import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLRecoverableException;
import java.util.EnumSet;
import java.util.Set;

/** Any other database, and what the standard says of all. A connection whose session SQL changed is replaced. */
final class Generic implements Dialect {
    private static final Set<Syntax> SYNTAX = EnumSet.of(Syntax.DOLLAR_QUOTES);
    private static final Grammar GRAMMAR = sql -> new Reader(sql).read();

    /** The standard's disconnect error, and Sybase's two. */
    private static final Set<String> FATAL = Set.of("01002", "JZ0C0", "JZ0C1");

    @Override
    public boolean isProduct(String name) {
        return true;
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
    public boolean isFatal(SQLException error) {
        return Sql.state(error).startsWith("08")
                || FATAL.contains(Sql.state(error))
                || error instanceof SQLRecoverableException;
    }

    @Override
    public boolean isRefusedWrite(SQLException error) {
        return Sql.state(error).equals("25006");
    }

    @Override
    public boolean isRefusedLogin(SQLException error) {
        return error instanceof SQLInvalidAuthorizationSpecException
                || Sql.state(error).startsWith("28");
    }

    /** Testcontainers' driver stops its container with the last connection. */
    @Override
    public boolean endsWithLastConnection(String url) {
        return url.matches("(?is)jdbc:(hsqldb:mem:|duckdb::memory:.|tc:(?!.*TC_DAEMON=true)).*");
    }

    /** Adds the ways of Informix and Sybase. */
    private static final class Reader extends SqlReader {
        Reader(String sql) {
            super(sql, SYNTAX);
        }

        @Override
        protected void statement(String verb) {
            add(verb.equals("database") ? Change.ANYTHING : 0);
            super.statement(verb);
        }

        @Override
        protected void token() {
            if (tokens.is("into") || tokens.is("table")) {
                Tokens name = tokens.copy();
                name.next();
                boolean intoTemp = tokens.is("into")
                        && name.skip("temp")
                        && name.isName()
                        && !name.is("values")
                        && !name.is("select");
                add(intoTemp || tokens.followedBy("#") ? Change.TEMPORARY : 0);
            }
        }
    }
}
