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
import java.util.regex.Pattern;

/** Reads what PostgreSQL's SQL may leave in the session. */
final class PostgreSqlReader extends SqlReader {
    private static final Set<Syntax> SYNTAX = syntax(Syntax.ESCAPE_PREFIX);

    static final Grammar STANDARD = grammar(SYNTAX);

    /** For {@code standard_conforming_strings = off}. */
    static final Grammar WITH_BACKSLASHES = grammar(syntax(Syntax.BACKSLASH_ESCAPES));

    /** The one form in SQL after which every version of the driver prepares its statements anew. */
    private static final Pattern PATH_THAT_DRIVER_SEES =
            Pattern.compile("(?i:\\s{0,20}set (session )?)search_path[^?;]{0,900};?");

    private static final Set<String> SESSION_LOCKS = words("""
                pg_advisory_lock pg_advisory_lock_shared pg_try_advisory_lock pg_try_advisory_lock_shared""");

    private static final String CATALOG = "pg_catalog.";
    private static final Set<String> EXPLAIN_OPTIONS = words("analyze analyse verbose");
    private static final Set<String> TEXT_TYPES = words("text varchar");

    /** These end with the transaction, however they are set. */
    private static final Set<String> PASSING =
            words("transaction_isolation transaction_read_only transaction_deferrable");

    /** Any other setting may be fixed in a statement as the server prepares it, as the time zone of a constant is. */
    private static final Pattern NOT_IN_STATEMENTS =
            Pattern.compile(".*\\..*|.*_timeout|(default_)?transaction_.*|application_name|synchronous_commit");

    /** SET cuts such a name short, and set_config does not. */
    private static final Pattern LONG_NAME = Pattern.compile("[^.]{64}");

    private final String sql;

    static Set<Syntax> syntax() {
        return SYNTAX;
    }

    private static Set<Syntax> syntax(Syntax escapes) {
        return EnumSet.of(escapes, Syntax.DOLLAR_QUOTES, Syntax.NESTED_COMMENTS);
    }

    private static Grammar grammar(Set<Syntax> syntax) {
        return sql -> new PostgreSqlReader(sql, syntax).read();
    }

    private PostgreSqlReader(String sql, Set<Syntax> syntax) {
        super(sql, syntax);
        this.sql = sql;
    }

    @Override
    protected void statement(String verb) {
        switch (verb) {
            case "select" -> {
                overwrites(isOnlySetConfig(tokens.copy()) ? Overwrite.WITH_ROWS : Overwrite.NO);
                scan();
            }
            case "explain" -> explain();
            case "reset" -> name(false);
            case "call" -> call();
            case "{" -> escape();
            case "do", "execute" -> block();
            case "listen", "unlisten" -> add(Change.LISTENING);
            case "prepare" -> add(tokens.is("transaction") ? 0 : Change.PREPARED);
            case "deallocate" -> add(Change.PREPARED);
            case "load" -> add(Change.IRREVERSIBLE);
            case "create", "alter", "drop" -> {
                Tokens kind = tokens.copy();
                boolean unused = kind.skip("or") && kind.skip("replace");
                add(kind.is("function") || kind.is("aggregate") || kind.is("extension") ? Change.REDEFINES : 0);
                if (verb.equals("alter") && tokens.is("table") && tokens.skipThrough("using")) {
                    scan(); // It runs that expression for each row.
                } else {
                    super.statement(verb);
                }
            }
            default -> super.statement(verb);
        }
    }

    /** With ANALYZE it runs its statement. */
    private void explain() {
        Tokens inside = tokens.copy();
        if (inside.skip("(") && !inside.is("select") && !inside.is("with") && !inside.is("(") && !inside.is("values")) {
            tokens.skipThrough(")");
        }
        while (tokens.isAny(EXPLAIN_OPTIONS)) {
            tokens.next();
        }
        innerStatement();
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
        if (scope && (tokens.is("constraints") || tokens.is("transaction"))) {
            return;
        }
        boolean local = scope && tokens.skip("local");
        if (scope && !local) {
            tokens.skip("session");
        }
        name(local);
        noteTemporarySchema();
        if (!local && tokens.advance() && (tokens.skip("=") || tokens.skip("to"))) {
            overwrites(Overwrite.WITH_COUNT); // The value can only be a constant.
        }
    }

