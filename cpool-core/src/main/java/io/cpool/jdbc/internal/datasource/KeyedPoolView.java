package io.cpool.jdbc.internal.datasource;

import io.cpool.KeyedConnectionPool;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.util.function.Supplier;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A DataSource over a keyed pool that somebody else owns. */
public abstract class KeyedPoolView<K> implements DataSource {
    private final KeyedConnectionPool<K, Connection> pool;
    private final Supplier<? extends @Nullable K> currentKey;
    private volatile @Nullable PrintWriter logWriter;

    protected KeyedPoolView(KeyedConnectionPool<K, Connection> pool, Supplier<? extends @Nullable K> currentKey) {
        this.pool = pool;
        this.currentKey = currentKey;
    }

    public KeyedConnectionPool<K, Connection> pool() {
        return pool;
    }

    @Override
    public Connection getConnection() throws SQLException {
        K key = currentKey.get();
        if (key == null) {
            throw new SQLNonTransientConnectionException(
                    "Pool '" + pool.name() + "' has no current key on this thread. Set one, such as the tenant,"
                            + " before asking for a connection or starting a transaction",
                    "08001");
        }
        return DataSources.borrow(pool, key);
    }

    @Override
    public Connection getConnection(String username, String password) throws SQLException {
        throw DataSources.oneLoginOnly();
    }

    @Override
    public int getLoginTimeout() {
        return DataSources.loginTimeout(pool.policy());
    }

    @Override
    public void setLoginTimeout(int seconds) {
        pool.reconfigure(DataSources.withLoginTimeout(pool.policy(), seconds));
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter logWriter) {
        this.logWriter = logWriter;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw DataSources.noParentLogger();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return DataSources.unwrap(this, type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return type.isInstance(this);
    }

    @Override
    public String toString() {
        return "KeyedDataSource[" + pool.name() + "]";
    }
}
