package io.cpool.jdbc;

import io.cpool.ConnectionFactory;
import io.cpool.PoolPolicy;
import io.cpool.jdbc.internal.dialect.Dialects;
import io.cpool.jdbc.internal.handle.ConnectionHandle;
import io.cpool.jdbc.internal.lifecycle.ConnectionLifecycle;
import io.cpool.jdbc.internal.options.JdbcOptions;
import io.cpool.jdbc.internal.session.Pins;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The adapter for JDBC, from a URL or a driver's {@link DataSource}.
 *
 * <p>Each borrower gets a clean connection: on return, unfinished work is rolled back, open statements are closed, and
 * what setters or SQL changed in the session is undone. The {@code Connection} is new for each borrow and dead
 * afterwards. Closing it, or its entry, gives it back.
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
        lifecycle = new ConnectionLifecycle(builder.options, builder.nanoClock);
    }

    /**
     * For the Spring Boot starter.
     *
     * @hidden
     */
    @SuppressWarnings("InvalidBlockTag") // Javadoc knows the tag, and leaves the method out.
    public static JdbcConnectionFactory withOptions(JdbcOptions options) {
        return new Builder(options).build();
    }

    /** Starts a factory that connects to a URL. */
    public static Builder builder(String url) {
        return new Builder(JdbcOptions.defaults()).set(JdbcOptions.URL, Objects.requireNonNull(url, "url"));
    }

    /** Starts a factory that connects through a driver's own, unpooled DataSource. */
    public static Builder builder(DataSource driverSource) {
        Objects.requireNonNull(driverSource, "driverSource");
        return new Builder(JdbcOptions.defaults()).set(JdbcOptions.DRIVER_SOURCE, driverSource);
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
    public boolean keepsData() {
        return lifecycle.keepsDatabase();
    }

    @Override
    public boolean hasUnfinishedWork(Connection connection) {
        return handle(connection).session.hasUnfinishedWork();
    }

    /** Tells whether a statement runs or a transaction is open, with the last statement's text but not its literals. */
    @Override
    public String describe(Connection connection) {
        return Pins.describe(handle(connection).session);
    }

    /**
     * Undoes what the borrower left behind. That costs no round trip if there is nothing, and waits for no longer than the
     * validation timeout.
     */
    @Override
    public void reset(Connection connection) throws SQLException {
        lifecycle.reset(handle(connection));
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

    /** Returns how many borrowers have kept their connection for this reason, in spite of {@link Builder#shareIdle}. */
    public long pinCount(Pin reason) {
        return lifecycle.pinCount(reason);
    }

    /** Lets go of an in-memory database. Connections that a pool holds are the pool's to close. */
    @Override
    public void close() {
        lifecycle.releaseInMemoryDatabase();
    }

    /** Opens later connections with these options, or throws and changes nothing. */
    void switchTo(JdbcOptions options) {
        lifecycle.switchTo(options);
    }

    private static ConnectionHandle handle(Connection connection) {
        if (connection instanceof ConnectionHandle handle) {
            return handle;
        }
        throw new IllegalArgumentException("The connection does not come from a JdbcConnectionFactory");
    }

    /** The options of a factory. Null or blank text leaves an option unset, and so with the driver's own default. */
    public static final class Builder {
        private JdbcOptions options;
        private LongSupplier nanoClock = System::nanoTime;

        private Builder(JdbcOptions options) {
            this.options = options;
        }

        /** Sets the user to log in as. */
        public Builder username(@Nullable String username) {
            return set(JdbcOptions.USERNAME, username);
        }

        /** Sets the password, which is used exactly as given. */
        public Builder password(@Nullable String password) {
            return set(JdbcOptions.PASSWORD, password);
        }

        /** Sets a supplier that is asked at each connect, on a pool thread, and outranks username and password. */
        public Builder credentials(@Nullable Supplier<Credentials> credentials) {
            return set(JdbcOptions.CREDENTIALS, credentials);
        }

        /** Names the driver's class, for a driver that does not register itself or when two accept the URL. */
        public Builder driverClassName(@Nullable String driverClassName) {
            return set(JdbcOptions.DRIVER_CLASS_NAME, driverClassName);
        }

        /** Adds a property that is passed to the driver with the URL. */
        public Builder property(String name, String value) {
            return properties(Collections.singletonMap(name, value));
        }

        /** Adds properties that are passed to the driver with the URL. */
        public Builder properties(Map<String, String> properties) {
            options = options.plusProperties(properties);
            return this;
        }

        /** Sets the auto-commit mode that each borrow starts in. */
        public Builder autoCommit(boolean autoCommit) {
            return set(JdbcOptions.AUTO_COMMIT, autoCommit);
        }

        /** Sets whether each borrow starts read-only. */
        public Builder readOnly(boolean readOnly) {
            return set(JdbcOptions.READ_ONLY, readOnly);
        }

        /** Sets the transaction isolation that each borrow starts with. */
        public Builder isolation(@Nullable Isolation isolation) {
            return set(JdbcOptions.ISOLATION, isolation);
        }

        /** Sets the catalog that each borrow starts in. */
        public Builder catalog(@Nullable String catalog) {
            return set(JdbcOptions.CATALOG, catalog);
        }

        /** Sets the schema that each borrow starts in. */
        public Builder schema(@Nullable String schema) {
            return set(JdbcOptions.SCHEMA, schema);
        }

        /**
         * Sets SQL that is run and committed on each new connection. If it does more than make settings, it is run
         * again after each full reset.
         */
        public Builder initSql(@Nullable String initSql) {
            return set(JdbcOptions.INIT_SQL, initSql);
        }

        /** Sets a query to probe with, in place of {@link Connection#isValid}. */
        public Builder testQuery(@Nullable String testQuery) {
            return set(JdbcOptions.TEST_QUERY, testQuery);
        }

        /** Sets when session state is undone on return. The default is {@link SessionReset#AUTO}. */
        public Builder sessionReset(SessionReset sessionReset) {
            return set(JdbcOptions.SESSION_RESET, sessionReset);
        }

        /**
         * Names the functions and procedures that leave nothing in the session, so that calling them costs no reset.
         * Letter case is ignored, a name without a schema stands for every schema, and {@code *} for every routine.
         *
         * @throws IllegalArgumentException if an entry is not one name
         */
        public Builder harmlessRoutines(Collection<String> names) {
            return set(JdbcOptions.HARMLESS_ROUTINES, new LinkedHashSet<>(names));
        }

        /**
         * Has a DataSource's connections hold a server connection only while they need one. Each gives it back between
         * transactions and statements, and so may time out in the middle of its work. It is off by default.
         */
        public Builder shareIdle(boolean shareIdle) {
            return set(JdbcOptions.SHARE_IDLE, shareIdle);
        }

        /** Replaces {@link ErrorClassifier#standard()}. */
        public Builder errorClassifier(ErrorClassifier errorClassifier) {
            return set(JdbcOptions.ERROR_CLASSIFIER, errorClassifier);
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

        void nanoClock(LongSupplier nanoClock) {
            this.nanoClock = nanoClock;
        }

        private <V> Builder set(JdbcOptions.Option<V> option, @Nullable V value) {
            options = options.with(option, value);
            return this;
        }
    }
}
