package io.cpool.adapter.jedis;

import static io.cpool.internal.text.Timeouts.millis;

import io.cpool.ConnectionFactory;
import io.cpool.PoolPolicy;
import io.cpool.adapter.jedis.internal.LoginFailures;
import io.cpool.adapter.jedis.internal.PooledJedis;
import io.cpool.adapter.jedis.internal.RedisUrl;
import io.cpool.adapter.jedis.internal.Role;
import io.cpool.internal.failover.Failovers;
import io.cpool.internal.failover.Patience;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.LongSupplier;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisProtocol;

/**
 * Pools Jedis connections to one Redis server. Each borrower finds the connection as a new one would be: what the
 * previous borrower left is undone, or the connection is replaced.
 *
 * <p>Each borrow has a client of its own. Closing it, or its entry, gives the connection back.
 */
public final class JedisConnectionFactory implements ConnectionFactory<Jedis> {
    private final HostAndPort address;
    private final JedisClientConfig config;
    private final Failovers failovers;
    private final Patience patience = new Patience();
    private volatile PoolPolicy policy = PoolPolicy.builder().build();

    /**
     * Takes a URL of the form {@code redis://user:password@host:6379/0}, or {@code rediss://} for TLS. Only the host is
     * required.
     *
     * @throws IllegalArgumentException if the URL has another form
     * @throws IllegalStateException if Jedis is older than 7.0
     */
    public JedisConnectionFactory(String url) {
        this(builder(url));
    }

    /**
     * Takes Jedis's own settings, such as a trust store or a provider of credentials.
     *
     * @throws IllegalArgumentException if they ask for RESP3
     * @throws IllegalStateException if Jedis is older than 7.0
     */
    public JedisConnectionFactory(HostAndPort address, JedisClientConfig config) {
        this(address, config, System::nanoTime);
    }

    JedisConnectionFactory(HostAndPort address, JedisClientConfig config, LongSupplier nanoClock) {
        requireJedis7();
        this.address = Objects.requireNonNull(address, "address");
        this.config = Objects.requireNonNull(config, "config");
        failovers = new Failovers(nanoClock);
        // A Jedis that is given its Connection decodes every reply as RESP2.
        if (config.getRedisProtocol() == RedisProtocol.RESP3) {
            throw new IllegalArgumentException("The adapter speaks RESP2: leave the protocol unset");
        }
    }

    private JedisConnectionFactory(Builder builder) {
        this(new HostAndPort(builder.url.host(), builder.url.port()), builder.toConfig());
    }

    /** Starts from a URL, as {@link #JedisConnectionFactory(String)} does. */
    public static Builder builder(String url) {
        requireJedis7();
        return new Builder(RedisUrl.parse(Objects.requireNonNull(url, "url")));
    }

    /** An older one would fail only later, on the pool's threads. */
    private static void requireJedis7() {
        try {
            var unused = Connection.class.getMethod("forceDisconnect");
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("The Redis adapter needs Jedis 7.0 or newer, but found an older one", e);
        }
    }

    @Override
    public void configure(PoolPolicy policy) {
        this.policy = policy;
    }

    @Override
    public Jedis create() throws IOException {
        try (Patience.Attempt attempt = patience.begin()) {
            int limit = attempt.limit(millis(policy.createTimeout()));
            Jedis jedis = PooledJedis.open(address, config, new Role(failovers), limit);
            attempt.succeeded();
            return jedis;
        } catch (RuntimeException e) {
            throw LoginFailures.masked(e, config);
        }
    }

    @Override
    public boolean isPermanent(Throwable createFailure) {
        return LoginFailures.isPermanent(createFailure);
    }

    /** A refused login is permanent, so any other failure counts as one. */
    @Override
    public boolean isOutage(Throwable createFailure) {
        return true;
    }

    @Override
    public boolean validate(Jedis jedis) {
        return !pooled(jedis).isOutdated() && pooled(jedis).answers();
    }

