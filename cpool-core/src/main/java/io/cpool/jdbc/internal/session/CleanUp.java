package io.cpool.jdbc.internal.session;

import io.cpool.NotReusableException;
import io.cpool.jdbc.SessionReset;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.dialect.Dialects;
import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.dialect.base.UndoRequest;
import io.cpool.jdbc.internal.sql.Change;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** Undoes what one borrower left in a {@link Session}, after the borrow has ended. */
public final class CleanUp {
    /** Listing locks is dear on a busy server. So after its first few, only this share of full resets looks for one. */
    private static final int ONE_IN = 250;

    private static final int ALWAYS_LOOKED_AT = 20;
    private static final long POLL_NANOS = 200_000;
    private static final JdbcProperty[] PROPERTIES = JdbcProperty.values();

    private final Session session;
    private final Sessions shared;
    private final Baseline baseline;
    private final Connection raw;
    private boolean onThisThread;

    public CleanUp(Session session) {
        this.session = session;
        shared = session.shared;
        baseline = session.baseline;
        raw = session.raw;
    }

    /** Readies the session for its next borrower if that needs no word to the server. Returns whether it did. */
    public static boolean finishFreely(Session session) throws SQLException {
        // Race: while a call is still running, its thread may write the other fields.
        if (session.isUnfinished() || session.unwanted != null) {
            return false;
        }
        if (!session.touched) {
            return true;
        }
        if (session.properties != 0
                || session.autoCommit != session.firstAutoCommit
                || isInTransaction(session)
                || hasLostTrack(session)
                || (session.worked && session.shared.options.sessionReset() == SessionReset.ALWAYS)) {
            return false;
        }
        SessionChanges changes = session.changes;
        if (changes != null && !(changes.isOnlySettings() && defer(session, changes.settings))) {
            return false;
        }
        finish(session);
        return true;
    }

    /** A driver may switch the mode and then throw. */
    private static boolean hasLostTrack(Session session) throws SQLException {
        return session.failed && session.raw.getAutoCommit() != session.autoCommit;
    }

    private static boolean isInTransaction(Session session) {
        return !session.autoCommit && (session.uncommitted || session.baseline.inTransaction());
    }

    /**
     * Leaves settings for the next borrower to overwrite, if it can. With auto-commit off its SET could be rolled back,
     * a wrapper could send it to another session, and after an error a name may be one that the server refuses.
     */
    private static boolean defer(Session session, Set<String> settings) {
        if (settings.isEmpty()) {
            return true;
        }
        if (!session.firstAutoCommit || session.failed || !session.baseline.isDirect() || !session.canDefer(settings)) {
            return false;
        }
        if (session.deferred == null) {
            session.deferred = new DeferredSettings();
        }
        // Borrowers that only ever overwrite other names must not pile them up.
        if (session.deferred.settings().size() > SessionChanges.MOST_NAMES) {
            return false;
        }
        session.deferred.add(settings);
        return true;
    }

    private static void finish(Session session) throws SQLException {
        // A write that needed nothing else, such as a temporary table, shows that this is a primary.
        if (session.wrote && session.shared.failovers.needsEvidence() && !session.failed && session.changes == null) {
            session.shared.failovers.provedWritable(session.generation);
        }
        session.raw.clearWarnings();
        forget(session);
    }

    private static void forget(Session session) {
        session.touched = false;
        session.worked = false;
        session.uncommitted = false;
        session.wrote = false;
        session.failed = false;
        session.properties = 0;
        session.changes = null;
    }

    /**
     * Says whether a network timeout would bound {@link #run}. It covers neither a wait for the driver's lock, which
     * another thread may hold through an unwrapped object, nor a result that keeps streaming.
     */
    public boolean isBoundedByNetworkTimeout() {
        if (session.isUnfinished()
                || !baseline.isDirect()
                || !(session.first[JdbcProperty.NETWORK_TIMEOUT.index] instanceof Integer)) {
            return false;
        }
        SessionChanges changes = session.changes;
        if (changes == null || !changes.unwrapped) {
            return true;
        }
        session.checkBypass(changes);
        return !changes.bypassed && changes.sql == 0 && session.autoCommit;
    }

