package io.cpool.jdbc;

import io.cpool.ConnectionFactory;
import io.cpool.PoolPolicy;
import io.cpool.jdbc.internal.connect.ConnectionOpener;
import io.cpool.jdbc.internal.connect.Drivers;
import io.cpool.jdbc.internal.datasource.LiveOptions;
import io.cpool.jdbc.internal.dialect.Dialects;
import io.cpool.jdbc.internal.handle.ConnectionHandle;
import io.cpool.jdbc.internal.lifecycle.ConnectionLifecycle;
import io.cpool.jdbc.internal.session.SessionOptions;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The adapter for JDBC, from a URL or a driver's {@link DataSource}.
 *
 * <p>Each borrower gets a clean connection: on return, unfinished work is rolled back, open statements are closed, and
 * what setters or SQL changed in the session is undone. Give a connection back through its entry; its own {@code
 * close()} does nothing.
 *
 * <p>Close the factory after its pool. That matters only for an in-memory database, which the factory keeps alive until then.
 */
public final class JdbcConnectionFactory implements ConnectionFactory<Connection>, AutoCloseable {
    private final ConnectionLifecycle lifecycle;

    /**
     * Connects to a URL.
     *
     * @throws MissingDriverException if no driver accepts the URL
     */
    public JdbcConnectionFactory(String url) {
        this(builder(url));
    }

    /**
     * Connects to a URL as the given user.
     *
     * @throws MissingDriverException if no driver accepts the URL
     */
    public JdbcConnectionFactory(String url, @Nullable String username, @Nullable String password) {
        this(builder(url).username(username).password(password));
    }

    /** Connects through a driver's own, unpooled DataSource, whose settings are left as they are. */
    public JdbcConnectionFactory(DataSource driverSource) {
        this(builder(driverSource));
    }

    private JdbcConnectionFactory(Builder builder) {
        lifecycle = new ConnectionLifecycle(builder.opener(), builder.sessionOptions(), builder.nanoClock);
    }

    /** Starts a factory that connects to a URL. */
    public static Builder builder(String url) {
        return new Builder().url(Objects.requireNonNull(url, "url"));
    }

    /** Starts a factory that connects through a driver's own, unpooled DataSource. */
    public static Builder builder(DataSource driverSource) {
        Builder builder = new Builder();
        builder.driverSource = Objects.requireNonNull(driverSource, "driverSource");
        return builder;
    }

    @Override
    public Connection create() throws SQLException {
        return lifecycle.create();
    }

    @Override
    public boolean validate(Connection connection) throws SQLException {
        return lifecycle.validate(handle(connection).session);
    }

    @Override
    public boolean isBroken(Connection connection) {
        return handle(connection).session.isBroken();
    }

    @Override
    public boolean reportsBreakage() {
        return true;
    }

    @Override
    public boolean hasUnfinishedWork(Connection connection) {
        return handle(connection).session.hasUnfinishedWork();
    }

    /**
     * Undoes what the borrower left behind. That costs no round trip if there is nothing, and waits for no longer than the
     * validation timeout.
     */
    @Override
    public void reset(Connection connection) throws SQLException {
        ConnectionHandle handle = handle(connection);
        if (!ConnectionLifecycle.resetIfClean(handle)) {
            lifecycle.cleanUp(handle.session);
        }
    }

    /** Closes a connection. Unfinished work is never committed. */
    @Override
    public void close(Connection connection) throws SQLException {
        lifecycle.close(handle(connection));
    }

    @Override
    public void abort(Connection connection) throws SQLException {
        lifecycle.abort(handle(connection));
    }

    /** Says whether the server refused the user or the password, or knows no such database. */
    @Override
    public boolean isPermanent(Throwable createFailure) {
        return Dialects.isRefusedLogin(createFailure);
    }

    /** A refused login is permanent, so any other failure counts as one. */
    @Override
    public boolean isOutage(Throwable createFailure) {
        return true;
    }

    @Override
    public void configure(PoolPolicy policy) {
        lifecycle.configure(policy);
    }

    /** Returns how often this kind of clean-up has been needed. */
    public long undoCount(Undo kind) {
        return lifecycle.undoCount(kind);
    }

    /** Lets go of an in-memory database. Connections that a pool holds are the pool's to close. */
    @Override
    public void close() {
        lifecycle.releaseInMemoryDatabase();
    }

