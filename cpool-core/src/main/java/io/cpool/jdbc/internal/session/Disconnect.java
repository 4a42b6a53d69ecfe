package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.internal.dialect.base.Mode;
import io.cpool.jdbc.internal.dialect.base.RawConnections;
import java.sql.SQLException;

/** The two ways to end a {@link Session}. Neither commits. */
public final class Disconnect {
    private Disconnect() {}

    /** Closes without committing, as some drivers' close would, and without waiting for a server that may be gone. */
    public static void close(Session session, int timeoutMillis) throws SQLException {
        if (session.closed) {
            return;
        }
        if (session.endsByAbort() || session.hasOpenCallsOrObjects() || session.mayHoldWork()) {
            abort(session);
            return;
        }
        if (!session.autoCommit || session.modes.differs(Mode.AUTO_COMMIT)) {
            RawConnections.limitReads(
                    session.raw, timeoutMillis); // MySQL's driver sends a ROLLBACK and waits for the answer.
        }
        session.raw.close();
    }

    public static void abort(Session session) throws SQLException {
        RawConnections.abort(session.raw, session.dialect);
    }
}
