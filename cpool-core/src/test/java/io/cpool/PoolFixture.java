package io.cpool;

import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.cpool.FakeAdapter.Conn;
import io.cpool.PoolException.Reason;
import io.cpool.fixture.FakeTime;
import io.cpool.fixture.Threads;
import io.cpool.internal.engine.Inside;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.slf4j.LoggerFactory;

/** A pool on a fake clock and a scripted adapter. It checks the pool's invariants after each test. */
@Timeout(120)
class PoolFixture {
    private static final AtomicInteger POOLS = new AtomicInteger();
    static final Logger LOGGER = (Logger) LoggerFactory.getLogger(ConnectionPool.class);

    final String name = "test-" + POOLS.incrementAndGet();
    final FakeTime time = new FakeTime();
    final Set<Thread> poolThreads = ConcurrentHashMap.newKeySet();
    final Queue<ILoggingEvent> log = new ConcurrentLinkedQueue<>();
    FakeAdapter adapter = new FakeAdapter(time);
    ConnectionPool<Conn> pool;
    Inside<Conn> inside;

    /** An appender or a scheduler is blocked on purpose. */
    volatile boolean foreignCodeHangs;

    private final Map<PoolEntry<Conn>, Conn> borrows = new ConcurrentHashMap<>();
    private final List<Borrower> borrowers = new ArrayList<>();
    private final Level usualLevel = LOGGER.getLevel();
    private final AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            if (event.getFormattedMessage().contains("'" + PoolFixture.this.name + "'")) {
                log.add(event);
            }
        }
    };
    private int highestCeiling;

    static Duration ms(long millis) {
        return Duration.ofMillis(millis);
    }

    static Duration seconds(long seconds) {
        return Duration.ofSeconds(seconds);
    }

    static Duration minutes(long minutes) {
        return Duration.ofMinutes(minutes);
    }

    static PoolPolicy.Builder size(int maximum) {
        return PoolPolicy.builder().maximumPoolSize(maximum).maxLifetimeJitter(0);
    }

    void build(PoolPolicy.Builder policy) {
        build(policy, builder -> builder);
    }

    void build(PoolPolicy.Builder policy, UnaryOperator<ConnectionPool.Builder<Conn>> more) {
        use(more.apply(builder().time(time, time).policy(policy.build())).build());
    }

    void buildOnRealTime(PoolPolicy.Builder policy) {
        use(builder().policy(policy.build()).build());
    }

    ConnectionPool.Builder<Conn> builder() {
        return ConnectionPool.builder(adapter).name(name).threadFactory(task -> {
            Thread thread = Threads.create("pool", task);
            poolThreads.add(thread);
            return thread;
        });
    }

    void use(ConnectionPool<Conn> built) {
        pool = built;
        inside = Inside.of(pool);
        highestCeiling = pool.policy().maximumPoolSize();
        appender.start();
        LOGGER.addAppender(appender);
        LOGGER.setAdditive(false);
        LOGGER.setLevel(Level.DEBUG);
    }

    /** Waits until nothing more will happen before time moves or the script changes. */
    void settle() {
        until("the pool is at rest", () -> inside.isAtRestWith(adapter.hanging())); // That number only grows meanwhile.
        until("the pool has logged and scheduled", () -> foreignCodeHangs || inside.hasLoggedAndScheduled());
    }

    void advance(Duration duration) {
        time.advance(duration, this::settle);
    }

    /** The stats, once the pool is at rest. */
    PoolStats stats() {
        settle();
        return pool.stats();
    }

    /** The numbers of the open connections, once the pool is at rest. */
    List<Integer> open() {
        settle();
        return adapter.open();
    }

    Conn conn(int number) {
        return adapter.made.get(number - 1);
    }

    /** A thread in {@code borrow}. */
    final class Borrower {
        final CompletableFuture<PoolEntry<Conn>> outcome;
        volatile Thread thread;
        volatile boolean leftInterrupted;

        Borrower(String threadName, Callable<PoolEntry<Conn>> borrow) {
            outcome = spawn(threadName, () -> {
                thread = Thread.currentThread();
                try {
                    return hold(borrow.call());
                } finally {
                    leftInterrupted = Thread.interrupted();
                }
            });
        }

        PoolEntry<Conn> entry() {
            PoolEntry<Conn> entry = join(outcome);
            settle();
            return entry;
        }

        int number() {
            return entry().resource().number;
        }

        PoolException failure(Reason reason) {
            return failureOf(outcome, reason);
        }
    }

    static PoolException failureOf(Future<?> outcome, Reason reason) {
        PoolException failure = catchThrowableOfType(PoolException.class, () -> join(outcome));
        assertThat(failure).as("a failure").isNotNull();
        assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(reason);
        return failure;
    }

    /** Starts a borrow on a thread of its own, and returns when it has ended or is asleep in the queue. */
    Borrower borrower() {
        return borrower("borrower", pool::borrow);
    }

    Borrower borrower(String threadName, Callable<PoolEntry<Conn>> borrow) {
        Borrower borrower = new Borrower(threadName, borrow);
        borrowers.add(borrower);
        until("the borrow ends or waits", () -> borrower.outcome.isDone() || time.isParked(borrower.thread));
        settle();
        return borrower;
    }

    List<Borrower> borrowers(int count) {
        return Stream.generate(this::borrower).limit(count).toList();
    }

    PoolEntry<Conn> borrow() {
        return borrower().entry();
    }

    List<PoolEntry<Conn>> borrow(int count) {
        return Stream.generate(this::borrow).limit(count).toList();
    }

    /** Borrows and releases. Returns the connection's number. */
    int cycle() {
        PoolEntry<Conn> entry = borrow();
        int number = entry.resource().number;
        release(entry);
        return number;
    }

    /** Leaves this many connections idle, numbered from the lowest slot up. */
    void fill(int count) {
        borrow(count).forEach(this::release);
        advance(ms(1)); // lets the hints lapse
    }

    /** Notes a borrow, so that the adapter can tell what happens under a holder. */
    PoolEntry<Conn> hold(PoolEntry<Conn> entry) {
        Conn connection = entry.slot.resource();
        adapter.check(connection.held.compareAndSet(false, true), "has two holders", connection);
        adapter.check(connection.isOpen() || connection.aborted, "was lent after its close", connection);
        borrows.put(entry, connection);
        return entry;
    }

    /** Notes that a borrow is about to end. */
    PoolEntry<Conn> letGo(PoolEntry<Conn> entry) {
        Conn connection = borrows.remove(entry);
        if (connection != null) {
            connection.held.set(false);
        }
        return entry;
    }

    void release(PoolEntry<Conn> entry) {
        pool.release(letGo(entry));
        settle();
    }

    void drop(PoolEntry<Conn> entry) {
        pool.drop(letGo(entry));
        settle();
    }

    void reconfigure(PoolPolicy.Builder policy) {
        PoolPolicy built = policy.build();
        highestCeiling = Math.max(highestCeiling, built.maximumPoolSize());
        pool.reconfigure(built);
        settle();
    }

    void abandon() {
        settle();
        for (Conn connection : adapter.made) {
            if (connection.isOpen() && !connection.abandoned) {
                connection.abandoned = true;
                adapter.live.decrementAndGet();
            }
        }
        pool.abandon();
    }

    List<String> logged(Level level) {
        return log.stream()
                .filter(event -> event.getLevel().equals(level))
                .map(ILoggingEvent::getFormattedMessage)
                .toList();
    }

    /** What holds whenever the pool is at rest. */
    void checkInvariants() {
        PoolStats stats = stats();
        assertThat(adapter.violations).isEmpty();
        assertThat(adapter.live.get()).as("connections now").isLessThanOrEqualTo(highestCeiling + stats.stuck());
        if (stats.writeOffs() == 0) {
            assertThat(adapter.peak.get()).as("most connections ever").isLessThanOrEqualTo(highestCeiling);
        }
        inside.checkPlaces();
        if (!poolThreads.isEmpty()) {
            assertThat(poolThreads.containsAll(adapter.callers))
                    .as("only the pool's threads call the adapter")
                    .isTrue();
        }
    }

    @AfterEach
    void finish() {
        if (pool == null) {
            return;
        }
        try {
            checkInvariants();
            adapter.heal();
            if (!inside.isClosed()) {
                checkFullCapacity();
            }
            pool.close();
            releaseAll();
            checkInvariants();
            assertThat(adapter.made.stream().filter(each -> each.isOpen() && !each.abandoned))
                    .as("connections left open")
                    .isEmpty();
            assertThat(time.pending()).as("timers left").isZero();
            until("the pool's threads end", () -> poolThreads.stream().noneMatch(Thread::isAlive));
        } finally {
            adapter.heal();
            pool.close();
            LOGGER.detachAppender(appender);
            LOGGER.setAdditive(true);
            LOGGER.setLevel(usualLevel);
        }
    }

    /** Ends every wait and every borrow. */
    void releaseAll() {
        for (Borrower borrower : borrowers) {
            if (borrower.thread != null) {
                borrower.thread.interrupt();
            }
            join(borrower.outcome.handle((entry, failure) -> true));
        }
        List.copyOf(borrows.keySet()).forEach(this::release);
    }

    private void checkFullCapacity() {
        releaseAll();
        int maximum = pool.policy().maximumPoolSize();
        reconfigure(size(maximum));
        advance(seconds(4)); // outlasts any pause after a failure
        var all = Stream.generate(pool::borrowAsync).limit(maximum).toList();
        all.forEach(entry -> hold(join(entry)));
        assertThat(stats().active()).as("capacity afterwards").isEqualTo(maximum);
    }
}
