package io.cpool.jdbc.internal.dialect.base;

import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;

/** Ending a driver's connection, and limiting its reads, as far as each driver allows. */
public final class RawConnections {
    private RawConnections() {}

    /** Cuts the connection, which makes the server roll back. Where the driver cannot, it rolls back and closes. */
    public static void abort(Connection raw, Dialect dialect) throws SQLException {
        try (raw) {
            Socket socket = dialect.socket(raw);
            if (socket != null) {
                socket.close();
                return;
            }
            try {
                raw.abort(Runnable::run);
            } catch (SQLException | UnsupportedOperationException | AbstractMethodError unsupported) {
                // The rollback below covers it.
            }
            if (!raw.isClosed()) {
                dialect.rollBack(raw);
            }
        } catch (IOException e) {
            throw new SQLException(e);
        }
    }

    /** Sets a network timeout in place of any other, if the driver has them. */
    public static void setReadLimit(Connection raw, int millis) {
        try {
            raw.setNetworkTimeout(Runnable::run, millis);
        } catch (SQLException | UnsupportedOperationException | AbstractMethodError unsupported) {
            // Then only the pool's own limits apply.
        }
    }

    /** Sets a network timeout, unless there is one or the driver has none. Returns whether it did. */
    public static boolean limitReads(Connection raw, int millis) {
        try {
            if (raw.getNetworkTimeout() != 0) {
                return false;
            }
            raw.setNetworkTimeout(Runnable::run, millis);
            return true;
        } catch (SQLException | UnsupportedOperationException | AbstractMethodError unsupported) {
            return false;
        }
    }
}
