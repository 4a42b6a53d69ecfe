package io.cpool.internal.keyed;

import static io.cpool.fixture.Parts.field;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.cpool.KeyedConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import io.cpool.PoolStats;
import io.cpool.fixture.FakeTime;
import io.cpool.fixture.Parts;
import io.cpool.fixture.Threads;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.engine.Ceiling;
import io.cpool.internal.engine.Inside;
import io.cpool.internal.keyed.Servers.Conn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** A keyed pool on a fake clock and scripted servers. It checks the pool's invariants after each test. */
@Timeout(120)
class KeyedFixture {
    final FakeTime time = new FakeTime();
    final Servers servers = new Servers();
    final List<Borrower> borrowers = new ArrayList<>();
    final Set<Thread> poolThreads = ConcurrentHashMap.newKeySet();
    KeyedConnectionPool<String, Conn> pool;

    static Duration ms(long millis) {
        return Duration.ofMillis(millis);
    }

    static PoolPolicy.Builder perKey(int maximum) {
        return PoolPolicy.builder().maximumPoolSize(maximum).maxLifetimeJitter(0);
    }

    KeyedConnectionPool.Builder<String, Conn> builder(PoolPolicy.Builder policy, int total) {
        return KeyedConnectionPool.builder(servers)
                .name("keys")
                .policy(policy.build())
                .maximumTotal(total)
                .threadFactory(task -> {
                    Thread thread = Threads.create("pool", task);
                    poolThreads.add(thread);
                    return thread;
                });
    }

    void build(PoolPolicy.Builder policy, int total) {
        pool = Parts.onTime(builder(policy, total), time, time).build();
    }

    private PoolLock lock() {
        return field(pool, "engine.keys.lock");
    }

    /** Waits until nothing more will happen before time moves or the script changes. */
    void settle() {
        Set<KeyPool<Conn>> keys = field(pool, "engine.keys.all");
        KeyCalls keyCalls = field(pool, "engine.calls");
        Ceiling total = field(pool, "engine.keys.common.total");
        until(
                "the pool is at rest",
                () -> borrowers.stream().allMatch(Borrower::isAtRest)
                        && lock().read(() -> {
                            int inFlight = Parts.<Integer>field(total, "openingOrClosing");
                            for (KeyPool<Conn> key : keys) {
                                inFlight += key.engine.stats().stuck();
                                inFlight += (int) key.engine.snapshot().stream()
                                        .filter(each -> each.state().name().equals("PROBING"))
                                        .count();
                                if (new Inside<>(key.engine).hasCompetitor()) {
                                    return false;
                                }
                            }
                            int waiting = (int) borrowers.stream()
                                    .filter(each -> !each.outcome.isDone())
                                    .count();
                            return inFlight <= servers.hungCalls()
                                    && keyCalls.unreturned() <= servers.hungLookups()
                                    && pool.stats().waiting() == waiting;
                        }));
    }

    void advance(Duration duration) {
        time.advance(duration, this::settle);
    }

    /** A thread in {@code borrow}, and then its borrow. */
    final class Borrower {
        final String key;
        final long since = time.now();
        final CompletableFuture<PoolEntry<Conn>> outcome;
        private volatile Thread thread;
        private volatile Conn connection;

        Borrower(String key, boolean resuming) {
            this.key = key;
            outcome = spawn("borrower", () -> {
                thread = Thread.currentThread();
                PoolEntry<Conn> entry = resuming ? pool.borrowToResume(key) : pool.borrow(key);
                Conn lent = entry.resource();
                servers.check(lent.key.equals(key), "lent under the wrong key");
                servers.check(lent.held.compareAndSet(false, true), "has two holders");
                servers.check(!lent.closed.get(), "lent after its close");
                connection = lent;
                return entry;
            });
        }

        private boolean isAtRest() {
            return outcome.isDone() || time.isParked(thread);
        }

        boolean waits() {
            return !outcome.isDone();
        }

        boolean holds() {
            return connection != null;
        }

        void release() {
            PoolEntry<Conn> entry = letGo();
            entry.close();
            settle();
        }

        void drop() {
            pool.drop(letGo());
            settle();
        }

        private PoolEntry<Conn> letGo() {
            PoolEntry<Conn> entry = join(outcome);
            connection.held.set(false);
            connection = null;
            return entry;
        }

        void interrupt() {
            thread.interrupt();
            join(outcome.handle((entry, failure) -> true));
        }

        PoolException failure(PoolException.Reason reason) {
            PoolException failure = catchThrowableOfType(PoolException.class, () -> join(outcome));
            assertThat(failure).as("a failure").isNotNull();
            assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(reason);
            settle();
            return failure;
        }
    }

    /** Starts a borrow a little after the last event, and returns when it has ended or is asleep in the queue. */
    Borrower borrower(String key) {
        return borrower(key, false);
    }

    Borrower borrower(String key, boolean resuming) {
        advance(ms(2));
        Borrower borrower = new Borrower(key, resuming);
        borrowers.add(borrower);
        settle();
        return borrower;
    }

    Borrower borrow(String key) {
        Borrower borrower = borrower(key);
        assertThat(borrower.holds())
                .as("a borrow of " + key + " is served at once")
                .isTrue();
        return borrower;
    }

    /** Leaves one idle connection for each mention of a key, used in this order. */
    void fill(String... keys) {
        Stream.of(keys).map(this::borrow).toList().forEach(Borrower::release);
    }

    void checkInvariants() {
        settle();
        PoolStats stats = pool.stats();
        assertThat(servers.violations).isEmpty();
        assertThat(stats.total() + stats.opening() + stats.closing()).isLessThanOrEqualTo(pool.maximumTotal());
        if (stats.writeOffs() == 0) {
            assertThat(servers.peak.get()).as("most connections ever").isLessThanOrEqualTo(pool.maximumTotal());
        }
    }

    @AfterEach
    void finish() {
        if (pool == null) {
            return;
        }
        try {
            checkInvariants();
            servers.heal();
            borrowers.stream().filter(Borrower::waits).forEach(Borrower::interrupt);
            borrowers.stream().filter(Borrower::holds).forEach(Borrower::release);
            settle();
            pool.close();
            until(
                    "every connection and adapter is closed",
                    () -> servers.sockets.get() == 0 && servers.adapters.get() == 0);
            until(
                    "every key is forgotten",
                    () -> pool.keyCount() == 0
                            && Parts.<Map<?, ?>>field(pool, "engine.keys.byKey").isEmpty());
            until("the pool's threads end", () -> poolThreads.stream().noneMatch(Thread::isAlive));
            assertThat(servers.violations).isEmpty();
            assertThat(time.pending()).as("timers left").isZero();
            assertThat(Parts.<Ceiling>field(pool, "engine.keys.common.total").room())
                    .isEqualTo(pool.maximumTotal());
            assertThat(Parts.<Line<?>>field(pool, "engine.keys.common.sharedTotal.line")
                            .isEmpty())
                    .isTrue();
            assertThat(Parts.<int[]>field(pool, "engine.keys.common.sharedTotal.line.connecting"))
                    .containsOnly(0);
            for (String keys : List.of("withPlaces", "closing", "toSearch")) {
                assertThat(Parts.<Set<?>>field(pool, "engine.keys.common.sharedTotal." + keys))
                        .as(keys)
                        .isEmpty();
            }
        } finally {
            servers.heal();
            pool.close();
        }
    }
}
