package io.cpool.jdbc.internal.dialect.base;

import io.cpool.NotReusableException;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.sql.Grammar;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The state in which the pool received one connection, and the way back to it. This class records nothing and can undo
 * nothing; a dialect's subclass does.
 */
public class Baseline {
    /** The name under which a dialect may undo {@code setCatalog}. A statement keeps the catalog that it was made in. */
    public static final String CATALOG = "(catalog)";

    protected final Connection raw;
    private final Grammar grammar;
    private final Rollback rollback;

    /** A dialect's way to roll back whatever is open. */
    @FunctionalInterface
    public interface Rollback {
        void run(Connection raw) throws SQLException;
    }

    public Baseline(Connection raw, Grammar grammar, Rollback rollback) {
        this.raw = raw;
        this.grammar = grammar;
        this.rollback = rollback;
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
        throw new NotReusableException("SQL changed the session, and this database has no way to undo that");
    }

    /** Puts these settings back, and touches nothing else. */
    public void restoreSettings(Set<String> settings) throws SQLException {
        throw new NotReusableException("SQL changed a setting, and this database has no way to undo that");
    }

    /** Says whether {@link #restoreSettings} can put this setting back, and nobody outside the session can tell until then. */
    public boolean canDefer(String setting) {
        return false;
    }

    /** Returns the setting that {@code setSchema} changes, if {@link #undo} knows it. */
    public @Nullable String schemaSetting() {
        return null;
    }

    /** Returns the setting that {@code setCatalog} changes, if {@link #undo} knows it. */
    public @Nullable String catalogSetting() {
        return null;
    }

    /** Returns those of the names, with or without qualifiers, that may be users' functions. */
    public Set<String> usersFunctions(Set<String> functions) throws SQLException {
        return Set.of();
    }

    /** Says whether a call of a user's routine counts as a change. */
    public boolean watchesRoutines() {
        return false;
    }

    /** Tells it that borrowers call users' functions, so that it can have the server report what they change. */
    public void expectFunctions() {}

    /** Says, without a round trip, whether the server reported that the statement just run left the session alone. */
    public boolean reportedNoChange(Statement statement) throws SQLException {
        return false;
    }

    /** Rolls back whatever is open. If a full reset is sure to follow, that may make some of it needless. */
    public void rollBack(boolean resetFollows) throws SQLException {
        rollback.run(raw);
    }

    /** Rolls back the transaction that the driver keeps while auto-commit is off. */
    public void rollBackJdbcTransaction() throws SQLException {
        raw.rollback();
    }

    /** Frees the locks of a connection that is about to be closed, since a server takes its time to notice a close. */
    public void unlock(Runnable lockFound) throws SQLException {}

    /** Says, without a round trip, whether the driver knows of an open transaction. */
    public boolean inTransaction() {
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

    /** Says whether this is the driver's own connection to one server, whose network timeout ends any wait. */
    public boolean isDirect() {
        return false;
    }

    /** Returns what tells one server session from another, for a wrapper that switches between them. */
    public Object serverSession() throws SQLException {
        return raw;
    }

    /** Says whether {@link #undo} is also right for another server session behind the same wrapper. */
    public boolean fitsOtherSessions(UndoRequest request) {
        return false;
    }

    /** Returns what notices that the driver's own object was used. */
    public TrafficDetector trafficDetector() {
        return TrafficDetector.BLIND;
    }

    /** Says whether SQL that may have gone through the driver's own object can be undone in place. */
    public boolean undoesUnseenSql() {
        return false;
    }

    /** Undoes what the driver's own setters changed, beyond those of JDBC. */
    public void restoreDriverOptions() throws SQLException {}
}
