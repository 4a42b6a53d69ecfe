package io.cpool.jdbc.internal.connect;

import io.cpool.internal.failover.Patience;
import io.cpool.internal.text.Secrets;
import io.cpool.jdbc.Credentials;
import io.cpool.jdbc.internal.dialect.Dialects;
import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.Handshake;
import io.cpool.jdbc.internal.dialect.base.RawConnections;
import io.cpool.jdbc.internal.options.JdbcOptions;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens the driver's connections, with a time limit on the handshake. */
public final class ConnectionOpener {
    /** Empty with a DataSource. */
    final String url;

    private final @Nullable DataSource source;
    private final @Nullable Driver driver;
    private final @Nullable Supplier<Credentials> credentials;
    private final Properties properties = new Properties();
    private final Patience patience = new Patience();

    /** What is done with a new connection while the time limit still holds. */
    public interface SetUp<R> {
        /** If limited, the connection has a network timeout that is not the user's, and is lifted afterwards. */
        R run(Connection raw, boolean limited) throws SQLException;
    }

    /** Finds the driver, or throws if the options name no database or contradict each other. */
    public static ConnectionOpener of(JdbcOptions options) {
        DataSource source = options.get(JdbcOptions.DRIVER_SOURCE);
        String driverClassName = options.get(JdbcOptions.DRIVER_CLASS_NAME);
        Map<String, String> properties = options.require(JdbcOptions.PROPERTIES);
        String url = options.get(JdbcOptions.URL);
        if (source == null && url == null) {
            throw new IllegalArgumentException("The url cannot be unset");
        } else if (source != null && url != null) {
            throw new IllegalArgumentException("It connects through a driver's DataSource, and takes no url");
        } else if (source != null && (driverClassName != null || !properties.isEmpty())) {
            throw new IllegalArgumentException(
                    "driverClassName and driver properties go with a URL. Set them on the driver's DataSource itself");
        }
        String adapted = url == null ? "" : Dialects.adaptUrl(url.strip());
        Driver driver = source == null ? Drivers.find(adapted, driverClassName, options.driverLoader()) : null;
        var opener = new ConnectionOpener(source, driver, adapted, properties, options.get(JdbcOptions.CREDENTIALS));
        put(opener.properties, new Credentials(options.get(JdbcOptions.USERNAME), options.get(JdbcOptions.PASSWORD)));
        return opener;
    }

    private ConnectionOpener(
            @Nullable DataSource source,
            @Nullable Driver driver,
            String url,
            Map<?, ?> properties,
            @Nullable Supplier<Credentials> credentials) {
        this.source = source;
        this.driver = driver;
        this.url = url;
        this.credentials = credentials;
        this.properties.putAll(properties);
    }

    /** Returns an opener for the same database that skips H2's INIT script, which may not bear repeating. */
    ConnectionOpener withoutInit() {
        String plain = url.replaceFirst("(?is);INIT=(?:\\\\.|[^;])*+", "");
        ConnectionOpener copy = new ConnectionOpener(source, driver, plain, properties, credentials);
        copy.properties.remove("INIT");
        return copy;
    }

    /** Says whether connections come from a DataSource that is not a known driver's, and so may have run anything. */
    public boolean hasForeignDataSource() {
        return source != null && !dialect().isDriver(source.getClass().getName());
    }

    /** Names the database for the log, without the URL's options. */
    public String address() {
        return source != null
                ? "the database of a " + source.getClass().getName()
                : Secrets.maskUrl(url).replaceFirst("(?s)[?;].*", "");
    }

    private Dialect dialect() {
        return Dialects.ofDriver(source != null ? source : Objects.requireNonNull(driver));
    }

    /** Connects and runs the set-up. Whatever fails, no connection stays open and no password shows. */
    public <R> R open(int timeoutMillis, SetUp<R> setUp) throws SQLException {
        Properties login = new Properties();
        login.putAll(properties);
        try {
            if (credentials != null) {
                put(login, Objects.requireNonNull(credentials.get(), "The credentials supplier returned null"));
            }
            return open(login, timeoutMillis, setUp);
        } catch (SQLException | IOException | RuntimeException e) {
            throw new Secrets(url, login).maskSql(e);
        }
    }

    private <R> R open(Properties login, int timeoutMillis, SetUp<R> setUp) throws SQLException, IOException {
        Dialect dialect = dialect();
        boolean byDialect;
        Connection raw;
        try (Patience.Attempt attempt = patience.begin()) {
            int limit = attempt.limit(timeoutMillis);
            byDialect = driver != null && dialect.limitHandshake(new Handshake(driver, url, login, limit));
            raw = Objects.requireNonNull(callDriver(login), "The driver returned no connection");
            attempt.succeeded();
        }
        try {
            if (byDialect) {
                dialect.limitReads(raw, timeoutMillis);
            }
            boolean byJdbc = !byDialect && RawConnections.limitReads(raw, timeoutMillis);
            R opened = setUp.run(raw, byDialect || byJdbc);
            if (byDialect) {
                dialect.limitReads(raw, 0);
            } else if (byJdbc) {
                raw.setNetworkTimeout(Runnable::run, 0);
            }
            return opened;
        } catch (SQLException | IOException | RuntimeException | Error e) {
            try {
                RawConnections.abort(raw, dialect);
            } catch (SQLException | RuntimeException again) {
                e.addSuppressed(again);
            }
            throw e;
        }
    }

    /** Masks the configured secrets in the failure of a probe or a clean-up, which may repeat the set-up. */
    public SQLException maskSecrets(SQLException failure) {
        return new Secrets(url, properties).maskSql(failure);
    }

    private Connection callDriver(Properties login) throws SQLException {
        if (source == null) {
            return Objects.requireNonNull(driver).connect(url, login);
        }
        return login.isEmpty()
                ? source.getConnection()
                : source.getConnection(login.getProperty("user"), login.getProperty("password"));
    }

    private static void put(Properties login, Credentials credentials) {
        if (credentials.username() != null) {
            login.setProperty("user", credentials.username());
        }
        if (credentials.password() != null) {
            login.setProperty("password", credentials.password());
        }
    }
}
