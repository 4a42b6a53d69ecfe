package io.cpool.boot.internal.replicas;

import static io.cpool.boot.internal.replicas.Reads.jdbc;
import static io.cpool.boot.internal.replicas.Reads.soon;
import static io.cpool.boot.internal.replicas.Reads.transaction;

import io.cpool.testing.Cluster;
import io.cpool.testing.TestServer;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.springframework.context.ApplicationContext;

/** Clients that each count a row of their own up, and check that a read of any row shows its last commit. */
final class Traffic implements AutoCloseable {
    private static final int CLIENTS = 8;

    final Queue<String> stale = new ConcurrentLinkedQueue<>();
    final Queue<RuntimeException> failures = new ConcurrentLinkedQueue<>();

    private final ApplicationContext context;
    private final Cluster cluster;
    private final long firstId;
    private final AtomicLongArray committed = new AtomicLongArray(CLIENTS);
    private final Map<Integer, AtomicLong> readsByPort = new ConcurrentHashMap<>();
    private final ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    private final AtomicLong writing = new AtomicLong();
    private volatile boolean writes = true;

    Traffic(ApplicationContext context, Cluster cluster, long firstId, long seed) {
        this.context = context;
        this.cluster = cluster;
        this.firstId = firstId;
        for (int i = 0; i < CLIENTS; i++) {
            jdbc(context).update("INSERT INTO note VALUES (?, 0)", firstId + i);
        }
        for (int i = 0; i < CLIENTS; i++) {
            int client = i;
            clients.execute(() -> run(client, new Random(seed + client)));
        }
    }

    private void run(int client, Random random) {
        while (!clients.isShutdown()) {
            try {
                if (random.nextInt(8) == 0) {
                    write(client, random.nextInt(3));
                }
                read(random.nextBoolean() ? client : random.nextInt(CLIENTS));
            } catch (RuntimeException e) {
                failures.add(e);
            }
        }
    }

    private void write(int client, int how) {
        long next = committed.get(client) + 1;
        Runnable update = () -> jdbc(context).update("UPDATE note SET n = ? WHERE id = ?", next, firstId + client);
        Runnable publish = () -> committed.set(client, next);
        writing.incrementAndGet();
        try {
            if (writes && how == 0) {
                update.run();
                publish.run();
            } else if (writes) {
                transaction(context, false).executeWithoutResult(status -> {
                    update.run();
                    if (how == 2) { // Others learn of it while its connection is still borrowed.
                        jdbc(context).execute("COMMIT");
                        publish.run();
                    }
                });
                publish.run();
            }
        } finally {
            writing.decrementAndGet();
        }
    }

    private void read(int row) {
        long expected = committed.get(row);
        String sql = "SELECT coalesce(max(n), -1), %s FROM note WHERE id = ?".formatted(cluster.portSql());
        List<Long> found = transaction(context, true)
                .execute(status -> jdbc(context)
                        .queryForObject(sql, (rows, i) -> List.of(rows.getLong(1), rows.getLong(2)), firstId + row));
        if (found.get(0) < expected) {
            stale.add("port %d showed %d after %d".formatted(found.get(1), found.get(0), expected));
        }
        reads(found.get(1).intValue()).incrementAndGet();
    }

    private AtomicLong reads(int port) {
        return readsByPort.computeIfAbsent(port, unused -> new AtomicLong());
    }

    long readsOn(TestServer server) {
        return reads(server.port()).get();
    }

    /** Waits until this server has answered a good many more reads. */
    void awaitReadsOn(TestServer server) {
        long before = readsOn(server);
        soon().until(() -> readsOn(server) >= before + 150);
    }

    void stopWrites() {
        writes = false;
        soon().until(() -> writing.get() == 0);
    }

    @Override
    public void close() {
        clients.shutdown();
        soon().until(clients::isTerminated);
    }
}
