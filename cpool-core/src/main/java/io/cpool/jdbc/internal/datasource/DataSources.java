package io.cpool.jdbc.internal.datasource;

import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import io.cpool.jdbc.internal.handle.ConnectionHandle;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.time.Duration;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The methods of a pool's DataSource. They are not inherited, since reflection on the module path cannot call a public
 * method that is declared in a package which is not exported.
 */
public final class DataSources {
    private DataSources() {}

    /** Returns a handle whose {@code close()} gives the connection back. */
    public static Connection borrow(ConnectionPool<Connection> pool) throws SQLException {
        PoolEntry<Connection> entry;
        try {
            entry = pool.borrow();
        } catch (PoolException e) {
            throw BorrowErrors.translate(e);
        }
        try {
            if (entry.resource() instanceof ConnectionHandle handle) {
                return handle.forDataSource(pool, entry);
            }
        } catch (IllegalStateException e) { // Race: a drain can abort a borrow as soon as it has begun.
            throw closed(pool.name(), e);
        }
        entry.close();
        throw notJdbc();
    }

    /** The same for a connection of this key. */
    static <K> Connection borrow(
            KeyedConnectionPool<K, Connection> pool, K key, Supplier<? extends @Nullable K> currentKey)
            throws SQLException {
        PoolEntry<Connection> entry;
        try {
            entry = pool.borrow(key);
        } catch (PoolException e) {
            throw BorrowErrors.translateKeyed(e);
        }
        try {
            if (entry.resource() instanceof ConnectionHandle handle) {
                return handle.forDataSource(pool, key, currentKey, entry);
            }
        } catch (IllegalStateException e) { // The same race.
            throw closed(pool.name(), e);
        }
        entry.close();
        throw notJdbc();
    }

    private static SQLException closed(String pool, IllegalStateException cause) {
        return new SQLNonTransientConnectionException("Pool '" + pool + "' is closed", "08003", cause);
    }

    private static SQLException notJdbc() {
        return new SQLNonTransientConnectionException("The pool was not built on a JdbcConnectionFactory", "08001");
    }

    /** Returns the policy's {@code connectionTimeout}, rounded up to seconds. */
    public static int loginTimeout(PoolPolicy policy) {
        Duration timeout = policy.connectionTimeout();
        return (int) Math.min(Integer.MAX_VALUE - 1, timeout.getSeconds()) + (timeout.getNano() > 0 ? 1 : 0);
    }

    /** Returns the policy with this {@code connectionTimeout}, and at least that long to log in. 0 means the default. */
    public static PoolPolicy withLoginTimeout(PoolPolicy policy, int seconds) {
        Duration limit = Duration.ofSeconds(seconds);
        return policy.toBuilder()
                .connectionTimeout(seconds == 0 ? PoolPolicy.defaults().connectionTimeout() : limit)
                .createTimeout(limit.compareTo(policy.createTimeout()) > 0 ? limit : policy.createTimeout())
                .build();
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