    /** Opens later connections with these options, or throws and changes nothing. */
    void switchTo(Builder options) {
        lifecycle.switchTo(options.opener(), options.sessionOptions());
    }

    private static ConnectionHandle handle(Connection connection) {
        if (connection instanceof ConnectionHandle handle) {
            return handle;
        }
        throw new IllegalArgumentException("The connection does not come from a JdbcConnectionFactory");
    }

    /** The options of a factory. Null or blank text leaves an option unset, and so with the driver's own default. */
    public static final class Builder {
        // CpoolDataSource reads these for its getters.
        @Nullable
        String url;

        @Nullable
        DataSource driverSource;

        @Nullable
        String username;

        @Nullable
        String password;

        @Nullable
        String driverClassName;

        @Nullable
        Boolean autoCommit;

        @Nullable
        Boolean readOnly;

        @Nullable
        Isolation isolation;

        @Nullable
        String catalog;

        @Nullable
        String schema;

        @Nullable
        String initSql;

        @Nullable
        String testQuery;

        SessionReset sessionReset = SessionReset.AUTO;

        private final Map<String, String> properties = new LinkedHashMap<>();
        private @Nullable Supplier<Credentials> credentials;
        private Set<String> harmlessRoutines = Set.of();
        private ErrorClassifier errorClassifier = ErrorClassifier.standard();
        private LongSupplier nanoClock = System::nanoTime;

        /** That of the thread that configures. A DataSource builds its factory on whichever thread borrows first. */
        private @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();

        Builder() {}

        /** Sets the user to log in as. */
        public Builder username(@Nullable String username) {
            this.username = text(username);
            return this;
        }

        /** Sets the password, which is used exactly as given. */
        public Builder password(@Nullable String password) {
            this.password = password;
            return this;
        }

        /** Sets a supplier that is asked at each connect, on a pool thread, and outranks username and password. */
        public Builder credentials(@Nullable Supplier<Credentials> credentials) {
            this.credentials = credentials;
            return this;
        }

        /** Names the driver's class, for a driver that does not register itself or when two accept the URL. */
        public Builder driverClassName(@Nullable String driverClassName) {
            this.driverClassName = text(driverClassName);
            classLoader = Thread.currentThread().getContextClassLoader();
            return this;
        }

        /** Adds a property that is passed to the driver with the URL. */
        public Builder property(String name, String value) {
            properties.put(
                    Objects.requireNonNull(name, "name"),
                    Objects.requireNonNull(value, () -> "The driver property " + name + " has no value"));
            return this;
        }

        /** Adds properties that are passed to the driver with the URL. */
        public Builder properties(Map<String, String> properties) {
            properties.forEach(this::property);
            return this;
        }

        /** Sets the auto-commit mode that each borrow starts in. */
        public Builder autoCommit(boolean autoCommit) {
            this.autoCommit = autoCommit;
            return this;
        }

        /** Sets whether each borrow starts read-only. */
        public Builder readOnly(boolean readOnly) {
            this.readOnly = readOnly;
            return this;
        }

        /** Sets the transaction isolation that each borrow starts with. */
        public Builder isolation(@Nullable Isolation isolation) {
            this.isolation = isolation;
            return this;
        }

        /** Sets the catalog that each borrow starts in. */
        public Builder catalog(@Nullable String catalog) {
            this.catalog = text(catalog);
            return this;
        }

        /** Sets the schema that each borrow starts in. */
        public Builder schema(@Nullable String schema) {
            this.schema = text(schema);
            return this;
        }

        /**
         * Sets SQL that is run and committed on each new connection. If it does more than make settings, it is run
         * again after each full reset.
         */
        public Builder initSql(@Nullable String initSql) {
            this.initSql = text(initSql);
            return this;
        }

        /** Sets a query to probe with, in place of {@link Connection#isValid}. */
        public Builder testQuery(@Nullable String testQuery) {
            this.testQuery = text(testQuery);
            return this;
        }

        /** Sets when session state is undone on return. The default is {@link SessionReset#AUTO}. */
        public Builder sessionReset(SessionReset sessionReset) {
            this.sessionReset = Objects.requireNonNull(sessionReset, "sessionReset");
            return this;
        }

