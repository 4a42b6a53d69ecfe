package io.cpool.jdbc.internal.dialect.base;

import io.cpool.NotReusableException;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Grammar;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;

/**
 * The state in which the pool received one connection, and the way back to it. This class records nothing and can undo
 * nothing, so a connection that SQL may have changed is replaced. A dialect's subclass does better.
 */
public class Baseline {
    public final DriverExtras driver;
    protected final Connection raw;
    private final Grammar grammar;

    public Baseline(Connection raw, Grammar grammar) {
        this(new DriverExtras(raw), grammar);
    }

    public Baseline(DriverExtras driver, Grammar grammar) {
        this.driver = driver;
        this.raw = driver.raw;
        this.grammar = grammar;
    }

    /** Returns how to read this connection's plain or prepared statements. */
    public Grammar grammar(boolean prepared) {
        return grammar;
    }

    /**
     * Undoes what SQL changed, and says what that took. Auto-commit is on, and no transaction is open.
     *
     * @throws NotReusableException if it cannot be shown that the baseline is back
     */
    public Undo undo(UndoRequest request) throws SQLException {
        throw new NotReusableException("its borrower may have changed the session, and this server does not let the"
                + " pool record or restore a session's first state. See sessionReset and harmlessRoutines");
    }

    /** Says whether nobody outside the session can tell that this setting has not been put back yet. */
    public boolean canDefer(String setting) {
        return false;
    }

    /**
     * Returns the modes that cost a round trip to set, and may stay in the session between borrowers. Auto-commit may be
     * among them only if no setting that {@link #canDefer} is undone by a rollback.
     */
    public Set<Mode> deferrableModes() {
        return Set.of();
    }

    /** Puts back settings that could wait, and touches nothing else. A later borrower is already using the session. */
    public void restoreDeferred(Set<String> settings) throws SQLException {
        undo(new UndoRequest(0, settings));
    }

    /** Returns the kinds of {@link Change} after which a name in a prepared statement may mean something else. */
    public int outdatingChanges() {
        return Change.OUTDATES;
    }

    /** Says whether the pool sees enough of this session to know when it holds nothing of its borrower's. */
    public boolean isShareable() {
        return false;
    }

    /** Says whether the set-up may have taken a lock, which is then no borrower's. */
    public boolean holdsLocks() {
        return false;
    }

    /** Says whether the server was known to take writes when the connection was new. */
    public boolean wasWritable() {
        return false;
    }

    /** Says whether the database would end with this connection. */
    public boolean isTheDatabase() {
        return false;
    }

    /** Says whether {@link #undo} is also right for another server session behind the same wrapper. */
    public boolean fitsOtherSessions(UndoRequest request) {
        return false;
    }
}
