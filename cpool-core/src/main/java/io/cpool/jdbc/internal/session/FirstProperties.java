package io.cpool.jdbc.internal.session;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Predicate;

/** Each {@link JdbcProperty} of one connection as it was after set-up. */
final class FirstProperties {
    private final Object[] values = new Object[JdbcProperty.values().length];

    /**
     * Asks the driver for those that are wanted.
     *
     * @param limited whether the network timeout is not the user's, and is about to be lifted
     */
    FirstProperties(Connection raw, Predicate<JdbcProperty> wanted, boolean limited) throws SQLException {
        for (JdbcProperty property : JdbcProperty.values()) {
            values[property.index] = wanted.test(property) ? property.read(raw) : JdbcProperty.UNKNOWN;
        }
        if (limited) {
            values[JdbcProperty.NETWORK_TIMEOUT.index] = 0;
        }
    }

    Object get(JdbcProperty property) {
        return values[property.index];
    }

    boolean isReadOnly() {
        return Boolean.TRUE.equals(get(JdbcProperty.READ_ONLY));
    }
}
