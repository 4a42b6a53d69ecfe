package io.cpool.jdbc.internal.handle;

import io.cpool.jdbc.Pin;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/** The handle of a statement, result set, large object or anything else that can reach its connection. It lives as long
 * as the borrow that it came from. */
abstract class JdbcObjectHandle<D> implements Wrapper {
    final ConnectionHandle owner;
    final D raw;
    private final int madeIn;

    JdbcObjectHandle(ConnectionHandle owner, D raw) {
        this.owner = owner;
        this.raw = raw;
        madeIn = owner.newObject();
    }

    final boolean isLive() {
        return owner.isLive(madeIn);
    }

    /** Guards a call that cannot start a transaction. */
    final D requireLive() throws SQLException {
        if (!isLive()) {
            throw ConnectionHandle.closedError();
        }
        return raw;
    }

    /** Guards a call that changes nothing in the session. A borrow that ends meanwhile finds its statement open. */
    final D beforeLocalCall() throws SQLException {
        D target = requireLive();
        owner.session.noteWork();
        return target;
    }

    final void requireOwnKey() throws SQLException {
        owner.requireOwnKey();
    }

    /** Starts any other call. {@link #leave} must follow. */
    final void enter() throws SQLException {
        owner.enter(madeIn);
    }

    /** Comes after {@link #enter}, for a call that could see a setting or start a transaction. */
    final D beforeWork() throws SQLException {
        owner.session.bringIntoLine();
        owner.session.noteWork();
        return raw;
    }

    final void leave() {
        owner.leave();
    }

    /** Reports an error from between {@link #enter} and {@link #leave}, when the session is nobody else's. */
    final SQLException fail(SQLException error) {
        return owner.fail(error);
    }

    final SQLException failIfLive(SQLException error) {
        return isLive() ? fail(error) : error;
    }

    @Override
    public final <T> T unwrap(Class<T> type) throws SQLException {
        return owner.unwrap(this, requireLive(), type);
    }

    @Override
    public final boolean isWrapperFor(Class<?> type) throws SQLException {
        return owner.isWrapperFor(this, requireLive(), type);
    }

    /** Gives the driver its own object back, since it may cast what it is passed. */
    @SuppressWarnings("unchecked") // A handle implements no JDBC type that its raw object does not.
    static <T> @Nullable T toDriverObject(@Nullable T value) throws SQLException {
        if (!(value instanceof JdbcObjectHandle<?> handle)) {
            return value;
        }
        if (!handle.isLive()) {
            // Not class 08: nothing is wrong with the connection that it is passed to.
            throw new SQLException("The value came from a connection that has gone back to the pool", "HY010");
        }
        return (T) handle.raw;
    }

    static Object @Nullable [] toDriverObjects(Object @Nullable [] values) throws SQLException {
        Object[] copy = values;
        for (int i = 0; values != null && i < values.length; i++) {
            if (values[i] instanceof JdbcObjectHandle<?> && copy != null) {
                copy = copy == values ? values.clone() : copy;
                copy[i] = toDriverObject(values[i]);
            }
        }
        return copy;
    }

    /** Wraps results that no statement of the borrower's will close. */
    @Nullable
    ResultSet results(@Nullable ResultSet value) {
        owner.session.noteRun();
        return value == null ? null : owner.track(new ForwardingResultSet(owner, value, null));
    }

    /** Returns the driver's own value, unless that would go on using the connection. */
    @SuppressWarnings("unchecked") // Each wrapper has the JDBC type of what it wraps.
    final <T> @Nullable T guard(@Nullable T value) {
        // Ruling out the usual classes first is much cheaper than missing on interfaces.
        if (value == null || value instanceof String || value instanceof Number || value instanceof Date) {
            return value;
        } else if (value instanceof ResultSet cursor) {
            // Not tracked, as there may be one in each row. It ends with its statement or its transaction.
            return (T) new ForwardingResultSet(owner, cursor, null);
        }
        return (T) guard(owner, value);
    }

    /** The same, for a borrower that named a type. */
    final <T> @Nullable T guard(@Nullable T value, Class<T> type) throws SQLException {
        Object guarded = guard(value);
        if (guarded instanceof JdbcObjectHandle<?> handle) {
            return handle.unwrap(type); // It may be the driver's own class.
        }
        return value;
    }

    static Object guard(ConnectionHandle owner, Object value) {
        if (!owner.session.dialect.usesConnection(value)) {
            return value;
        }
        owner.session.pin(Pin.LARGE_OBJECT);
        if (value instanceof NClob clob) {
            return new ForwardingNClob(owner, clob);
        } else if (value instanceof Clob clob) {
            return new ForwardingClob(owner, clob);
        } else if (value instanceof Blob blob) {
            return new ForwardingBlob(owner, blob);
        }
        return value instanceof Ref ref ? new ForwardingRef(owner, ref) : value;
    }

    /** Returns the driver's own stream of a column, unless it reads through the connection. */
    final @Nullable InputStream column(@Nullable InputStream value) {
        return value != null && owner.session.dialect.usesConnection(value) ? stream(value) : value;
    }

    final @Nullable Reader column(@Nullable Reader value) {
        return value != null && owner.session.dialect.usesConnection(value) ? stream(value) : value;
    }

    final @Nullable InputStream stream(@Nullable InputStream value) {
        owner.session.pin(Pin.LARGE_OBJECT);
        return value == null ? null : new GuardedStreams.In(this, value);
    }

    final @Nullable OutputStream stream(@Nullable OutputStream value) {
        return value == null ? null : new GuardedStreams.Out(this, value);
    }

    final @Nullable Reader stream(@Nullable Reader value) {
        owner.session.pin(Pin.LARGE_OBJECT);
        return value == null ? null : new GuardedStreams.TextIn(this, value);
    }

    final @Nullable Writer stream(@Nullable Writer value) {
        return value == null ? null : new GuardedStreams.TextOut(this, value);
    }
}
