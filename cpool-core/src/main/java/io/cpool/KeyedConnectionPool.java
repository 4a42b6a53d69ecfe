package io.cpool;

import static java.util.Objects.requireNonNull;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.engine.Borrow;
import io.cpool.internal.engine.Foundation;
import io.cpool.internal.keyed.KeyedEngine;
import io.cpool.internal.observe.Events;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A pool for each key, such as a tenant or a host, with one ceiling over them all. Each key behaves as a {@link
 * ConnectionPool} on the same policy. A key appears on first use, and is forgotten once it has no connection and no
 * waiter. Keys must be immutable, with {@code equals} and {@code hashCode}; logs show their {@code toString}, with URL
 * credentials and values such as {@code password=} masked.
 *
 * @param <K> the type of key
 * @param <T> the type of connection
 */
public final class KeyedConnectionPool<K, T> implements ManagedPool {
    private static final int LARGEST_TOTAL = 65_536;
    private static final AtomicInteger UNNAMED = new AtomicInteger();

    private final String name;
    private final int maximumTotal;
    private final KeyedEngine<K, T> engine;
    private final Borrow.Wrapper<T, PoolEntry<T>> toEntry = PoolEntry::new;

    private KeyedConnectionPool(Builder<K, T> builder) {
        Events events = builder.setUp.events(() -> "keyed-pool-" + UNNAMED.incrementAndGet());
        name = events.poolName();
        maximumTotal = builder.maximumTotal;
        engine = new KeyedEngine<>(builder.adapters, builder.policy, maximumTotal, builder.setUp, events);
    }

    /** Starts to build a keyed pool. */
    public static <K, T> Builder<K, T> builder(KeyedConnectionFactory<K, T> adapters) {
        return new Builder<>(requireNonNull(adapters, "adapters"));
    }

    /**
     * Borrows one of this key's connections, as {@link ConnectionPool#borrow()} does. The deadline also covers {@code
     * forKey} and the wait for a place under the total.
     *
     * @throws PoolException as a plain pool does, and {@code UNAVAILABLE} at once if {@code forKey} throws
     */
    public PoolEntry<T> borrow(K key) {
        return engine.borrow(requireNonNull(key, "key"), engine.limits().connectionTimeout, toEntry);
    }

    /** Like {@link #borrow(Object)}, with this timeout. Zero takes only a connection that is ready now. */
    public PoolEntry<T> borrow(K key, Duration timeout) {
        return engine.borrow(requireNonNull(key, "key"), Clock.nanos(timeout), toEntry);
    }

    /** Like {@link ConnectionPool#borrowToResume()}. It goes ahead only of this key's borrowers. */
    public PoolEntry<T> borrowToResume(K key) {
        return engine.borrowSlowly(requireNonNull(key, "key"), engine.limits().connectionTimeout, true, toEntry);
    }

    /** Like {@link ConnectionPool#call}, on a connection of this key. */
    public <R extends @Nullable Object, E extends Exception> R call(
            K key, ConnectionPool.Function<? super T, ? extends R, E> function) throws E {
        requireNonNull(function, "function");
        return borrow(key).applyAndRelease(function);
    }

    /** Like {@link #call}, for work with no result. */
    public <E extends Exception> void run(K key, ConnectionPool.Action<? super T, E> action) throws E {
        requireNonNull(action, "action");
        Boolean unused = call(key, connection -> {
            action.accept(connection);
            return true;
        });
    }

    /** Like {@link ConnectionPool#callAsync}, on a connection of this key. */
    public <R extends @Nullable Object> CompletableFuture<R> callAsync(
            K key, ConnectionPool.Function<? super T, ? extends R, ?> function) {
        return engine.callAsync(requireNonNull(key, "key"), PoolEntry.<T, R>work(function));
    }

    /**
     * Does what {@link PoolEntry#drop()} does.
     *
     * @throws IllegalArgumentException if the entry is another pool's
     */
    public void drop(PoolEntry<T> entry) {
        entry.requireFrom(engine.foundation, name).drop();
    }

    /**
     * Ends a key now: its waiters fail with {@code CLOSED}, its idle connections are closed before this returns, and
     * borrowed ones when they come back. A later borrow asks {@code forKey} again.
     */
    public void remove(K key) {
        engine.remove(requireNonNull(key, "key"));
    }

    /** Replaces one key's connections, as {@link ConnectionPool#rotate()} does. To get a new adapter, use {@link #remove}. */
    public void rotate(K key) {
        engine.rotate(requireNonNull(key, "key"));
    }

    /** Replaces every key's connections. */
    @Override
    public void rotate() {
        engine.rotate();
    }

    /**
     * Applies a new policy to every key, as {@link ConnectionPool#reconfigure} does. A key whose adapter refuses it is ended,
     * and what that adapter threw is thrown after the other keys have the policy.
     */
    @Override
    public void reconfigure(PoolPolicy policy) {
        engine.reconfigure(requireNonNull(policy, "policy"));
    }

