package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.options.JdbcOptions;
import java.sql.SQLException;

/** Tests whether a {@link Session} is still good. It never commits. */
public final class Probe {
    private Probe() {}

    public static boolean isAlive(Session session, int seconds) throws SQLException {
        String testQuery = session.options.get(JdbcOptions.TEST_QUERY);
        if (session.whyUnfit() != null) {
            return false;
        }
        if (testQuery == null) {
            return session.raw.isValid(seconds);
        }
        session.bringIntoLine();
        Sql.execute(session.raw, testQuery);
        // A SingleConnection is probed while its worker keeps it, perhaps in the middle of a transaction.
        if (!session.autoCommit && !session.mayHoldWork()) {
            session.noteRun();
            session.rollBack();
        }
        return true;
    }
}
