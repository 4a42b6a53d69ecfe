package io.cpool;

import static java.util.Objects.requireNonNull;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.engine.AsyncBorrow;
import io.cpool.internal.engine.Borrow;
import io.cpool.internal.engine.Borrowing;
import io.cpool.internal.engine.Ceiling;
import io.cpool.internal.engine.Engine;
import io.cpool.internal.engine.Foundation;
import io.cpool.internal.engine.Limits;
import io.cpool.internal.engine.Sharing;
import io.cpool.internal.engine.Shutdown;
import io.cpool.internal.observe.Events;
import java.lang.invoke.MethodHandles;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A pool of whatever a {@link ConnectionFactory} opens. It is safe for any number of platform and virtual threads, and
 * has no thread, timer or connection until it is first used.
 *
 * <pre>{@code
 * try (PoolEntry<Jedis> entry = pool.borrow()) {
 *     entry.resource().ping();
 * }
 * }</pre>
 *
 * @param <T> the type of connection
 */
public final class ConnectionPool<T> implements ManagedPool {
    private static final AtomicInteger UNNAMED = new AtomicInteger();

    static {
        // Loading these after a connection is taken could overflow a nearly full stack, and lose that connection.
        try {
            MethodHandles.lookup().ensureInitialized(Borrow.class);
            MethodHandles.lookup().ensureInitialized(PoolEntry.class);
        } catch (IllegalAccessException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final ConnectionFactory<T> factory;
    private final Events events;
    private final Foundation foundation;
    private final Engine<T> engine;

    /** The engine's, kept here to spare the fast path a load. */
    private final Borrowing<T> borrowing;

    private final Borrow.Wrapper<T, PoolEntry<T>> toEntry = PoolEntry::new;

    /** Makes a pool with the default policy. */
    public ConnectionPool(ConnectionFactory<T> factory) {
        this(builder(factory));
    }

    /** Makes a pool with this policy. */
    public ConnectionPool(ConnectionFactory<T> factory, PoolPolicy policy) {
        this(builder(factory).policy(policy));
    }

    private ConnectionPool(Builder<T> builder) {
        factory = builder.factory;
        factory.configure(builder.policy);
        events = builder.setUp.events(() -> "pool-" + UNNAMED.incrementAndGet());
        var ceiling = new Ceiling(builder.policy.maximumPoolSize());
        foundation = builder.setUp.build(events, ceiling);
        engine = new Engine<>(foundation, events, factory, new Limits(builder.policy), ceiling, Sharing.NONE);
        borrowing = engine.borrowing;
    }

    /** Starts to build a pool with a name, a scheduler, a thread factory or listeners. */
    public static <T> Builder<T> builder(ConnectionFactory<T> factory) {
        return new Builder<>(requireNonNull(factory, "factory"));
    }

    /**
     * Borrows a connection, waiting at most {@link PoolPolicy#connectionTimeout()} whatever the adapter does, {@link
     * ConnectionFactory#beforeBorrow} aside.
     *
     * @throws PoolException if there is none by then, the queue is full, the thread is interrupted or the pool closed
     */
    public PoolEntry<T> borrow() {
        return borrowing.borrow(engine.limits().connectionTimeout, toEntry);
    }

    /** Like {@link #borrow()}, with this timeout. Zero takes only a connection that is ready now. */
    public PoolEntry<T> borrow(Duration timeout) {
        return borrowing.borrow(Clock.nanos(timeout), toEntry);
    }

    /**
     * Like {@link #borrow()}, for work that gave its connection back while it had no use for one. It queues ahead of other
     * borrowers, though at most 100 such pass one of them, and {@link PoolPolicy#maxWaiters()} does not refuse it.
     */
    public PoolEntry<T> borrowToResume() {
        return borrowing.resume(engine.limits().connectionTimeout, toEntry);
    }

    /**
     * Borrows a connection that is ready now, and never waits. A connection that needs a probe is not ready. If there
     * is none, the pool probes or opens one in the background for the next attempt, unless it is suspended.
     *
     * @throws PoolException if the pool is closed
     */
    public Optional<PoolEntry<T>> tryBorrow() {
        Borrow<T> borrow = borrowing.tryBorrow();
        return borrow == null
                ? Optional.empty()
                : Optional.of(new PoolEntry<>(engine.returning, borrow.slot, borrow.ticket));
    }

    /**
     * Like {@link #call}, without blocking: it waits in the same queue, and applies the function on a thread of the
     * pool. The connection is always released, before the future completes and whatever becomes of it or of any stage.
     * Cancelling or timing out this future also leaves the queue; it does not interrupt the function.
     *
     * @return the function's result, or what it threw, or a {@link PoolException}
     */
    public <R extends @Nullable Object> CompletableFuture<R> callAsync(Function<? super T, ? extends R, ?> function) {
        return AsyncBorrow.call(engine, PoolEntry.<T, R>work(function));
    }

    /**
     * Borrows without blocking, from the same queue and with the same deadline as {@link #borrow()}. The future fails
     * with a {@link PoolException}. Unless it is complete already, it completes on a thread of the pool.
     *
     * <p>Prefer {@link #callAsync}. Here the entry belongs to the first code that gets it, which has to close it. So chain
     * that code directly, with {@code thenApply}, {@code thenAccept}, {@code thenCompose}, {@code handle} or {@code
     * whenComplete}. Cancelling or timing out this future, or all such stages, leaves the queue. If it is too late for
     * that, their functions still get the entry.
     */
    public CompletableFuture<PoolEntry<T>> borrowAsync() {
        return AsyncBorrow.borrow(engine, toEntry);
    }

    /**
     * Gives a connection back, after {@link ConnectionFactory#reset}. Does nothing if the borrow has ended.
     *
     * @throws IllegalArgumentException if the entry is another pool's
     */
    public void release(PoolEntry<T> entry) {
        entry.requireFrom(foundation, name()).close();
    }

    /**
     * Does what {@link PoolEntry#drop()} does.
     *
     * @throws IllegalArgumentException if the entry is another pool's
     */
    public void drop(PoolEntry<T> entry) {
        entry.requireFrom(foundation, name()).drop();
    }

    /** Borrows, applies the function and releases. If it throws, the connection is probed before its next borrow. */
    public <R extends @Nullable Object, E extends Exception> R call(Function<? super T, ? extends R, E> function)
            throws E {
        requireNonNull(function, "function");
        return borrow().applyAndRelease(function);
    }

    /** Like {@link #call}, for work with no result. */
    public <E extends Exception> void run(Action<? super T, E> action) throws E {
        requireNonNull(action, "action");
        Boolean unused = call(connection -> {
            action.accept(connection);
            return true;
        });
    }

    /**
     * Like {@link #start()}, but waits until {@link PoolPolicy#minimumIdle()} connections are open.
     *
     * @throws PoolException if they are not within {@link PoolPolicy#connectionTimeout()}, or cannot be
     */
    public void init() {
        engine.startAndAwaitWarmth();
    }

    /** Opens {@link PoolPolicy#minimumIdle()} connections in the background, and ends a suspension. */
    @Override
    public void start() {
        engine.start();
    }

    /**
     * Closes the idle connections before it returns and stops housekeeping, as before a checkpoint. Until {@link
     * #start()}, borrowing still works, but a connection that comes back with nobody waiting is closed. Under
     * steady traffic that waits until it has been unused for a quarter of a second.
     */
    @Override
    public void suspend() {
        engine.suspend();
        Shutdown.awaitCalls(List.of(engine));
    }

    /**
     * Finds out whether the server can be reached, by probing an idle connection or opening one. It never queues
     * behind borrowers: a pool whose connections are all borrowed passes, unless a borrow has timed out and none has
     * come back since that began. So does one that goes on lending while the server allows it no more.
     *
     * @return a future that completes within the timeout, or fails with a {@link PoolException}
     */
    public CompletableFuture<@Nullable Void> check(Duration timeout) {
        return engine.check(Clock.nanos(timeout));
    }

    /**
     * Applies a new policy. Growing serves waiters at once, and shrinking takes nothing from a holder. Borrows and
     * adapter calls that are under way keep their time limits.
     */
    @Override
    public void reconfigure(PoolPolicy policy) {
        engine.reconfigure(requireNonNull(policy, "policy"));
    }

    /**
     * Replaces every connection, for new credentials or a moved address: idle ones now, borrowed ones on return, and
     * those being opened as they arrive. None of them is lent again.
     */
    @Override
    public void rotate() {
        engine.rotate();
    }

    /**
     * Forgets every connection without closing it, borrowed ones too, and stops housekeeping. The next borrow starts
     * afresh. It is for a process restored from a snapshot, whose sockets belong to another.
     */
    public void abandon() {
        engine.abandon();
    }

    /**
     * Fails the waiters and closes the idle connections before it returns; borrowed ones are closed when they come
     * back. It takes at most {@link PoolPolicy#validationTimeout()} and 1.25 s, and may be repeated.
     */
    @Override
    public void close() {
        engine.stopLending();
        Shutdown.awaitCalls(List.of(engine));
        Shutdown.endThreads(foundation, events);
    }

    /** Like {@link #close()}, but waits this long for borrowed connections, then aborts them and logs their holders. */
    @Override
    public void close(Duration timeout) {
        long nanos = Clock.nanos(timeout);
        engine.stopLending();
        Shutdown.drain(List.of(engine), nanos);
        close();
    }

    /** Returns the counts and running totals. */
    @Override
    public PoolStats stats() {
        return new PoolStats(engine.stats());
    }

    /** Lists every connection by id, with its holder and what that thread is doing now. */
    public List<ConnectionInfo> snapshot() {
        return engine.snapshot();
    }

    @Override
    public String describeHolders() {
        return engine.diagnosis.text();
    }

    /** Returns the policy in force. */
    @Override
    public PoolPolicy policy() {
        return engine.limits().policy;
    }

    /** Returns the adapter that the pool was built on. */
    public ConnectionFactory<T> factory() {
        return factory;
    }

    @Override
    public String name() {
        return events.poolName();
    }

    /** Adds a listener. From then on, each release reads the clock, unless it {@link PoolListener#ignoresBorrows()}. */
    @Override
    public void addListener(PoolListener listener) {
        events.listeners().add(requireNonNull(listener, "listener"));
        engine.returning.refresh();
    }

    @Override
    public void removeListener(PoolListener listener) {
        events.listeners().remove(listener);
    }

    @Override
    public String toString() {
        return "ConnectionPool[" + name() + "]";
    }

    /** Work on a connection that has a result, for {@link #call}. */
    @FunctionalInterface
    public interface Function<T, R extends @Nullable Object, E extends Exception> {
        R apply(T connection) throws E;
    }

    /** Work on a connection that has no result, for {@link #run}. */
    @FunctionalInterface
    public interface Action<T, E extends Exception> {
        void accept(T connection) throws E;
    }

    /** Collects what a pool needs beside its adapter. Everything is optional. */
    public static final class Builder<T> {
        private final ConnectionFactory<T> factory;
        private final Foundation.Builder setUp = new Foundation.Builder();
        private PoolPolicy policy = PoolPolicy.defaults();

        private Builder(ConnectionFactory<T> factory) {
            this.factory = factory;
        }

        /** Names the pool: one line of text, not blank. The default is {@code pool-1}, {@code pool-2} and so on. */
        public Builder<T> name(String name) {
            setUp.name(name);
            return this;
        }

        /** Sets the policy. */
        public Builder<T> policy(PoolPolicy policy) {
            this.policy = requireNonNull(policy, "policy");
            return this;
        }

        /** Runs housekeeping here instead of on a thread of the pool's own. The pool never shuts it down. */
        public Builder<T> scheduler(PoolScheduler scheduler) {
            setUp.scheduler(scheduler);
            return this;
        }

        /** Like {@link #scheduler(PoolScheduler)}. */
        public Builder<T> scheduler(ScheduledExecutorService scheduler) {
            setUp.scheduler(scheduler);
            return this;
        }

        /**
         * Makes the pool's workers, which open, probe and close connections and run asynchronous calls. They are platform
         * daemons by default. Each gets the context class loader of the thread that builds the pool.
         */
        public Builder<T> threadFactory(ThreadFactory threadFactory) {
            setUp.threadFactory(threadFactory);
            return this;
        }

        /** Adds a listener. */
        public Builder<T> listener(PoolListener listener) {
            setUp.listener(listener);
            return this;
        }

        /** For a holder who keeps its session from one borrow to the next. */
        Builder<T> withoutReset() {
            setUp.withoutReset();
            return this;
        }

        /** Lets a test drive the pool's time. */
        Builder<T> time(Clock clock, PoolScheduler timer) {
            setUp.time(clock, timer);
            return this;
        }

        /** Makes the pool. It opens nothing yet. */
        public ConnectionPool<T> build() {
            return new ConnectionPool<>(this);
        }
    }
}
