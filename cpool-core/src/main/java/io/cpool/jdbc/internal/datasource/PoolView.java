package io.cpool.jdbc.internal.datasource;

import io.cpool.ConnectionPool;
import io.cpool.PoolPolicy;
import java.sql.Connection;
import java.sql.SQLException;

/** A DataSource over a pool that somebody else owns. */
public abstract class PoolView extends DataSourceView {
    private final ConnectionPool<Connection> pool;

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
    PoolPolicy policy() {
        return pool.policy();
    }

    @Override
    void reconfigure(PoolPolicy policy) {
        pool.reconfigure(policy);
    }

    @Override
    public String toString() {
        return "PooledDataSource[" + pool.name() + "]";
    }
}
