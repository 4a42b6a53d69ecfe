package io.cpool.docs;

import io.cpool.ConnectionPool;
import io.cpool.adapter.jedis.JedisConnectionFactory;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.SslOptions;

/** The examples of the manual's page about Redis. */
@SuppressWarnings("unused")
final class RedisExamples {

    void use() {
        try (var redis = new ConnectionPool<>(new JedisConnectionFactory("redis://localhost:6379/0"))) {
            long visits = redis.call(jedis -> jedis.incr("visits"));
        }
    }

    void config(SslOptions trust) {
        var adapter = new JedisConnectionFactory(
                new HostAndPort("cache.example.com", 6379),
                DefaultJedisClientConfig.builder().sslOptions(trust).build());
    }
}
