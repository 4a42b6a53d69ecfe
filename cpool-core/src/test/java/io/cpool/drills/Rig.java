package io.cpool.drills;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolPolicy;
import io.cpool.testing.FaultProxy;
import io.cpool.testing.TestServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.IntFunction;

/** A pool behind a proxy of its own, with borrowers. Closing it checks what must hold after every drill. */
final class Rig implements AutoCloseable {
    /** How long to wait for what is bound to happen. */
    static final Duration PATIENCE = ofSeconds(60);

    /** How far past its deadline a borrow may end. The target is 50 ms; the rest is for a busy machine. */
    private static final Duration LATENESS = ofSeconds(2);

    private static final AtomicInteger IDS = new AtomicInteger();

    interface Task {
        void run() throws Exception;
    }

    final FaultProxy proxy;
    final Ledger ledger;
    final ConnectionPool<Object> pool;

    private final ExecutorService borrowers = Executors.newCachedThreadPool();
    private final List<Future<?>> running = new ArrayList<>();
    private final LongAccumulator latestNanos = new LongAccumulator(Math::max, 0);
    private volatile boolean stopping;

    Rig(Client client, PoolPolicy.Builder policy) {
        this(client, TestServer.shared(client.kind), policy);
    }

    Rig(Client client, TestServer server, PoolPolicy.Builder policy) {
        this(client, server, server.password(), policy);
    }

    Rig(Client client, TestServer server, String password, PoolPolicy.Builder policy) {
        this(
                client,
                server,
                policy,
                port -> client == Client.REDIS
                        ? Ledger.askingIfBroken(client.adapter(server, port, password))
                        : new Ledger(client.adapter(server, port, password)));
    }

    Rig(Client client, TestServer server, PoolPolicy.Builder policy, IntFunction<Ledger> adapterForPort) {
        proxy = server.proxy();
        ledger = adapterForPort.apply(proxy.port());
        pool = ConnectionPool.builder(ledger)
                .name("drill" + IDS.incrementAndGet() + client)
                .policy(policy.build())
                .build();
    }

    /** Returns the drills' policy: the defaults, with a 5 s deadline. */
    static PoolPolicy.Builder policy() {
        return PoolPolicy.builder().connectionTimeout(ofSeconds(5));
    }

    /** Lets time pass, where its passing is the fault or the point of a drill. */
    static void elapse(Duration time) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(time.toNanos());
    }

    static Duration time(Task task) throws Exception {
        long start = System.nanoTime();
        task.run();
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /** Holds every connection at once, uses each, and gives them back. */
    void fill() throws Exception {
        List<PoolEntry<Object>> entries = new ArrayList<>();
        while (entries.size() < pool.policy().maximumPoolSize()) {
            entries.add(pool.borrow(PATIENCE));
        }
        for (PoolEntry<Object> entry : entries) {
            use(entry);
        }
    }

    /** Waits until the idle connections are due a probe. */
    void idle() throws InterruptedException {
        elapse(pool.policy().aliveBypassWindow().plus(ofMillis(100)));
    }

    PoolEntry<Object> borrow(Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            return pool.borrow(timeout);
        } finally {
            latestNanos.accumulate(System.nanoTime() - deadline);
        }
    }

    /** Borrows, queries and releases. */
    void request() throws Exception {
        use(borrow(pool.policy().connectionTimeout()));
    }

    /** Queries and releases. */
    void use(PoolEntry<Object> entry) throws Exception {
        try (entry) {
            Object connection = entry.resource();
            ledger.hold(connection);
            try {
                Client.query(connection);
            } finally {
                ledger.letGo(connection);
            }
        }
    }

    /** Runs a task once on each of several threads, all starting together. */
    void burst(int threads, Task task) throws Exception {
        CountDownLatch ready = new CountDownLatch(threads);
        spawn(threads, () -> {
            ready.countDown();
            ready.await();
            task.run();
        });
        stop();
    }

    /** Repeats a task on several threads until {@link #stop()}. */
    void load(int threads, Duration pause, Task task) {
        spawn(threads, () -> {
            while (!stopping) {
                task.run();
                elapse(pause);
            }
        });
    }

    /** Asks the borrowers to end, without waiting for them. */
    void signalStop() {
        stopping = true;
    }

    /** Waits for the borrowers to end, and passes on what they threw. */
    void stop() throws Exception {
        signalStop();
        for (Future<?> borrower : running) {
            borrower.get(2 * PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
        running.clear();
        stopping = false;
    }

    @Override
    public void close() {
        signalStop();
        proxy.close(); // ends the calls that hang on silent flows
        pool.close();
        borrowers.shutdownNow();
        await("every connection closed").atMost(PATIENCE).until(ledger.open::now, open -> open == 0);
        assertThat(ledger.breaches).isEmpty();
        assertThat(Duration.ofNanos(latestNanos.get()))
                .as("latest end of a borrow past its deadline")
                .isLessThan(LATENESS);
    }

    private void spawn(int threads, Task task) {
        for (int i = 0; i < threads; i++) {
            running.add(borrowers.submit(() -> {
                task.run();
                return null;
            }));
        }
    }
}
