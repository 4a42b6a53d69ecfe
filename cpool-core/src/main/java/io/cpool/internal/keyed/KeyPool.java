package io.cpool.internal.keyed;

import io.cpool.ConnectionFactory;
import io.cpool.internal.Blueprint;
import io.cpool.internal.Engine;
import io.cpool.internal.Foundation;
import io.cpool.internal.adapter.CreateFailure;
import io.cpool.internal.borrow.Borrowing;
import io.cpool.internal.borrow.Returning;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.control.Occupancy;
import io.cpool.internal.observe.Events;
import io.cpool.internal.slot.Borrow;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.Limits;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One key's pool, from its first borrower until it has nothing left and is forgotten. */
final class KeyPool<T> {
    /** A key that cannot connect is kept this long after its last borrower, for its back-off and for health. */
    private static final long FAILURE_KEPT = 30 * Clock.SECOND;

    /** So is an adapter that took this long and came after its borrowers had left, or the next would fare no better. */
    private static final long SLOW_LOOKUP = 50 * Clock.MILLISECOND;

    private static final int ENDED = -1;

    /** What all keys of a pool have in common. */
    record Common(
            Object owner,
            Foundation foundation,
            Ceiling total,
            SharedTotal sharedTotal,
            Events events,
            KeyCalls calls) {}

    /** The key as logs show it. */
    final String label;

    final Engine<T> engine;

    // The engine's, kept here to spare a warm borrow the loads.
    private final Borrowing<T> borrowing;
    private final Returning<T> returning;
    private boolean warmBorrowsNeedNothing;

    private final Common common;
    private final long madeAt;
    private final SharedTotal.Share share;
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
        madeAt = common.foundation().clock().now();
        share = common.sharedTotal().newShare(label);
        var adapter = new LateAdapter<T>(limits.policy);
        engine = new Engine<>(new Blueprint<>(
                common.owner(),
                adapter,
                true,
                limits,
                new Ceiling(limits.policy.maximumPoolSize(), common.total()),
                common.events().forKey(label),
                common.foundation(),
                share,
                step -> () -> reconcile(step)));
        borrowing = engine.borrowing;
        returning = engine.returning;
        lookup = new AdapterLookup<>(
                forKey,
                adapter,
                engine,
                common.calls(),
                common.events(),
                real -> adapterFound(real, adapter.reportsBreakage()));
    }

    /** Needs the pool's lock, and must come before the first change. */
    void join() {
        share.join(engine, lookup::whyWaiting);
    }

    private void adapterFound(ConnectionFactory<T> adapter, boolean reportsBreakage) {
        engine.hooks.inspect(adapter, reportsBreakage);
        returning.refresh();
        warmBorrowsNeedNothing = !engine.hooks.prepares();
        adapterCameLate =
                !engine.occupancy.hasWaiters() && common.foundation().clock().now() - madeAt >= SLOW_LOOKUP;
    }

    /** Takes a connection that is ready, without the lock. A key that has been forgotten has none. */
    @Nullable
    Borrow<T> tryWarm(Thread thread, long now) {
        // Race: a stale false only sends the borrower the slow way.
        return warmBorrowsNeedNothing ? borrowing.search(thread, now) : null;
    }

    Returning<T> returning() {
        return returning;
    }

    /** Returns false if the key has ended, and the borrower must make it anew. */
    boolean tryEnter() {
        return !forKeyFailed
                && !engine.state.isClosed()
                && users.getAndUpdate(count -> count == ENDED ? ENDED : count + 1) != ENDED;
    }

    /** A user who leaves with a connection need not take the lock: the end of that connection will. */
    void leave(boolean holdsConnection) {
        users.updateAndGet(count -> count == ENDED ? ENDED : count - 1);
        if (!holdsConnection) {
            engine.lock.change(() -> usedAt = common.foundation().clock().now());
        }
    }

    private void reconcile(Runnable engineStep) {
        long now = common.foundation().clock().now();
        Occupancy<T> occupancy = engine.occupancy;
        CreateFailure failure = lookup.failure();
        forKeyFailed = failure != null && !lookup.isStuck(); // Asking again now would pile up threads.
        if (occupancy.hasWaiters()) {
            usedAt = now;
            adapterCameLate = false;
            if (failure == null) {
                lookup.start();
            } else {
                engine.shutdown.refuseWaiters(failure);
            }
        } else {
            lookup.withdraw();
        }
        boolean hopeless = isKeptWithoutConnection() && now >= usedAt + FAILURE_KEPT && !occupancy.hasConnections();
        share.allowOpening(lookup.hasAdapter() && !hopeless);
        share.beforeReconcile();
        engineStep.run();
        share.afterReconcile(now);
        if (!forgotten && occupancy.holdsNoPlace() && !occupancy.hasWaiters() && tryEnd(now)) {
            forgotten = true;
            closeAdapterBy = now + engine.state.limits().validationTimeout;
            share.leave();
            onForgotten.accept(this);
            engine.shutdown.stopLending();
        } else if (forgotten) {
            closeAdapterWhenUnused(now);
        }
    }

    /** A create that was written off may yet bring a connection for the adapter to close. Or only its close may end it. */
    private void closeAdapterWhenUnused(long now) {
        if (now >= closeAdapterBy || (engine.occupancy.holdsNoPlace() && !engine.occupancy.hasStuckCalls())) {
            lookup.end();
            engine.alarm.cancel();
        } else {
            engine.alarm.setFor(closeAdapterBy, now);
        }
    }

    private boolean isKeptWithoutConnection() {
        return engine.health.hasFailedToConnect() || share.isOneRequested() || adapterCameLate;
    }

    /** For a key with no connection and no waiter. */
    private boolean tryEnd(long now) {
        if (engine.state.isClosed()) {
            users.set(ENDED);
            return true;
        } else if (lookup.isRunning() || lookup.isStuck() || engine.occupancy.hasStuckCalls()) {
            return false; // Forgetting these would lift the bound on them.
        } else if (isKeptWithoutConnection() && now < usedAt + FAILURE_KEPT) {
            engine.alarm.setFor(usedAt + FAILURE_KEPT, now);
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
