package io.cpool.jdbc.internal.session;

import io.cpool.NotReusableException;
import io.cpool.internal.failover.Failovers;
import io.cpool.jdbc.Pin;
import io.cpool.jdbc.SessionReset;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.dialect.Dialects;
import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.dialect.base.ConnectionSetUp;
import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.DriverExtras;
import io.cpool.jdbc.internal.dialect.base.Mode;
import io.cpool.jdbc.internal.options.JdbcOptions;
import io.cpool.jdbc.internal.options.WriteListener;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects;
import io.cpool.jdbc.internal.sql.Effects.Overwrite;
import io.cpool.jdbc.internal.sql.EffectsCache;
import io.cpool.jdbc.internal.sql.Grammar;
import io.cpool.jdbc.internal.sql.Tokens;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One connection of the driver's, and the record of what its present borrower does to it. The handles write that record
 * through the methods here. On return, {@code FastReturn} and {@code CleanUp} read it.
 *
 * <p>The plain fields belong to the borrower. Its handle and the pool's hand-over order them from one holder to
 * the next.
 */
public final class Session extends SessionStatus {
    public final Connection raw;
    public final SessionContext context;
    public final Dialect dialect;
    public final Modes modes;

    /** Tells a replica from another behind the same URL. It is empty where that is not needed, or not known. */
    public final String server;

    final JdbcOptions options;
    final SessionReset reset;
    final Routines routines;
    final Failovers failovers;
    final UndoReport report;

    final Failovers.Primary primary;
    final Baseline baseline;
    final DriverExtras driver;
    final Object firstServerSession;
    final boolean firstAutoCommit;
    final FirstProperties first;

    final Grammar plainGrammar;
    private final Grammar preparedGrammar;

    /** Only a primary that has replicas has them. */
    private final @Nullable WriteMarks marks;

    /** The borrower has called the driver. */
    boolean touched;
    /** The borrower has called something that can start a transaction. */
    boolean worked;
    /** ... and has done so since the last commit or rollback. */
    boolean uncommitted;

    /** Something has run since the server last heard of a transaction's end, which a driver may leave out. */
    private boolean mayHoldLocks;

    /** The borrower has inserted, updated or deleted. */
    private boolean wrote;

    private boolean ownState;

    /** What the handles have seen that ties the borrower to this session. */
    @Nullable
    Pin pin;

    /** The borrower's last statement, and whether it is running, for the description of a holder. */
    @Nullable
    String lastSql;

    boolean executing;

    /** The driver has thrown during this borrow. */
    boolean failed;

    boolean autoCommit;

    /** The bits of the properties that differ from set-up. */
    int properties;

    @Nullable
    SessionChanges changes;

    private @Nullable DeferredSettings deferred;

    /** The clean-up has closed the connection. */
    boolean closed;

    /** The running call may change the session, so a wrapper has to say which one it was. */
    private boolean locating;

    /**
     * Sets a new connection up and notes how it is then.
     *
     * @param foreignDataSource whether it comes from a DataSource that is not the driver's own
     * @param limited whether it has a network timeout that is not the user's, and is about to be lifted
     */
    public Session(
            Connection raw,
            SessionContext context,
            Failovers.Primary primary,
            boolean foreignDataSource,
            boolean limited)
            throws SQLException {
        this.raw = raw;
        this.primary = primary;
        this.context = context;
        options = context.options;
        reset = options.require(JdbcOptions.SESSION_RESET);
        routines = context.routines;
        failovers = context.failovers;
        report = context.report;
        Dialect found = Dialects.of(raw);
        dialect = found;
        Boolean wanted = options.get(JdbcOptions.AUTO_COMMIT);
        firstAutoCommit = wanted != null ? wanted : raw.getAutoCommit();
        autoCommit = firstAutoCommit;
        ensureAutoCommit(true); // So that set-up is committed, and leaves no transaction open.
        SessionSetUp.callSetters(options, raw, found);
        baseline = dialect.open(
                raw,
                new ConnectionSetUp(
                        foreignDataSource,
                        Objects.requireNonNullElse(options.get(JdbcOptions.INIT_SQL), ""),
                        again -> SessionSetUp.init(context.options, raw, found, again),
                        context.variables));

        driver = baseline.driver;
        plainGrammar = baseline.grammar(false);
        preparedGrammar = baseline.grammar(true);
        first = new FirstProperties(
                raw,
                property ->
                        property == JdbcProperty.QUERY_TIMEOUT ? found.keepsQueryTimeout() : !isUndoneByName(property),
                limited);
        firstServerSession = driver.serverSession();
        server = SessionSetUp.identify(options, raw, found);
        WriteListener listener = options.get(JdbcOptions.WRITE_LISTENER);
        marks = listener == null ? null : new WriteMarks(listener);
        ensureAutoCommit(firstAutoCommit);
        // With NEVER, SQL that sets a mode goes unnoted.
        Set<Mode> deferrable = reset == SessionReset.NEVER ? Set.of() : baseline.deferrableModes();
        modes = new Modes(raw, deferrable, firstAutoCommit, first, this, this::isInJdbcTransaction);
        if (baseline.wasWritable()) {
            failovers.provedWritable(primary);
        }
    }

