package io.cpool.internal.keyed;

import io.cpool.ConnectionInfo;
import io.cpool.KeyedConnectionFactory;
import io.cpool.PoolListener;
import io.cpool.PoolPolicy;
import io.cpool.PoolStats;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.StackRoom;
import io.cpool.internal.engine.AsyncBorrow;
import io.cpool.internal.engine.Borrow;
import io.cpool.internal.engine.Ceiling;
import io.cpool.internal.engine.Counts;
import io.cpool.internal.engine.Engine;
import io.cpool.internal.engine.Foundation;
import io.cpool.internal.engine.Limits;
import io.cpool.internal.engine.Shutdown;
import io.cpool.internal.observe.Events;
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

    public final Foundation foundation;

    private final Clock clock;
    private final Events events;
    private final KeyCalls calls;
    private final KeyTable<K, T> keys;

    /** Keeps all keys on the same policy. */
    private final Lock steering = new ReentrantLock();

    public KeyedEngine(
            KeyedConnectionFactory<K, T> adapters,
            PoolPolicy policy,
            int maximumTotal,
            Foundation.Builder setUp,
            Events events) {
        var total = new Ceiling(maximumTotal);
        this.events = events;
        foundation = setUp.build(events, total);
        clock = foundation.clock();
        calls = new KeyCalls(foundation.lock(), maximumTotal + EXTRA_LOOKUPS);
        var shared = new SharedTotal(total, foundation.lock(), clock);
        keys = new KeyTable<>(adapters, policy, new KeyPool.Common(foundation, total, shared, events, calls));
    }

    public Limits limits() {
        return keys.limits();
    }

    public <E> E borrow(K key, long timeout, Borrow.Wrapper<T, E> wrapper) {
        KeyPool<T> pool = keys.find(key);
        Thread thread = Thread.currentThread();
        Borrow<T> warm =
                pool == null || thread.isInterrupted() ? null : pool.borrowing.takeIfReady(thread, clock.now());
        return pool != null && warm != null
                ? wrapper.wrap(pool.engine.returning, warm.slot, warm.ticket)
                : borrowSlowly(key, timeout, wrapper);
    }

    private <E> E borrowSlowly(K key, long timeout, Borrow.Wrapper<T, E> wrapper) {
        StackRoom.require(); // Leaving must not fail once a connection has been lent.
        KeyPool<T> pool = keys.enter(key);
        Borrow<T> borrow = null;
        try {
            borrow = pool.borrowing.borrow(timeout, Borrow::of);
            return wrapper.wrap(pool.engine.returning, borrow.slot, borrow.ticket);
        } finally {
            pool.leave(borrow != null);
        }
    }

    public <R extends @Nullable Object> CompletableFuture<R> callAsync(K key, AsyncBorrow.Work<T, R> work) {
        KeyPool<T> pool = keys.enter(key);
        CompletableFuture<R> result = AsyncBorrow.call(pool.engine, work);
        CompletableFuture<?> unused = result.whenComplete((value, failure) -> pool.leave(false));
        return result;
    }

    public void remove(K key) {
        KeyPool<T> pool = keys.remove(key);
        if (pool != null) {
            pool.engine.stopLending();
            awaitCalls(List.of(pool));
        }
    }

    public void rotate(K key) {
        KeyPool<T> pool = keys.find(key);
        if (pool != null) {
            pool.engine.rotate();
        }
    }

    public void rotate() {
        keys.all().forEach(pool -> pool.engine.rotate());
    }

    public void reconfigure(PoolPolicy policy) {
        steer(() -> {
            RuntimeException refused = null;
            for (KeyPool<T> pool : keys.setPolicy(policy)) {
                try {
                    pool.engine.reconfigure(policy);
                } catch (RuntimeException e) {
                    pool.engine.stopLending();
                    refused = refused == null ? e : refused;
                }
            }
            if (refused != null) {
                throw refused;
            }
        });
    }

    public void start() {
        steer(() -> keys.setSuspended(false).forEach(pool -> pool.engine.start()));
    }

    public void suspend() {
        steer(() -> keys.setSuspended(true).forEach(pool -> pool.engine.suspend()));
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
        Shutdown.drain(engines(all), timeout);
        finishClosing(all);
    }

    private List<KeyPool<T>> stopLending() {
        List<KeyPool<T>> all = keys.setClosed();
        all.forEach(pool -> pool.engine.stopLending());
        return all;
    }

    private void finishClosing(List<KeyPool<T>> all) {
        awaitCalls(all);
        foundation.lock().await(calls::isIdle, limits().validationTimeout); // Those of keys that ended earlier.
        Shutdown.endThreads(foundation, events);
    }

    private void awaitCalls(List<KeyPool<T>> pools) {
        Shutdown.awaitCalls(engines(pools));
        foundation
                .lock()
                .await(() -> pools.stream().noneMatch(KeyPool::isClosingItsAdapter), limits().validationTimeout);
    }

    private List<Engine<T>> engines(List<KeyPool<T>> pools) {
        return pools.stream().map(pool -> pool.engine).toList();
    }

    public void addListener(PoolListener listener) {
        events.listeners().add(listener);
        keys.all().forEach(pool -> pool.engine.returning.refresh());
    }

    public void removeListener(PoolListener listener) {
        events.listeners().remove(listener);
    }

    public PoolStats stats() {
        return keys.stats();
    }

    public PoolStats stats(K key) {
        KeyPool<T> pool = keys.find(key);
        return pool != null ? pool.engine.stats() : Counts.empty(limits().policy.maximumPoolSize(), 0, 0, 0);
    }

    public int keyCount() {
        return keys.size();
    }

    public Map<String, String> failures() {
        Map<String, String> failures = new TreeMap<>();
        for (KeyPool<T> pool : keys.all()) {
            String problem = pool.engine.knownProblem();
            if (problem != null) {
                failures.put(pool.label, problem);
            }
        }
        return failures;
    }

    public Map<String, List<ConnectionInfo>> snapshot() {
        Map<String, List<ConnectionInfo>> connections = new TreeMap<>();
        for (KeyPool<T> pool : keys.all()) { // Two keys that differ only in a secret look alike.
            connections.computeIfAbsent(pool.label, label -> new ArrayList<>()).addAll(pool.engine.snapshot());
        }
        return connections;
    }
}
