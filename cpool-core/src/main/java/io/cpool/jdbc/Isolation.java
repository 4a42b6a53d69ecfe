package io.cpool.jdbc;

import java.sql.Connection;
import java.util.Arrays;
import java.util.Locale;

/** A transaction isolation level. */
public enum Isolation {
    READ_UNCOMMITTED(Connection.TRANSACTION_READ_UNCOMMITTED),
    READ_COMMITTED(Connection.TRANSACTION_READ_COMMITTED),
    REPEATABLE_READ(Connection.TRANSACTION_REPEATABLE_READ),
    SERIALIZABLE(Connection.TRANSACTION_SERIALIZABLE),
    /** SQL Server's snapshot isolation. */
    SNAPSHOT(4096),
    /** Informix's cursor stability. */
    CURSOR_STABILITY(3),
    /** Informix's committed read that does not wait for locks. */
    LAST_COMMITTED(5),
    /** For a database without transactions. */
    NONE(Connection.TRANSACTION_NONE);

    private final int level;

    Isolation(int level) {
        this.level = level;
    }

    /** Returns the number that {@link Connection#setTransactionIsolation} takes for it. */
    public int level() {
        return level;
    }

    /**
     * Reads a level as people write it: {@code read-committed}, {@code READ COMMITTED}, {@code
     * TRANSACTION_READ_COMMITTED} or JDBC's number for it. All of HikariCP's names are taken.
     *
     * @throws IllegalArgumentException if the text names no level
     */
    public static Isolation parse(String text) {
        String name = text.toUpperCase(Locale.ROOT)
                .replaceAll("[-_\\s]", "")
                .replaceFirst("^TRANSACTION", "")
                .replace("SQLSERVERSNAPSHOTISOLATIONLEVEL", "SNAPSHOT");
        for (Isolation isolation : values()) {
            if (name.equals(isolation.name().replace("_", "")) || name.equals(Integer.toString(isolation.level))) {
                return isolation;
            }
        }
        throw new IllegalArgumentException(
                "isolation is '" + text + "', but must be one of " + Arrays.toString(values()));
    }
}