    /** Comes first in each call that may reach the server. */
    public void callStarted() {
        touched = true;
        if (changes != null) {
            changes.checkBypass(driver);
        }
    }

    /** Comes last in it. */
    public void callEnding() {
        executing = false;
        if (marks != null) {
            marks.callEnding(isOnlyCall(), !isBroken());
        }
        if (changes != null) {
            afterCall(changes);
        }
    }

    private void afterCall(SessionChanges made) {
        if (deferred != null) {
            deferred.endOverwrite();
        }
        if (made.unwrapped && !made.bypassed) {
            driver.traffic().clear(); // What the pool itself sent has been noted.
        }
        if (locating) {
            locating = false;
            made.noteServerSession(driver, firstServerSession);
        }
    }

    /** Returns what a text may leave behind that the pool is to undo. */
    public Effects effectsOf(@Nullable String sql, boolean prepared) {
        Effects effects = EffectsCache.of(sql, prepared ? preparedGrammar : plainGrammar);
        if (effects.leavesNothing()) {
            return effects;
        } else if (effects.onlyCallsFunctions() && routines.areKnownHarmless(effects.functions())) {
            return effects.writes() ? Effects.WRITE : Effects.NONE;
        } else if (reset != SessionReset.NEVER) {
            return effects;
        }
        boolean calls = !effects.procedures().stream().allMatch(routines::isNamed);
        int kept = effects.changes() & ~(Change.SESSION | Change.REDEFINES);
        kept |= calls ? Change.TRANSACTION : 0;
        return new Effects(kept, Set.of(), Set.of(), Set.of(), Overwrite.NO, effects.writes(), null).shared();
    }

    /** Sends all that was put off, so that the server has what the borrower sees. Comes before any work. */
    public void bringIntoLine() throws SQLException {
        modes.align();
        undoDeferred();
    }

    /** Puts back the settings that earlier borrowers left. Comes before anything that could see one. */
    public void undoDeferred() throws SQLException {
        DeferredSettings earlier = deferred;
        if (earlier == null || earlier.settings().isEmpty()) {
            return;
        }
        modes.align(); // A standby refuses queries under a level that an earlier borrower may have left.
        try {
            if (earlier.restore(baseline)) {
                report.add(Undo.SETTINGS);
            }
        } catch (SQLException | NotReusableException e) {
            markBroken("an earlier borrower's setting could not be put back");
            throw e instanceof SQLException error
                    ? error
                    : new SQLNonTransientConnectionException(whyBroken(), "08000", e);
        }
    }

    /** Comes before a statement is made. Its effects are null if it has no text yet. */
    public void beforePrepare(@Nullable Effects effects) throws SQLException {
        modes.align();
        noteTransaction();
        if (effects != null && effects.overwrite() == Overwrite.NO) {
            undoDeferred();
        }
        if (effects != null && effects.has(Change.ANY_SETTING)) {
            note(effects); // SQLite runs a PRAGMA as it prepares it.
        }
    }

