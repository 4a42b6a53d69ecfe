package io.cpool.jdbc;

import io.cpool.KeyedConnectionPool;
import io.cpool.jdbc.internal.datasource.DataSourceView;
import io.cpool.jdbc.internal.datasource.DataSources;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A DataSource that borrows a connection of the current key, such as the request's tenant. Behind a proxy, reach it with
 * {@code unwrap(KeyedDataSource.class)}.
 *
 * <p>It never falls back to another key. With no current key, or one for which {@code forKey} throws, {@code
 * getConnection()} throws {@link java.sql.SQLNonTransientConnectionException}. The error is transient only if {@code
 * forKey} timed out or threw a {@link java.sql.SQLTransientException}.
 *
 * <p>A connection belongs to the key that it was borrowed for. While the thread's key is another, it refuses new work,
 * but can still be read from, committed, rolled back and closed. A thread with no key may use it freely.
 */
public interface KeyedDataSource extends DataSource {

    /** Returns the pool, without connecting. */
    KeyedConnectionPool<?, Connection> pool();

    /**
     * Returns a view of a pool whose adapters are {@link JdbcConnectionFactory}s. The pool stays its owner's to close.
     *
     * @param currentKey asked on the caller's thread, in each {@code getConnection()} and before each statement, so it
     *     must be cheap. Null means no key
     */
    static <K> KeyedDataSource of(KeyedConnectionPool<K, Connection> pool, Supplier<? extends @Nullable K> currentKey) {
        Objects.requireNonNull(currentKey, "currentKey");
        class View extends DataSourceView<KeyedConnectionPool<K, Connection>> implements KeyedDataSource {
            View(KeyedConnectionPool<K, Connection> viewed) {
                super(viewed, "KeyedDataSource");
            }

            @Override
            public Connection getConnection() throws SQLException {
                return DataSources.borrow(pool(), currentKey);
            }
        }
        return new View(pool);
    }
}
