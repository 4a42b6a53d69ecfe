package io.cpool.jdbc.internal.handle;

import io.cpool.jdbc.internal.session.JdbcProperty;
import io.cpool.jdbc.internal.sql.Effects;
import io.cpool.jdbc.internal.sql.Effects.Overwrite;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** What a borrower's statement does besides forwarding. */
abstract class StatementHandle<S extends Statement> extends JdbcObjectHandle<S> implements Statement {
    /** The text that it was prepared with, and that text's effects. */
    private final @Nullable String text;

    private final Effects prepared;

    private boolean closesOnCompletion;

    /** So that the same result of the driver's is the same object here. */
    private @Nullable ResultSetHandle latest;

    StatementHandle(ConnectionHandle owner, S raw, @Nullable String text, Effects prepared) {
        super(owner, raw);
        this.text = text;
        this.prepared = prepared;
    }

    /** Comes after {@link #enter}, for a call that runs the prepared text. */
    final Effects toRun() throws SQLException {
        owner.beforeRun(text);
        return prepared;
    }

    final Effects toRun(String sql) throws SQLException {
        owner.beforeRun(sql);
        return owner.session.effectsOf(sql, false);
    }

    /** Comes after {@link #enter}, for a call that runs the statement. */
    final S beforeExecute(Effects effects, Overwrite expected) throws SQLException {
        owner.session.beforeExecute(effects, expected);
        return raw;
    }

    final void afterExecute(Effects effects) {
        if (!effects.leavesNothing() || effects.writes()) {
            owner.session.afterExecute(effects);
        }
    }

    /** For a call that may run the statement: a batch may be empty, and some drivers run it to learn its columns. */
    final S beforePossibleRun() throws SQLException {
        beforeWork();
        return beforeExecute(toRun(), Overwrite.NO);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    final @Nullable ResultSet results(@Nullable ResultSet value) {
        if (value != null && (latest == null || latest.raw != value)) {
            latest = new ForwardingResultSet(owner, value, this);
        }
        return value == null ? null : latest;
    }

    /** Stops tracking a statement that the driver closed along with its results. */
    final void resultsClosed() throws SQLException {
        if (closesOnCompletion && raw.isClosed()) {
            owner.session.statementClosed(raw);
            owner.afterClosing();
        }
    }

    @Override
    public final void addBatch(String sql) throws SQLException {
        requireOwnKey();
        enter();
        try {
            Effects effects = toRun(sql);
            beforeWork().addBatch(sql);
            beforeExecute(effects, Overwrite.NO);
        } catch (SQLException e) {
            throw fail(e);
        } finally {
            leave();
        }
    }

    /** Says whether its connection is open, but has given the server connection back. A watchdog may still cancel it. */
    final boolean isLeftBehind() throws SQLException {
        return !isLive() && !owner.outermost().isClosed() && !owner.equals(owner.outermost());
    }

    @Override
    public final Connection getConnection() throws SQLException {
        requireLive();
        return owner.outermost();
    }

    @Override
    public final void setQueryTimeout(int seconds) throws SQLException {
        enter();
        try {
            raw.setQueryTimeout(seconds);
            if (owner.session.dialect.keepsQueryTimeout()) {
                owner.session.changed(JdbcProperty.QUERY_TIMEOUT, seconds);
            }
        } catch (SQLException e) {
            throw fail(e);
        } finally {
            leave();
        }
    }

    @Override
    public final void closeOnCompletion() throws SQLException {
        try {
            requireLive().closeOnCompletion();
            closesOnCompletion = true;
        } catch (SQLException e) {
            throw failIfLive(e);
        }
    }

    @Override
    public final boolean isClosed() throws SQLException {
        try {
            return !isLive() || raw.isClosed();
        } catch (SQLException e) {
            throw failIfLive(e);
        }
    }

    /** A driver may lend a cached statement to a later borrower, whose parameters it would then show. */
    @Override
    public final String toString() {
        return isLive() ? raw.toString() : "A statement of a connection that went back to the pool";
    }

    @Override
    public final void close() throws SQLException {
        try {
            if (isLive()) {
                raw.close();
                owner.session.statementClosed(raw);
                owner.afterClosing();
            }
        } catch (SQLException e) {
            throw failIfLive(e);
        }
    }
}