    /** Comes before a statement runs, by a method that expects this kind of answer, or with NO either. */
    public void beforeExecute(Effects effects, Overwrite expected) throws SQLException {
        modes.align();
        noteWork();
        noteRun();
        // Not every driver has the server refuse a write that is declared read-only.
        if (marks != null && (effects.writes() || (autoCommit && !effects.leavesNothing()))) {
            marks.workBegins();
        }
        if (!effects.leavesNothing()) {
            note(effects);
        }
        DeferredSettings earlier = deferred;
        if (earlier == null || earlier.settings().isEmpty()) {
            return;
        }
        // Where a rollback could undo an overwrite, anything that starts a transaction has had them undone.
        if (effects.overwrite() != Overwrite.NO
                && (expected == Overwrite.NO || expected == effects.overwrite())
                && canDefer(effects.settings())) {
            earlier.beginOverwrite();
        } else {
            undoDeferred();
        }
    }

    /** Comes after a statement has run without an error. */
    public void afterExecute(Effects effects) {
        wrote |= effects.writes();
        afterSetter(effects);
    }

    /** Comes before a setter that the database sees as a setting. It can be repeated on another session. */
    public void beforeSetter(Effects effects) throws SQLException {
        boolean before = ownState;
        beforeExecute(effects, Overwrite.NO);
        ownState = before;
    }

    /** Comes after it. */
    public void afterSetter(Effects effects) {
        if (deferred != null && deferred.overwritten(effects.settings())) {
            report.add(Undo.OVERWRITTEN);
        }
    }

    private boolean canDefer(Set<String> settings) {
        for (String setting : settings) {
            if (!baseline.canDefer(setting)) {
                return false;
            }
        }
        return true;
    }

    /** Notes what a statement may do, now or later. */
    private synchronized void note(Effects effects) throws SQLException {
        SessionChanges made = changes();
        if (effects.has(Change.REDEFINES)) {
            routines.forget(); // And again on return, when others can see the change.
        }
        made.note(effects, routines);
        ownState |= effects.has(Change.ANY_SETTING | Change.TEMPORARY | Change.PREPARED)
                || !effects.settings().isEmpty();
        String schema = dialect.schemaSetting();
        // A driver that sees a SET of the schema does not see a rollback undo it.
        if (effects.has(baseline.outdatingChanges())
                || (schema != null
                        && effects.settings().contains(schema)
                        && (!autoCommit || made.has(Change.BEGINS)))) {
            made.noteOutdatedStatements();
            driver.forgetStatements(); // If it cannot, the clean-up replaces the connection.
        }
        Tokens text = effects.text();
        if (text != null && (effects.has(Change.LOCKS) || (made.mayHideLock() && report.samplesRoutine()))) {
            made.suspect(text);
        }
        locating = !driver.isDirect();
        if (!made.isOnlySettings() || !canDefer(effects.settings())) {
            modes.handOver();
        }
    }

    /** Finds out whether the functions that were called are harmless. Auto-commit must be on. */
    void judgeFunctions(SessionChanges made) throws SQLException {
        Set<String> unknown = made.unknownFunctions();
        if (!unknown.isEmpty() && !made.has(Change.ANYTHING)) {
            // A function that this borrower made may be gone again.
            made.functionsJudged(!made.has(Change.REDEFINES) && routines.proveHarmless(unknown, dialect, raw, !failed));
        }
    }

    public void runs(String sql) {
        lastSql = sql;
        executing = true;
    }

    public void pin(Pin reason) {
        pin = pin != null ? pin : reason;
    }

    public boolean hadAtFirst(JdbcProperty property, Object value) {
        return value.equals(first.get(property));
    }

    private synchronized SessionChanges changes() {
        if (changes == null) {
            changes = new SessionChanges();
        }
        return changes;
    }

    public void noteWork() {
        noteTransaction();
        if (marks != null && !isReadOnly()) {
            marks.workBegins();
        }
    }

    /** Notes work that is known to have reached the server. */
    public void noteRun() {
        mayHoldLocks = true;
    }

    private void noteTransaction() {
        worked = true;
        uncommitted = true;
    }

