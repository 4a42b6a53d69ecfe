package io.cpool.internal.keyed;

import io.cpool.ConnectionInfo;
import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionFactory;
import io.cpool.PoolListener;
import io.cpool.PoolPolicy;
import io.cpool.PoolStats;
import io.cpool.internal.Foundation;
import io.cpool.internal.borrow.Returning;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.StackRoom;
import io.cpool.internal.control.PendingAdapterCalls;
import io.cpool.internal.observe.Events;
import io.cpool.internal.slot.Borrow;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A keyed pool: an engine for each key, all on one lock, one set of threads and one total. */
public final class KeyedEngine<K, T> {
    /** How many more calls that make or close an adapter than the total may run at once. */
    private static final int EXTRA_LOOKUPS = 64;

    /** Makes what the caller gets of a borrow. */
    @FunctionalInterface
    public interface Wrapper<T, E> {
        E wrap(Returning<T> returning, Slot<T> slot, long ticket);
    }

    private final Clock clock;
    private final Foundation foundation;
    private final Events events;
    private final KeyCalls calls;
    private final KeyTable<K, T> keys;

    /** Keeps all keys on the same policy. */
    private final Lock steering = new ReentrantLock();

    public KeyedEngine(
            Object owner,
            KeyedConnectionFactory<K, T> adapters,
            PoolPolicy policy,
            int maximumTotal,
            Foundation.Options options) {
        var total = new Ceiling(maximumTotal);
        events = new Events(options.name());
        foundation = Foundation.of(options, total, events);
        clock = foundation.clock();
        calls = new KeyCalls(foundation.lock(), maximumTotal + EXTRA_LOOKUPS);
        var shared = new SharedTotal(total, foundation.lock(), clock);
        keys = new KeyTable<>(adapters, policy, new KeyPool.Common(owner, foundation, total, shared, events, calls));
    }

    public Limits limits() {
        return keys.limits();
    }

    public <E> E borrow(K key, long timeout, Wrapper<T, E> wrapper) {
        KeyPool<T> pool = keys.find(key);
        Thread thread = Thread.currentThread();
        Borrow<T> warm = pool == null || thread.isInterrupted() ? null : pool.tryWarm(thread, clock.now());
        return pool != null && warm != null
                ? wrapper.wrap(pool.returning(), warm.slot, warm.ticket)
                : borrowSlowly(key, timeout, wrapper);
    }

    private <E> E borrowSlowly(K key, long timeout, Wrapper<T, E> wrapper) {
        StackRoom.require(); // Leaving must not fail once a connection has been lent.
        KeyPool<T> pool = keys.enter(key);
        Borrow<T> borrow = null;
        try {
            borrow = pool.engine.preparedBorrowing.borrow(timeout, Borrow::new);
            return wrapper.wrap(pool.returning(), borrow.slot, borrow.ticket);
        } finally {
            pool.leave(borrow != null);
        }
    }

    public <R extends @Nullable Object> CompletableFuture<R> callAsync(
            K key, ConnectionPool.Function<? super T, ? extends R, ?> function) {
        KeyPool<T> pool = keys.enter(key);
        CompletableFuture<R> result = pool.engine.asyncCalls.call(function);
        CompletableFuture<?> unused = result.whenComplete((value, failure) -> pool.leave(false));
        return result;
    }

    public void remove(K key) {
        KeyPool<T> pool = keys.remove(key);
        if (pool != null) {
            pool.engine.shutdown.stopLending();
            awaitCalls(List.of(pool));
        }
    }

    public void rotate(K key) {
        KeyPool<T> pool = keys.find(key);
        if (pool != null) {
            pool.engine.replacement.rotate();
        }
    }

    public void rotate() {
        keys.all().forEach(pool -> pool.engine.replacement.rotate());
    }

    public void reconfigure(PoolPolicy policy) {
        steer(() -> {
            RuntimeException refused = null;
            for (KeyPool<T> pool : keys.setPolicy(policy)) {
                try {
                    pool.engine.reconfiguration.apply(policy);
                } catch (RuntimeException e) {
                    pool.engine.shutdown.stopLending();
                    refused = refused == null ? e : refused;
                }
            }
            if (refused != null) {
                throw refused;
            }
        });
    }

    public void start() {
        steer(() -> keys.setSuspended(false).forEach(pool -> pool.engine.startup.start()));
    }

    public void suspend() {
        steer(() -> keys.setSuspended(true).forEach(pool -> pool.engine.startup.beginSuspension()));
        awaitCalls(keys.all());
    }

    private void steer(Runnable change) {
        steering.lock();
        try {
            change.run();
        } finally {
            steering.unlock();
        }
    }

    public void close() {
        finishClosing(stopLending());
    }

    public void drainAndClose(long timeout) {
        List<KeyPool<T>> all = stopLending();
        foundation
                .lock()
                .await(() -> all.stream().noneMatch(pool -> pool.engine.occupancy.hasBorrowedConnections()), timeout);
        all.forEach(pool -> pool.engine.shutdown.abortBorrowed());
        finishClosing(all);
    }

    private List<KeyPool<T>> stopLending() {
        List<KeyPool<T>> all = keys.setClosed();
        all.forEach(pool -> pool.engine.shutdown.stopLending());
        return all;
    }

    private void finishClosing(List<KeyPool<T>> all) {
        awaitCalls(all);
        foundation.lock().await(calls::isIdle, limits().validationTimeout); // Those of keys that ended earlier.
        foundation.workers().stop();
        foundation.workers().awaitEnd();
        events.listeners().closed();
    }

    private void awaitCalls(List<KeyPool<T>> pools) {
        PendingAdapterCalls.awaitAll(
                pools.stream().map(pool -> pool.engine.pendingCalls).toList());
        foundation
                .lock()
                .await(() -> pools.stream().noneMatch(KeyPool::isClosingItsAdapter), limits().validationTimeout);
    }

    public void addListener(PoolListener listener) {
        events.listeners().add(listener);
        keys.all().forEach(pool -> pool.returning().refresh());
    }

    public void removeListener(PoolListener listener) {
        events.listeners().remove(listener);
    }

    public PoolStats stats() {
        return keys.stats();
    }

    public PoolStats stats(K key) {
        KeyPool<T> pool = keys.find(key);
        return pool != null
                ? pool.engine.stats.take()
                : Totals.withMaximum(Totals.NONE, limits().policy.maximumPoolSize());
    }

    public int keyCount() {
        return keys.size();
    }

    public Map<String, String> failures() {
        Map<String, String> failures = new TreeMap<>();
        for (KeyPool<T> pool : keys.all()) {
            pool.engine.checks.knownProblem().ifPresent(problem -> failures.put(pool.label, problem));
        }
        return failures;
    }

    public Map<String, List<ConnectionInfo>> snapshot() {
        Map<String, List<ConnectionInfo>> connections = new TreeMap<>();
        for (KeyPool<T> pool : keys.all()) { // Two keys that differ only in a secret look alike.
            connections.computeIfAbsent(pool.label, label -> new ArrayList<>()).addAll(pool.engine.snapshots.take());
        }
        return connections;
    }
}
