package io.cpool.boot.internal.properties;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * {@code cpool.pools.<name>.redis.*}.
 *
 * @param url Redis URL, such as redis://localhost:6379/0, or rediss:// for TLS. Setting it declares a pool of Jedis connections.
 * @param username ACL user to log in as. By default, the URL's.
 * @param password Password, used exactly as given. By default, the URL's.
 * @param database Database that each borrow starts in. By default, the URL's, or 0.
 * @param clientName Name that CLIENT LIST shows for each connection.
 * @param readTimeout How long a command waits for its reply, blocking commands aside. 0 is no limit.
 */
public record RedisProperties(
        @Nullable String url,
        @Nullable String username,
        @Nullable String password,
        @Nullable Integer database,
        @Nullable String clientName,
        @DefaultValue("2s") Duration readTimeout) {

    /** Shows no value, since the URL may hold a password too. */
    @Override
    public String toString() {
        return "RedisProperties";
    }
}
