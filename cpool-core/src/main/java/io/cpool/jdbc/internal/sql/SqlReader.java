package io.cpool.jdbc.internal.sql;

import io.cpool.jdbc.internal.sql.Effects.Overwrite;
import io.cpool.jdbc.internal.sql.Tokens.Syntax;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads one text, statement by statement. It knows what most databases share, and a dialect's subclass adds the rest.
 * It is no parser, and errs towards a clean-up that was not needed.
 */
public abstract class SqlReader {
    private static final Set<String> TEMPORARY = words("temp temporary volatile");
    private static final Set<String> BEFORE_TEMPORARY =
            words("or replace global local private cached memory set multiset");
    private static final Pattern PLAIN_NAME = Pattern.compile("[a-z0-9_$.@]{1,200}");

    /** No unquoted function can have one of these names, on PostgreSQL or MySQL. */
    private static final Set<String> RESERVED = words("""
            all and as between case distinct else exists from having in not on or select then union using values when
            where with""");

    /** A name after one of these is that of a table, an alias or a type. */
    private static final Set<String> BEFORE_TABLE =
            words("as copy exists ignore insert into ordinality recursive references table with");

    protected final Tokens tokens;

    private final Set<String> settings = new HashSet<>();
    private final Set<String> functions = new HashSet<>();
    private final Set<String> procedures = new HashSet<>();
    private int changes;
    private int statements;
    private Overwrite overwrite = Overwrite.NO;
    private boolean writes;
    private boolean nested;

    /** The text has a bracket after which an expression can start, as in {@code DISTINCT ON (a) f(b)}. */
    private boolean callsAfterBrackets;

    protected SqlReader(String sql, Set<Syntax> syntax) {
        tokens = new Tokens(sql, syntax);
    }

    public final Effects read() {
        while (tokens.hasMore()) {
            if (tokens.next()) {
                statements++;
                statement();
                while (tokens.inStatement()) {
                    tokens.next();
                }
            }
        }
        boolean mayLock = (changes & Change.LOCKS) != 0 || !functions.isEmpty() || !procedures.isEmpty();
        // Not Set.copyOf, whose table is quadratic in names that differ only by a number.
        return new Effects(
                        changes,
                        Collections.unmodifiableSet(settings),
                        Collections.unmodifiableSet(functions),
                        Collections.unmodifiableSet(procedures),
                        statements == 1 && (changes & ~Change.OUTDATES) == 0 ? overwrite : Overwrite.NO,
                        writes,
                        mayLock ? tokens : null)
                .shared();
    }

    /** Reads the statement that another one runs, as EXPLAIN does. Deeper nesting could overflow the stack. */
    protected final void innerStatement() {
        if (nested) {
            block();
        } else {
            nested = true;
            statement();
            nested = false;
        }
    }

    /** Reads a statement from its first token. */
    private void statement() {
        String verb = tokens.isWord() || tokens.is("{") ? tokens.text() : "";
        if (!verb.isEmpty()) {
            tokens.next();
        }
        statement(verb);
    }

    /** Reads a statement from the token after its verb, which is empty if it starts with no word. */
    protected void statement(String verb) {
        switch (verb) {
            case "insert", "update", "delete" -> {
                writes = true;
                scan();
            }
            case "set" -> {
                noteReadOnly();
                set();
            }
            case "begin", "start", "savepoint", "xa" -> {
                noteReadOnly();
                add(Change.TRANSACTION | Change.BEGINS);
                scan();
            }
            case "commit", "rollback", "end", "abort" -> {
                Tokens ahead = tokens.copy();
                if (ahead.skipThrough("and") && ahead.is("chain")) {
                    add(Change.TRANSACTION | Change.BEGINS);
                } else if (!tokens.skipThrough("to")) {
                    add(Change.ENDS);
                }
            }
            case "create", "declare" -> define(verb);
            case "alter" -> add(tokens.is("session") ? Change.ANYTHING : 0);
            case "use", "reset", "discard", "listen", "prepare", "attach", "detach" -> add(Change.ANYTHING);
            case "pragma" -> add(tokens.skipThrough("=") ? Change.ANYTHING : 0);
            default -> scan();
        }
    }

