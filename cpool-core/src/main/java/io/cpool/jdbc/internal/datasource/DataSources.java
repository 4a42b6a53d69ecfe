package io.cpool.jdbc.internal.datasource;

import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionPool;
import io.cpool.ManagedPool;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import io.cpool.jdbc.internal.dialect.Dialects;
import io.cpool.jdbc.internal.handle.ConnectionHandle;
import io.cpool.jdbc.internal.handle.SharedConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientConnectionException;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The methods of a pool's DataSource. They are not inherited, since reflection on the module path cannot call a public
 * method that is declared in a package which is not exported.
 */
public final class DataSources {
    private DataSources() {}

    public static Connection borrow(ConnectionPool<Connection> pool) throws SQLException {
        ConnectionHandle handle = take(pool, false, null);
        return handle.session.context.sharesIdle
                ? SharedConnection.of(handle, (resuming, timeout) -> take(pool, resuming, timeout))
                : handle;
    }

    private static ConnectionHandle take(ConnectionPool<Connection> pool, boolean resuming, @Nullable Duration timeout)
            throws SQLException {
        try {
            return lend(
                    pool, timeout != null ? pool.borrow(timeout) : resuming ? pool.borrowToResume() : pool.borrow());
        } catch (PoolException e) {
            throw translate(e);
        }
    }

    /** For a caller that has borrowed by itself. */
    public static ConnectionHandle lend(ConnectionPool<Connection> pool, PoolEntry<Connection> entry)
            throws SQLException {
        return handleOf(entry, pool).attachTo(pool);
    }

    public static <K> Connection borrow(
            KeyedConnectionPool<K, Connection> pool, Supplier<? extends @Nullable K> currentKey) throws SQLException {
        K key = currentKey.get();
        if (key == null) {
            throw new SQLNonTransientConnectionException(
                    "Pool '" + pool.name() + "' has no current key on this thread. Set one, such as the tenant,"
                            + " before asking for a connection or starting a transaction",
                    "08001");
        }
        ConnectionHandle handle = take(pool, key, currentKey, false, null);
        return handle.session.context.sharesIdle
                ? SharedConnection.of(handle, (resuming, timeout) -> take(pool, key, currentKey, resuming, timeout))
                : handle;
    }

    private static <K> ConnectionHandle take(
            KeyedConnectionPool<K, Connection> pool,
            K key,
            Supplier<? extends @Nullable K> currentKey,
            boolean resuming,
            @Nullable Duration timeout)
            throws SQLException {
        try {
            PoolEntry<Connection> entry = timeout != null
                    ? pool.borrow(key, timeout)
                    : resuming ? pool.borrowToResume(key) : pool.borrow(key);
            return handleOf(entry, pool).attachTo(pool, key, currentKey);
        } catch (PoolException e) {
            throw translate(e);
        }
    }

    private static ConnectionHandle handleOf(PoolEntry<Connection> entry, ManagedPool pool) throws SQLException {
        try {
            if (entry.resource() instanceof ConnectionHandle handle && handle.belongsTo(entry)) {
                return handle;
            }
        } catch (IllegalStateException e) { // Race: a drain can abort a borrow as soon as it has begun.
            throw new SQLNonTransientConnectionException("Pool '" + pool.name() + "' is closed", "08003", e);
        }
        entry.close();
        throw new SQLNonTransientConnectionException("The pool was not built on a JdbcConnectionFactory", "08001");
    }

    /** Translates a failed borrow, keeping the driver's SQLState, vendor code and exception. */
    public static SQLException translate(PoolException failure) {
        String message = failure.getMessage();
        Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
        // An unknown key is not worth a retry. A lookup that was slow, or says so itself, is.
        if (failure.isKeyRefused() && !(cause instanceof TimeoutException || cause instanceof SQLTransientException)) {
            return new SQLNonTransientConnectionException(message, "08004", cause);
        }
        String state = failure.reason() == PoolException.Reason.UNAVAILABLE ? "08001" : null;
        int code = 0;
        if (cause instanceof SQLException driver) {
            state = driver.getSQLState() == null ? state : driver.getSQLState();
            code = driver.getErrorCode();
        }
        return switch (failure.reason()) {
            case CLOSED -> new SQLNonTransientConnectionException(message, "08003", cause);
            case INTERRUPTED -> new SQLException(message, "HY008", cause);
            case EXHAUSTED, QUEUE_FULL -> new SQLTransientConnectionException(message, state, code, cause);
            case UNAVAILABLE -> {
                if (!Dialects.isRefusedLogin(cause)) {
                    yield new SQLTransientConnectionException(message, state, code, cause);
                }
                yield state != null && state.startsWith("28")
                        ? new SQLInvalidAuthorizationSpecException(message, state, code, cause)
                        : new SQLNonTransientConnectionException(message, state, code, cause);
            }
        };
    }

    /** Returns the policy's {@code connectionTimeout}, rounded up to seconds. */
    public static int loginTimeout(PoolPolicy policy) {
        Duration timeout = policy.connectionTimeout();
        return (int) Math.min(Integer.MAX_VALUE - 1, timeout.getSeconds()) + (timeout.getNano() > 0 ? 1 : 0);
    }

    public static <T> T unwrap(DataSource source, Class<T> type) throws SQLException {
        if (type.isInstance(source)) {
            return type.cast(source);
        }
        throw new SQLException("Not a wrapper for " + type.getName());
    }

    public static SQLFeatureNotSupportedException oneLoginOnly() {
        return new SQLFeatureNotSupportedException(
                "A pool has one login. Use getConnection(), and a pool for each user");
    }

    public static SQLFeatureNotSupportedException noParentLogger() {
        return new SQLFeatureNotSupportedException("The pool logs through SLF4J");
    }
}
