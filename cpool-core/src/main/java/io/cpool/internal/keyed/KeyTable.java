package io.cpool.internal.keyed;

import io.cpool.KeyedConnectionFactory;
import io.cpool.PoolPolicy;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.engine.Counts;
import io.cpool.internal.engine.Limits;
import io.cpool.internal.text.Texts;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** A keyed pool's keys: it makes each on first use, and keeps the counts of those that are forgotten. */
final class KeyTable<K, T> {
    private final KeyedConnectionFactory<K, T> adapters;
    private final KeyPool.Common common;
    private final PoolLock lock;

    /** Never touched under the pool's lock, since a key's {@code hashCode} and {@code equals} are foreign code. */
    private final ConcurrentMap<K, KeyPool<T>> byKey = new ConcurrentHashMap<>();

    private volatile Limits limits;

    // Guarded by the pool's lock.
    /** Also those that were removed, and still have a connection out. */
    private final Set<KeyPool<T>> all = new LinkedHashSet<>();

    private Counts ofForgotten = Counts.empty(0, 0, 0, 0);
    private boolean suspended;
    private boolean closed;

    KeyTable(KeyedConnectionFactory<K, T> adapters, PoolPolicy policy, KeyPool.Common common) {
        this.adapters = adapters;
        this.common = common;
        lock = common.foundation().lock;
        limits = new Limits(policy);
    }

    Limits limits() {
        return limits;
    }

    @Nullable
    KeyPool<T> find(K key) {
        return byKey.get(key);
    }

    /** Returns the key's pool, which the caller must {@linkplain KeyPool#leave leave}. */
    KeyPool<T> enter(K key) {
        while (true) {
            KeyPool<T> keyPool = byKey.get(key);
            if (keyPool == null) {
                KeyPool<T> made = make(key);
                if (byKey.putIfAbsent(key, made) == null) {
                    if (made.engine.isClosed()) { // Race: it may have been forgotten before it was there.
                        byKey.remove(key, made);
                    }
                    return made;
                }
                made.leave(false);
            } else if (keyPool.tryEnter()) {
                return keyPool;
            } else {
                byKey.remove(key, keyPool); // Race: whoever forgot it has yet to do this.
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private KeyPool<T> make(K key) {
        Limits first = limits;
        var keyPool = new KeyPool<T>(
                Texts.describeKey(key), () -> adapters.forKey(key), first, common, ended -> forget(key, ended));
        lock.changeAndReconcile(() -> {
            keyPool.registerShare();
            all.add(keyPool);
            // Race: each of these may have been told to the other keys while this one was being built.
            keyPool.engine.returning.refresh();
            if (limits != first) {
                keyPool.engine.reconfigure(limits.policy);
            }
            if (suspended) {
                keyPool.engine.suspend();
            }
            if (closed) {
                keyPool.engine.stopLending();
            }
        });
        return keyPool;
    }

    private void forget(K key, KeyPool<T> keyPool) {
        all.remove(keyPool);
        // A forKey that failed counts as a failure to open a connection.
        Counts failedLookup = Counts.empty(0, 0, keyPool.hasForKeyFailed() ? 1 : 0, 0);
        ofForgotten = ofForgotten.plus(keyPool.engine.stats(), true).plus(failedLookup, true);
        lock.onWorker(() -> byKey.remove(key, keyPool));
    }

    /** Takes the key out, so that its next borrow makes it anew. */
    @Nullable
    KeyPool<T> remove(K key) {
        return byKey.remove(key);
    }

    // Each of these returns the keys that it finds. Any that comes later starts out that way.

    List<KeyPool<T>> all() {
        return tell(() -> {});
    }

    List<KeyPool<T>> setPolicy(PoolPolicy policy) {
        return tell(() -> limits = new Limits(policy));
    }

    List<KeyPool<T>> setSuspended(boolean suspended) {
        return tell(() -> this.suspended = suspended);
    }

    List<KeyPool<T>> setClosed() {
        return tell(() -> closed = true);
    }

    private List<KeyPool<T>> tell(Runnable change) {
        List<KeyPool<T>> found = new ArrayList<>();
        lock.changeAndReconcile(() -> {
            change.run();
            found.addAll(all);
        });
        return found;
    }

    Counts stats() {
        return lock.read(() -> {
            KeyCalls calls = common.calls();
            Counts sum = Counts.empty(common.total().maximum(), calls.stuck(), 0, calls.writeOffs())
                    .plus(ofForgotten, true);
            for (KeyPool<T> keyPool : all) {
                sum = sum.plus(keyPool.engine.stats(), false);
            }
            return sum;
        });
    }

    int size() {
        return lock.read(all::size);
    }
}
