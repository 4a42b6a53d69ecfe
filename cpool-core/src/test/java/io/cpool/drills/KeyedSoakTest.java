package io.cpool.drills;

import static io.cpool.drills.Rig.PATIENCE;
import static io.cpool.drills.Rig.elapse;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cpool.KeyedConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import io.cpool.PoolStats;
import io.cpool.Sizing;
import io.cpool.WhenUnavailable;
import io.cpool.testing.FaultProxy;
import io.cpool.testing.TestServer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The soak for a keyed pool: each key has a network of its own to PostgreSQL. It takes {@link SoakTest}'s properties. */
class KeyedSoakTest {
    private static final int SECONDS = Integer.getInteger("cpool.soak.seconds", 4);
    private static final long SEED = Long.getLong("cpool.soak.seed", System.nanoTime());
    private static final int KEYS = 8;
    private static final int TOTAL = 6;

    private final Random random = new Random(SEED);
    private final AtomicLong served = new AtomicLong();
    private final AtomicBoolean stopping = new AtomicBoolean();
    private final TestServer server = TestServer.shared(TestServer.Kind.POSTGRESQL);
    private final List<FaultProxy> proxies =
            Stream.generate(server::proxy).limit(KEYS).toList();

    /** One for each key, so a connection that is lent under another key is a breach. */
    private final List<Ledger> ledgers = proxies.stream()
            .map(proxy -> Ledger.askingIfBroken(Client.POSTGRESQL.adapter(server, proxy.port(), server.password())))
            .toList();

    private final KeyedConnectionPool<Integer, Object> pool = KeyedConnectionPool.<Integer, Object>builder(ledgers::get)
            .name("keyed-soak")
            .policy(randomPolicy())
            .maximumTotal(TOTAL)
            .build();

    @Test
    void randomTroubleLeavesNoTrace() throws Exception {
        System.out.println("Keyed soak: -Dcpool.soak.seconds=" + SECONDS + " -Dcpool.soak.seed=" + SEED);
        ExecutorService borrowers = Executors.newCachedThreadPool();
        try (pool) {
            List<Future<?>> running = new ArrayList<>();
            for (int i = 0; i < 12; i++) {
                running.add(borrowers.submit(this::visitUntilStopped));
            }
            for (long end = System.nanoTime() + SECONDS * 1_000_000_000L; System.nanoTime() - end < 0; ) {
                makeTrouble(random.nextInt(KEYS));
                PoolStats stats = pool.stats();
                assertThat(stats.total() + stats.opening()).as("%s", stats).isLessThanOrEqualTo(TOTAL);
                elapse(ofMillis(30));
            }
            stopping.set(true);
            proxies.forEach(FaultProxy::heal);
            proxies.forEach(FaultProxy::resetFlows); // as TCP would at last, for the queries that hang
            for (Future<?> borrower : running) {
                borrower.get();
            }
            checkThatEveryPlaceCanBeUsed();
        } finally {
            borrowers.shutdownNow();
            proxies.forEach(FaultProxy::close);
        }
        await("every connection closed").atMost(PATIENCE).until(() -> open() == 0 && pool.keyCount() == 0);
        assertThat(ledgers).flatMap(ledger -> ledger.breaches).isEmpty();
        System.out.println("Keyed soak: served " + served + " queries; " + pool.stats());
    }

    private void checkThatEveryPlaceCanBeUsed() throws SQLException {
        pool.reconfigure(PoolPolicy.builder().aliveBypassWindow(Duration.ZERO).build());
        List<PoolEntry<Object>> entries = new ArrayList<>();
        for (int key = 0; key < TOTAL; key++) {
            entries.add(pool.borrow(key, PATIENCE));
            Client.query(entries.get(key).resource());
        }
        await().atMost(PATIENCE).until(this::open, open -> open == TOTAL);
        entries.forEach(PoolEntry::close);
        assertThat(served.get()).isPositive();
    }

    private int open() {
        return ledgers.stream().mapToInt(ledger -> ledger.open.now()).sum();
    }

    private PoolPolicy randomPolicy() {
        return PoolPolicy.builder()
                .sizing(random.nextBoolean() ? Sizing.ADAPTIVE : Sizing.FIXED)
                .maximumPoolSize(1 + random.nextInt(4))
                .minimumIdle(random.nextInt(2))
                .connectionTimeout(ofMillis(50 + random.nextInt(500)))
                .maxLifetime(ofMillis(500 + random.nextInt(5000)))
                .idleTimeout(ofMillis(random.nextInt(2000)))
                .aliveBypassWindow(ofMillis(random.nextInt(3) * 50L))
                .validationTimeout(ofMillis(200 + random.nextInt(500)))
                .createTimeout(ofMillis(500 + random.nextInt(1000)))
                .whenUnavailable(random.nextBoolean() ? WhenUnavailable.WAIT : WhenUnavailable.FAIL)
                .build();
    }

    private void makeTrouble(int key) {
        FaultProxy proxy = proxies.get(key);
        switch (random.nextInt(16)) {
            case 0 -> proxy.dropFlows();
            case 1 -> proxy.swallow();
            case 2 -> proxy.refuse();
            case 3 -> pool.remove(key);
            case 4 -> pool.rotate(key);
            case 5 -> pool.reconfigure(randomPolicy());
            case 6, 7, 8, 9 -> {
                proxy.heal();
                proxy.resetFlows();
            }
            default -> proxy.heal();
        }
    }

    private Void visitUntilStopped() throws InterruptedException {
        while (!stopping.get()) {
            int key = random.nextBoolean() ? 0 : random.nextInt(KEYS + 1); // The last is unknown.
            try (PoolEntry<Object> entry = pool.borrow(key)) {
                Object connection = entry.resource();
                ledgers.get(key).hold(connection);
                try {
                    Client.query(connection);
                    served.incrementAndGet();
                } finally {
                    ledgers.get(key).letGo(connection);
                }
            } catch (PoolException | SQLException expected) {
                // The network is faulty. A wrong reply is an AssertionError, and passes through.
            }
            elapse(ofMillis(random.nextInt(5)));
        }
        return null;
    }
}
