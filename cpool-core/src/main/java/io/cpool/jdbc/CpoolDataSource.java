package io.cpool.jdbc;

import io.cpool.ConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.PoolScheduler;
import io.cpool.jdbc.internal.datasource.DataSources;
import io.cpool.jdbc.internal.datasource.LiveOptions;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A pooling DataSource that owns its pool.
 *
 * <p>It starts at the first {@link #getConnection()} or {@link #pool()}. From then on, a JDBC option that gets a
 * new value rotates the pool: see {@link #update}. The name, the scheduler and the thread factory cannot change.
 */
public final class CpoolDataSource implements PooledDataSource, AutoCloseable {
    private volatile @Nullable ConnectionPool<Connection> pool;
    private volatile @Nullable PrintWriter logWriter;
    private final @Nullable DataSource driverSource;

    // Guarded by this.
    private final LiveOptions<JdbcConnectionFactory.Builder> options;
    private @Nullable JdbcConnectionFactory factory;
    private PoolPolicy policy = PoolPolicy.defaults();
    private @Nullable String poolName;
    private @Nullable PoolScheduler scheduler;
    private @Nullable ThreadFactory threadFactory;
    private Duration drainTimeout = Duration.ZERO;
    private boolean policyGiven;
    private boolean drainTimeoutGiven;
    private int loginTimeout;
    private boolean closed;

    /** Makes a DataSource to configure through its setters, of which {@link #setUrl} is required. */
    public CpoolDataSource() {
        driverSource = null;
        options = new JdbcConnectionFactory.Builder().live();
    }

    /** Pools the connections of a driver's own, unpooled DataSource. */
    public CpoolDataSource(DataSource driverSource, PoolPolicy policy) {
        this.driverSource = driverSource;
        options = JdbcConnectionFactory.builder(driverSource).live();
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
        if (pool != null) {
            return pool;
        }
        if (options.get().url == null && driverSource == null) {
            throw new IllegalStateException(closed ? this + " is closed" : this + " has no url");
        }
        JdbcConnectionFactory adapter = options.get().build();
        var builder = ConnectionPool.builder(adapter).policy(policy);
        if (poolName != null) {
            builder.name(poolName);
        }
        if (scheduler != null) {
            builder.scheduler(scheduler);
        }
        if (threadFactory != null) {
            builder.threadFactory(threadFactory);
        }
        ConnectionPool<Connection> started = builder.build();
        options.onChange(changed -> {
            // Race: in this order, a connect that read the old options is one that the rotation retires.
            adapter.switchTo(changed);
            started.rotate();
        });
        factory = adapter;
        if (closed) {
            started.close();
        }
        pool = started;
        return started;
    }

    /** Says whether the pool has been built. */
    public boolean isStarted() {
        return pool != null;
    }

    /**
     * Makes several calls to the JDBC options' setters count as one, so that no connect pairs a new user with the old
     * password. If a value changes, no older connection is lent again. If one is refused, all stay as they were.
     */
    public synchronized void update(Runnable setters) {
        options.batch(setters);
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

    /** Sets the policy's {@code connectionTimeout}, and raises its {@code createTimeout} to that. 0 means the default. */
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
        DataSource source = driverSource;
        if (source == null || type.isInstance(this)) {
            return DataSources.unwrap(this, type);
        }
        return type.isInstance(source) ? type.cast(source) : source.unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        DataSource source = driverSource;
        return type.isInstance(this) || (source != null && (type.isInstance(source) || source.isWrapperFor(type)));
    }

    @Override
    public synchronized String toString() {
        ConnectionPool<Connection> started = pool;
        return "CpoolDataSource[" + (started != null ? started.name() : Objects.toString(poolName, "unnamed")) + "]";
    }

    private void refuseLateChange(String name, @Nullable Object old, @Nullable Object value) {
        if (pool != null && !Objects.equals(old, value)) {
            throw new IllegalStateException(this + " has started, so its " + name + " cannot change");
        }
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
        refuseLateChange("name", this.poolName, poolName);
        this.poolName = poolName;
    }

    /** Sets the scheduler for housekeeping, in place of the pool's own. */
    public synchronized void setScheduler(@Nullable PoolScheduler scheduler) {
        refuseLateChange("scheduler", this.scheduler, scheduler);
        this.scheduler = scheduler;
    }

    /** Makes the threads that connect, as {@link ConnectionPool.Builder#threadFactory} does. */
    public synchronized void setThreadFactory(@Nullable ThreadFactory threadFactory) {
        refuseLateChange("thread factory", this.threadFactory, threadFactory);
        this.threadFactory = threadFactory;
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
        return options.get().url;
    }

    /** Sets the JDBC URL. */
    public synchronized void setUrl(@Nullable String url) {
        if (driverSource != null) {
            throw new IllegalStateException(this + " connects through a driver's DataSource, and takes no url");
        }
        options.change(next -> next.url(url));
    }

    public synchronized @Nullable String getUsername() {
        return options.get().username;
    }

    /** See {@link JdbcConnectionFactory.Builder#username}. */
    public synchronized void setUsername(@Nullable String username) {
        options.change(next -> next.username(username));
    }

    public synchronized @Nullable String getPassword() {
        return options.get().password;
    }

    /** See {@link JdbcConnectionFactory.Builder#password}. */
    public synchronized void setPassword(@Nullable String password) {
        options.change(next -> next.password(password));
    }

    public synchronized @Nullable String getDriverClassName() {
        return options.get().driverClassName;
    }

    /** See {@link JdbcConnectionFactory.Builder#driverClassName}. */
    public synchronized void setDriverClassName(@Nullable String driverClassName) {
        options.change(next -> next.driverClassName(driverClassName));
    }

    /** Returns a copy. */
    public synchronized Map<String, String> getProperties() {
        return options.get().copyOfProperties();
    }

    /** Replaces the properties that are passed to the driver with the URL. */
    public synchronized void setProperties(Map<String, String> properties) {
        options.change(next -> next.replaceProperties(properties));
    }

    public synchronized @Nullable Boolean getAutoCommit() {
        return options.get().autoCommit;
    }

    /** See {@link JdbcConnectionFactory.Builder#autoCommit}. Null leaves the driver's own. */
    public synchronized void setAutoCommit(@Nullable Boolean autoCommit) {
        options.change(next -> next.autoCommitOrDefault(autoCommit));
    }

    public synchronized @Nullable Boolean getReadOnly() {
        return options.get().readOnly;
    }

    /** See {@link JdbcConnectionFactory.Builder#readOnly}. Null leaves the driver's own. */
    public synchronized void setReadOnly(@Nullable Boolean readOnly) {
        options.change(next -> next.readOnlyOrDefault(readOnly));
    }

    public synchronized @Nullable Isolation getIsolation() {
        return options.get().isolation;
    }

    /** See {@link JdbcConnectionFactory.Builder#isolation}. */
    public synchronized void setIsolation(@Nullable Isolation isolation) {
        options.change(next -> next.isolation(isolation));
    }

    public synchronized @Nullable String getCatalog() {
        return options.get().catalog;
    }

    /** See {@link JdbcConnectionFactory.Builder#catalog}. */
    public synchronized void setCatalog(@Nullable String catalog) {
        options.change(next -> next.catalog(catalog));
    }

    public synchronized @Nullable String getSchema() {
        return options.get().schema;
    }

    /** See {@link JdbcConnectionFactory.Builder#schema}. */
    public synchronized void setSchema(@Nullable String schema) {
        options.change(next -> next.schema(schema));
    }

    public synchronized @Nullable String getInitSql() {
        return options.get().initSql;
    }

    /** See {@link JdbcConnectionFactory.Builder#initSql}. */
    public synchronized void setInitSql(@Nullable String initSql) {
        options.change(next -> next.initSql(initSql));
    }

    public synchronized @Nullable String getTestQuery() {
        return options.get().testQuery;
    }

    /** See {@link JdbcConnectionFactory.Builder#testQuery}. */
    public synchronized void setTestQuery(@Nullable String testQuery) {
        options.change(next -> next.testQuery(testQuery));
    }

    public synchronized SessionReset getSessionReset() {
        return options.get().sessionReset;
    }

    /** See {@link JdbcConnectionFactory.Builder#sessionReset}. */
    public synchronized void setSessionReset(SessionReset sessionReset) {
        options.change(next -> next.sessionReset(sessionReset));
    }

    /** Returns a copy. */
    public synchronized Set<String> getHarmlessRoutines() {
        return options.get().copyOfHarmlessRoutines();
    }

    /** See {@link JdbcConnectionFactory.Builder#harmlessRoutines}. */
    public synchronized void setHarmlessRoutines(Set<String> names) {
        options.change(next -> next.harmlessRoutines(names));
    }

    /** See {@link JdbcConnectionFactory.Builder#credentials}. */
    public synchronized void setCredentials(@Nullable Supplier<Credentials> credentials) {
        options.change(next -> next.credentials(credentials));
    }

    /** See {@link JdbcConnectionFactory.Builder#errorClassifier}. */
    public synchronized void setErrorClassifier(ErrorClassifier errorClassifier) {
        options.change(next -> next.errorClassifier(errorClassifier));
    }
}