    @Override
    public boolean isBroken(Jedis jedis) {
        // Unfinished work goes to reset first, which lets a pipeline run.
        return jedis.isBroken() || (pooled(jedis).isOutdated() && !hasUnfinishedWork(jedis));
    }

    @Override
    public boolean reportsBreakage() {
        return true;
    }

    @Override
    public boolean hasUnfinishedWork(Jedis jedis) {
        return pooled(jedis).hasUnfinishedWork();
    }

    @Override
    public void reset(Jedis jedis) {
        pooled(jedis).undoBorrow(millis(policy.validationTimeout()));
    }

    /** Closes the socket and sends nothing, so it never waits, and serves as {@link #abort} too. */
    @Override
    public void close(Jedis jedis) throws IOException {
        jedis.getConnection().forceDisconnect();
    }

    /** Shows the server's address, and nothing of the login. */
    @Override
    public String toString() {
        return "JedisConnectionFactory[" + address + "]";
    }

    private static PooledJedis pooled(Jedis jedis) {
        if (jedis instanceof PooledJedis ours) {
            return ours;
        }
        throw new IllegalArgumentException("This client was not made by a JedisConnectionFactory");
    }

    /** Settings beside the URL. Each takes precedence over it; a null or empty text leaves the setting unset. */
    public static final class Builder {
        private final RedisUrl url;
        private @Nullable String username;
        private @Nullable String password;
        private @Nullable String clientName;
        private int database;
        private Duration readTimeout = Duration.ofSeconds(2);

        private Builder(RedisUrl url) {
            this.url = url;
            database = url.database();
        }

        /** The ACL user to log in as. */
        public Builder username(@Nullable String username) {
            this.username = orNull(username);
            return this;
        }

        /** The password, used exactly as given. */
        public Builder password(@Nullable String password) {
            this.password = orNull(password);
            return this;
        }

        /** The database that each borrow starts in. */
        public Builder database(int database) {
            if (database < 0) {
                throw new IllegalArgumentException("The database must be 0 or more, not " + database);
            }
            this.database = database;
            return this;
        }

        /** The name that {@code CLIENT LIST} shows. */
        public Builder clientName(@Nullable String clientName) {
            if (clientName != null && !clientName.matches("[!-~]*")) {
                throw new IllegalArgumentException("The client name must be ASCII, with no spaces");
            }
            this.clientName = orNull(clientName);
            return this;
        }

        /** How long a command waits for its reply, blocking commands aside. The default is 2 s, and 0 is no limit. */
        public Builder readTimeout(Duration readTimeout) {
            if (readTimeout.isNegative()) {
                throw new IllegalArgumentException("The read timeout must be 0 or more");
            }
            this.readTimeout = readTimeout;
            return this;
        }

        /** Returns the adapter, which connects only when its pool does. */
        public JedisConnectionFactory build() {
            return new JedisConnectionFactory(this);
        }

        @SuppressWarnings("deprecation") // SslOptions would not use the JVM's default SSLContext.
        private JedisClientConfig toConfig() {
            String user = username != null ? username : url.user();
            String secret = password != null ? password : url.password();
            var config = DefaultJedisClientConfig.builder()
                    .user(user)
                    // Without a password Jedis skips the login, and would run as the default user.
                    .password(user != null && secret == null ? "" : secret)
                    .database(database)
                    .clientName(clientName)
                    .connectionTimeoutMillis(0)
                    .socketTimeoutMillis(millis(readTimeout));
            if (url.tls()) {
                // Jedis 7 would accept a certificate for any host.
                var checkHost = new SSLParameters();
                checkHost.setEndpointIdentificationAlgorithm("HTTPS");
                config.ssl(true).sslParameters(checkHost);
            }
            return config.build();
        }

        private static @Nullable String orNull(@Nullable String text) {
            return text == null || text.isEmpty() ? null : text;
        }
    }
}
