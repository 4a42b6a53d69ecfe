package io.cpool.jdbc.internal.session;

import io.cpool.NotReusableException;
import io.cpool.jdbc.SessionReset;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.dialect.Dialects;
import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.DriverExtras;
import io.cpool.jdbc.internal.dialect.base.Mode;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.dialect.base.UndoRequest;
import io.cpool.jdbc.internal.sql.Change;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Undoes what one borrower left in a {@link Session}, after the borrow has ended: it closes statements, rolls back, puts
 * back what setters changed, and has the database's {@link Baseline} undo what SQL changed. A setting that only the
 * session can see may be left to {@link DeferredSettings}.
 */
public final class CleanUp {
    private static final long POLL_NANOS = 200_000;
    private static final JdbcProperty[] PROPERTIES = JdbcProperty.values();

    private final Session session;
    private final UndoReport report;
    private final Baseline baseline;
    private final DriverExtras driver;
    private final Dialect dialect;
    private final Connection raw;

    /** It runs on the returning thread, under a network timeout of its own. */
    private boolean onThisThread;

    public CleanUp(Session session) {
        this.session = session;
        report = session.report;
        baseline = session.baseline;
        driver = session.driver;
        dialect = session.dialect;
        raw = session.raw;
    }

    /**
     * Says whether a network timeout would bound {@link #run}. It covers neither a wait for the driver's lock, which
     * another thread may hold through an unwrapped object, nor a result that keeps streaming.
     */
    public boolean isBoundedByNetworkTimeout() {
        if (session.hasOpenCallsOrObjects()
                || !driver.isDirect()
                || !(session.first.get(JdbcProperty.NETWORK_TIMEOUT) instanceof Integer)) {
            return false;
        }
        SessionChanges changes = session.changes;
        if (changes == null || !changes.unwrapped) {
            return true;
        }
        changes.checkBypass(driver);
        return !changes.bypassed && changes.kinds == 0 && session.autoCommit;
    }

