package io.cpool.jdbc;

import io.cpool.ConnectionPool;
import io.cpool.jdbc.internal.datasource.DataSourceView;
import io.cpool.jdbc.internal.datasource.DataSources;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** A DataSource that borrows from a pool. Behind a proxy, reach it with {@code unwrap(PooledDataSource.class)}. */
public interface PooledDataSource extends DataSource {

    /** Returns the pool, without connecting. */
    ConnectionPool<Connection> pool();

    /** Returns a view of a pool that was built on a {@link JdbcConnectionFactory}. The pool stays its owner's to close. */
    static PooledDataSource of(ConnectionPool<Connection> pool) {
        class View extends DataSourceView<ConnectionPool<Connection>> implements PooledDataSource {
            View(ConnectionPool<Connection> viewed) {
                super(viewed, "PooledDataSource");
            }

            @Override
            public Connection getConnection() throws SQLException {
                return DataSources.borrow(pool());
            }
        }
        return new View(pool);
    }
}
