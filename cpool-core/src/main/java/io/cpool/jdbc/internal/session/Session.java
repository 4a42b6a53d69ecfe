package io.cpool.jdbc.internal.session;

import io.cpool.NotReusableException;
import io.cpool.jdbc.ErrorClassifier.Verdict;
import io.cpool.jdbc.SessionReset;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.dialect.Dialects;
import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.dialect.base.ConnectionSetUp;
import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects;
import io.cpool.jdbc.internal.sql.Effects.Overwrite;
import io.cpool.jdbc.internal.sql.EffectsCache;
import io.cpool.jdbc.internal.sql.Grammar;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One connection of the driver's, and the record of what its present borrower does to it. {@link CleanUp} acts on that.
 *
 * <p>The plain fields belong to the borrower. Its handle and the pool's hand-over order them from one holder to
 * the next.
 */
public final class Session {
    private static final AtomicIntegerFieldUpdater<Session> CALLS =
            AtomicIntegerFieldUpdater.newUpdater(Session.class, "calls");
    public final Connection raw;
    public final Dialect dialect;

    final Sessions shared;
    final Baseline baseline;
    final int generation;
    final Object firstServerSession;
    final boolean firstAutoCommit;

    /** Each {@link JdbcProperty} as it was after set-up. */
    final Object[] first = new Object[JdbcProperty.values().length];

    private final Grammar plainGrammar;
    private final Grammar preparedGrammar;

    /** The borrower has called the driver. */
    boolean touched;
    /** The borrower has called something that can start a transaction. */
    boolean worked;
    /** ... and has done so since the last commit or rollback. */
    boolean uncommitted;

    boolean wrote;
    boolean failed;
    boolean autoCommit;

    /** The bits of the properties that differ from set-up. */
    int properties;

    @Nullable
    SessionChanges changes;

    @Nullable
    DeferredSettings deferred;

    /** Written under this session's lock. A close that lost a race may add to it during a later borrow. */
    volatile List<UnfinishedBorrow> unfinished = List.of();

    /** Counts the running calls that their handles do not. */
    private volatile int calls;

    /** One thread has closed what another borrowed. */
    private boolean changedHands;

    /** The clean-up has closed the connection. */
    boolean closed;

    /** The running call may change the session, so a wrapper has to say which one it was. */
    private boolean locating;

    /** Why the connection is useless. */
    volatile @Nullable String broken;

    /** Why it is to be replaced, although it works. */
    volatile @Nullable String unwanted;

    volatile boolean endsByAbort;

    /**
     * Sets a new connection up and notes how it is then.
     *
     * @param foreign whether it comes from a DataSource that is not the driver's own
     * @param limited whether it has a network timeout that is not the user's, and is about to be lifted
     */
    public Session(Connection raw, Sessions shared, int generation, boolean foreign, boolean limited)
            throws SQLException {
        this.raw = raw;
        this.shared = shared;
        this.generation = generation;
        SessionOptions options = shared.options;
        Dialect found = Dialects.of(raw);
        dialect = found;
        firstAutoCommit = options.autoCommit() != null ? options.autoCommit() : raw.getAutoCommit();
        autoCommit = firstAutoCommit;
        ensureAutoCommit(true); // So that set-up is committed, and leaves no transaction open.
        options.callSetters(raw);
        baseline = dialect.open(
                raw,
                new ConnectionSetUp(
                        foreign, options.initSql(), again -> options.init(raw, found, again), shared.variables));

        plainGrammar = baseline.grammar(false);
        preparedGrammar = baseline.grammar(true);
        for (JdbcProperty property : JdbcProperty.values()) {
            boolean asked =
                    property == JdbcProperty.QUERY_TIMEOUT ? dialect.keepsQueryTimeout() : !isUndoneByName(property);
            first[property.index] = asked ? property.read(raw) : JdbcProperty.UNKNOWN;
        }
        if (limited) {
            first[JdbcProperty.NETWORK_TIMEOUT.index] = 0;
        }
        firstServerSession = baseline.serverSession();
        ensureAutoCommit(firstAutoCommit);
        if (baseline.wasWritable()) {
            shared.failovers.provedWritable(generation);
        }
    }

    public static SQLException closed() {
        return new SQLNonTransientConnectionException("The connection is closed: it went back to the pool", "08003");
    }

    public void countCall(int change) {
        CALLS.addAndGet(this, change);
    }

    public boolean isInCall() {
        return calls != 0;
    }