    /** Runs it on this thread, which saves two thread switches, and gives up on a server that is silent this long. */
    public void runWithNetworkTimeout(int silenceMillis) throws SQLException {
        int first = (Integer) session.first.get(JdbcProperty.NETWORK_TIMEOUT);
        boolean interrupted = Thread.interrupted(); // It would close a virtual thread's socket.
        try {
            onThisThread = true;
            raw.setNetworkTimeout(Runnable::run, silenceMillis);
            run();
            raw.setNetworkTimeout(Runnable::run, first);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * Undoes it all, which may wait for the server.
     *
     * @throws NotReusableException if the connection has to be replaced. It then holds nothing that others can see
     */
    public void run() throws SQLException {
        boolean wereOpen = closeStatements();
        SessionChanges changes = session.changes != null ? session.changes : new SessionChanges();
        // An open statement can make the commit of another fail, even in auto-commit mode.
        changes.add((wereOpen && session.failed) || session.hasLostTrackOfAutoCommit() ? Change.TRANSACTION : 0);
        addUnseenChanges(changes);
        if (!changes.isOnlySettings() || !changes.settings().isEmpty() || !JdbcProperty.arePlain(session.properties)) {
            session.giveUpModes(); // Only the undoing of plain setters works in any mode.
        }
        boolean rolledBack = false;
        try {
            rollBack(changes);
            rolledBack = true;
            session.leaveModes();
            undo(changes);
        } catch (NotReusableException e) {
            if (!baseline.isTheDatabase()) {
                report.replaced(String.valueOf(e.getMessage()));
                if (rolledBack) {
                    closeNow();
                }
                throw e;
            }
        }
        session.restoreAutoCommit();
        session.finishReturn();
    }

    /** First, since a result that is still streaming blocks the rollback. Some drivers also cancel a running query. */
    private boolean closeStatements() throws SQLException {
        if (onThisThread || !session.hasOpenCallsOrObjects()) {
            return false;
        }
        report.add(Undo.STATEMENTS);
        closeOpenObjects();
        // This is rare, and a wake-up would make every call slower. The abort at the time limit ends the wait.
        while (session.isInCall()) {
            if (session.endsByAbort() && raw.isClosed()) {
                throw new SQLTimeoutException("Another thread is still inside a call on the connection", "HYT00");
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
        closeOpenObjects(); // What those calls opened.
        if (session.isBroken()) {
            throw new SQLException("The connection is not lent again: " + session.whyBroken());
        }
        return true;
    }

    private void closeOpenObjects() throws SQLException {
        try {
            for (AutoCloseable object : session.takeOpenObjects()) {
                object.close();
            }
        } catch (Exception e) {
            throw e instanceof SQLException error ? error : new SQLException(e);
        }
    }

    /** Adds what may have happened out of sight. */
    private void addUnseenChanges(SessionChanges changes) {
        SessionReset mode = session.reset;
        changes.checkBypass(driver);
        if (changes.bypassed) {
            changes.add(Change.TRANSACTION);
            changes.add(
                    mode != SessionReset.NEVER && dialect.undoesUnseenSql() ? Change.ANYTHING | Change.PREPARED : 0);
            String schema = dialect.schemaSetting();
            if (schema != null) {
                changes.addSetting(schema);
            }
        }
        if (mode == SessionReset.ALWAYS && (session.worked || changes.unwrapped)) {
            changes.add(Change.ANYTHING | Change.PREPARED | Change.TRANSACTION);
        }
        if (changes.has(Change.REDEFINES)) {
            session.routines.forget();
        }
    }

    private void rollBack(SessionChanges changes) throws SQLException {
        if (changes.has(Change.TRANSACTION)) {
            if (!driver.tryRollBack(changes.has(Change.ANYTHING))) {
                dialect.rollBack(raw);
            }
            report.add(Undo.ROLLBACK);
        } else if (changes.unwrapped ? !raw.getAutoCommit() : session.isInJdbcTransaction()) {
            session.rollBack();
            report.add(Undo.ROLLBACK);
        }
    }

    private void undo(SessionChanges changes) throws SQLException {
        if (changes.unreachable || changes.has(Change.IRREVERSIBLE)) {
            throw new NotReusableException("its borrower changed the session in a way that cannot be undone");
        }
        if (changes.outdatedStatements && !driver.forgetStatements()) {
            throw new NotReusableException(
                    "the driver may have kept statements that were prepared in another database");
        }
        changes.undone(Change.OUTDATES);
        try {
            if (!changes.isOnlySettings() || !changes.settings().isEmpty() || session.properties != 0) {
                if (!session.modes.keeps(Mode.AUTO_COMMIT)) {
                    session.ensureAutoCommit(true); // Or the next borrower's rollback would undo the undoing.
                }
                session.judgeFunctions(changes);
                lookForLock(changes);
                undoSetters(changes);
                undoSql(changes);
            }
        } catch (SQLException e) {
            if (raw.isClosed() || Dialects.isFatal(e)) {
                throw e;
            }
            // Not the message, which may quote the init SQL.
            throw new NotReusableException("the server refused the undo, with SQLState " + e.getSQLState());
        }
        String unwanted = session.whyUnwanted();
        if (unwanted != null) {
            throw new NotReusableException(unwanted);
        }
    }

    private void undoSetters(SessionChanges changes) throws SQLException {
        int seen = session.properties
                | (changes.has(Change.ISOLATION) ? JdbcProperty.ISOLATION.bit : 0)
                | (changes.has(Change.SCHEMA) ? JdbcProperty.SCHEMA.bit : 0);
        boolean any = false;
        for (JdbcProperty property : PROPERTIES) {
            boolean possibly = changes.bypassed || (changes.unwrapped && property.isLocal());
            boolean changed = (seen & property.bit) != 0;
            if ((changed || possibly) && !(onThisThread && property == JdbcProperty.NETWORK_TIMEOUT)) {
                any |= property.restore(raw, session.first.get(property), changed);
                if (property.choosesTables()) {
                    driver.forgetColumns();
                }
            }
        }
        if (changes.unwrapped) {
            driver.restoreOptions();
        }
        if (any) {
            report.add(Undo.SETTERS);
        }
    }

    private void undoSql(SessionChanges changes) throws SQLException {
        if (!changes.has(Change.SESSION) && session.defer(changes.settings())) {
            return; // The next borrower's first call puts them back, or overwrites them.
        }
        Set<String> earlier = session.takeDeferred();
        var request =
                new UndoRequest(changes.kinds & Change.SESSION, SessionChanges.union(changes.settings(), earlier));
        if (changes.otherServerSession != null) {
            undoOnOtherSession(changes.otherServerSession, request);
        }
        requireServerSession(session.firstServerSession);
        Undo how = baseline.undo(request);
        report.add(how);
        if (how != Undo.SESSION) {
            session.restoredByName(request.settings());
        }
    }

    /** Frees the locks apart from the rest, which tells whether the borrower had left one. */
    private void lookForLock(SessionChanges changes) throws SQLException {
        LockSuspect suspect = changes.lockSuspect;
        if (suspect == null
                || !changes.has(Change.LOCKS | Change.ANYTHING)
                || baseline.holdsLocks()
                || report.hasWarnedOf(suspect)) {
            return;
        }
        Boolean held = Sql.attempt(raw, () -> dialect.releaseLocks(raw));
        if (held != null && held) {
            report.lockFound(suspect);
        }
        if (held != null && changes.has(Change.LOCKS) && changes.otherServerSession == null) {
            changes.undone(Change.LOCKS);
            report.add(Undo.OBJECTS);
        }
    }

    /** A wrapper that splits reads from writes keeps a session for each, and read-only chooses between them. */
    private void undoOnOtherSession(Object other, UndoRequest request) throws SQLException {
        boolean readOnly = session.first.isReadOnly();
        if (!baseline.fitsOtherSessions(request)) {
            throw new NotReusableException("its borrower changed a second server session behind the driver");
        }
        raw.setReadOnly(!readOnly);
        requireServerSession(other);
        report.add(baseline.undo(request));
        raw.setReadOnly(readOnly);
    }

    @SuppressWarnings("ReferenceEquality")
    private void requireServerSession(Object serverSession) throws SQLException {
        if (!driver.isDirect() && driver.serverSession() != serverSession) {
            throw new NotReusableException("the driver has moved to another server session");
        }
    }

    /** The pool would close it in the background, but its locks must be gone when the borrower's close returns. */
    private void closeNow() throws SQLException {
        try {
            dialect.unlock(raw);
        } catch (SQLException olderServer) {
            // The close frees them too, a moment later.
        }
        session.closeAfterCleanUp();
    }
}
