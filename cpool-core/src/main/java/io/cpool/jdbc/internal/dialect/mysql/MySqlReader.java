package io.cpool.jdbc.internal.dialect.mysql;

import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects.Overwrite;
import io.cpool.jdbc.internal.sql.Grammar;
import io.cpool.jdbc.internal.sql.SqlReader;
import io.cpool.jdbc.internal.sql.Tokens.Syntax;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads what the SQL of MySQL and MariaDB may leave in the session. */
final class MySqlReader extends SqlReader {
    /** The name under which a USE is undone. */
    static final String DATABASE = "$database";

    private static final Set<Syntax> SYNTAX = EnumSet.of(Syntax.MYSQL_COMMENTS, Syntax.BACKSLASH_ESCAPES);

    static final Grammar WITH_BACKSLASHES = grammar(SYNTAX);
    static final Grammar WITHOUT_BACKSLASHES = grammar(EnumSet.of(Syntax.MYSQL_COMMENTS));

    private static final Set<String> SESSION_SCOPE = words("session local");
    private static final Set<String> SERVER_SCOPE = words("global persist persist_only");

    /** Variables that change others, or that a driver or its cached statements keep a copy of. */
    private static final Pattern ENTANGLED = Pattern.compile(
            "names|char.*|collation_.*|tx_.*|transaction.*|session_track_.*|max_join_size|sql_big_selects"
                    + "|sql_mode|role|default|password|old|.*storage_engine");

    /** Any other variable may be fixed in a statement as the server prepares it, as the names of months are. */
    private static final Pattern NOT_IN_STATEMENTS = Pattern.compile(
            ".*_timeout|max_(execution|statement)_time|(foreign_key|unique)_checks|sql_(select_limit|safe_updates)");

    /** A comment with a version is run by some servers only. */
    private final boolean conditional;

    /** In the rest of this statement, any user variable may be assigned to. */
    private boolean assigns;

    static Set<Syntax> syntax() {
        return SYNTAX;
    }

    private static Grammar grammar(Set<Syntax> syntax) {
        return sql -> new MySqlReader(sql, syntax).read();
    }

    private MySqlReader(String sql, Set<Syntax> syntax) {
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
            case "use" -> {
                setting(DATABASE);
                add(Change.OUTDATES);
            }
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
            case "drop", "create" -> {
                boolean drops = verb.equals("drop") || (tokens.skip("or") && tokens.skip("replace"));
                if (drops && (tokens.is("database") || tokens.is("schema"))) {
                    setting(DATABASE); // The session leaves a database that it drops, even if it makes it again.
                } else if (verb.equals("create")) {
                    super.statement(verb);
                }
            }
            case "replace" -> super.statement("insert");
            default -> super.statement(verb);
        }
    }

    @Override
    protected void set() {
        if (tokens.is("statement")) {
            tokens.skipThrough("for");
            innerStatement();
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
            add(Change.ANY_SETTING | Change.OUTDATES);
        } else if (!server) {
            setting(name);
            add(NOT_IN_STATEMENTS.matcher(name).matches() ? 0 : Change.OUTDATES);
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
        } else if (mayBeCall()) {
            boolean quoted = !tokens.isWord();
            String name = tokens.dottedName();
            if (name.equals("get_lock")) {
                add(Change.LOCKS);
            } else {
                // Written so, even a built-in's name can be a stored function's, as a qualified name always is.
                boolean stored = quoted || (!tokens.touches('(') && MySqlBuiltIns.needsNoBlank(name));
                function(stored && !name.contains(".") ? "." + name : name);
            }
        } else if (tokens.isName() && tokens.followedBy(".")) {
            tokens.dottedName(); // A qualified table's name is no call either.
        }
    }
}