    boolean isReadOnly() {
        return first.isReadOnly() != ((properties & JdbcProperty.READ_ONLY.bit) != 0);
    }

    /** Comes before a call that may commit, since one that throws may have committed too. */
    public void beforeCommit() {
        if (marks != null) {
            marks.commitBegins();
        }
    }

    /** Commits or rolls back. */
    public void endTransaction(boolean commit) throws SQLException {
        if (modes.hasNothingToEnd()) {
            return;
        }
        mayHoldLocks = mayHoldLocks && driver.skipsTransactionEnd();
        if (commit) {
            beforeCommit();
            raw.commit();
        } else {
            raw.rollback();
        }
        transactionEnded();
    }

    /** Rolls back for the pool, so that no lock stays. */
    void rollBack() throws SQLException {
        if (mayHoldLocks && driver.skipsTransactionEnd()) {
            dialect.rollBackOnServer(raw);
        } else {
            dialect.rollBackJdbcTransaction(raw);
        }
        mayHoldLocks = false;
    }

    /** Comes after the borrower has closed one of the driver's statements. */
    public void statementClosed(AutoCloseable statement) {
        if (marks != null && autoCommit) {
            marks.statementClosed();
        }
        closed(statement);
    }

    /** Comes when nothing more can reach the server for this borrower. */
    public void borrowEnded() {
        if (marks != null) {
            marks.borrowEnded();
        }
    }

    /** Says whether the borrower's SQL has made a setting or a temporary object that its later statements may rely on. */
    public boolean hasOwnState() {
        return ownState;
    }

    private void transactionEnded() {
        uncommitted = false;
        if (marks != null) {
            marks.transactionEnded();
        }
        if (changes != null && changes.outdatedStatements) {
            driver.forgetStatements(); // The schema may have been the transaction's own.
        }
    }

    public void autoCommitSet(boolean value) {
        if (value != autoCommit) {
            autoCommit = value;
            mayHoldLocks = false;
            transactionEnded(); // It was committed, either just now or as it ran.
        }
    }

    /** Returns the setting that a setter changes, if the dialect undoes it as one. */
    public @Nullable String settingOf(JdbcProperty property) {
        return property == JdbcProperty.SCHEMA ? dialect.schemaSetting() : null;
    }

    /** A wrapper may repeat a setter on its other sessions, so there it is also put back by the setter. */
    private boolean isUndoneByName(JdbcProperty property) {
        return settingOf(property) != null && driver.isDirect();
    }

    /** Notes that a setter was called. A null value is one that is not known. */
    public synchronized void changed(JdbcProperty property, @Nullable Object value) {
        if (isUndoneByName(property)) {
            return;
        }
        if (property.choosesTables()) {
            driver.forgetColumns();
        }
        if (!property.isPlain()) {
            uncommitted = true; // A driver may set these by a statement, inside the transaction.
            properties |= property.bit;
        } else if (value != null && value.equals(first.get(property))) {
            properties &= ~property.bit;
        } else {
            properties |= property.bit;
        }
    }

    /** Notes, inside a call, that the borrower is getting one of the driver's own objects. */
    public void unwrapped() throws SQLException {
        undoDeferred();
        modes.handOver();
        changes().noteUnwrapped();
        if (marks != null) {
            marks.unwrapped();
        }
        locating = !driver.isDirect();
    }

    /** JDBC has no way to read or unset a sharding key. */
    public void sharded() {
        changes().noteUnreachable();
    }

    /** Notes that the driver has thrown. */
    void noteFailure() {
        failed = true;
    }

    /** A driver may switch the mode and then throw. */
    boolean hasLostTrackOfAutoCommit() throws SQLException {
        return failed && raw.getAutoCommit() != (autoCommit ^ modes.differs(Mode.AUTO_COMMIT));
    }

    /** Says whether a transaction is open that began with auto-commit off, as opposed to in SQL. */
    boolean isInJdbcTransaction() {
        return !autoCommit && (uncommitted || mayHoldLocks || driver.inTransaction());
    }

