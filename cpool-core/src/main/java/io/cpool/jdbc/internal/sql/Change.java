package io.cpool.jdbc.internal.sql;

/** The kinds of thing that a borrower can leave in a session, as bits. */
public final class Change {
    /** Session-level locks that have a name. */
    public static final int LOCKS = 1;

    public static final int TEMPORARY = 1 << 1;
    public static final int LISTENING = 1 << 2;
    public static final int CURSORS = 1 << 3;
    /** Statements prepared in SQL, not by the driver. */
    public static final int PREPARED = 1 << 4;
    /** Settings or variables whose names are not known. */
    public static final int ANY_SETTING = 1 << 5;
    /** Any of the above but {@link #PREPARED}, as inside a function. */
    public static final int ANYTHING = 1 << 6;
    /** Something that only a new connection is without. */
    public static final int IRREVERSIBLE = 1 << 7;

    /** Statements that the driver has prepared may now mean something else, as in another database or schema. */
    public static final int OUTDATES = 1 << 8;

    /** All that {@code sessionReset} governs. */
    public static final int SESSION = (1 << 9) - 1;

    /** A transaction, or a mode for the next one, that the driver may not know of. */
    public static final int TRANSACTION = 1 << 9;
    /** The isolation level, which JDBC's setter puts back. */
    public static final int ISOLATION = 1 << 10;
    /** The schema, likewise. */
    public static final int SCHEMA = 1 << 11;

    /** Needs no undoing: read-only was asked for, so a refused write is no sign of a failover. */
    public static final int ASKS_READ_ONLY = 1 << 12;
    /** Needs no undoing: a function was created or dropped, so what is known of their names is out of date. */
    public static final int REDEFINES = 1 << 13;

    /** Of the statements that begin and end a transaction, the last was one that begins it. */
    public static final int BEGINS = 1 << 14;

    /** Needs no undoing: the last of them was one that ends it. */
    public static final int ENDS = 1 << 15;

    private Change() {}

    /** Adds later changes to earlier ones. */
    public static int then(int earlier, int later) {
        return ((later & (BEGINS | ENDS)) == 0 ? earlier : earlier & ~(BEGINS | ENDS)) | later;
    }
}
