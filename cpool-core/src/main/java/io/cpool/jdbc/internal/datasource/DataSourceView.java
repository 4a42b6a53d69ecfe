package io.cpool.jdbc.internal.datasource;

import io.cpool.ManagedPool;
import io.cpool.jdbc.internal.options.LiveSettings;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Objects;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A DataSource over a pool that somebody else owns. Public, or reflection could not call its methods. */
public abstract class DataSourceView<P extends ManagedPool> implements DataSource {
    private final P pool;
    private final String kind;
    private volatile @Nullable PrintWriter logWriter;

    protected DataSourceView(P pool, String kind) {
        this.pool = Objects.requireNonNull(pool, "pool");
        this.kind = kind;
    }

    public P pool() {
        return pool;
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
        pool.reconfigure(LiveSettings.withLoginTimeout(pool.policy(), seconds));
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
        return kind + "[" + pool.name() + "]";
    }
}