    /** Runs it on this thread, which saves two thread switches, and gives up on a server that is silent this long. */
    public void run(int silenceMillis) throws SQLException {
        int first = (Integer) session.first[JdbcProperty.NETWORK_TIMEOUT.index];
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
        changes.sql |= (wereOpen && session.failed) || hasLostTrack(session) ? Change.TRANSACTION : 0;
        addUnseenChanges(changes);
        boolean rolledBack = false;
        try {
            rollBack(changes);
            rolledBack = true;
            undo(changes);
        } catch (NotReusableException e) {
            if (!baseline.isTheDatabase()) {
                shared.replaced(String.valueOf(e.getMessage()));
                if (rolledBack) {
                    closeNow();
                }
                throw e;
            }
        }
        session.ensureAutoCommit(session.firstAutoCommit);
        session.autoCommit = session.firstAutoCommit;
        finish(session);
    }

    /** First, since a result that is still streaming blocks the rollback. Some drivers also cancel a running query. */
    private boolean closeStatements() throws SQLException {
        if (onThisThread || !session.isUnfinished()) {
            return false;
        }
        shared.did(Undo.STATEMENTS);
        closeAll(session.unfinished);
        // This is rare, and a wake-up would cost every call a fence. The abort at the time limit ends the wait.
        while (session.isInCall() || session.unfinished.stream().anyMatch(UnfinishedBorrow::isInCall)) {
            if (session.endsByAbort && raw.isClosed()) {
                throw new SQLTimeoutException("Another thread is still inside a call on the connection", "HYT00");
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
        closeAll(session.takeUnfinished()); // What those calls opened.
        if (session.broken != null) {
            throw new SQLException("The connection is not lent again: " + session.broken);
        }
        return true;
    }

    private static void closeAll(List<UnfinishedBorrow> borrows) throws SQLException {
        try {
            for (UnfinishedBorrow borrow : borrows) {
                for (AutoCloseable object : borrow.takeOpenObjects()) {
                    object.close();
                }
            }
        } catch (Exception e) {
            throw e instanceof SQLException error ? error : new SQLException(e);
        }
    }

    /** Adds what may have happened out of sight. */
    private void addUnseenChanges(SessionChanges changes) {
        SessionReset mode = shared.options.sessionReset();
        session.checkBypass(changes);
        if (changes.bypassed) {
            changes.sql |= Change.TRANSACTION;
            changes.sql |=
                    mode != SessionReset.NEVER && baseline.undoesUnseenSql() ? Change.ANYTHING | Change.PREPARED : 0;
            for (JdbcProperty property : PROPERTIES) {
                String setting = session.settingOf(property);
                changes.settings = SessionChanges.union(changes.settings, setting == null ? Set.of() : Set.of(setting));
            }
        }
        if (mode == SessionReset.ALWAYS && (session.worked || changes.unwrapped)) {
            changes.sql |= Change.ANYTHING | Change.PREPARED | Change.TRANSACTION;
        }
        if (changes.has(Change.REDEFINES)) {
            shared.routines.forget();
        }
    }

    private void rollBack(SessionChanges changes) throws SQLException {
        if (changes.has(Change.TRANSACTION)) {
            baseline.rollBack(changes.has(Change.ANYTHING));
            shared.did(Undo.ROLLBACK);
        } else if (changes.unwrapped ? !raw.getAutoCommit() : isInTransaction(session)) {
            baseline.rollBackJdbcTransaction();
            shared.did(Undo.ROLLBACK);
        }
    }

    private void undo(SessionChanges changes) throws SQLException {
        if (changes.unreachable || changes.has(Change.IRREVERSIBLE)) {
            throw new NotReusableException("its borrower changed the session in a way that cannot be undone");
        }
        try {
            if (!changes.isOnlySettings() || !changes.settings.isEmpty() || session.properties != 0) {
                session.ensureAutoCommit(true); // Or the next borrower's rollback would undo the undoing.
                restoreProperties(changes);
                restoreSession(changes);
            }
        } catch (SQLException e) {
            if (raw.isClosed() || Dialects.isFatal(e)) {
                throw e;
            }
            // Not the message, which may quote the init SQL.
            throw new NotReusableException("the server refused the undo, with SQLState " + e.getSQLState());
        }
        String unwanted = session.unwanted;
        if (unwanted != null) {
            throw new NotReusableException(unwanted);
        }
    }

    private void restoreProperties(SessionChanges changes) throws SQLException {
        int seen = session.properties
                | (changes.has(Change.ISOLATION) ? JdbcProperty.ISOLATION.bit : 0)
                | (changes.has(Change.SCHEMA) ? JdbcProperty.SCHEMA.bit : 0);
        boolean any = false;
        for (JdbcProperty property : PROPERTIES) {
            boolean possibly = changes.bypassed || (changes.unwrapped && property.isLocal());
            boolean changed = (seen & property.bit) != 0;
            if ((changed || possibly) && !(onThisThread && property == JdbcProperty.NETWORK_TIMEOUT)) {
                any |= property.restore(raw, session.first[property.index], changed);
            }
        }
        if (changes.unwrapped) {
            baseline.restoreDriverOptions();
        }
        if (any) {
            shared.did(Undo.SETTERS);
        }
    }

    private void restoreSession(SessionChanges changes) throws SQLException {
        if (!changes.has(Change.ANYTHING) && calledUsersFunction(changes)) {
            baseline.expectFunctions();
            changes.sql |= changes.unconfirmedCalls == 0 ? Change.UNREPORTED : Change.ANYTHING;
        }
        if (!changes.has(Change.SESSION) && defer(session, changes.settings)) {
            return;
        }
        Set<String> earlier = session.deferred == null ? Set.of() : session.deferred.take();
        UndoRequest request = new UndoRequest(
                changes.sql & Change.SESSION,
                SessionChanges.union(changes.settings, earlier),
                looksForLocks(changes),
                shared::lockFound);
        if (changes.elsewhere != null) {
            undoElsewhere(changes.elsewhere, request);
        }
        requireSession(session.firstServerSession);
        shared.did(baseline.undo(request));
    }

    private boolean calledUsersFunction(SessionChanges changes) throws SQLException {
        if (changes.calledFunction || changes.unknownFunctions.isEmpty()) {
            return changes.calledFunction;
        }
        // A function that this borrower made may be gone again.
        return changes.has(Change.REDEFINES)
                || shared.routines.anyCounts(changes.unknownFunctions, baseline, !session.failed);
    }

    private boolean looksForLocks(SessionChanges changes) {
        return !shared.hasReportedLock()
                && (changes.has(Change.LOCKS)
                        || shared.count(Undo.SESSION) < ALWAYS_LOOKED_AT
                        || ThreadLocalRandom.current().nextInt(ONE_IN) == 0);
    }

    /** A wrapper that splits reads from writes keeps a session for each, and read-only chooses between them. */
    private void undoElsewhere(Object other, UndoRequest request) throws SQLException {
        boolean readOnly = Boolean.TRUE.equals(session.first[JdbcProperty.READ_ONLY.index]);
        if (!baseline.fitsOtherSessions(request)) {
            throw new NotReusableException("its borrower changed a second server session behind the driver");
        }
        raw.setReadOnly(!readOnly);
        requireSession(other);
        shared.did(baseline.undo(request));
        raw.setReadOnly(readOnly);
    }

    @SuppressWarnings("ReferenceEquality")
    private void requireSession(Object serverSession) throws SQLException {
        if (!baseline.isDirect() && baseline.serverSession() != serverSession) {
            throw new NotReusableException("the driver has moved to another server session");
        }
    }

    /** The pool would close it in the background, but its locks must be gone when the borrower's close returns. */
    private void closeNow() throws SQLException {
        try {
            baseline.unlock(shared::lockFound);
        } catch (SQLException olderServer) {
            // The close frees them too, a moment later.
        }
        raw.close();
        forget(session);
        session.closed = true;
    }
}
