package io.cpool.jdbc;

/** Why a borrower keeps its server connection until it closes, in spite of {@link JdbcConnectionFactory.Builder#shareIdle}. */
public enum Pin {
    /** It has made a setting, a lock, a temporary object or a transaction in SQL, or called a routine that may have. */
    SESSION_STATE,
    /** It has inserted outside a transaction, or asked for a value that the session remembers. */
    LAST_VALUE,
    /** It has one of the driver's own objects. */
    UNWRAPPED,
    /** It has a large object or an array that reads through the connection. */
    LARGE_OBJECT,
    /** The pool cannot tell what is in the session: the database or driver is not known, or {@code sessionReset} is not AUTO. */
    UNKNOWN
}
