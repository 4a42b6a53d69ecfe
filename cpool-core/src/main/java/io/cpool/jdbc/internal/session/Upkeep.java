package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.internal.dialect.base.RawConnections;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.sql.Change;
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
            RawConnections.abort(session.raw, session.dialect);
            return;
        }
        if (!session.autoCommit) {
            RawConnections.limitReads(
                    session.raw, timeoutMillis); // MySQL's driver sends a ROLLBACK and waits for the answer.
        }
        session.raw.close();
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
