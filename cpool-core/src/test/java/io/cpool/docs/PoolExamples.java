package io.cpool.docs;

import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolPolicy;
import io.cpool.SingleConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The examples of the manual's pages about the pool. */
@SuppressWarnings("unused")
final class PoolExamples {

    void use() throws IOException {
        try (var pool = new ConnectionPool<>(new LineAdapter("localhost", 7000))) {
            String reply = pool.call(client -> client.ask("TIME"));

            try (PoolEntry<LineClient> entry = pool.borrow()) {
                entry.resource().ask("SET greeting hello");
            }
        }
    }

    void drop(ConnectionPool<LineClient> pool) throws IOException {
        PoolEntry<LineClient> entry = pool.borrow();
        try {
            entry.resource().ask("COUNT visits");
        } catch (IOException e) {
            entry.drop();
            throw e;
        } finally {
            entry.close(); // does nothing after a drop
        }
    }

    void async(ConnectionPool<LineClient> pool) {
        CompletableFuture<String> greeting = pool.callAsync(client -> client.ask("GET greeting"));
    }

    void single() throws IOException {
        try (var jobs = new SingleConnection<>(new LineAdapter("localhost", 7000))) {
            while (!Thread.currentThread().isInterrupted()) {
                System.out.println(jobs.get().ask("NEXT job"));
            }
        }
    }

    void policy() {
        PoolPolicy policy = PoolPolicy.builder()
                .maximumPoolSize(20)
                .connectionTimeout(Duration.ofSeconds(3))
                .build();
    }

    void orderedTimes() {
        PoolPolicy policy = PoolPolicy.builder()
                .keepaliveTime(Duration.ofMinutes(1))
                .idleTimeout(Duration.ofMinutes(3))
                .maxLifetime(Duration.ofMinutes(4))
                .build();
    }

    void resize(ConnectionPool<LineClient> pool) {
        pool.reconfigure(pool.policy().toBuilder().maximumPoolSize(30).build());
    }
}