    public void changedHands() {
        changedHands = true;
    }

    public boolean hasChangedHands() {
        return changedHands;
    }

    /** Comes first in each call that may reach the server. */
    public void callStarted() {
        touched = true;
        if (changes != null) {
            checkBypass(changes);
        }
    }

    /** Comes last in it. */
    public void callEnding() {
        if (changes != null) {
            afterCall(changes);
        }
    }

    void checkBypass(SessionChanges made) {
        if (made.unwrapped && !made.bypassed && baseline.trafficDetector().sawTraffic()) {
            made.bypassed = true;
        }
    }

    private void afterCall(SessionChanges made) {
        if (deferred != null) {
            deferred.endOverwrite();
        }
        if (made.unwrapped && !made.bypassed) {
            baseline.trafficDetector().clear(); // What the pool itself sent has been noted.
        }
        if (locating) {
            locating = false;
            locate(made);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void locate(SessionChanges made) {
        try {
            Object serverSession = baseline.serverSession();
            if (serverSession != firstServerSession) {
                made.unreachable |= made.elsewhere != null && made.elsewhere != serverSession;
                made.elsewhere = serverSession;
                made.bypassed |= made.unwrapped; // The traffic detector is on the first one.
            }
        } catch (SQLException | RuntimeException e) {
            made.unreachable = true;
        }
    }

    /** Returns what a text may leave behind that the pool is to undo. */
    public Effects effectsOf(@Nullable String sql, boolean prepared) {
        Effects effects = EffectsCache.of(sql, prepared ? preparedGrammar : plainGrammar);
        if (effects.leavesNothing() || shared.options.sessionReset() != SessionReset.NEVER) {
            return effects;
        }
        boolean calls =
                baseline.watchesRoutines() && !effects.procedures().stream().allMatch(shared.routines::isHarmless);
        int kept = (effects.changes() & ~(Change.SESSION | Change.REDEFINES)) | (calls ? Change.TRANSACTION : 0);
        return new Effects(kept, Set.of(), Set.of(), Set.of(), Overwrite.NO, effects.writes(), false).shared();
    }

    /** Comes before anything that could see a setting. */
    public void undoDeferred() throws SQLException {
        DeferredSettings earlier = deferred;
        try {
            if (earlier != null && !earlier.settings().isEmpty() && earlier.restore(baseline)) {
                shared.did(Undo.SETTINGS);
            }
        } catch (SQLException | NotReusableException e) {
            markBroken("an earlier borrower's setting could not be put back");
            throw e instanceof SQLException error ? error : new SQLNonTransientConnectionException(broken, "08000", e);
        }
    }

    /** Comes before a statement is made. Its effects are null if it has no text yet. */
    public void beforePrepare(@Nullable Effects effects) throws SQLException {
        noteWork();
        if (deferred != null
                && ((effects != null && effects.overwrite() == Overwrite.NO)
                        || deferred.settings().contains(Baseline.CATALOG))) {
            undoDeferred();
        }
        if (effects != null && (effects.changes() & Change.ANY_SETTING) != 0) {
            note(effects); // SQLite runs a PRAGMA as it prepares it.
        }
    }

    /** Comes before a statement runs, by a method that expects this kind of answer, or with NO either. */
    public void beforeExecute(Effects effects, Overwrite expected) throws SQLException {
        noteWork();
        if (!effects.leavesNothing()) {
            note(effects);
        }
        DeferredSettings earlier = deferred;
        if (earlier == null || earlier.settings().isEmpty()) {
            return;
        }
        // Anything that starts a transaction has them undone first, so an overwrite cannot be rolled back.
        if (effects.overwrite() != Overwrite.NO
                && (expected == Overwrite.NO || expected == effects.overwrite())
                && canDefer(effects.settings())) {
            earlier.beginOverwrite();
        } else {
            undoDeferred();
        }
    }

    /** Comes after a statement that seems to call functions has run without an error. */
    public synchronized void afterFunctionCall(Effects effects, Statement statement) throws SQLException {
        if (!effects.several() && baseline.reportedNoChange(statement)) {
            changes().unconfirmedCalls--;
        }
    }

    /** Comes after a statement has run without an error. */
    public void afterExecute(Effects effects) {
        wrote |= effects.writes();
        if (deferred != null && deferred.overwritten(effects.settings())) {
            shared.did(Undo.OVERWRITTEN);
        }
    }

    boolean canDefer(Set<String> settings) {
        for (String setting : settings) {
            if (!baseline.canDefer(setting)) {
                return false;
            }
        }
        return true;
    }

    /** Notes what a statement may do, now or later. */
    private synchronized void note(Effects effects) {
        changes().note(effects, shared.routines, baseline.watchesRoutines());
        locating = !baseline.isDirect();
    }

    synchronized SessionChanges changes() {
        if (changes == null) {
            changes = new SessionChanges();
        }
        return changes;
    }

    public void noteWork() {
        worked = true;
        uncommitted = true;
    }

    public void transactionEnded() {
        uncommitted = false;
    }

    public void autoCommitSet(boolean value) {
        if (value != autoCommit) {
            autoCommit = value;
            uncommitted = false; // It was committed, either just now or as it ran.
        }
    }

    /** Returns the setting that a setter changes, if the dialect undoes it as one. */
    public @Nullable String settingOf(JdbcProperty property) {
        return property == JdbcProperty.SCHEMA
                ? baseline.schemaSetting()
                : property == JdbcProperty.CATALOG ? baseline.catalogSetting() : null;
    }

    /** A wrapper may repeat a setter on its other sessions, so there it is also put back by the setter. */
    private boolean isUndoneByName(JdbcProperty property) {
        return settingOf(property) != null && baseline.isDirect();
    }

    /** Notes that a setter was called. A null value is one that is not known. */
    public synchronized void changed(JdbcProperty property, @Nullable Object value) {
        if (isUndoneByName(property)) {
            return;
        }
        if (!property.isPlain()) {
            uncommitted = true; // A driver may set these by a statement, inside the transaction.
            properties |= property.bit;
        } else if (value != null && value.equals(first[property.index])) {
            properties &= ~property.bit;
        } else {
            properties |= property.bit;
        }
    }

    /** Notes, inside a call, that the borrower is getting one of the driver's own objects. */
    public void unwrapped() {
        changes().unwrapped = true;
        locating = !baseline.isDirect();
    }

    /** JDBC has no way to read or unset a sharding key. */
    public void sharded() {
        changes().unreachable = true;
    }

    public synchronized void unfinished(UnfinishedBorrow borrow) {
        unfinished = Stream.concat(unfinished.stream(), Stream.of(borrow)).toList();
    }

    synchronized List<UnfinishedBorrow> takeUnfinished() {
        List<UnfinishedBorrow> all = unfinished;
        unfinished = List.of();
        return all;
    }

    /** Race: the calls first. One that has ended has also reported what it left open. */
    boolean isUnfinished() {
        return calls != 0 || !unfinished.isEmpty();
    }

    public void markBroken(String why) {
        broken = why;
    }

    public void endByAbort() {
        endsByAbort = true;
    }

    /** Judges an exception from the driver. Returns true if it shows a failover, which outdates every connection. */
    public boolean failed(SQLException error) {
        failed = true;
        Verdict verdict;
        try {
            verdict = raw.isClosed()
                    ? Verdict.FATAL
                    : shared.options.errorClassifier().classify(error);
        } catch (SQLException | RuntimeException e) {
            verdict = Verdict.FATAL;
        }
        if (verdict == Verdict.FATAL) {
            // Not the message, which may quote the borrower's data.
            markBroken("its holder got a fatal error, SQLState " + error.getSQLState());
        }
        if (verdict != Verdict.READ_ONLY || askedReadOnly()) {
            return false;
        }
        Failovers.Remedy remedy = shared.failovers.refusedWrite(generation);
        if (remedy == Failovers.Remedy.REPLACE_THIS) {
            unwanted = "the server refused a write, and a new connection may reach another";
        }
        return remedy == Failovers.Remedy.REPLACE_ALL;
    }

    private boolean askedReadOnly() {
        boolean flipped = (properties & JdbcProperty.READ_ONLY.bit) != 0;
        return Boolean.TRUE.equals(first[JdbcProperty.READ_ONLY.index]) != flipped
                || (changes != null && changes.has(Change.ASKS_READ_ONLY))
                || (EffectsCache.of(shared.options.initSql(), plainGrammar).changes() & Change.ASKS_READ_ONLY) != 0;
    }

    /** Returns why the connection, and perhaps the others too, must not be lent again, or null. */
    public @Nullable String whyUnfit() {
        return generation != shared.failovers.generation() ? "the server has become read-only" : broken;
    }

    public boolean isBroken() {
        return broken != null;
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