    /**
     * Leaves settings for the next borrower to overwrite, if it can. With auto-commit off its SET could be rolled back,
     * a wrapper could send it to another session, and after an error a name may be one that the server refuses.
     */
    boolean defer(Set<String> settings) {
        return settings.isEmpty()
                || (deferred != null
                        && firstAutoCommit
                        && !failed
                        && driver.isDirect()
                        && canDefer(settings)
                        && deferred.add(settings));
    }

    /** Notes that the server has put these settings back by name. */
    void restoredByName(Set<String> settings) {
        if (deferred == null && settings.stream().anyMatch(baseline::canDefer)) {
            deferred = new DeferredSettings();
        }
        if (deferred != null) {
            deferred.proven(settings);
        }
    }

    /** Ends a return, after which nothing is left to undo. */
    void finishReturn() throws SQLException {
        // A write that needed nothing else, such as a temporary table, shows that this is a primary.
        if (wrote && failovers.needsEvidence() && !failed && changes == null) {
            failovers.provedWritable(primary);
        }
        raw.clearWarnings();
        modes.resume();
        forgetBorrow();
    }

    private void forgetBorrow() {
        touched = false;
        worked = false;
        uncommitted = false;
        mayHoldLocks = false;
        wrote = false;
        ownState = false;
        pin = null;
        lastSql = null;
        failed = false;
        properties = 0;
        changes = null;
    }

    /** Returns the settings that earlier borrowers left, for the caller to put back. */
    Set<String> takeDeferred() {
        return deferred == null ? Set.of() : deferred.take();
    }

    /** Shows the next borrower the first values of the modes that are kept. The driver stays as it is. */
    void leaveModes() {
        if (modes.show(true)) {
            recordModes();
        }
    }

    /** Records the modes that the driver has, for the clean-up to undo as it would a setter. */
    void giveUpModes() throws SQLException {
        if (modes.show(false)) {
            recordModes();
            modes.handOver();
        }
    }

    private void recordModes() {
        if (modes.keeps(Mode.AUTO_COMMIT) && autoCommit != modes.isOn(Mode.AUTO_COMMIT)) {
            autoCommit = !autoCommit;
            uncommitted = false;
            mayHoldLocks = false;
        }
        recordMode(Mode.READ_ONLY, JdbcProperty.READ_ONLY);
        recordMode(Mode.ISOLATION, JdbcProperty.ISOLATION);
    }

    private void recordMode(Mode mode, JdbcProperty property) {
        if (modes.keeps(mode)) {
            properties = modes.isAsAtFirst(mode) ? properties & ~property.bit : properties | property.bit;
        }
    }

    void restoreAutoCommit() throws SQLException {
        if (!modes.keeps(Mode.AUTO_COMMIT)) {
            ensureAutoCommit(firstAutoCommit);
            autoCommit = firstAutoCommit;
        }
    }

    /** Closes the driver's connection at the end of a clean-up that could not save it. */
    void closeAfterCleanUp() throws SQLException {
        raw.close();
        forgetBorrow();
        closed = true;
    }

    /** For a holder that keeps its connection, so that no clean-up ever clears the record. */
    public boolean hasUnfinishedWork() {
        return (uncommitted && !autoCommit) || (changes != null && changes.has(Change.BEGINS));
    }

    /** Says whether there may be work that a commit would keep. */
    boolean mayHoldWork() {
        SessionChanges made = changes;
        return (uncommitted && !autoCommit) || (made != null && (made.unwrapped || made.has(Change.TRANSACTION)));
    }

    /** Returns why the connection, and perhaps the others too, must not be lent again, or null. */
    public @Nullable String whyUnfit() {
        return primary.isDemoted() ? "the server has become read-only" : whyBroken();
    }

    /** Throws if the connection must not be lent again. */
    public void requireFit() throws SQLException {
        String unfit = whyUnfit();
        if (unfit != null) {
            throw new SQLException("The connection is not lent again: " + unfit);
        }
    }

    /** Says whether the database would end with this connection. */
    public boolean isTheDatabase() {
        return baseline.isTheDatabase();
    }

    void ensureAutoCommit(boolean value) throws SQLException {
        if (raw.getAutoCommit() != value) {
            raw.setAutoCommit(value);
        }
    }
}
