package io.cpool.internal.keyed;

import io.cpool.ConnectionInfo;
import io.cpool.KeyedConnectionFactory;
import io.cpool.PoolListener;
import io.cpool.PoolPolicy;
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
import io.cpool.internal.observe.Diagnosis;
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
    public final Diagnosis diagnosis;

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
        clock = foundation.clock;
        calls = new KeyCalls(foundation.lock, maximumTotal + EXTRA_LOOKUPS);
        var shared = new SharedTotal(total, foundation.lock, clock);
        diagnosis = shared.diagnosis;
        keys = new KeyTable<>(adapters, policy, new KeyPool.Common(foundation, total, shared, events, calls));
    }

    public Limits limits() {
        return keys.limits();
    }

    public <E> E borrow(K key, long timeout, Borrow.Wrapper<T, E> wrapper) {
        KeyPool<T> keyPool = keys.find(key);
        Thread thread = Thread.currentThread();
        Borrow<T> warm =
                keyPool == null || thread.isInterrupted() ? null : keyPool.borrowing.takeIfReady(thread, clock.now());
        return keyPool != null && warm != null
                ? wrapper.wrap(keyPool.engine.returning, warm.slot, warm.ticket)
                : borrowSlowly(key, timeout, false, wrapper);
    }

    public <E> E borrowSlowly(K key, long timeout, boolean resuming, Borrow.Wrapper<T, E> wrapper) {
        StackRoom.require(); // Leaving must not fail once a connection has been lent.
        KeyPool<T> keyPool = keys.enter(key);
        Borrow<T> borrow = null;
        try {
            borrow = resuming
                    ? keyPool.borrowing.resume(timeout, Borrow::of)
                    : keyPool.borrowing.borrow(timeout, Borrow::of);
            return wrapper.wrap(keyPool.engine.returning, borrow.slot, borrow.ticket);
        } finally {
            keyPool.leave(borrow != null);
        }
    }

    public <R extends @Nullable Object> CompletableFuture<R> callAsync(K key, AsyncBorrow.Work<T, R> work) {
        KeyPool<T> keyPool = keys.enter(key);
        CompletableFuture<R> result = AsyncBorrow.call(keyPool.engine, work);
        CompletableFuture<?> unused = result.whenComplete((value, failure) -> keyPool.leave(false));
        return result;
    }

    public void remove(K key) {
        KeyPool<T> keyPool = keys.remove(key);
        if (keyPool != null) {
            keyPool.engine.stopLending();
            awaitCalls(List.of(keyPool));
        }
    }

    public void rotate(K key) {
        KeyPool<T> keyPool = keys.find(key);
        if (keyPool != null) {
            keyPool.engine.rotate();
        }
    }

    public void rotate() {
        keys.all().forEach(keyPool -> keyPool.engine.rotate());
    }

    public void reconfigure(PoolPolicy policy) {
        steer(() -> {
            RuntimeException refused = null;
            for (KeyPool<T> keyPool : keys.setPolicy(policy)) {
                try {
                    keyPool.engine.reconfigure(policy);
                } catch (RuntimeException e) {
                    keyPool.engine.stopLending();
                    refused = refused == null ? e : refused;
                }
            }
            if (refused != null) {
                throw refused;
            }
        });
    }

    public void start() {
        steer(() -> keys.setSuspended(false).forEach(keyPool -> keyPool.engine.start()));
    }

    public void suspend() {
        steer(() -> keys.setSuspended(true).forEach(keyPool -> keyPool.engine.suspend()));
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
        all.forEach(keyPool -> keyPool.engine.stopLending());
        return all;
    }

    private void finishClosing(List<KeyPool<T>> all) {
        awaitCalls(all);
        foundation.lock.await(calls::isIdle, limits().validationTimeout); // Those of keys that ended earlier.
        Shutdown.endThreads(foundation, events);
    }

    private void awaitCalls(List<KeyPool<T>> keyPools) {
        Shutdown.awaitCalls(engines(keyPools));
        foundation.lock.await(
                () -> keyPools.stream().noneMatch(KeyPool::isClosingItsAdapter), limits().validationTimeout);
    }

    private List<Engine<T>> engines(List<KeyPool<T>> keyPools) {
        return keyPools.stream().map(keyPool -> keyPool.engine).toList();
    }

    public void addListener(PoolListener listener) {
        events.listeners().add(listener);
        keys.all().forEach(keyPool -> keyPool.engine.returning.refresh());
    }

    public void removeListener(PoolListener listener) {
        events.listeners().remove(listener);
    }

    public Counts stats() {
        return keys.stats();
    }

    public Counts stats(K key) {
        KeyPool<T> keyPool = keys.find(key);
        return keyPool != null
                ? keyPool.engine.stats()
                : Counts.empty(limits().policy.maximumPoolSize(), 0, 0, 0);
    }

    public int keyCount() {
        return keys.size();
    }

    public Map<String, String> failures() {
        Map<String, String> failures = new TreeMap<>();
        for (KeyPool<T> keyPool : keys.all()) {
            String problem = keyPool.engine.knownProblem();
            if (problem != null) {
                failures.put(keyPool.label, problem);
            }
        }
        return failures;
    }

    public Map<String, List<ConnectionInfo>> snapshot() {
        Map<String, List<ConnectionInfo>> connections = new TreeMap<>();
        for (KeyPool<T> keyPool : keys.all()) { // Two keys that differ only in a secret look alike.
            connections
                    .computeIfAbsent(keyPool.label, label -> new ArrayList<>())
                    .addAll(keyPool.engine.snapshot());
        }
        return connections;
    }
}
