package io.cpool.jdbc.internal.sql;

import io.cpool.jdbc.internal.sql.Tokens.Syntax;
import java.util.Set;

/** Reads from a text which values it takes over from earlier statements of its session, and leaves for later ones. */
public final class Leftovers {
    /** It reads the id that an insert has generated. */
    public static final int READS_ID = 1;

    /** It reads the value that a sequence has last given. */
    public static final int READS_SEQUENCE = 1 << 1;

    /** It does either before it has generated anything itself. */
    public static final int READS_FIRST = 1 << 2;

    /** It may generate an id, or advance a sequence. */
    public static final int GENERATES = 1 << 3;

    /** It learns which session it is on, or prepares something that only this one will know. */
    public static final int NEEDS_SESSION = 1 << 4;

    // It replaces the session's count of changed rows, its count of found rows, its warnings.
    private static final int RUNS = 1 << 5;
    private static final int QUERIES = 1 << 6;
    private static final int USES_TABLE = 1 << 7;

    /** Each of those three bits, shifted by this, says that the text reads what an earlier one has replaced. */
    private static final int READS = 8;

    private static final Set<String> INSERTS = SqlReader.words("insert replace merge load copy");
    private static final Set<String> ON_TABLES = SqlReader.words("update delete create alter drop explain");
    private static final Set<String> DIAGNOSTICS = SqlReader.words("warnings errors count diagnostics current");
    private static final Set<String> STORED =
            SqlReader.words("procedure function trigger event view rule package default");

    private Leftovers() {}

    /** Returns the bits above. */
    public static int in(String sql, Set<Syntax> syntax) {
        int found = 0;
        int finished = 0;
        int depth = 0;
        String verb = "";
        for (Tokens tokens = new Tokens(sql, syntax); tokens.hasMore(); ) {
            if (!tokens.next()) {
                finished = found;
                verb = "";
            } else if (!tokens.isName()) {
                depth += tokens.is("(") ? 1 : tokens.is(")") ? -1 : 0;
            } else if ((verb.equals("create") || verb.equals("alter")) && tokens.isAny(STORED)) {
                break; // The rest is stored, and not run.
            } else {
                int use = verb.isEmpty() ? useOfVerb(tokens) : useOf(tokens, depth);
                verb = verb.isEmpty() ? tokens.text() : verb;
                // An insert's id comes after its values.
                finished |= (use == GENERATES && !tokens.isAny(INSERTS)) || tokens.is("returning")
                        ? (found | use) & GENERATES
                        : 0;
                found |= use & ~(finished << READS);
                found |= (use & (READS_ID | READS_SEQUENCE)) != 0 && (finished & GENERATES) == 0 ? READS_FIRST : 0;
            }
        }
        return found;
    }

    /** Returns the bits that earlier texts must have had, for this one to read no counts or warnings but theirs. */
    public static int needs(int use) {
        return use >>> READS;
    }

    private static int useOfVerb(Tokens verb) {
        if ((verb.is("show") || verb.is("get")) && isOfDiagnostics(verb.copy())) {
            return USES_TABLE << READS; // MariaDB keeps its warnings through a statement that uses no table.
        } else if (verb.isAny(INSERTS)) {
            return RUNS | USES_TABLE | GENERATES;
        }
        return RUNS | (verb.isAny(ON_TABLES) ? USES_TABLE : verb.is("select") || verb.is("with") ? QUERIES : 0);
    }

    private static int useOf(Tokens name, int depth) {
        return switch (name.text()) {
            case "from" -> depth == 0 && !name.followedBy("(") && !isBefore(name, "dual") ? USES_TABLE : 0;
            case "insert", "merge" -> isBefore(name, "into") ? GENERATES : 0;
            case "nextval", "setval" -> GENERATES;
            case "next" -> isValueFor(name) ? GENERATES : 0;
            case "previous", "current" -> isValueFor(name) ? READS_SEQUENCE : 0;
            case "currval", "lastval" -> name.followedBy("(") || name.previous().is(".") ? READS_SEQUENCE : 0;
            case "identity", "scope_identity" -> isVariable(name) || hasNoArgument(name) ? READS_ID : 0;
            case "last_insert_id" ->
                isVariable(name) || hasNoArgument(name) ? READS_ID : name.followedBy("(") ? GENERATES : 0;
            case "row_count" -> hasNoArgument(name) ? RUNS << READS : 0;
            case "found_rows" -> hasNoArgument(name) ? QUERIES << READS : 0;
            case "warning_count", "error_count", "last_gtid" -> isVariable(name) ? USES_TABLE << READS : 0;
            case "sql_calc_found_rows" -> NEEDS_SESSION;
            case "setseed", "pg_backend_pid", "connection_id", "session_id" -> name.followedBy("(") ? NEEDS_SESSION : 0;
            default -> 0;
        };
    }

    private static boolean isBefore(Tokens name, String word) {
        Tokens ahead = name.copy();
        return ahead.next() && ahead.is(word);
    }

    private static boolean isValueFor(Tokens word) {
        Tokens ahead = word.copy();
        return ahead.next() && ahead.skip("value") && ahead.is("for");
    }

    private static boolean hasNoArgument(Tokens name) {
        Tokens ahead = name.copy();
        return ahead.next() && ahead.skip("(") && ahead.is(")");
    }

    /** As in {@code @@identity} and {@code @@session.identity}. The same name after a dot may be a column's. */
    private static boolean isVariable(Tokens name) {
        return name.follows("@@") || name.follows("@@session.") || name.follows("@@local.");
    }

    private static boolean isOfDiagnostics(Tokens ahead) {
        return ahead.next() && ahead.isAny(DIAGNOSTICS);
    }
}
