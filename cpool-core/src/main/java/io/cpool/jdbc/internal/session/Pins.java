package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.Pin;
import io.cpool.jdbc.SessionReset;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Tokens;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** What ties a borrower to its {@link Session}. */
public final class Pins {
    /** These are over when their transaction is, or concern only the pool. */
    private static final int PASSING = Change.ENDS | Change.ASKS_READ_ONLY | Change.REDEFINES | Change.OUTDATES;

    private Pins() {}

    /** Returns what ties the borrower to this session until its return, if anything is known to. */
    public static @Nullable Pin lasting(Session session) {
        SessionChanges changes = session.changes;
        if (session.reset != SessionReset.AUTO || !session.baseline.isShareable()) {
            return Pin.UNKNOWN;
        } else if (changes != null && changes.unwrapped) {
            return Pin.UNWRAPPED;
        } else if (changes != null && (session.hasOwnState() || changes.unreachable || changes.has(~PASSING))) {
            return Pin.SESSION_STATE;
        }
        return session.pin;
    }

    /** Says whether another session would serve the borrower as well. The caller has counted its call. */
    public static boolean isFree(Session session) throws SQLException {
        if (lasting(session) != null
                || !session.isOnlyCall()
                || session.hasOpenObjects()
                || session.isBroken()
                || session.isInJdbcTransaction()
                || session.driver.inTransaction()
                || session.hasLostTrackOfAutoCommit()) {
            return false;
        }
        SessionChanges changes = session.changes;
        if (changes != null && !changes.unknownFunctions().isEmpty()) {
            session.ensureAutoCommit(true); // Or the question would begin a transaction.
            session.judgeFunctions(changes);
            session.ensureAutoCommit(session.autoCommit);
        }
        return lasting(session) == null;
    }

    /** Says what the holder is doing. Race: another thread reads the record, so the words may be a moment old. */
    public static String describe(Session session) {
        String sql = session.lastSql;
        String shown = sql == null ? "" : "`" + new Tokens(sql, session.dialect.syntax()).masked() + "`";
        String after = sql == null ? "" : " after " + shown;
        SessionChanges changes = session.changes;
        if (session.isInCall()) {
            return session.executing && sql != null ? "running " + shown : "in a call to the driver" + after;
        } else if (changes != null && changes.unwrapped) {
            return "with the driver's own connection" + after;
        } else if (session.hasUnfinishedWork()) {
            return "idle in a transaction" + after;
        } else if (session.hasOpenObjects()) {
            return "with an open statement" + after;
        }
        Pin pin = lasting(session);
        boolean shares = session.context.sharesIdle;
        String remark = shares && pin != null ? " (pinned: " + pin + ")" : "";
        return "idle outside a transaction" + after + (shares || pin != null ? remark : " (share-idle may free these)");
    }
}