    /** Reads the name in a SET or a RESET. */
    private void name(boolean local) {
        String name = tokens.dottedName();
        switch (name) {
            case "all" -> add(Change.ANY_SETTING);
            case "session", "authorization" -> named("session_authorization", local);
            case "time" -> named("timezone", local);
            case "schema" -> named("search_path", local);
            case "names" -> named("client_encoding", local);
            case "xml" -> named("xmloption", local);
            case "characteristics" -> PASSING.forEach(mode -> setting("default_" + mode));
            case "transaction" -> {}
            default -> named(name, local);
        }
    }

    /** Notes a change of this setting. One that is local ends with its transaction. */
    private void named(String name, boolean local) {
        switch (name) {
            case "search_path" -> add(PATH_THAT_DRIVER_SEES.matcher(sql).matches() ? 0 : Change.OUTDATES);
            case "session_authorization" -> add(Change.OUTDATES | (local ? 0 : Change.ANY_SETTING));
            case "standard_conforming_strings" -> block(); // Later texts may be misread, and so hide anything.
            default -> add(NOT_IN_STATEMENTS.matcher(name).matches() ? 0 : Change.OUTDATES);
        }
        if (!local && LONG_NAME.matcher(name).find()) {
            add(Change.ANY_SETTING);
        } else if (!local && !PASSING.contains(name) && !name.equals("session_authorization")) {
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
        add(ahead.skipThrough("commit") && ahead.is("drop") ? Change.OUTDATES : Change.TEMPORARY);
    }

    @Override
    protected void token() {
        Tokens before = tokens.previous();
        if (tokens.is("into") && !before.is("insert") && !before.is("merge")) { // There a table may be named temp.
            Tokens ahead = tokens.copy();
            ahead.next();
            boolean scoped = ahead.skip("local") || ahead.skip("global");
            add(scoped || ahead.is("temp") || ahead.is("temporary") ? Change.TEMPORARY : 0);
        } else if (tokens.is("execute") && before.is("as")) {
            block();
        } else if (tokens.isName()) {
            boolean call = mayBeCall() && !tokens.isCastType();
            boolean updated = before.is("update") || before.is("only");
            if (call || updated || tokens.followedBy(".")) {
                String name = tokens.dottedName();
                add(name.startsWith("pg_temp") ? Change.TEMPORARY : 0);
                add(updated && name.endsWith("pg_settings") ? Change.ANY_SETTING : 0);
                if (call && tokens.followedBy("(")) {
                    noteCall(name.startsWith(CATALOG) ? name.substring(CATALOG.length()) : name);
                }
            }
        }
    }

    private void noteCall(String function) {
        if (SESSION_LOCKS.contains(function)) {
            add(Change.LOCKS);
        } else if (function.equals("set_config")) {
            setConfig(tokens.copy());
        } else {
            function(function);
        }
    }

    private void setConfig(Tokens call) {
        call.next();
        call.next();
        String name = call.isString() && !call.text().startsWith("$") ? call.text() : null;
        name = skipArgument(call) ? name : null;
        boolean local = false;
        // It stops at another call, or nested ones would take quadratic time. The outer then counts as lasting.
        for (int depth = 1; depth > 0 && call.inStatement() && !call.isName("set_config"); call.next()) {
            local |= depth == 1 && call.is("true") && call.previous().is(",") && call.followedBy(")");
            depth += call.is("(") ? 1 : call.is(")") ? -1 : 0;
        }
        if (name == null) {
            add(local ? 0 : Change.ANY_SETTING);
        } else {
            add(name.endsWith("_read_only") ? Change.ASKS_READ_ONLY : 0);
            named(name, local);
        }
    }

    /** Moves past a text or a parameter, perhaps cast to text, and its comma. Returns false if that is not here. */
    private static boolean skipArgument(Tokens call) {
        return (call.isString() || call.is("?"))
                && call.next()
                && (!call.is(":") || (call.next() && call.skip(":") && call.isAny(TEXT_TYPES) && call.next()))
                && call.skip(",");
    }

    /** Matches {@code set_config('name', 'value' or ?, false)} with nothing around it. */
    private static boolean isOnlySetConfig(Tokens call) {
        return call.isName()
                && call.dottedName().matches("(pg_catalog\\.)?set_config")
                && call.advance()
                && call.skip("(")
                && skipArgument(call)
                && skipArgument(call)
                && call.skip("false")
                && call.skip(")")
                && !call.inStatement();
    }
}
