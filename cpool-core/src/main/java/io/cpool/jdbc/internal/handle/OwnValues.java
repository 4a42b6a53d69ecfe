package io.cpool.jdbc.internal.handle;

import static io.cpool.jdbc.internal.sql.Leftovers.GENERATES;
import static io.cpool.jdbc.internal.sql.Leftovers.NEEDS_SESSION;
import static io.cpool.jdbc.internal.sql.Leftovers.READS_FIRST;
import static io.cpool.jdbc.internal.sql.Leftovers.READS_ID;
import static io.cpool.jdbc.internal.sql.Leftovers.READS_SEQUENCE;

import io.cpool.jdbc.Pin;
import io.cpool.jdbc.internal.session.Pins;
import io.cpool.jdbc.internal.session.Session;
import io.cpool.jdbc.internal.sql.Leftovers;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;

/**
 * Keeps a {@link SharedConnection}'s SQL from reading what another borrower's statement has left in the session, such as the
 * last inserted id. The verdict depends only on what this borrower has done, and so is the same in a test as under load.
 */
final class OwnValues {
    /** What the borrower's statements have done on its present session, and on its earlier ones. */
    private int here;

    private int earlier;

    /** The present session has been made to forget the ids of its earlier borrowers. */
    private boolean forgotten;

    boolean hasBegun() {
        return (here | earlier) != 0;
    }

    void sessionLeft() {
        earlier |= here;
        here = 0;
        forgotten = false;
    }

    /** Comes before a statement runs, and throws if it could read another's value. */
    void admit(String sql, Session session, boolean autoCommit) throws SQLException {
        int use = Leftovers.in(sql, session.dialect.syntax());
        boolean readsId = (use & (READS_ID | READS_SEQUENCE)) != 0;
        boolean generatedEarlier = (earlier & GENERATES) != 0;
        if (generatedEarlier && (use & ~here & GENERATES) != 0 && (autoCommit || readsId)) {
            // If this generates nothing, or not all, the borrower will expect its earlier values, and would find
            // another's.
            session.bringIntoLine();
            forgotten = session.dialect.forgetIds(session.raw);
        }
        // A routine or an unwrapped object may have done anything here.
        int own = Pins.lasting(session) == null ? here : here | ~earlier;
        boolean idIsOwn = !readsId
                || (generatedEarlier ? hasFreshId(use, session) : (use & READS_FIRST) == 0 || (own & GENERATES) != 0);
        if (!idIsOwn || (Leftovers.needs(use) & ~own) != 0) {
            throw new SQLNonTransientException(
                    "This statement reads what an earlier one has left in the session, but with share-idle (shareIdle) the"
                            + " connection has been with other borrowers since. Use getGeneratedKeys or RETURNING, run both"
                            + " statements in the connection's first transaction, or turn the option off",
                    "HY010");
        }
        if (readsId || (use & (autoCommit ? NEEDS_SESSION | GENERATES : NEEDS_SESSION)) != 0) {
            session.pin(Pin.LAST_VALUE);
        }
        here |= use;
    }

    private boolean hasFreshId(int use, Session session) throws SQLException {
        // The question would itself replace the outcome of the statement before.
        return forgotten
                && Leftovers.needs(use) == 0
                && session.dialect.hasIdSinceForgetting(session.raw, (use & READS_SEQUENCE) != 0);
    }
}
