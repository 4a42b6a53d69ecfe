package io.cpool.drills;

import static io.cpool.drills.Rig.PATIENCE;
import static io.cpool.drills.Rig.elapse;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionInfo;
import io.cpool.ConnectionPool;
import io.cpool.Heartbeat;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import io.cpool.PoolStats;
import io.cpool.Sizing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** One pool under random faults, operator actions, timeouts and interrupts. */
final class Soak implements AutoCloseable {
    private static final int BORROWERS = 12;

    private final Client client;
    private final Random random;
    private final Rig rig;
    private final ConnectionPool<Object> pool;
    private final AtomicLong served = new AtomicLong();
    /** Borrowers that may be interrupted now. Guarded by itself. */
    private final Set<Thread> interruptible = new HashSet<>();

    Soak(Client client, long seed) {
        this.client = client;
        random = new Random(seed);
        rig = new Rig(client, randomPolicy());
        pool = rig.pool;
    }

    /** Makes trouble for a while, heals the network, and checks that the pool is whole. */
    void round(Duration length) throws Exception {
        long end = System.nanoTime() + length.toNanos();
        rig.ledger.mischief = this::mischief;
        rig.load(BORROWERS, ofMillis(20), this::visit);
        while (System.nanoTime() - end < 0) {
            fault();
            operateFor(random.nextInt(600));
            rig.proxy.heal();
            rig.proxy.delayConnects(Duration.ZERO);
            operateFor(random.nextInt(600));
        }
        rig.ledger.mischief = () -> {};
        rig.proxy.resetFlows(); // as TCP would at last, for the queries that hang on silent flows
        rig.stop();

        pool.reconfigure(Rig.policy().aliveBypassWindow(Duration.ZERO).build());
        pool.start();
        rig.fill();
        await().atMost(PATIENCE).untilAsserted(() -> {
            PoolStats stats = pool.stats();
            assertThat(List.of(stats.active(), stats.waiting(), stats.opening(), stats.closing(), stats.stuck()))
                    .as("%s", stats)
                    .containsOnly(0);
            assertThat(stats.idle()).isEqualTo(stats.maximum());
            assertThat(rig.ledger.open.now()).as("open for the adapter").isEqualTo(stats.idle());
        });
        assertThat(rig.ledger.breaches).isEmpty();
        pool.reconfigure(randomPolicy().build());
    }

