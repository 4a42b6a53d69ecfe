package io.cpool.jdbc;

import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import io.cpool.jdbc.internal.handle.ConnectionHandle;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.time.Duration;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** {@link javax.sql.DataSource} in terms of a pool. */
abstract class AbstractDataSource implements PooledDataSource {
    private volatile @Nullable PrintWriter logWriter;

    PoolPolicy policy() {
        return pool().policy();
    }

    void connectionTimeout(@Nullable Duration timeout) {
        pool().reconfigure(withConnectionTimeout(policy(), timeout));
    }

    static PoolPolicy withConnectionTimeout(PoolPolicy policy, @Nullable Duration timeout) {
        return policy.toBuilder()
                .connectionTimeout(timeout == null ? PoolPolicy.defaults().connectionTimeout() : timeout)
                .build();
    }

    /**
     * Borrows a connection. Closing it gives it back.
     *
     * @throws java.sql.SQLTransientConnectionException if the pool is busy or the server cannot be reached
     * @throws java.sql.SQLInvalidAuthorizationSpecException if the server refuses the login
     * @throws SQLNonTransientConnectionException if the pool is closed or wrongly configured
     */
    @Override
    public Connection getConnection() throws SQLException {
        ConnectionPool<Connection> pool;
        try {
            pool = pool();
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new SQLNonTransientConnectionException(e.getMessage(), "08001", e);
        }
        PoolEntry<Connection> entry;
        try {
            entry = pool.borrow();
        } catch (PoolException e) {
            throw SqlErrors.translate(e);
        }
        try {
            if (entry.resource() instanceof ConnectionHandle handle) {
                return handle.forDataSource(pool, entry);
            }
        } catch (IllegalStateException e) { // Race: a drain can abort a borrow as soon as it has begun.
            throw new SQLNonTransientConnectionException("Pool '" + pool.name() + "' is closed", "08003", e);
        }
        entry.close();
        throw new SQLNonTransientConnectionException("The pool was not built on a JdbcConnectionFactory", "08001");
    }

    /** Refuses: all connections of a pool log in alike. */
    @Override
    public Connection getConnection(String username, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException(
                "A pool has one login. Use getConnection(), and a pool for each user");
    }

    /** Returns the policy's {@code connectionTimeout}, rounded up to seconds. */
    @Override
    public int getLoginTimeout() {
        Duration timeout = policy().connectionTimeout();
        return (int) Math.min(Integer.MAX_VALUE - 1, timeout.getSeconds()) + (timeout.getNano() > 0 ? 1 : 0);
    }

    /** Sets the policy's {@code connectionTimeout}. 0 means the default. */
    @Override
    public void setLoginTimeout(int seconds) {
        connectionTimeout(seconds == 0 ? null : Duration.ofSeconds(seconds));
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    /** Keeps the writer, but writes nothing to it: the pool logs through SLF4J. */
    @Override
    public void setLogWriter(@Nullable PrintWriter logWriter) {
        this.logWriter = logWriter;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException("The pool logs through SLF4J");
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (type.isInstance(this)) {
            return type.cast(this);
        }
        throw new SQLException("Not a wrapper for " + type.getName());
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return type.isInstance(this);
    }
}
