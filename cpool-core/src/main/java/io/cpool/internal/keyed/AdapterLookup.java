package io.cpool.internal.keyed;

import io.cpool.ConnectionFactory;
import io.cpool.internal.engine.CreateFailure;
import io.cpool.internal.engine.Engine;
import io.cpool.internal.observe.Events;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gets one key's adapter from {@code forKey}, and closes it in the end. */
final class AdapterLookup<T> {
    private final Callable<ConnectionFactory<T>> forKey;
    private final LateAdapter<T> late;
    private final Engine<T> engine;
    private final KeyCalls calls;
    private final Events events;
    private final Consumer<ConnectionFactory<T>> onFound;

    // Guarded by the pool's lock.
    private KeyCalls.@Nullable Call lookup;
    private KeyCalls.@Nullable Call closing;
    private @Nullable ConnectionFactory<T> found;
    private @Nullable CreateFailure failure;
    private boolean ended;

    /** Set by the worker, which does not hold the lock. */
    private volatile boolean inForKey;

    AdapterLookup(
            Callable<ConnectionFactory<T>> forKey,
            LateAdapter<T> late,
            Engine<T> engine,
            KeyCalls calls,
            Events events,
            Consumer<ConnectionFactory<T>> onFound) {
        this.forKey = forKey;
        this.late = late;
        this.engine = engine;
        this.calls = calls;
        this.events = events;
        this.onFound = onFound;
    }

    /** Does nothing the second time. */
    void start() {
        if (lookup == null && !ended) {
            long limit = engine.limits().createTimeout;
            lookup = calls.start(this::look, limit, engine.lock, () -> timeOut(limit));
        }
    }

    private void timeOut(long limit) {
        if (isRunning()) {
            failure = CreateFailure.timedOut("it had not returned", limit);
            ended = true;
        }
    }

    /** Drops a call that has not begun, when nobody waits for it any more. */
    void withdraw() {
        if (lookup != null && lookup.isWaiting()) {
            lookup.giveUp();
            lookup = null;
        }
    }

    private void look() {
        inForKey = true;
        ConnectionFactory<T> adapter = null;
        CreateFailure problem = null;
        try {
            adapter = Objects.requireNonNull(forKey.call(), "forKey returned null");
            late.set(adapter);
        } catch (Throwable e) {
            problem = CreateFailure.of(e, late);
        }
        finish(adapter, problem);
    }

    private void finish(@Nullable ConnectionFactory<T> adapter, @Nullable CreateFailure problem) {
        engine.lock.changeAndReconcile(() -> {
            inForKey = false;
            if (adapter != null && problem == null && !ended) {
                found = adapter;
                onFound.accept(adapter);
                return;
            }
            failure = ended ? failure : problem;
            ended = true;
            close(adapter);
        });
    }

    boolean isRunning() {
        return lookup != null && found == null && !ended;
    }

    /** Whether {@code forKey} has passed its limit, and ignores the interrupt. */
    boolean isStuck() {
        return inForKey && ended;
    }

    boolean hasAdapter() {
        return found != null;
    }

    @Nullable
    CreateFailure failure() {
        return failure;
    }

    /** For the error of a borrower who has waited in vain. */
    @Nullable
    String whyWaiting() {
        if (lookup == null || !isRunning()) {
            return null;
        }
        return lookup.isWaiting()
                ? "its call to forKey waits behind " + calls.unreturned()
                        + " calls for other keys that have not returned"
                : "forKey has not returned";
    }

    /** Interrupts a {@code forKey} that is running, or closes the adapter that it gave. */
    void end() {
        if (lookup != null && isRunning()) {
            lookup.giveUp();
        }
        ended = true;
        close(found);
        found = null;
    }

    private void close(@Nullable ConnectionFactory<T> adapter) {
        if (adapter instanceof AutoCloseable closeable) {
            Runnable work = () -> {
                try {
                    late.stopConfiguring();
                    closeable.close();
                } catch (Throwable e) {
                    events.adapterNotClosed(e);
                }
            };
            closing = calls.start(work, engine.limits().validationTimeout, engine.lock, () -> {});
        }
    }

    boolean isClosing() {
        return closing != null && closing.isAwaited();
    }
}
