package io.cpool.jdbc.internal.datasource;

import io.cpool.PoolPolicy;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What the views of a plain and a keyed pool share. Public, or reflection could not call its methods. */
public abstract class DataSourceView implements DataSource {
    private volatile @Nullable PrintWriter logWriter;

    abstract PoolPolicy policy();

    abstract void reconfigure(PoolPolicy policy);

    @Override
    public Connection getConnection(String username, String password) throws SQLException {
        throw DataSources.oneLoginOnly();
    }

    @Override
    public int getLoginTimeout() {
        return DataSources.loginTimeout(policy());
    }

    @Override
    public void setLoginTimeout(int seconds) {
        reconfigure(DataSources.withLoginTimeout(policy(), seconds));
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
}
