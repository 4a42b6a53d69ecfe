package io.cpool.jdbc.internal.sql;

/** One database's reading of SQL. It has no state, so its answers can be cached. */
@FunctionalInterface
public interface Grammar {
    Effects read(String sql);
}