    /** Drains under load, with one connection that never comes back in time. */
    void drain() throws Exception {
        PoolEntry<Object> straggler = pool.borrow(PATIENCE);
        long before = served.get();
        pool.reconfigure(Rig.policy().build());
        rig.load(BORROWERS, ofMillis(1), this::visit);
        await().atMost(PATIENCE).until(() -> served.get() > before + BORROWERS);
        rig.ledger.draining = true;
        pool.close(ofMillis(200));
        rig.stop();
        await("every connection closed").atMost(PATIENCE).until(rig.ledger.open::now, open -> open == 0);
        straggler.close();
        await("the pool's threads ended")
                .atMost(PATIENCE)
                .until(() -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().startsWith("cpool-" + pool.name())));
        System.out.println("Soak: " + client + " served " + served + " queries; " + pool.stats());
    }

    @Override
    public void close() {
        rig.close();
    }

    @Override
    public String toString() {
        return client + " " + pool.stats();
    }

    private PoolPolicy.Builder randomPolicy() {
        int size = 1 + random.nextInt(10);
        return PoolPolicy.builder()
                .sizing(random.nextBoolean() ? Sizing.ADAPTIVE : Sizing.FIXED)
                .maximumPoolSize(size)
                .minimumIdle(random.nextInt(size + 1))
                .connectionTimeout(ofMillis(50 + random.nextInt(500)))
                .maxLifetime(ofMillis(500 + random.nextInt(5000)))
                .idleTimeout(ofMillis(random.nextInt(2000)))
                .keepaliveTime(ofMillis(random.nextInt(500)))
                .housekeepingInterval(ofMillis(50 + random.nextInt(200)))
                .maxUses(random.nextInt(3) * 100)
                .maxWaiters(random.nextInt(3) * 5)
                .leakTimeout(ofMillis(random.nextInt(2) * 500L))
                .heartbeat(List.of(Heartbeat.values()).get(random.nextInt(Heartbeat.values().length)))
                .aliveBypassWindow(ofMillis(random.nextInt(3) * 50L))
                .validationTimeout(ofMillis(200 + random.nextInt(500)))
                .createTimeout(ofMillis(300 + random.nextInt(1000)));
    }

    private void fault() {
        switch (random.nextInt(8)) {
            case 0 -> rig.proxy.dropFlows();
            case 1 -> rig.proxy.swallow();
            case 2 -> rig.proxy.refuse();
            case 3 -> rig.proxy.delayConnects(ofMillis(random.nextInt(500)));
            case 4 -> rig.proxy.delayRequests(ofMillis(random.nextInt(100)));
            default -> rig.proxy.resetFlows();
        }
    }

    /** Plays the operator, and interrupts borrowers. */
    private void operateFor(int millis) throws InterruptedException {
        for (int left = millis; left > 0; left -= 50) {
            switch (random.nextInt(30)) {
                case 0, 1 -> pool.reconfigure(randomPolicy().build());
                case 2 -> pool.rotate();
                case 3 -> pool.suspend();
                case 4, 5, 6, 7, 8 -> pool.start();
                case 9 -> pool.check(ofMillis(100)).cancel(random.nextBoolean());
                case 10, 11, 12 ->
                    assertThat(pool.snapshot()).map(ConnectionInfo::id).doesNotHaveDuplicates();
                default -> interruptOne();
            }
            elapse(ofMillis(50));
        }
    }

    private void interruptOne() {
        synchronized (interruptible) {
            if (!interruptible.isEmpty()) {
                new ArrayList<>(interruptible)
                        .get(random.nextInt(interruptible.size()))
                        .interrupt();
            }
        }
    }

    /** Now and then an adapter call throws, or hangs past its limit and ignores interrupts. */
    private void mischief() throws Exception {
        switch (random.nextInt(600)) {
            case 0, 1 -> throw new Exception("mischief");
            case 2 -> throw new LinkageError("mischief");
            case 3 -> {
                long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(random.nextInt(1500));
                while (System.nanoTime() - end < 0) {
                    Thread.interrupted();
                    LockSupport.parkNanos(end - System.nanoTime());
                }
            }
            default -> {}
        }
    }

    private void visit() {
        synchronized (interruptible) {
            interruptible.add(Thread.currentThread());
        }
        try {
            PoolEntry<Object> entry = borrowSomehow();
            if (entry != null) {
                useSomehow(entry);
            }
        } catch (PoolException | CancellationException expected) {
            // A borrow may fail; what matters is that it costs the pool nothing.
        } catch (CompletionException e) {
            assertThat(e.getCause()).isInstanceOfAny(PoolException.class, TimeoutException.class);
        } finally {
            synchronized (interruptible) {
                interruptible.remove(Thread.currentThread());
            }
            Thread.interrupted();
        }
    }

    private PoolEntry<Object> borrowSomehow() {
        return switch (random.nextInt(8)) {
            case 0 -> pool.tryBorrow().orElse(null);
            case 1 -> pool.borrowAsync().join();
            case 2 ->
                pool.borrowAsync()
                        .orTimeout(random.nextInt(5), TimeUnit.MILLISECONDS)
                        .join();
            case 3 -> {
                CompletableFuture<PoolEntry<Object>> future = pool.borrowAsync();
                LockSupport.parkNanos(random.nextInt(2_000_000));
                future.cancel(false);
                yield future.join(); // if the hand-off won, the connection is ours
            }
            case 4 -> rig.borrow(ofMillis(1 + random.nextInt(5)));
            default -> rig.borrow(ofMillis(1 + random.nextInt(500)));
        };
    }

    private void useSomehow(PoolEntry<Object> entry) {
        if (random.nextInt(100) == 0) {
            pool.drop(entry);
        } else {
            try {
                rig.use(entry);
                served.incrementAndGet();
            } catch (Exception expected) {
                // The network is faulty. A wrong reply is an AssertionError, and passes through.
            }
        }
        // A stale entry must not touch the next holder's borrow.
        if (random.nextBoolean()) {
            pool.drop(entry);
        } else {
            entry.close();
        }
    }
}
