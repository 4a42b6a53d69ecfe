package io.cpool.jdbc.internal.dialect;

import java.sql.SQLException;
import java.util.Set;

/**
 * How a new connection gets its first state.
 *
 * @param foreign whether it comes from a DataSource that is not the driver's own, and may have run anything on it
 * @param initSql the configured SQL, or empty
 * @param init runs that SQL and applies read-only
 * @param variables the variables that borrowers have set, on any of the factory's connections. Servers do not list
 *     them, so their first values are asked for by name
 */
public record ConnectionSetUp(boolean foreign, String initSql, Init init, Set<String> variables) {
    private static final int MOST_VARIABLES = 256;

    /** Runs the init SQL, for the first time or again. */
    @FunctionalInterface
    public interface Init {
        void run(boolean again) throws SQLException;
    }

    void learn(String variable) {
        if (variables.size() < MOST_VARIABLES) {
            variables.add(variable);
        }
    }
}