        /**
         * Names the functions and procedures that leave nothing in the session, so that calling them costs no reset.
         * Letter case is ignored, a name without a schema stands for every schema, and {@code *} for every routine.
         *
         * @throws IllegalArgumentException if an entry is not one name
         */
        public Builder harmlessRoutines(Collection<String> names) {
            Set<String> all = new HashSet<>();
            for (String name : names) {
                String plain = name.strip().replaceAll("[\"`]|\\(\\)$", "").toLowerCase(Locale.ROOT);
                if (!plain.equals("*") && plain.matches("(?s).*[*%,;()].*")) {
                    throw new IllegalArgumentException(
                            "harmlessRoutines has '" + name + "', but each entry must be one name, or * alone");
                }
                all.add(plain);
            }
            all.remove("");
            harmlessRoutines = Set.copyOf(all);
            return this;
        }

        /** Replaces {@link ErrorClassifier#standard()}. */
        public Builder errorClassifier(ErrorClassifier errorClassifier) {
            this.errorClassifier = Objects.requireNonNull(errorClassifier, "errorClassifier");
            return this;
        }

        /**
         * Finds the driver and builds the factory, without connecting.
         *
         * @throws MissingDriverException if the driver cannot be loaded, or none accepts the URL
         * @throws IllegalArgumentException if the URL is not a JDBC URL, or the options contradict each other
         */
        public JdbcConnectionFactory build() {
            return new JdbcConnectionFactory(this);
        }

        private ConnectionOpener opener() {
            Credentials login = new Credentials(username, password);
            if (driverSource == null) {
                if (url == null) {
                    throw new IllegalArgumentException("The url cannot be unset");
                }
                String adapted = Dialects.adaptUrl(url.strip());
                Driver driver = Drivers.find(adapted, driverClassName, classLoader);
                return new ConnectionOpener(driver, adapted, properties, login, credentials);
            }
            if (driverClassName != null || !properties.isEmpty()) {
                throw new IllegalArgumentException(
                        "driverClassName and driver properties go with a URL. Set them on the driver's DataSource itself");
            }
            return new ConnectionOpener(driverSource, login, credentials);
        }

        private SessionOptions sessionOptions() {
            return new SessionOptions(
                    autoCommit,
                    readOnly,
                    isolation == null ? null : isolation.level,
                    catalog,
                    schema,
                    Objects.requireNonNullElse(initSql, ""),
                    testQuery,
                    sessionReset,
                    harmlessRoutines,
                    errorClassifier);
        }

        LiveOptions<Builder> live() {
            return new LiveOptions<>(this, Builder::copy, Builder::sameAs);
        }

        private Builder copy() {
            Builder copy = new Builder().properties(properties);
            copy.url = url;
            copy.driverSource = driverSource;
            copy.username = username;
            copy.password = password;
            copy.driverClassName = driverClassName;
            copy.autoCommit = autoCommit;
            copy.readOnly = readOnly;
            copy.isolation = isolation;
            copy.catalog = catalog;
            copy.schema = schema;
            copy.initSql = initSql;
            copy.testQuery = testQuery;
            copy.sessionReset = sessionReset;
            copy.credentials = credentials;
            copy.harmlessRoutines = harmlessRoutines;
            copy.errorClassifier = errorClassifier;
            copy.nanoClock = nanoClock;
            copy.classLoader = classLoader;
            return copy;
        }

        private boolean sameAs(Builder other) {
            return Arrays.equals(target(), other.target()) && sessionOptions().equals(other.sessionOptions());
        }

        private @Nullable Object[] target() {
            return new Object[] {url, username, password, driverClassName, properties, credentials};
        }

        Builder url(@Nullable String url) {
            this.url = url;
            return this;
        }

        void autoCommitOrDefault(@Nullable Boolean autoCommit) {
            this.autoCommit = autoCommit;
        }

        void readOnlyOrDefault(@Nullable Boolean readOnly) {
            this.readOnly = readOnly;
        }

        void replaceProperties(Map<String, String> all) {
            properties.clear();
            properties(all);
        }

        Map<String, String> copyOfProperties() {
            return new LinkedHashMap<>(properties);
        }

        Set<String> copyOfHarmlessRoutines() {
            return new LinkedHashSet<>(harmlessRoutines);
        }

        void nanoClock(LongSupplier nanoClock) {
            this.nanoClock = nanoClock;
        }

        private static @Nullable String text(@Nullable String value) {
            return value == null || value.isBlank() ? null : value.strip();
        }
    }
}