    /** Reads from the token after SET. */
    protected void set() {
        if (tokens.skip("transaction")) {
            add(tokens.skipThrough("isolation") ? Change.ISOLATION : 0);
        } else if (tokens.followedBy(".") || !(tokens.is("local") || tokens.is("constraints"))) {
            add(Change.ANYTHING | Change.TRANSACTION); // It may have switched auto-commit off.
        }
    }

    private void define(String verb) {
        while (tokens.isAny(BEFORE_TEMPORARY)) {
            tokens.next();
        }
        if (tokens.isAny(TEMPORARY)) {
            temporary();
        } else if (verb.equals("declare") && tokens.copy().skipThrough("hold")) {
            add(Change.CURSORS);
        }
        scan();
    }

    /** Notes a temporary object that is being created. */
    protected void temporary() {
        add(Change.TEMPORARY);
    }

    /** Offers the rest of the statement to {@link #token}. */
    protected final void scan() {
        for (; tokens.inStatement(); tokens.advance()) {
            token();
        }
    }

    /** Looks at a token inside a statement. It may move on, and leaves the cursor on the last token that it took. */
    protected abstract void token();

    protected final void add(int change) {
        changes = Change.then(changes, change);
    }

    /** Notes a setting by name, if that name can go into SQL as it is. */
    protected final void setting(String name) {
        if (PLAIN_NAME.matcher(name).matches()) {
            settings.add(name);
        } else {
            add(Change.ANYTHING);
        }
    }

    protected final void overwrites(Overwrite how) {
        overwrite = how;
    }

    /** Says whether this name, with what follows it, may be a call. It moves nothing. */
    protected final boolean mayBeCall() {
        if (!tokens.isName() || !(tokens.followedBy("(") || tokens.followedBy("."))) {
            return false;
        }
        Tokens before = tokens.previous();
        callsAfterBrackets |= tokens.is("operator") || tokens.is("with") || (tokens.is("on") && before.is("distinct"));
        return !tokens.isAny(RESERVED)
                && !before.isAny(BEFORE_TABLE)
                && !before.isString()
                && !(before.is(")") && !callsAfterBrackets);
    }

    /** Notes a call of the function whose name ends here, unless what follows shows that it is none. */
    protected final void function(String name) {
        Tokens ahead = tokens.copy();
        if (!ahead.next() || !ahead.skip("(") || ahead.is("select")) {
            return;
        }
        while (ahead.isName() || ahead.is(",")) {
            ahead.next();
        }
        // As in WITH a AS (...), b (x, y) AS (SELECT ...).
        boolean namesQuery =
                ahead.skip(")") && ahead.skip("as") && ahead.skip("(") && (ahead.is("select") || ahead.is("with"));
        if (!namesQuery) {
            functions.add(name);
        }
    }

    protected final void block() {
        procedures.add(Effects.BLOCK);
    }

    /** Reads from the token after CALL, or after the brace of JDBC's escape for it. */
    protected final void call() {
        boolean returnsValue = tokens.skip("?") && tokens.skip("=");
        tokens.skip("call");
        if (tokens.isName() && !(returnsValue && tokens.followedBy("("))) {
            procedures.add(tokens.dottedName());
            tokens.advance();
        }
        scan();
    }

    private void noteReadOnly() {
        for (Tokens ahead = tokens.copy(); ahead.inStatement(); ahead.next()) {
            if (ahead.is("only") || (ahead.isName() && ahead.text().endsWith("_read_only"))) {
                add(Change.ASKS_READ_ONLY);
            }
        }
    }

    /** Splits a list that is separated by blanks. */
    public static Set<String> words(String list) {
        return Set.of(list.split("\\s+"));
    }
}