    /** Closes the idle connections and stops housekeeping, as {@link ConnectionPool#suspend()} does. */
    @Override
    public void suspend() {
        engine.suspend();
    }

    /** Ends a suspension. */
    @Override
    public void start() {
        engine.start();
    }

    /**
     * Ends every key, as {@link #remove} does, and refuses later borrows. It takes at most twice {@link
     * PoolPolicy#validationTimeout()} and 1.25 s, and may be repeated.
     */
    @Override
    public void close() {
        engine.close();
    }

    /** Like {@link #close()}, but waits this long for borrowed connections, then aborts them and logs their holders. */
    @Override
    public void close(Duration timeout) {
        engine.drainAndClose(Clock.nanos(timeout));
    }

    /** Returns the sums over all keys. The running totals include forgotten keys, and the maximum is the total's. */
    @Override
    public PoolStats stats() {
        return new PoolStats(engine.stats());
    }

    /** Returns one key's counts, and its running totals since it last appeared. It does not make the key appear. */
    public PoolStats stats(K key) {
        return new PoolStats(engine.stats(requireNonNull(key, "key")));
    }

    /** Returns how many keys the pool knows now. */
    public int keyCount() {
        return engine.keyCount();
    }

    /**
     * Returns the keys that are known to be unable to connect, as logs show them, each with the reason. It asks no
     * server. Such a key is listed until it connects, or until 30 s after its last borrower.
     */
    public Map<String, String> failures() {
        return engine.failures();
    }

    /** Lists every connection, as {@link ConnectionPool#snapshot()} does, under its key as logs show it. */
    public Map<String, List<ConnectionInfo>> snapshot() {
        return engine.snapshot();
    }

    @Override
    public String describeHolders() {
        return engine.diagnosis.text();
    }

    /** Returns the policy of each key. */
    @Override
    public PoolPolicy policy() {
        return engine.limits().policy;
    }

    /** Returns the ceiling over all keys. */
    public int maximumTotal() {
        return maximumTotal;
    }

    @Override
    public String name() {
        return name;
    }

    /** Adds a listener, which hears of all keys. */
    @Override
    public void addListener(PoolListener listener) {
        engine.addListener(requireNonNull(listener, "listener"));
    }

    @Override
    public void removeListener(PoolListener listener) {
        engine.removeListener(listener);
    }

    @Override
    public String toString() {
        return "KeyedConnectionPool[" + name + "]";
    }

    /** Collects what a keyed pool needs beside its adapters. Everything is optional. */
    public static final class Builder<K, T> {
        private final KeyedConnectionFactory<K, T> adapters;
        private final Foundation.Builder setUp = new Foundation.Builder();
        private PoolPolicy policy = PoolPolicy.defaults();
        private int maximumTotal = 100;

        private Builder(KeyedConnectionFactory<K, T> adapters) {
            this.adapters = adapters;
        }

        /** Names the pool: one line of text, not blank. The default is {@code keyed-pool-1} and so on. */
        public Builder<K, T> name(String name) {
            setUp.name(name);
            return this;
        }

        /** Sets the policy of each key. Its {@code maximumPoolSize} is one key's ceiling. */
        public Builder<K, T> policy(PoolPolicy policy) {
            this.policy = requireNonNull(policy, "policy");
            return this;
        }

        /**
         * Sets the ceiling over all keys, connections being opened and closed included. The default is 100.
         *
         * @throws InvalidOptionException unless it is from 1 to 65,536
         */
        public Builder<K, T> maximumTotal(int maximumTotal) {
            if (maximumTotal < 1 || maximumTotal > LARGEST_TOTAL) {
                throw new InvalidOptionException("maximumTotal", maximumTotal, "from 1 to " + LARGEST_TOTAL);
            }
            this.maximumTotal = maximumTotal;
            return this;
        }

        /** See {@link ConnectionPool.Builder#scheduler(PoolScheduler)}. */
        public Builder<K, T> scheduler(PoolScheduler scheduler) {
            setUp.scheduler(scheduler);
            return this;
        }

        /** See {@link ConnectionPool.Builder#scheduler(PoolScheduler)}. */
        public Builder<K, T> scheduler(ScheduledExecutorService scheduler) {
            setUp.scheduler(scheduler);
            return this;
        }

        /** See {@link ConnectionPool.Builder#threadFactory}. */
        public Builder<K, T> threadFactory(ThreadFactory threadFactory) {
            setUp.threadFactory(threadFactory);
            return this;
        }

        /** Adds a listener. */
        public Builder<K, T> listener(PoolListener listener) {
            setUp.listener(listener);
            return this;
        }

        /** Lets a test drive the pool's time. */
        Builder<K, T> time(Clock clock, PoolScheduler timer) {
            setUp.time(clock, timer);
            return this;
        }

        /** Makes the pool. It opens nothing yet. */
        public KeyedConnectionPool<K, T> build() {
            return new KeyedConnectionPool<>(this);
        }
    }
}
