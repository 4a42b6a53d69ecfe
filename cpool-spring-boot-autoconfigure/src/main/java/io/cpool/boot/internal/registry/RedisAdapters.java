package io.cpool.boot.internal.registry;

import io.cpool.adapter.jedis.JedisConnectionFactory;
import io.cpool.boot.internal.properties.CpoolConfigurationException;
import io.cpool.boot.internal.properties.RedisProperties;
import java.util.Objects;

/** Builds the adapter of a {@code cpool.pools.<name>.redis} pool. It is loaded only when Jedis is present. */
final class RedisAdapters {

    private RedisAdapters() {}

    static JedisConnectionFactory redisAdapter(PoolFactory factory, String name) {
        RedisProperties redis = factory.propertiesOf(name).getRedis();
        try {
            JedisConnectionFactory.Builder builder = JedisConnectionFactory.builder(
                            Objects.requireNonNullElse(redis.url(), ""))
                    .username(redis.username())
                    .password(redis.password())
                    .clientName(redis.clientName())
                    .readTimeout(redis.readTimeout());
            Integer database = redis.database();
            if (database != null) {
                builder.database(database);
            }
            return builder.build();
        } catch (IllegalArgumentException e) {
            String prefix = "cpool.pools." + name + ".redis";
            throw new CpoolConfigurationException(
                    prefix + " cannot be used: " + e.getMessage() + ".",
                    "Correct " + prefix + ".url or the keys beside it.",
                    e);
        }
    }
}
