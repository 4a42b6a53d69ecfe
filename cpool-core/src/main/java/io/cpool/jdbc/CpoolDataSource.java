package io.cpool.jdbc;

import io.cpool.ConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.PoolScheduler;
import io.cpool.jdbc.internal.datasource.DataSources;
import io.cpool.jdbc.internal.options.JdbcOptions;
import io.cpool.jdbc.internal.options.LiveSettings;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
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
    private final LiveSettings settings;

    // Guarded by this.
    private @Nullable JdbcConnectionFactory factory;
    private @Nullable String poolName;
    private @Nullable PoolScheduler scheduler;
    private @Nullable ThreadFactory threadFactory;
    private boolean closed;

    /** Makes a DataSource to configure through its setters, of which {@link #setUrl} is required. */
    public CpoolDataSource() {
        driverSource = null;
        settings = new LiveSettings(this, JdbcOptions.defaults());
    }

    /** Pools the connections of a driver's own, unpooled DataSource. */
    public CpoolDataSource(DataSource driverSource) {
        this.driverSource = Objects.requireNonNull(driverSource, "driverSource");
        settings = new LiveSettings(this, JdbcOptions.defaults().with(JdbcOptions.DRIVER_SOURCE, driverSource));
    }

    /** The same, with this policy. */
    public CpoolDataSource(DataSource driverSource, PoolPolicy policy) {
        this(driverSource);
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
        if (settings.options().get(JdbcOptions.URL) == null && driverSource == null) {
            throw new IllegalStateException(closed ? this + " is closed" : this + " has no url");
        }
        JdbcConnectionFactory adapter = JdbcConnectionFactory.withOptions(settings.options());
        var builder = ConnectionPool.builder(adapter).policy(settings.policy());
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
        settings.started(started, adapter::switchTo);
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
    public void update(Runnable setters) {
        settings.update(setters);
    }

    /**
     * For the Spring Boot starter.
     *
     * @hidden
     */
    @SuppressWarnings("InvalidBlockTag") // Javadoc knows the tag, and leaves the method out.
    public LiveSettings settings() {
        return settings;
    }

    /**
     * For the Spring Boot starter: makes a DataSource with this one's scheduler and thread factory, and nothing else.
     *
     * @hidden
     */
    @SuppressWarnings("InvalidBlockTag")
    public synchronized CpoolDataSource sibling(String name) {
        var sibling = new CpoolDataSource();
        sibling.setPoolName(name);
        sibling.setScheduler(scheduler);
        sibling.setThreadFactory(threadFactory);
        return sibling;
    }

    private <V> void set(JdbcOptions.Option<V> option, @Nullable V value) {
        settings.change(old -> old.with(option, value));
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
    public void setLoginTimeout(int seconds) {
        settings.setLoginTimeout(seconds);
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
            drain = settings.drainTimeout();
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

    public PoolPolicy getPolicy() {
        return settings.policy();
    }

    /** Sets the policy, or reconfigures the pool if it has started. */
    public void setPolicy(PoolPolicy policy) {
        settings.setPolicy(Objects.requireNonNull(policy, "policy"));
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

    public Duration getDrainTimeout() {
        return settings.drainTimeout();
    }

    /**
     * Sets how long {@link #close} waits for borrowed connections before it aborts them. At 0, the default, it does
     * neither, and they close when they come back.
     */
    public void setDrainTimeout(Duration drainTimeout) {
        settings.setDrainTimeout(drainTimeout);
    }

    public @Nullable String getUrl() {
        return settings.options().get(JdbcOptions.URL);
    }

    /** Sets the JDBC URL. */
    public void setUrl(@Nullable String url) {
        if (driverSource != null) {
            throw new IllegalStateException(this + " connects through a driver's DataSource, and takes no url");
        }
        set(JdbcOptions.URL, url);
    }

    public @Nullable String getUsername() {
        return settings.options().get(JdbcOptions.USERNAME);
    }

    /** See {@link JdbcConnectionFactory.Builder#username}. */
    public void setUsername(@Nullable String username) {
        set(JdbcOptions.USERNAME, username);
    }

    public @Nullable String getPassword() {
        return settings.options().get(JdbcOptions.PASSWORD);
    }

    /** See {@link JdbcConnectionFactory.Builder#password}. */
    public void setPassword(@Nullable String password) {
        set(JdbcOptions.PASSWORD, password);
    }

    public @Nullable String getDriverClassName() {
        return settings.options().get(JdbcOptions.DRIVER_CLASS_NAME);
    }

    /** See {@link JdbcConnectionFactory.Builder#driverClassName}. */
    public void setDriverClassName(@Nullable String driverClassName) {
        set(JdbcOptions.DRIVER_CLASS_NAME, driverClassName);
    }

    /** Returns a copy. */
    public Map<String, String> getProperties() {
        return new LinkedHashMap<>(settings.options().require(JdbcOptions.PROPERTIES));
    }

    /** Replaces the properties that are passed to the driver with the URL. */
    public void setProperties(Map<String, String> properties) {
        set(JdbcOptions.PROPERTIES, properties);
    }

    public @Nullable Boolean getAutoCommit() {
        return settings.options().get(JdbcOptions.AUTO_COMMIT);
    }

    /** See {@link JdbcConnectionFactory.Builder#autoCommit}. Null leaves the driver's own. */
    public void setAutoCommit(@Nullable Boolean autoCommit) {
        set(JdbcOptions.AUTO_COMMIT, autoCommit);
    }

    public @Nullable Boolean getReadOnly() {
        return settings.options().get(JdbcOptions.READ_ONLY);
    }

    /** See {@link JdbcConnectionFactory.Builder#readOnly}. Null leaves the driver's own. */
    public void setReadOnly(@Nullable Boolean readOnly) {
        set(JdbcOptions.READ_ONLY, readOnly);
    }

    public @Nullable Isolation getIsolation() {
        return settings.options().get(JdbcOptions.ISOLATION);
    }

    /** See {@link JdbcConnectionFactory.Builder#isolation}. */
    public void setIsolation(@Nullable Isolation isolation) {
        set(JdbcOptions.ISOLATION, isolation);
    }

    public @Nullable String getCatalog() {
        return settings.options().get(JdbcOptions.CATALOG);
    }

    /** See {@link JdbcConnectionFactory.Builder#catalog}. */
    public void setCatalog(@Nullable String catalog) {
        set(JdbcOptions.CATALOG, catalog);
    }

    public @Nullable String getSchema() {
        return settings.options().get(JdbcOptions.SCHEMA);
    }

    /** See {@link JdbcConnectionFactory.Builder#schema}. */
    public void setSchema(@Nullable String schema) {
        set(JdbcOptions.SCHEMA, schema);
    }

    public @Nullable String getInitSql() {
        return settings.options().get(JdbcOptions.INIT_SQL);
    }

    /** See {@link JdbcConnectionFactory.Builder#initSql}. */
    public void setInitSql(@Nullable String initSql) {
        set(JdbcOptions.INIT_SQL, initSql);
    }

    public @Nullable String getTestQuery() {
        return settings.options().get(JdbcOptions.TEST_QUERY);
    }

    /** See {@link JdbcConnectionFactory.Builder#testQuery}. */
    public void setTestQuery(@Nullable String testQuery) {
        set(JdbcOptions.TEST_QUERY, testQuery);
    }

    public SessionReset getSessionReset() {
        return settings.options().require(JdbcOptions.SESSION_RESET);
    }

    /** See {@link JdbcConnectionFactory.Builder#sessionReset}. */
    public void setSessionReset(SessionReset sessionReset) {
        set(JdbcOptions.SESSION_RESET, sessionReset);
    }

    /** Returns a copy. */
    public Set<String> getHarmlessRoutines() {
        return new LinkedHashSet<>(settings.options().require(JdbcOptions.HARMLESS_ROUTINES));
    }

    /** See {@link JdbcConnectionFactory.Builder#harmlessRoutines}. */
    public void setHarmlessRoutines(Set<String> names) {
        set(JdbcOptions.HARMLESS_ROUTINES, names);
    }

    public boolean isShareIdle() {
        return settings.options().require(JdbcOptions.SHARE_IDLE);
    }

    /** See {@link JdbcConnectionFactory.Builder#shareIdle}. */
    public void setShareIdle(boolean shareIdle) {
        set(JdbcOptions.SHARE_IDLE, shareIdle);
    }

    /** See {@link JdbcConnectionFactory.Builder#credentials}. */
    public void setCredentials(@Nullable Supplier<Credentials> credentials) {
        set(JdbcOptions.CREDENTIALS, credentials);
    }

    /** See {@link JdbcConnectionFactory.Builder#errorClassifier}. */
    public void setErrorClassifier(ErrorClassifier errorClassifier) {
        set(JdbcOptions.ERROR_CLASSIFIER, errorClassifier);
    }
}
