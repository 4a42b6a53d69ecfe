package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.internal.dialect.Dialect;
import io.cpool.jdbc.internal.dialect.Sql;
import io.cpool.jdbc.internal.sql.Change;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;

/** Probing and ending a {@link Session}. Neither ever commits. */
public final class Upkeep {
    private Upkeep() {}

    public static boolean probe(Session session, int seconds) throws SQLException {
        String testQuery = session.shared.options.testQuery();
        if (session.whyUnfit() != null) {
            return false;
        }
        if (testQuery == null) {
            return session.raw.isValid(seconds);
        }
        session.undoDeferred();
        Sql.execute(session.raw, testQuery);
        // A SingleConnection is probed while its worker keeps it, perhaps in the middle of a transaction.
        if (!session.autoCommit && !mayHoldWork(session)) {
            session.raw.rollback();
        }
        return true;
    }

    /** Closes without committing, as some drivers' close would, and without waiting for a server that may be gone. */
    public static void close(Session session, int timeoutMillis) throws SQLException {
        if (session.closed) {
            return;
        }
        if (session.endsByAbort || session.isUnfinished() || mayHoldWork(session)) {
            abort(session.raw, session.dialect);
            return;
        }
        if (!session.autoCommit) {
            limitReads(session.raw, timeoutMillis); // MySQL's driver sends a ROLLBACK and waits for the answer.
        }
        session.raw.close();
    }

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

    /** For a holder that keeps its connection, so that no clean-up ever clears the record. */
    public static boolean isInTransaction(Session session) {
        return (session.uncommitted && !session.autoCommit)
                || (session.changes != null && session.changes.has(Change.BEGINS));
    }

    private static boolean mayHoldWork(Session session) {
        SessionChanges changes = session.changes;
        return (session.uncommitted && !session.autoCommit)
                || (changes != null && (changes.unwrapped || changes.has(Change.TRANSACTION)));
    }
}
