package io.cpool.benchmarks.keyed;

import io.cpool.KeyedConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.benchmarks.workloads.Paired;
import io.cpool.benchmarks.workloads.Quartiles;
import io.cpool.benchmarks.workloads.Window;
import io.cpool.jdbc.JdbcConnectionFactory;
import io.cpool.testing.TestServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Busy keys that compete for a small total, on a server whose logins are dear. */
final class SharedPlaces {
    private static final int KEYS = 8;
    private static final int TOTAL = 16;
    private static final int THREADS = 64;

    private SharedPlaces() {}

    /** Returns the throughput where any key may have 10 connections, over that where each has its share for a ceiling. */
    static double overFixedShares() throws InterruptedException {
        try (TestServer server = TestServer.launch(TestServer.Kind.POSTGRESQL);
                var shared = pool(server, 10);
                var fixed = pool(server, TOTAL / KEYS)) {
            List<List<Window>> windows = Paired.run(
                    List.of(query(shared), query(fixed)), THREADS, 3, 11, Duration.ofSeconds(1), (window, pool) -> {});
            return Quartiles.of(windows.get(0), windows.get(1)).median();
        }
    }

    private static KeyedConnectionPool<Integer, Connection> pool(TestServer server, int perKey) {
        return KeyedConnectionPool.builder(
                        (Integer key) -> new JdbcConnectionFactory(server.jdbcUrl(), server.user(), server.password()))
                .policy(PoolPolicy.builder().maximumPoolSize(perKey).build())
                .maximumTotal(TOTAL)
                .build();
    }

    private static Paired.Request query(KeyedConnectionPool<Integer, Connection> pool) {
        return (number, window) -> pool.run(ThreadLocalRandom.current().nextInt(KEYS), connection -> {
            try (PreparedStatement statement = connection.prepareStatement("SELECT 1");
                    ResultSet row = statement.executeQuery()) {
                if (!row.next()) {
                    throw new SQLException("no answer");
                }
            }
        });
    }
}
