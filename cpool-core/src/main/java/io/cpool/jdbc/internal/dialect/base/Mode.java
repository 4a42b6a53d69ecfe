package io.cpool.jdbc.internal.dialect.base;

/** What JDBC's setters choose for a connection's transactions. */
public enum Mode {
    AUTO_COMMIT,
    READ_ONLY,
    ISOLATION
}
