package io.cpool.jdbc.internal.dialect.postgresql;

import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects;
import io.cpool.jdbc.internal.sql.Effects.Overwrite;
import io.cpool.jdbc.internal.sql.Grammar;
import io.cpool.jdbc.internal.sql.SqlReader;
import io.cpool.jdbc.internal.sql.Tokens;
import io.cpool.jdbc.internal.sql.Tokens.Syntax;
import java.util.EnumSet;
import java.util.Set;

/** Reads what PostgreSQL's SQL may leave in the session. */
final class PostgreSqlReader extends SqlReader {
    private static final Set<Syntax> SYNTAX =
            EnumSet.of(Syntax.ESCAPE_PREFIX, Syntax.DOLLAR_QUOTES, Syntax.NESTED_COMMENTS);

    static final Grammar GRAMMAR = sql -> new PostgreSqlReader(sql).read();

    private static final Set<String> SESSION_LOCKS = words("""
                pg_advisory_lock pg_advisory_lock_shared pg_try_advisory_lock pg_try_advisory_lock_shared""");

    private static final Set<String> BUILT_IN = words("""
                array_agg array_length array_to_string bool_and bool_or cardinality clock_timestamp current_database
                current_schema current_setting currval date_part date_trunc gen_random_uuid generate_series json_agg
                json_build_object jsonb_agg jsonb_build_object jsonb_set lastval nextval pg_advisory_unlock
                pg_advisory_xact_lock pg_backend_pid pg_notify pg_sleep pg_try_advisory_xact_lock random setval
                split_part string_agg to_char to_date to_json to_jsonb to_timestamp to_tsquery to_tsvector unnest
                uuid_generate_v4""");

    /** These end with the transaction, however they are set. */
    private static final Set<String> PASSING =
            words("transaction_isolation transaction_read_only transaction_deferrable");

    private PostgreSqlReader(String sql) {
        super(sql, SYNTAX);
    }

    @Override
    protected void statement(String verb) {
        switch (verb) {
            case "select" -> {
                overwrites(isOnlySetConfig(tokens.copy()) ? Overwrite.WITH_ROWS : Overwrite.NO);
                scan();
            }
            case "insert" -> {
                if (tokens.skip("into")) { // This INTO is not SELECT's, so a table may be named temp.
                    String table = tokens.dottedName();
                    add(table.startsWith("pg_temp.") ? Change.TEMPORARY : 0);
                    tokens.advance();
                }
                super.statement(verb);
            }
            case "reset" -> name();
            case "call" -> call();
            case "{" -> escape();
            case "do", "execute" -> block();
            case "listen", "unlisten" -> add(Change.LISTENING);
            case "prepare" -> add(tokens.is("transaction") ? 0 : Change.PREPARED);
            case "deallocate" -> add(Change.PREPARED);
            case "load" -> add(Change.IRREVERSIBLE);
            case "create", "alter", "drop" -> {
                noteRedefinition();
                super.statement(verb);
            }
            case "update" -> {
                tokens.skip("only");
                add(tokens.copy().dottedName().endsWith("pg_settings") ? Change.ANY_SETTING : 0);
                super.statement(verb);
            }
            default -> super.statement(verb);
        }
    }

    /** JDBC's escape also calls built-in functions. */
    private void escape() {
        Tokens ahead = tokens.copy();
        String name = ahead.skipThrough("call") ? Effects.unqualified(ahead.dottedName()) : "";
        if (SESSION_LOCKS.contains(name) || name.equals("set_config")) {
            scan();
        } else {
            call();
        }
    }

    @Override
    protected void set() {
        boolean scope = !tokens.followedBy(".");
        if (scope && (tokens.is("local") || tokens.is("constraints") || tokens.is("transaction"))) {
            noteTemporarySchema();
            return;
        }
        if (scope) {
            tokens.skip("session");
        }
        name();
        noteTemporarySchema();
        if (tokens.advance() && (tokens.skip("=") || tokens.skip("to"))) {
            overwrites(Overwrite.WITH_COUNT); // The value can only be a constant.
        }
    }

    /** Reads the name in a SET or a RESET. */
    private void name() {
        String name = tokens.dottedName();
        switch (name) {
            case "all", "session", "authorization", "session_authorization" -> add(Change.ANY_SETTING);
            case "time" -> setting("timezone");
            case "schema" -> setting("search_path");
            case "names" -> setting("client_encoding");
            case "xml" -> setting("xmloption");
            case "characteristics" -> PASSING.forEach(mode -> setting("default_" + mode));
            case "transaction" -> {}
            default -> named(name);
        }
    }

    private void named(String name) {
        if (name.equals("session_authorization")) {
            add(Change.ANY_SETTING);
        } else if (!PASSING.contains(name)) {
            setting(name);
        }
    }

    /** With that schema on the path, a plain CREATE makes a temporary object. */
    private void noteTemporarySchema() {
        for (Tokens ahead = tokens.copy(); ahead.inStatement(); ahead.next()) {
            add(ahead.text().startsWith("pg_temp") ? Change.TEMPORARY : 0);
        }
    }

    @Override
    protected void temporary() {
        Tokens ahead = tokens.copy();
        add(ahead.skipThrough("commit") && ahead.is("drop") ? 0 : Change.TEMPORARY);
    }

    @Override
    protected void token() {
        if (tokens.is("into")) {
            Tokens ahead = tokens.copy();
            ahead.next();
            boolean scoped = ahead.skip("local") || ahead.skip("global");
            add(
                    scoped || ((ahead.is("temp") || ahead.is("temporary")) && !ahead.followedBy("("))
                            ? Change.TEMPORARY
                            : 0);
        } else if (tokens.isName() && (tokens.followedBy("(") || tokens.followedBy("."))) {
            String name = tokens.dottedName();
            add(name.startsWith("pg_temp") ? Change.TEMPORARY : 0);
            if (tokens.followedBy("(")) {
                noteCall(name.replaceFirst("^pg_catalog\\.", ""));
            }
        }
    }

    private void noteCall(String function) {
        if (SESSION_LOCKS.contains(function)) {
            add(Change.LOCKS);
        } else if (function.equals("set_config")) {
            setConfig(tokens.copy());
        } else if (!BUILT_IN.contains(function)) {
            function(function);
        }
    }

    private void setConfig(Tokens call) {
        call.next();
        call.next();
        String name = call.isString() && call.followedBy(",") && !call.text().startsWith("$") ? call.text() : null;
        add(name != null && name.endsWith("_read_only") ? Change.ASKS_READ_ONLY : 0);
        boolean local = false;
        boolean afterComma = false;
        for (int depth = 1; depth > 0 && call.inStatement(); call.next()) {
            local |= depth == 1 && afterComma && call.is("true") && call.followedBy(")");
            afterComma = call.is(",");
            depth += call.is("(") ? 1 : call.is(")") ? -1 : 0;
        }
        if (local) {
            return;
        }
        if (name == null) {
            add(Change.ANY_SETTING);
        } else {
            named(name);
        }
    }

    /** Matches {@code set_config('name', 'value' or ?, false)} with nothing around it. */
    private static boolean isOnlySetConfig(Tokens call) {
        return call.isName()
                && call.dottedName().matches("(pg_catalog\\.)?set_config")
                && call.advance()
                && call.skip("(")
                && call.isString()
                && call.next()
                && call.skip(",")
                && (call.isString() || call.is("?"))
                && call.next()
                && call.skip(",")
                && call.skip("false")
                && call.skip(")")
                && !call.inStatement();
    }
}
