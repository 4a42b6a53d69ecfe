package io.cpool.jdbc;

import io.cpool.ConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.PoolScheduler;
import io.cpool.jdbc.internal.datasource.DataSources;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A pooling DataSource that owns its pool.
 *
 * <p>It starts at the first {@link #getConnection()} or {@link #pool()}. From then on only the policy and the drain
 * timeout can change, and the other setters throw {@link IllegalStateException}.
 */
public final class CpoolDataSource implements PooledDataSource, AutoCloseable {
    private volatile @Nullable ConnectionPool<Connection> pool;
    private volatile @Nullable PrintWriter logWriter;

    // Guarded by this.
    private final JdbcConnectionFactory.Builder options;
    private @Nullable JdbcConnectionFactory factory;
    private PoolPolicy policy = PoolPolicy.defaults();
    private @Nullable String poolName;
    private @Nullable PoolScheduler scheduler;
    private Duration drainTimeout = Duration.ZERO;
    private boolean policyGiven;
    private boolean drainTimeoutGiven;
    private int loginTimeout;
    private boolean closed;

    /** Makes a DataSource to configure through its setters, of which {@link #setUrl} is required. */
    public CpoolDataSource() {
        options = new JdbcConnectionFactory.Builder();
    }

    /** Pools the connections of a driver's own, unpooled DataSource. */
    public CpoolDataSource(DataSource driverSource, PoolPolicy policy) {
        options = JdbcConnectionFactory.builder(driverSource);
        setPolicy(policy);
    }

    /**
     * Returns the pool, which it builds on the first call, without connecting.
     *
     * @throws MissingDriverException if the driver cannot be loaded, or none accepts the URL
     * @throws IllegalArgumentException if the URL is not a JDBC URL, or the options contradict each other
     * @throws IllegalStateException if no URL is set
     */
    @Override
    public ConnectionPool<Connection> pool() {
        ConnectionPool<Connection> started = pool;
        return started != null ? started : start();
    }

    private synchronized ConnectionPool<Connection> start() {
        ConnectionPool<Connection> started = pool;
        if (started != null) {
            return started;
        }
        if (options.url == null && options.driverSource == null) {
            throw new IllegalStateException(closed ? this + " is closed" : this + " has no url");
        }
        factory = options.build();
        var builder = ConnectionPool.builder(factory).policy(policy);
        if (poolName != null) {
            builder.name(poolName);
        }
        if (scheduler != null) {
            builder.scheduler(scheduler);
        }
        started = builder.build();
        if (closed) {
            started.close();
        }
        pool = started;
        return started;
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
        ConnectionPool<Connection> started;
        try {
            started = pool();
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new SQLNonTransientConnectionException(e.getMessage(), "08001", e);
        }
        return DataSources.borrow(started);
    }

    /** Refuses: all connections of a pool log in alike. */
    @Override
    public Connection getConnection(String username, String password) throws SQLException {
        throw DataSources.oneLoginOnly();
    }

    /** Returns the policy's {@code connectionTimeout}, rounded up to seconds. */
    @Override
    public int getLoginTimeout() {
        return DataSources.loginTimeout(getPolicy());
    }

    /** Sets the policy's {@code connectionTimeout}. 0 means the default. */
    @Override
    public synchronized void setLoginTimeout(int seconds) {
        policyGiven = isPolicyGiven();
        apply(DataSources.withLoginTimeout(getPolicy(), seconds));
        loginTimeout = seconds;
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
        throw DataSources.noParentLogger();
    }

    /** Closes the pool, after waiting up to the drain timeout for borrowed connections. It may be repeated. */
    @Override
    public void close() {
        ConnectionPool<Connection> started;
        JdbcConnectionFactory adapter;
        Duration drain;
        synchronized (this) {
            closed = true;
            started = pool;
            adapter = factory;
            drain = drainTimeout;
        }
        if (started != null && adapter != null) {
            try (adapter) {
                if (drain.isZero()) {
                    started.close();
                } else {
                    started.close(drain);
                }
            }
        }
    }

    /** Also reaches the driver's DataSource, if there is one. */
    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        DataSource source = options.driverSource;
        if (source == null || type.isInstance(this)) {
            return DataSources.unwrap(this, type);
        }
        return type.isInstance(source) ? type.cast(source) : source.unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        DataSource source = options.driverSource;
        return type.isInstance(this) || (source != null && (type.isInstance(source) || source.isWrapperFor(type)));
    }

    @Override
    public synchronized String toString() {
        ConnectionPool<Connection> started = pool;
        return "CpoolDataSource[" + (started != null ? started.name() : Objects.toString(poolName, "unnamed")) + "]";
    }

    private JdbcConnectionFactory.Builder unstarted() {
        if (pool != null) {
            throw new IllegalStateException(this + " has started, so only its policy and drain timeout can change");
        }
        return options;
    }

    public synchronized PoolPolicy getPolicy() {
        ConnectionPool<Connection> started = pool;
        return started != null ? started.policy() : policy;
    }

    /** Sets the policy, or reconfigures the pool if it has started. */
    @SuppressWarnings("ReferenceEquality") // a policy that was built is a choice, whatever its values
    public synchronized void setPolicy(PoolPolicy policy) {
        apply(Objects.requireNonNull(policy, "policy"));
        policyGiven = policy != PoolPolicy.defaults();
        loginTimeout = 0;
    }

    /**
     * Fills in what the application has not set, for a framework that reads these from its configuration. {@link
     * PoolPolicy#defaults()} itself counts as no policy, and {@link #setLoginTimeout} as one option alone.
     *
     * @return whether the policy was taken
     */
    public synchronized boolean useDefaults(PoolPolicy policy, Duration drainTimeout) {
        if (!drainTimeoutGiven) {
            setDrainTimeout(drainTimeout);
            drainTimeoutGiven = false;
        }
        if (isPolicyGiven()) {
            return false;
        }
        apply(loginTimeout == 0 ? policy : DataSources.withLoginTimeout(policy, loginTimeout));
        return true;
    }

    @SuppressWarnings("ReferenceEquality") // another one was given to the pool itself
    private boolean isPolicyGiven() {
        return policyGiven || getPolicy() != policy;
    }

    private void apply(PoolPolicy policy) {
        this.policy = policy;
        if (pool != null) {
            pool.reconfigure(policy);
        }
    }

    public synchronized @Nullable String getPoolName() {
        return poolName;
    }

    /** Names the pool in logs, exceptions and metrics. */
    public synchronized void setPoolName(@Nullable String poolName) {
        unstarted();
        this.poolName = poolName;
    }

    /** Sets the scheduler for housekeeping, in place of the pool's own. */
    public synchronized void setScheduler(@Nullable PoolScheduler scheduler) {
        unstarted();
        this.scheduler = scheduler;
    }

    public synchronized Duration getDrainTimeout() {
        return drainTimeout;
    }

    /**
     * Sets how long {@link #close} waits for borrowed connections before it aborts them. At 0, the default, it does
     * neither, and they close when they come back.
     */
    public synchronized void setDrainTimeout(Duration drainTimeout) {
        if (drainTimeout.isNegative()) {
            throw new IllegalArgumentException("drainTimeout is " + drainTimeout + ", but must be 0 or more");
        }
        this.drainTimeout = drainTimeout;
        drainTimeoutGiven = true;
    }

    public synchronized @Nullable String getUrl() {
        return options.url;
    }

    /** Sets the JDBC URL. */
    public synchronized void setUrl(@Nullable String url) {
        if (unstarted().driverSource != null) {
            throw new IllegalStateException(this + " connects through a driver's DataSource, and takes no url");
        }
        options.url(url);
    }

    public synchronized @Nullable String getUsername() {
        return options.username;
    }

    /** See {@link JdbcConnectionFactory.Builder#username}. */
    public synchronized void setUsername(@Nullable String username) {
        unstarted().username(username);
    }

    public synchronized @Nullable String getPassword() {
        return options.password;
    }

    /** See {@link JdbcConnectionFactory.Builder#password}. */
    public synchronized void setPassword(@Nullable String password) {
        unstarted().password(password);
    }

    public synchronized @Nullable String getDriverClassName() {
        return options.driverClassName;
    }

    /** See {@link JdbcConnectionFactory.Builder#driverClassName}. */
    public synchronized void setDriverClassName(@Nullable String driverClassName) {
        unstarted().driverClassName(driverClassName);
    }

    /** Returns a copy. */
    public synchronized Map<String, String> getProperties() {
        return options.copyOfProperties();
    }

    /** Replaces the properties that are passed to the driver with the URL. */
    public synchronized void setProperties(Map<String, String> properties) {
        unstarted().replaceProperties(properties);
    }

    public synchronized @Nullable Boolean getAutoCommit() {
        return options.autoCommit;
    }

    /** See {@link JdbcConnectionFactory.Builder#autoCommit}. Null leaves the driver's own. */
    public synchronized void setAutoCommit(@Nullable Boolean autoCommit) {
        unstarted().autoCommitOrDefault(autoCommit);
    }

    public synchronized @Nullable Boolean getReadOnly() {
        return options.readOnly;
    }

    /** See {@link JdbcConnectionFactory.Builder#readOnly}. Null leaves the driver's own. */
    public synchronized void setReadOnly(@Nullable Boolean readOnly) {
        unstarted().readOnlyOrDefault(readOnly);
    }

    public synchronized @Nullable Isolation getIsolation() {
        return options.isolation;
    }

    /** See {@link JdbcConnectionFactory.Builder#isolation}. */
    public synchronized void setIsolation(@Nullable Isolation isolation) {
        unstarted().isolation(isolation);
    }

    public synchronized @Nullable String getCatalog() {
        return options.catalog;
    }

    /** See {@link JdbcConnectionFactory.Builder#catalog}. */
    public synchronized void setCatalog(@Nullable String catalog) {
        unstarted().catalog(catalog);
    }

    public synchronized @Nullable String getSchema() {
        return options.schema;
    }

    /** See {@link JdbcConnectionFactory.Builder#schema}. */
    public synchronized void setSchema(@Nullable String schema) {
        unstarted().schema(schema);
    }

    public synchronized @Nullable String getInitSql() {
        return options.initSql;
    }

    /** See {@link JdbcConnectionFactory.Builder#initSql}. */
    public synchronized void setInitSql(@Nullable String initSql) {
        unstarted().initSql(initSql);
    }

    public synchronized @Nullable String getTestQuery() {
        return options.testQuery;
    }

    /** See {@link JdbcConnectionFactory.Builder#testQuery}. */
    public synchronized void setTestQuery(@Nullable String testQuery) {
        unstarted().testQuery(testQuery);
    }

    public synchronized SessionReset getSessionReset() {
        return options.sessionReset;
    }

    /** See {@link JdbcConnectionFactory.Builder#sessionReset}. */
    public synchronized void setSessionReset(SessionReset sessionReset) {
        unstarted().sessionReset(sessionReset);
    }

    /** Returns a copy. */
    public synchronized Set<String> getHarmlessRoutines() {
        return options.copyOfHarmlessRoutines();
    }

    /** See {@link JdbcConnectionFactory.Builder#harmlessRoutines}. */
    public synchronized void setHarmlessRoutines(Set<String> names) {
        unstarted().harmlessRoutines(names);
    }

    /** See {@link JdbcConnectionFactory.Builder#credentials}. */
    public synchronized void setCredentials(@Nullable Supplier<Credentials> credentials) {
        unstarted().credentials(credentials);
    }

    /** See {@link JdbcConnectionFactory.Builder#errorClassifier}. */
    public synchronized void setErrorClassifier(ErrorClassifier errorClassifier) {
        unstarted().errorClassifier(errorClassifier);
    }
}
