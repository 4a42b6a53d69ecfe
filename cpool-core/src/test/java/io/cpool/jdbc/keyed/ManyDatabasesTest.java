package io.cpool.jdbc.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.KeyedConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.fixture.Threads;
import io.cpool.jdbc.JdbcConnectionFactory;
import io.cpool.jdbc.KeyedDataSource;
import io.cpool.testing.TestServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** More tenants than a PostgreSQL on its default {@code max_connections} has room for. */
class ManyDatabasesTest {
    private static final int DATABASES = 200;
    private static final int TOTAL = 90;
    private static final int CLIENTS = 40;
    private static final int HOT_TENANTS = 20;
    private static final int ROAMING_CLIENTS = 4;
    private static final int WARM_ROUNDS = 5;
    private static final int THREAD_LIMIT = 30;

    /** What 100 leaves after 3 reserved places. The role has it too, since a container's limit cannot be lowered. */
    private static final int SERVER_LIMIT = 97;

    /** The timer and the starter, which do not come from the thread factory. */
    private static final int OWN_THREADS = 2;

    private final ThreadLocal<String> tenant = new ThreadLocal<>();
    private final Set<String> served = ConcurrentHashMap.newKeySet();
    private final AtomicInteger threads = new AtomicInteger(OWN_THREADS);
    private final AtomicInteger nextTenant = new AtomicInteger();
    private final AtomicInteger mostThreads = new AtomicInteger();

    @Test
    @Timeout(value = 5, unit = TimeUnit.MINUTES)
    void everyTenantIsServedFromItsOwnDatabaseByFewThreads() throws SQLException {
        try (TestServer server = TestServer.launch(TestServer.Kind.POSTGRESQL)) {
            server.execute("ALTER SYSTEM SET max_connections = 100");
            server.restart();
            long start = System.nanoTime();
            createDatabases(server);
            long created = System.nanoTime();
            try (var pool = poolOn(server)) {
                KeyedDataSource source = KeyedDataSource.of(pool, tenant::get);
                onEachClient(client -> {
                    for (int i = client; i < DATABASES; i += CLIENTS) {
                        serve(source, i);
                    }
                });
                // Each connect in the first rush had a worker, which lingers for 10 s after its last task.
                // Wait only until the count is under the limit: a worker is added only if none is idle.
                long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(40);
                do {
                    steadyTraffic(source);
                } while (threads.get() >= THREAD_LIMIT && System.nanoTime() - deadline < 0);
                int mostWhileCold = mostThreads.getAndSet(threads.get());
                for (int round = 0; round < WARM_ROUNDS; round++) {
                    steadyTraffic(source);
                }
                System.out.printf(
                        "%d databases made in %d ms, %d served in %d ms. Most threads: %d cold, %d warm. %s%n",
                        DATABASES,
                        TimeUnit.NANOSECONDS.toMillis(created - start),
                        served.size(),
                        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - created),
                        mostWhileCold,
                        mostThreads.get(),
                        pool.stats());
                assertThat(served).hasSize(DATABASES);
                assertThat(pool.stats().createFailures()).isZero();
                assertThat(pool.stats().total()).isLessThanOrEqualTo(TOTAL);
                assertThat(mostThreads).hasValueBetween(OWN_THREADS + 1, THREAD_LIMIT - 1);
            }
            dropDatabases(server);
        }
    }

    /** Most clients ask for the hot tenants. A few go round all the tenants, so connections keep changing places. */
    private void steadyTraffic(KeyedDataSource source) {
        onEachClient(client -> {
            boolean roams = client < ROAMING_CLIENTS;
            for (int i = 0; i < (roams ? 3 : 50); i++) {
                serve(source, roams ? nextTenant.getAndIncrement() % DATABASES : client % HOT_TENANTS);
            }
        });
    }

    private static void createDatabases(TestServer server) throws SQLException {
        server.execute(
                "CREATE ROLE app LOGIN CONNECTION LIMIT %d PASSWORD '%s'".formatted(SERVER_LIMIT, server.password()));
        server.execute(IntStream.range(0, DATABASES)
                .mapToObj(i -> "CREATE DATABASE tenant_" + i + " TEMPLATE template0 STRATEGY FILE_COPY")
                .toArray(String[]::new));
    }

    /** They are 60,000 files, which closing the server would delete one at a time. */
    private static void dropDatabases(TestServer server) {
        onEachClient(client -> server.execute(IntStream.iterate(client, i -> i < DATABASES, i -> i + CLIENTS)
                .mapToObj(i -> "DROP DATABASE tenant_" + i)
                .toArray(String[]::new)));
    }

    private KeyedConnectionPool<String, Connection> poolOn(TestServer server) {
        String url = "jdbc:postgresql://" + server.host() + ":" + server.port() + "/";
        return KeyedConnectionPool.<String, Connection>builder(
                        database -> new JdbcConnectionFactory(url + database, "app", server.password()))
                .policy(PoolPolicy.builder().maximumPoolSize(4).build())
                .maximumTotal(TOTAL)
                .threadFactory(this::countedThread)
                .build();
    }

    private Thread countedThread(Runnable work) {
        return Threads.create("tenants", () -> {
            mostThreads.accumulateAndGet(threads.incrementAndGet(), Math::max);
            try {
                work.run();
            } finally {
                threads.decrementAndGet();
            }
        });
    }

    private void serve(KeyedDataSource source, int number) throws SQLException {
        String database = "tenant_" + number;
        tenant.set(database);
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT current_database()")) {
            assertThat(row.next()).isTrue();
            assertThat(row.getString(1)).isEqualTo(database);
            served.add(database);
        } finally {
            tenant.remove();
        }
    }

    private static void onEachClient(Client work) {
        List<CompletableFuture<Boolean>> clients = IntStream.range(0, CLIENTS)
                .mapToObj(client -> Threads.spawn("client-" + client, () -> {
                    work.run(client);
                    return true;
                }))
                .toList();
        clients.forEach(CompletableFuture::join);
    }

    private interface Client {
        void run(int number) throws SQLException;
    }
}
