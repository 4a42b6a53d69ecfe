package io.cpool.jdbc.internal.datasource;

import io.cpool.ConnectionPool;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A DataSource over a pool that somebody else owns. */
public abstract class PoolView implements DataSource {
    private final ConnectionPool<Connection> pool;
    private volatile @Nullable PrintWriter logWriter;

    protected PoolView(ConnectionPool<Connection> pool) {
        this.pool = pool;
    }

    public ConnectionPool<Connection> pool() {
        return pool;
    }

    @Override
    public Connection getConnection() throws SQLException {
        return DataSources.borrow(pool);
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
        return "PooledDataSource[" + pool.name() + "]";
    }
}
