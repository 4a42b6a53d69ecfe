package io.cpool.internal.keyed;

import io.cpool.ConnectionFactory;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.engine.Borrowing;
import io.cpool.internal.engine.Ceiling;
import io.cpool.internal.engine.CreateFailure;
import io.cpool.internal.engine.Engine;
import io.cpool.internal.engine.Foundation;
import io.cpool.internal.engine.Limits;
import io.cpool.internal.engine.Occupancy;
import io.cpool.internal.observe.Events;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** One key's pool, from its first borrower until it has nothing left and is forgotten. */
final class KeyPool<T> {
    /** A key that cannot connect is kept this long after its last borrower, for its back-off and for health. */
    private static final long FAILURE_KEPT = 30 * Clock.SECOND;

    /** So is an adapter that took this long and came after its borrowers had left, or the next would fare no better. */
    private static final long SLOW_LOOKUP = 50 * Clock.MILLISECOND;

    private static final int ENDED = -1;

    /** What all keys of a pool have in common. */
    record Common(Foundation foundation, Ceiling total, SharedTotal sharedTotal, Events events, KeyCalls calls) {}

    /** The key as logs show it. */
    final String label;

    final Engine<T> engine;

    /** The engine's, kept here to spare a warm borrow a load. */
    final Borrowing<T> borrowing;

    private final Occupancy<T> occupancy;
    private final Common common;
    private final long madeAt;
    private final SharedTotal.Share share;
    private final LateAdapter<T> adapter;
    private final AdapterLookup<T> lookup;
    private final Consumer<KeyPool<T>> onForgotten;

    /** The borrowers on their way into the queue, or in it. They keep the key from being forgotten under them. */
    private final AtomicInteger users = new AtomicInteger(1);

    /** Those who are here already fail with it. Later borrowers ask again. */
    private volatile boolean forKeyFailed;

    // Guarded by the pool's lock.
    private long usedAt;
    private boolean adapterCameLate;
    private boolean forgotten;
    private long closeAdapterBy;

    /** The caller counts as its first user. */
    KeyPool(
            String label,
            Callable<ConnectionFactory<T>> forKey,
            Limits limits,
            Common common,
            Consumer<KeyPool<T>> onForgotten) {
        this.label = label;
        this.common = common;
        this.onForgotten = onForgotten;
        madeAt = common.foundation().clock.now();
        share = common.sharedTotal().newShare(label, this::reconcile);
        adapter = new LateAdapter<>(limits.policy);
        var ceiling = new Ceiling(limits.policy.maximumPoolSize(), common.total());
        engine = new Engine<>(common.foundation(), common.events().forKey(label), adapter, limits, ceiling, share);
        borrowing = engine.borrowing;
        occupancy = new Occupancy<>(engine);
        lookup = new AdapterLookup<>(forKey, adapter, engine, common.calls(), common.events(), this::adapterFound);
    }

    /** Needs the pool's lock, and must come before the first change. */
    void registerShare() {
        share.join(occupancy, lookup::whyWaiting);
    }

    private void adapterFound(ConnectionFactory<T> real) {
        engine.detectHooks(real, adapter.reportsBreakage());
        adapterCameLate = !occupancy.hasWaiters() && common.foundation().clock.now() - madeAt >= SLOW_LOOKUP;
    }

    /** Returns false if the key has ended, and the borrower must make it anew. */
    boolean tryEnter() {
        return !forKeyFailed
                && !engine.isClosed()
                && users.getAndUpdate(count -> count == ENDED ? ENDED : count + 1) != ENDED;
    }

    /** A user who leaves with a connection need not take the lock: the end of that connection will. */
    void leave(boolean holdsConnection) {
        users.updateAndGet(count -> count == ENDED ? ENDED : count - 1);
        if (!holdsConnection) {
            engine.lock.changeAndReconcile(
                    () -> usedAt = common.foundation().clock.now());
        }
    }

    private void reconcile(Runnable engineStep) {
        long now = common.foundation().clock.now();
        CreateFailure failure = lookup.failure();
        forKeyFailed = failure != null && !lookup.isStuck(); // Asking again now would pile up threads.
        if (occupancy.hasWaiters()) {
            usedAt = now;
            adapterCameLate = false;
            if (failure == null) {
                lookup.start();
            } else {
                occupancy.refuseWaiters(failure);
            }
        } else {
            lookup.withdraw();
        }
        boolean hopeless = isKeptWithoutConnection() && now >= usedAt + FAILURE_KEPT && occupancy.connections() == 0;
        share.allowOpening(lookup.hasAdapter() && !hopeless);
        share.beforeReconcile();
        engineStep.run();
        share.afterReconcile(now);
        if (!forgotten && occupancy.places() == 0 && !occupancy.hasWaiters() && tryEnd(now)) {
            forgotten = true;
            closeAdapterBy = now + engine.limits().validationTimeout;
            share.leave();
            onForgotten.accept(this);
            engine.stopLending();
        } else if (forgotten) {
            closeAdapterWhenUnused(now);
        }
    }

    /** A create that was written off may yet bring a connection for the adapter to close. Or only its close may end it. */
    private void closeAdapterWhenUnused(long now) {
        if (now >= closeAdapterBy || (occupancy.places() == 0 && !occupancy.hasStuckCalls())) {
            lookup.end();
            occupancy.alarm().cancel();
        } else {
            occupancy.alarm().setFor(closeAdapterBy, now);
        }
    }

    private boolean isKeptWithoutConnection() {
        return occupancy.hasFailedToConnect() || share.isOneRequested() || adapterCameLate;
    }

    /** For a key with no connection and no waiter. */
    private boolean tryEnd(long now) {
        if (engine.isClosed()) {
            users.set(ENDED);
            return true;
        } else if (lookup.isRunning() || lookup.isStuck() || occupancy.hasStuckCalls()) {
            return false; // Forgetting these would lift the bound on them.
        } else if (adapter.keepsData()) {
            return false;
        } else if (isKeptWithoutConnection() && now < usedAt + FAILURE_KEPT) {
            occupancy.alarm().setFor(usedAt + FAILURE_KEPT, now);
            return false;
        }
        return users.compareAndSet(0, ENDED);
    }

    /** Needs the pool's lock. */
    boolean isClosingItsAdapter() {
        return lookup.isClosing();
    }

    boolean hasForKeyFailed() {
        return forKeyFailed;
    }
}
