package io.cpool.jdbc.internal.handle;

import io.cpool.jdbc.Pin;
import io.cpool.jdbc.internal.session.JdbcProperty;
import io.cpool.jdbc.internal.session.Modes;
import io.cpool.jdbc.internal.session.Pins;
import io.cpool.jdbc.internal.session.Session;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A borrower's connection under {@code shareIdle}. It is a run of ordinary borrows: each ends as soon as nothing pins it, and
 * the next begins at the next call that needs a server, with the borrower's setters repeated.
 */
public abstract class SharedConnection implements Connection {
    /** Guards the fields below, and is held while a connection is taken or given back, but not during a call. */
    private final ReentrantLock lock = new ReentrantLock();

    private final Lender lender;
    private final Session firstSession;
    private final Map<JdbcProperty, Setter> setters = new EnumMap<>(JdbcProperty.class);
    private final OwnValues values = new OwnValues();
    private int calls;
    private boolean autoCommit;
    private boolean pinCounted;

    /** Those that the last connection with any had when it went back. */
    private @Nullable SQLWarning warnings;

    // Race: close and abort take no lock, since its holder may be in the pool's queue. Each side writes and then reads.
    private volatile @Nullable ConnectionHandle held;
    private volatile boolean closed;

    /** Borrows from the pool, and for the key, that the first connection came from. */
    public interface Lender {
        /** With no timeout, the pool's applies. */
        ConnectionHandle borrow(boolean resuming, @Nullable Duration timeout) throws SQLException;
    }

    interface Call<R extends @Nullable Object> {
        R on(ConnectionHandle held) throws SQLException;
    }

    private interface Setter {
        void set(Connection held) throws SQLException;
    }

    SharedConnection(Lender lender, Session firstSession) {
        this.lender = lender;
        this.firstSession = firstSession;
    }

    /** Takes over a borrow that has just begun, and ends it. That borrow has shown that the pool serves. */
    public static Connection of(ConnectionHandle first, Lender lender) {
        SharedConnection shared = new ForwardingSharedConnection(lender, first.session);
        first.shareThrough(shared);
        shared.held = first;
        shared.releaseIfFree();
        return shared;
    }

    /** Returns a connection for one call. {@link #leave} must follow. */
    final ConnectionHandle enter() throws SQLException {
        return enter(null);
    }

    private ConnectionHandle enter(@Nullable Duration timeout) throws SQLException {
        lock.lock();
        try {
            requireOpen();
            ConnectionHandle present = held;
            ConnectionHandle connection = present != null ? present : take(timeout);
            calls++;
            return connection;
        } finally {
            lock.unlock();
        }
    }

    final void leave() {
        lock.lock();
        try {
            calls--;
            releaseIfFree();
        } finally {
            lock.unlock();
        }
    }

