package io.cpool.jdbc.internal.handle;

import io.cpool.BorrowAware;
import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.jdbc.internal.dialect.base.Mode;
import io.cpool.jdbc.internal.dialect.base.Sql.Query;
import io.cpool.jdbc.internal.session.DriverErrors;
import io.cpool.jdbc.internal.session.JdbcProperty;
import io.cpool.jdbc.internal.session.Pins;
import io.cpool.jdbc.internal.session.Session;
import io.cpool.jdbc.internal.sql.Effects;
import java.sql.Connection;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Savepoint;
import java.sql.Wrapper;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a borrower's connection does besides forwarding: it tells the {@link Session} what needs undoing.
 *
 * <p>A handle and all that it makes work for as long as its entry is open. The pool's own resource is a handle with no entry,
 * which works until the connection is retired. Only adapters and a {@code SingleConnection} see that one.
 */
public abstract class ConnectionHandle implements Connection, BorrowAware<Connection> {
    public final Session session;
    private final @Nullable PoolEntry<Connection> entry;

    // A DataSource sets one of these before it lends the handle.
    private @Nullable ConnectionPool<Connection> pool;
    private @Nullable KeyedLender<?> keyed;

    /** What the borrower holds in place of this handle, under {@code shareIdle}. */
    private @Nullable SharedConnection shared;

    /**
     * An adapter that wraps the pool's own handle has it serve borrow after borrow. What it has made must still end with
     * each, and so is good only in this generation. The count goes up only if something was made.
     */
    private volatile int generation;

    private boolean madeObjects;

    ConnectionHandle(Session session, @Nullable PoolEntry<Connection> entry) {
        this.session = session;
        this.entry = entry;
    }

    public static ConnectionHandle forPool(Session session) {
        return new ForwardingConnection(session, null);
    }

    /** A borrower's handle that has been put in a second pool stays the first one's. */
    @Override
    public final Connection forBorrow(PoolEntry<Connection> borrowed) {
        return entry == null ? new ForwardingConnection(session, borrowed) : this;
    }

    public final boolean belongsTo(PoolEntry<Connection> borrowed) {
        return borrowed.equals(entry);
    }

    public final ConnectionHandle attachTo(ConnectionPool<Connection> from) {
        pool = from;
        return this;
    }

    public final <K> ConnectionHandle attachTo(
            KeyedConnectionPool<K, Connection> from, K key, Supplier<? extends @Nullable K> currentKey) {
        keyed = new KeyedLender<>(from, key, currentKey);
        return this;
    }

    final void shareThrough(SharedConnection outer) {
        shared = outer;
    }

    /** Returns the connection as its borrower knows it. */
    final Connection outermost() {
        return shared != null ? shared : this;
    }

    final boolean isFree() throws SQLException {
        return call(() -> Pins.isFree(session));
    }

    /** Comes after {@link #enter}, before this text is run. */
    final void beforeRun(@Nullable String sql) throws SQLException {
        if (sql != null) {
            session.runs(sql);
            if (shared != null) {
                shared.beforeRun(sql, session);
            }
        }
    }

    /** Comes after the borrower has closed a statement or a result. */
    final void afterClosing() {
        if (shared != null) {
            shared.releaseIfFree();
        }
    }

    static SQLException closedError() {
        return new SQLNonTransientConnectionException("The connection is closed: it went back to the pool", "08003");
    }

    final boolean isLive() {
        return entry != null ? entry.isOpen() : !session.isRetired();
    }

    final boolean isLive(int madeIn) {
        return madeIn == generation && isLive();
    }

    /** Returns the generation of an object that is being made. */
    final int newObject() {
        madeObjects = true;
        return generation;
    }

    /** Tells the pool's own handle that a borrow has ended. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread at a time returns a connection.
    public final void endObjects() {
        if (madeObjects) {
            madeObjects = false;
            generation++;
        }
    }

    /** Comes before new work, and before {@link #enter}: a refusal is not the driver's error, and is not judged. */
    final void requireOwnKey() throws SQLException {
        if (keyed != null && isLive()) {
            keyed.requireCurrent();
        }
    }

    /** Starts a call that may reach the server. {@link #leave} must follow. */
    final void enter() throws SQLException {
        enter(generation);
    }

    /** The same for an object that this handle made. */
    final void enter(int madeIn) throws SQLException {
        if (isLive(madeIn)) { // A dead handle must not make a later borrow look busy.
            // Race: we count the call and then look at the borrow, while a release ends the borrow and then looks at
            // the count. Both writes are atomic, so either the call is refused, or the clean-up waits for it.
            session.countCall(1);
            if (isLive(madeIn)) {
                session.callStarted();
                return;
            }
            session.countCall(-1);
        }
        throw closedError();
    }

