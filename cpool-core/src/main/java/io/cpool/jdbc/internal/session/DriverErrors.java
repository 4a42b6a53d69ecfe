package io.cpool.jdbc.internal.session;

import io.cpool.internal.failover.Failovers;
import io.cpool.jdbc.ErrorClassifier.Verdict;
import io.cpool.jdbc.internal.options.JdbcOptions;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.EffectsCache;
import java.sql.SQLException;

/** Decides what an exception from the driver means for a session, and for the others. */
public final class DriverErrors {
    private DriverErrors() {}

    /** Marks the session as the error deserves. Returns true if it shows a failover, which outdates every connection. */
    public static boolean judge(Session session, SQLException error) {
        session.noteFailure();
        Verdict verdict;
        try {
            verdict = session.raw.isClosed()
                    ? Verdict.FATAL
                    : session.options.require(JdbcOptions.ERROR_CLASSIFIER).classify(error);
        } catch (SQLException | RuntimeException e) {
            verdict = Verdict.FATAL;
        }
        if (verdict == Verdict.FATAL) {
            // Not the message, which may quote the borrower's data.
            session.markBroken("its holder got a fatal error, SQLState " + error.getSQLState());
        }
        if (verdict != Verdict.READ_ONLY || askedReadOnly(session)) {
            return false;
        }
        Failovers.Remedy remedy = session.failovers.refusedWrite(session.primary);
        if (remedy == Failovers.Remedy.REPLACE_THIS) {
            session.markUnwanted("the server refused a write, and a new connection may reach another");
        }
        return remedy == Failovers.Remedy.REPLACE_ALL;
    }

    private static boolean askedReadOnly(Session session) {
        SessionChanges changes = session.changes;
        return session.isReadOnly()
                || (changes != null && changes.has(Change.ASKS_READ_ONLY))
                || EffectsCache.of(session.options.get(JdbcOptions.INIT_SQL), session.plainGrammar)
                        .has(Change.ASKS_READ_ONLY);
    }
}
