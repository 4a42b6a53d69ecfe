package io.cpool.jdbc.internal.sql;

import java.util.Set;

/**
 * What a text of SQL may leave in the session. Names are in lower case.
 *
 * @param changes bits of {@link Change}
 * @param settings the settings and variables that it changes by name
 * @param functions what it seems to call. Only the server knows which of these names are users' functions
 * @param procedures the users' procedures that it calls. A block of code has the name {@link #BLOCK}
 * @param overwrite whether it does nothing but give its settings new values, without reading the session
 * @param writes whether it inserts, updates or deletes
 * @param severalStatements whether it calls functions and has more than one statement
 */
public record Effects(
        int changes,
        Set<String> settings,
        Set<String> functions,
        Set<String> procedures,
        Overwrite overwrite,
        boolean writes,
        boolean severalStatements) {

    public static final String BLOCK = "";
    public static final Effects NONE = new Effects(0, Set.of(), Set.of(), Set.of(), Overwrite.NO, false, false);
    public static final Effects WRITE = new Effects(0, Set.of(), Set.of(), Set.of(), Overwrite.NO, true, false);

    /** How an overwriting statement answers. A driver throws after running one that answers in the other way. */
    public enum Overwrite {
        NO,
        WITH_COUNT,
        WITH_ROWS
    }

    /** Returns the effects of a JDBC setter that the database sees as this setting. */
    public static Effects ofSetter(String setting, boolean overwrites) {
        return new Effects(
                0, Set.of(setting), Set.of(), Set.of(), overwrites ? Overwrite.WITH_COUNT : Overwrite.NO, false, false);
    }

    public static String unqualified(String routine) {
        return routine.substring(routine.lastIndexOf('.') + 1);
    }

    /** A comparison of references, for the hot path. {@link #shared} makes it reliable. */
    @SuppressWarnings("ReferenceEquality")
    public boolean leavesNothing() {
        return this == NONE || this == WRITE;
    }

    /** Returns the constant that equals this, if there is one. */
    public Effects shared() {
        return equals(NONE) ? NONE : equals(WRITE) ? WRITE : this;
    }

    /** Says whether it may leave more than the settings that it names and these kinds of change. */
    public boolean leavesMoreThan(int kinds) {
        return (changes & Change.SESSION & ~kinds) != 0 || !functions.isEmpty() || !procedures.isEmpty();
    }
}
