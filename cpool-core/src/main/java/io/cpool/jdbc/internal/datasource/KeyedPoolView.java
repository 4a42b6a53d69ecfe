package io.cpool.jdbc.internal.datasource;

import io.cpool.KeyedConnectionPool;
import io.cpool.PoolPolicy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A DataSource over a keyed pool that somebody else owns. */
public abstract class KeyedPoolView<K> extends DataSourceView {
    private final KeyedConnectionPool<K, Connection> pool;
    private final Supplier<? extends @Nullable K> currentKey;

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
        return DataSources.borrow(pool, key, currentKey);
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
        return "KeyedDataSource[" + pool.name() + "]";
    }
}
