package io.cpool.jdbc.internal.sql;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a text of SQL may leave in the session. Names are in lower case.
 *
 * @param changes bits of {@link Change}
 * @param settings the settings and variables that it changes by name
 * @param functions what it seems to call, built in or not
 * @param procedures the users' procedures that it calls. A block of code has the name {@link #BLOCK}
 * @param overwrite whether it does nothing but give its settings new values, without reading the session
 * @param writes whether it inserts, updates or deletes
 * @param text the SQL, if it may take a lock
 */
public record Effects(
        int changes,
        Set<String> settings,
        Set<String> functions,
        Set<String> procedures,
        Overwrite overwrite,
        boolean writes,
        @Nullable Tokens text) {

    public static final String BLOCK = "";
    public static final Effects NONE = new Effects(0, Set.of(), Set.of(), Set.of(), Overwrite.NO, false, null);
    public static final Effects WRITE = new Effects(0, Set.of(), Set.of(), Set.of(), Overwrite.NO, true, null);

    /** How an overwriting statement answers. A driver throws after running one that answers in the other way. */
    public enum Overwrite {
        NO,
        WITH_COUNT,
        WITH_ROWS
    }

    /** Returns the effects of a JDBC setter that the database sees as this setting. */
    public static Effects ofSetter(String setting, boolean overwrites) {
        return new Effects(
                0, Set.of(setting), Set.of(), Set.of(), overwrites ? Overwrite.WITH_COUNT : Overwrite.NO, false, null);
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
        // Not by equals, which would leave one of our classes in a cache of the JDK, and so keep its loader alive.
        boolean empty = changes == 0
                && settings.isEmpty()
                && functions.isEmpty()
                && procedures.isEmpty()
                && overwrite == Overwrite.NO;
        return !empty ? this : writes ? WRITE : NONE;
    }

    public boolean has(int change) {
        return (changes & change) != 0;
    }

    /** Says whether it leaves nothing but what its functions may. */
    public boolean onlyCallsFunctions() {
        return changes == 0 && settings.isEmpty() && procedures.isEmpty();
    }
}