    final void leave() {
        try {
            session.callEnding();
        } finally {
            session.countCall(-1);
        }
    }

    /** Has the object closed at the end of the borrow, if it is still open then. */
    final <C extends JdbcObjectHandle<? extends AutoCloseable>> C track(C object) {
        session.opened(object.raw);
        return object;
    }

    /** Comes after {@link #enter}, for a call that could see a setting. Returns what to forward the call to. */
    final Connection beforeSeeingSettings() throws SQLException {
        session.bringIntoLine();
        return session.raw;
    }

    /** The same for a call that could also start a transaction. */
    final Connection beforeWork() throws SQLException {
        session.noteWork();
        return beforeSeeingSettings();
    }

    /** The same for a call that makes a statement. */
    final Connection beforePrepare(@Nullable Effects effects) throws SQLException {
        session.beforePrepare(effects);
        return session.raw;
    }

    /** The one path that every exception from the driver takes. */
    final SQLException fail(SQLException error) {
        // Rotation reaches the idle connections even of a pool that never probes.
        if (DriverErrors.judge(session, error)) {
            if (pool != null) {
                pool.rotate();
            } else if (keyed != null) {
                keyed.rotate();
            }
        }
        return error;
    }

    /** The same for a call that did not {@link #enter}, so that the session may be another borrower's by now. */
    final SQLException failIfLive(SQLException error) {
        return isLive() ? fail(error) : error;
    }

    @SuppressWarnings("unchecked") // Each wrapper has the JDBC type of what it wraps.
    final <T> @Nullable T guard(@Nullable T value) {
        return value == null ? null : (T) JdbcObjectHandle.guard(this, value);
    }

    /** Gives the connection back. The pool then calls {@code JdbcConnectionFactory.reset} on this thread. */
    @Override
    public final void close() {
        if (entry != null && entry.isOpen()) {
            entry.close();
        }
    }

    @Override
    public final void abort(Executor executor) throws SQLException {
        if (entry == null) {
            throw new SQLFeatureNotSupportedException("Use drop() to abort the connection of a SingleConnection");
        }
        if (executor == null) {
            throw new SQLException("abort needs an executor", "HY009");
        }
        if (entry.isOpen()) {
            // If a close wins the race, the drop does nothing, and this only decides how the session ends one day.
            session.endByAbort();
            entry.drop();
        }
    }

    @Override
    public final boolean isClosed() throws SQLException {
        try {
            return !isLive() || session.raw.isClosed();
        } catch (SQLException e) {
            throw failIfLive(e);
        }
    }

    @Override
    public final boolean isValid(int seconds) throws SQLException {
        return isLive()
                && call(() -> {
                    boolean valid = session.raw.isValid(seconds);
                    if (!valid) {
                        session.markBroken("its holder found it dead");
                    }
                    return valid;
                });
    }

    @Override
    public final void commit() throws SQLException {
        run(() -> session.endTransaction(true));
    }

    @Override
    public final void rollback() throws SQLException {
        run(() -> session.endTransaction(false));
    }

    @Override
    public final void setAutoCommit(boolean autoCommit) throws SQLException {
        run(() -> {
            session.beforeCommit();
            if (!session.modes.trySet(Mode.AUTO_COMMIT, autoCommit)) {
                // Libraries confirm auto-commit as they borrow. That starts no transaction, so an undo can still wait.
                (autoCommit ? session.raw : beforeSeeingSettings()).setAutoCommit(autoCommit);
            }
            session.autoCommitSet(autoCommit);
        });
    }

    @Override
    public final Savepoint setSavepoint() throws SQLException {
        return savepoint(session.raw::setSavepoint);
    }

    @Override
    public final Savepoint setSavepoint(String name) throws SQLException {
        return savepoint(() -> session.raw.setSavepoint(name));
    }

    private Savepoint savepoint(Query<Savepoint> query) throws SQLException {
        requireOwnKey();
        return call(() -> {
            Connection raw = beforeWork();
            Savepoint savepoint = query.get();
            session.autoCommitSet(raw.getAutoCommit()); // SQLite's driver switches it off here.
            session.noteWork();
            session.noteRun();
            return savepoint;
        });
    }

    @Override
    public final void setReadOnly(boolean readOnly) throws SQLException {
        set(JdbcProperty.READ_ONLY, readOnly, raw -> {
            if (!session.modes.trySet(Mode.READ_ONLY, readOnly)) {
                raw.setReadOnly(readOnly);
            }
        });
    }

    @Override
    public final void setTransactionIsolation(int level) throws SQLException {
        set(JdbcProperty.ISOLATION, level, raw -> {
            if (!session.modes.trySetIsolation(level)) {
                raw.setTransactionIsolation(level);
            }
        });
    }