    private ConnectionHandle take(@Nullable Duration timeout) throws SQLException {
        boolean interrupted = Thread.interrupted(); // A connection that had been kept would work all the same.
        try {
            ConnectionHandle next = lender.borrow(values.hasBegun(), timeout);
            next.shareThrough(this);
            held = next;
            try {
                requireOpen();
                repeatSetters(next);
                return next;
            } catch (SQLException | RuntimeException | Error e) {
                held = null;
                next.close();
                throw e;
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void repeatSetters(Connection next) throws SQLException {
        for (Map.Entry<JdbcProperty, Setter> setter : setters.entrySet()) {
            if (!setter.getKey().isPlain()) {
                next.setAutoCommit(true); // As it was then, so that no rollback undoes it.
            }
            setter.getValue().set(next);
        }
        if (next.getAutoCommit() != autoCommit) {
            next.setAutoCommit(autoCommit);
        }
    }

    /** Never throws, since the call before it, which may be a commit, has had its outcome. */
    final void releaseIfFree() {
        lock.lock();
        try {
            ConnectionHandle connection = held;
            if (connection == null || calls > 0) {
                return;
            }
            if (connection.isFree()) {
                SQLWarning unread = connection.getWarnings();
                warnings = unread != null ? unread : warnings;
                autoCommit = connection.getAutoCommit();
                values.sessionLeft();
                held = null;
                connection.close();
            } else if (!pinCounted && connection.isLive()) {
                pinCounted = connection.session.context.count(Pins.lasting(connection.session));
            }
        } catch (SQLException lost) {
            // The connection stays, and the borrower's next call gets the error.
        } finally {
            lock.unlock();
        }
    }

    /** Comes before each statement of the connection that is held. */
    final void beforeRun(String sql, Session session) throws SQLException {
        lock.lock();
        try {
            values.admit(sql, session, session.modes.autoCommit());
        } finally {
            lock.unlock();
        }
    }

    final <R extends @Nullable Object> R call(Call<R> call) throws SQLException {
        ConnectionHandle connection = enter();
        try {
            return call.on(connection);
        } finally {
            leave();
        }
    }

    private void run(Setter step) throws SQLException {
        call(connection -> {
            step.set(connection);
            return true;
        });
    }

    /** Does what needs no server, if no connection is held. Frameworks make such calls around each transaction. */
    private boolean withoutConnection(Runnable step) throws SQLException {
        lock.lock();
        try {
            requireOpen();
            if (held == null) {
                step.run();
            }
            return held == null;
        } finally {
            lock.unlock();
        }
    }

    private boolean holdsNone() throws SQLException {
        return withoutConnection(() -> {});
    }

    private void requireOpen() throws SQLException {
        if (closed) {
            throw ConnectionHandle.closedError();
        }
    }

    @Override
    public final boolean getAutoCommit() throws SQLException {
        return holdsNone() ? autoCommit : call(Connection::getAutoCommit);
    }

    @Override
    public final void setAutoCommit(boolean value) throws SQLException {
        if (!withoutConnection(() -> autoCommit = value)) {
            run(connection -> connection.setAutoCommit(value));
        }
    }

    @Override
    public final void commit() throws SQLException {
        if (!holdsNone() || autoCommit) {
            run(Connection::commit);
        }
    }

    @Override
    public final void rollback() throws SQLException {
        if (!holdsNone() || autoCommit) {
            run(Connection::rollback);
        }
    }

    @Override
    public final void setReadOnly(boolean value) throws SQLException {
        Setter setter = connection -> connection.setReadOnly(value);
        if (!withoutConnection(() -> remember(JdbcProperty.READ_ONLY, value, setter))) {
            set(JdbcProperty.READ_ONLY, value, setter);
        }
    }

    @Override
    public final void setTransactionIsolation(int level) throws SQLException {
        Setter setter = connection -> connection.setTransactionIsolation(level);
        if (!Modes.isLevel(level) || !withoutConnection(() -> remember(JdbcProperty.ISOLATION, level, setter))) {
            set(JdbcProperty.ISOLATION, level, setter);
        }
    }

    @Override
    public final void setCatalog(String catalog) throws SQLException {
        set(JdbcProperty.CATALOG, catalog, connection -> connection.setCatalog(catalog));
    }

    @Override
    public final void setSchema(String schema) throws SQLException {
        set(JdbcProperty.SCHEMA, schema, connection -> connection.setSchema(schema));
    }

    @Override
    public final void setHoldability(int value) throws SQLException {
        set(JdbcProperty.HOLDABILITY, value, connection -> connection.setHoldability(value));
    }

    @Override
    public final void setNetworkTimeout(Executor executor, int millis) throws SQLException {
        set(JdbcProperty.NETWORK_TIMEOUT, millis, connection -> connection.setNetworkTimeout(executor, millis));
    }

    @Override
    public final void setTypeMap(Map<String, Class<?>> map) throws SQLException {
        Map<String, Class<?>> copy = map == null ? null : new HashMap<>(map);
        set(
                JdbcProperty.TYPE_MAP,
                null,
                connection -> connection.setTypeMap(copy == null ? null : new HashMap<>(copy)));
    }

    @Override
    public final void setClientInfo(String name, String value) throws SQLClientInfoException {
        setClientInfo(connection -> connection.setClientInfo(name, value));
    }

    @Override
    public final void setClientInfo(Properties properties) throws SQLClientInfoException {
        setClientInfo(connection -> connection.setClientInfo(properties));
    }

    private void setClientInfo(Setter setter) throws SQLClientInfoException {
        try {
            run(connection -> {
                setter.set(connection);
                Properties all = connection.getClientInfo(); // Some drivers' setters add, and others replace.
                set(JdbcProperty.CLIENT_INFO, null, next -> next.setClientInfo((Properties) all.clone()));
            });
        } catch (SQLException e) {
            throw ConnectionHandle.asClientInfoError(e);
        }
    }

    private void set(JdbcProperty property, @Nullable Object value, Setter setter) throws SQLException {
        call(connection -> {
            setter.set(connection);
            // A rollback may or may not undo the one, and a driver may or may not ignore the other.
            if ((!property.isPlain() && !connection.getAutoCommit()) || (property.choosesTables() && value == null)) {
                connection.session.pin(Pin.SESSION_STATE);
            }
            remember(property, value, setter);
            return true;
        });
    }

    private void remember(JdbcProperty property, @Nullable Object value, Setter setter) {
        lock.lock();
        try {
            if (value != null && firstSession.hadAtFirst(property, value)) {
                setters.remove(property);
            } else {
                setters.put(property, setter);
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public final @Nullable SQLWarning getWarnings() throws SQLException {
        SQLWarning newer = holdsNone() ? null : call(Connection::getWarnings);
        return newer != null ? newer : warnings;
    }

    @Override
    public final void clearWarnings() throws SQLException {
        if (!holdsNone()) {
            run(Connection::clearWarnings);
        }
        warnings = null;
    }

    /** PostgreSQL's driver looks an array's type up only when it is bound, through the connection that made it. */
    @Override
    public final Array createArrayOf(String type, Object[] elements) throws SQLException {
        return call(connection -> {
            if (!connection.session.hasOpenObjects()) {
                connection.session.pin(Pin.LARGE_OBJECT);
            }
            return connection.createArrayOf(type, elements);
        });
    }

    @Override
    public final DatabaseMetaData getMetaData() throws SQLException {
        return new ForwardingSharedMetaData(this, call(Connection::getMetaData));
    }

    @Override
    public final <T> T unwrap(Class<T> type) throws SQLException {
        requireOpen();
        return type.isInstance(this) ? type.cast(this) : call(connection -> connection.unwrap(type));
    }

    @Override
    public final boolean isWrapperFor(Class<?> type) throws SQLException {
        requireOpen();
        return type.isInstance(this) || call(connection -> connection.isWrapperFor(type));
    }

    @Override
    public final boolean isValid(int seconds) throws SQLException {
        ConnectionHandle connection;
        try {
            connection = enter(seconds > 0 ? Duration.ofSeconds(seconds) : null);
        } catch (SQLException closedOrNoneInTime) {
            return false;
        }
        try {
            return connection.isValid(seconds);
        } finally {
            leave();
        }
    }

    @Override
    public final boolean isClosed() throws SQLException {
        ConnectionHandle connection = held;
        // Race: a connection that has just gone back is closed too, but by then is no longer the one held.
        return closed || (connection != null && connection.isClosed() && connection.equals(held));
    }

    @Override
    public final void close() {
        closed = true;
        ConnectionHandle connection = held;
        if (connection != null) {
            connection.close();
        }
    }

    @Override
    public final void abort(Executor executor) throws SQLException {
        if (executor == null) {
            throw new SQLException("abort needs an executor", "HY009");
        }
        closed = true;
        ConnectionHandle connection = held;
        if (connection != null) {
            connection.abort(executor);
        }
    }
}
