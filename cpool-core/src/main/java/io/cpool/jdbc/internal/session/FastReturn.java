package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.SessionReset;
import java.sql.SQLException;

/** The usual return, which needs no word to the server. Any other needs a {@link CleanUp}. */
public final class FastReturn {
    private FastReturn() {}

    /** Readies the session for its next borrower, unless it needs a clean-up. Returns whether it did. */
    public static boolean tryFinish(Session session) throws SQLException {
        // Race: while a call is still running, its thread may write the other fields.
        if (session.hasOpenCallsOrObjects() || session.whyUnwanted() != null) {
            return false;
        }
        if (!session.touched) {
            return true;
        }
        if (session.isInJdbcTransaction() || session.hasLostTrackOfAutoCommit()) {
            return false;
        }
        session.leaveModes();
        if (session.properties != 0
                || session.autoCommit != session.firstAutoCommit
                || (session.worked && session.reset == SessionReset.ALWAYS)) {
            return false;
        }
        SessionChanges changes = session.changes;
        if (changes != null && !(changes.isOnlySettings() && session.defer(changes.settings()))) {
            return false;
        }
        session.finishReturn();
        return true;
    }
}