    @Override
    public final void setCatalog(String catalog) throws SQLException {
        set(JdbcProperty.CATALOG, catalog, raw -> raw.setCatalog(catalog));
    }

    @Override
    public final void setSchema(String schema) throws SQLException {
        set(JdbcProperty.SCHEMA, schema, raw -> raw.setSchema(schema));
    }

    @Override
    public final void setHoldability(int holdability) throws SQLException {
        set(JdbcProperty.HOLDABILITY, holdability, raw -> raw.setHoldability(holdability));
    }

    @Override
    public final void setNetworkTimeout(Executor executor, int millis) throws SQLException {
        set(JdbcProperty.NETWORK_TIMEOUT, millis, raw -> raw.setNetworkTimeout(executor, millis));
    }

    @Override
    public final void setTypeMap(Map<String, Class<?>> map) throws SQLException {
        set(JdbcProperty.TYPE_MAP, map, raw -> raw.setTypeMap(map));
    }

    /** A copy, like {@link #getClientInfo()}: drivers return their own map, where a change would go unseen. */
    @Override
    public final @Nullable Map<String, Class<?>> getTypeMap() throws SQLException {
        Map<String, Class<?>> map = call(session.raw::getTypeMap);
        return map == null ? null : new HashMap<>(map);
    }

    @Override
    public final @Nullable Properties getClientInfo() throws SQLException {
        Properties drivers = call(() -> beforeSeeingSettings().getClientInfo());
        return drivers == null ? null : (Properties) drivers.clone();
    }

    @Override
    public final void setClientInfo(String name, String value) throws SQLClientInfoException {
        setClientInfo(raw -> raw.setClientInfo(name, value));
    }

    @Override
    public final void setClientInfo(Properties properties) throws SQLClientInfoException {
        setClientInfo(raw -> raw.setClientInfo(properties));
    }

    private void setClientInfo(Setter setter) throws SQLClientInfoException {
        try {
            run(() -> {
                session.changed(JdbcProperty.CLIENT_INFO, null); // First, since a failure may leave some of it set.
                setter.set(beforeSeeingSettings());
            });
        } catch (SQLException e) {
            throw asClientInfoError(e);
        }
    }

    static SQLClientInfoException asClientInfoError(SQLException e) {
        return e instanceof SQLClientInfoException fitting
                ? fitting
                : new SQLClientInfoException(e.getMessage(), e.getSQLState(), Map.of(), e);
    }

    /** Comes after {@link #enter}, for a call that sets a sharding key. */
    final Connection beforeSharding() throws SQLException {
        session.sharded();
        return beforeSeeingSettings();
    }

    @Override
    public final <T> T unwrap(Class<T> type) throws SQLException {
        return unwrap(this, session.raw, type);
    }

    @Override
    public final boolean isWrapperFor(Class<?> type) throws SQLException {
        return isWrapperFor(this, session.raw, type);
    }

    final <T> T unwrap(Object handle, Object raw, Class<T> type) throws SQLException {
        if (!type.isInstance(handle)) {
            requireOwnKey();
        }
        return call(() -> {
            if (type.isInstance(handle)) {
                return type.cast(handle);
            }
            if (!type.isInstance(raw) && !(raw instanceof Wrapper)) {
                throw new SQLException("Not a wrapper for " + type.getName());
            }
            T inner = type.isInstance(raw) ? type.cast(raw) : ((Wrapper) raw).unwrap(type);
            session.unwrapped();
            return inner;
        });
    }

    final boolean isWrapperFor(Object handle, Object raw, Class<?> type) throws SQLException {
        return call(() -> type.isInstance(handle)
                || type.isInstance(raw)
                || (raw instanceof Wrapper wrapper && wrapper.isWrapperFor(type)));
    }

    private void set(JdbcProperty property, @Nullable Object value, Setter setter) throws SQLException {
        if (property.choosesTables()) {
            requireOwnKey();
        }
        run(() -> {
            String setting = session.settingOf(property);
            if (setting == null) {
                setter.set(property.isPlain() ? session.raw : beforeSeeingSettings());
            } else {
                Effects effects = Effects.ofSetter(setting, value != null); // A driver may ignore null.
                session.beforeSetter(effects);
                setter.set(session.raw);
                session.afterSetter(effects);
            }
            session.changed(property, value);
        });
    }

    private void run(Step step) throws SQLException {
        call(() -> {
            step.run();
            return true;
        });
    }

    private <R> R call(Query<R> query) throws SQLException {
        enter();
        try {
            return query.get();
        } catch (SQLException e) {
            throw fail(e);
        } finally {
            leave();
        }
    }

    private interface Setter {
        void set(Connection raw) throws SQLException;
    }

    private interface Step {
        void run() throws SQLException;
    }
}
