package io.cpool.benchmarks.adapters;

import io.cpool.ConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.adapter.jedis.JedisConnectionFactory;
import io.cpool.testing.TestServer;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;

/** One GET for each borrow. JedisPool is on its defaults, and cpool has the same 8 connections. */
final class RedisCase {
    private static final int CONNECTIONS = 8;
    private static final String KEY = "greeting";
    private static final String VALUE = "grüß dich";

    private RedisCase() {}

    @SuppressWarnings("deprecation") // Jedis deprecates JedisPool, which is still what pools a Jedis.
    static Comparison measure(int threads) throws InterruptedException {
        try (TestServer server = TestServer.launch(TestServer.Kind.REDIS);
                var rival = new JedisPool(server.host(), server.port(), server.user(), server.password());
                var pool = ConnectionPool.builder(
                                JedisConnectionFactory.builder("redis://" + server.host() + ":" + server.port())
                                        .password(server.password())
                                        .build())
                        .policy(PoolPolicy.builder()
                                .maximumPoolSize(CONNECTIONS)
                                .build())
                        .build()) {
            pool.run(jedis -> jedis.set(KEY, VALUE));
            return Comparison.of(
                    (number, window) -> {
                        long asked = System.nanoTime();
                        pool.run(jedis -> {
                            window.waitedSince(asked);
                            get(jedis);
                        });
                    },
                    (number, window) -> {
                        long asked = System.nanoTime();
                        try (Jedis jedis = rival.getResource()) {
                            window.waitedSince(asked);
                            get(jedis);
                        }
                    },
                    threads);
        }
    }

    private static void get(Jedis jedis) {
        if (!VALUE.equals(jedis.get(KEY))) {
            throw new IllegalStateException("A wrong reply");
        }
    }
}
