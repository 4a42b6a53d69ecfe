package io.cpool.jdbc.internal.dialect.base;

import java.sql.SQLException;

/**
 * How a new connection gets its first state.
 *
 * @param foreignDataSource whether it comes from a DataSource that is not the driver's own, and may have run
 *     anything on it
 * @param initSql the configured SQL, or empty
 * @param init runs that SQL and applies read-only
 * @param variables the variables whose first values are worth recording
 */
public record ConnectionSetUp(boolean foreignDataSource, String initSql, Init init, VariableNames variables) {
    /** Runs the init SQL, for the first time or again. */
    @FunctionalInterface
    public interface Init {
        void run(boolean again) throws SQLException;
    }
}
