package io.cpool.internal.keyed;

import io.cpool.ConnectionFactory;
import io.cpool.internal.adapter.CreateFailure;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.concurrent.Timers;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gets one key's adapter from {@code forKey}, on a worker and under a time limit, and closes it in the end. Needs the pool's lock. */
final class AdapterLookup<T> {
    private final Callable<ConnectionFactory<T>> forKey;
    private final LateAdapter<T> late;
    private final PoolLock lock;
    private final AdapterClosing closing;
    private final Consumer<ConnectionFactory<T>> onFound;

    private @Nullable Future<?> task;
    private @Nullable Future<?> timer;
    private @Nullable ConnectionFactory<T> found;
    private @Nullable CreateFailure failure;
    private boolean ended;

    /** Set by the worker, which does not hold the lock. */
    private volatile boolean inForKey;

    AdapterLookup(
            Callable<ConnectionFactory<T>> forKey,
            LateAdapter<T> late,
            PoolLock lock,
            AdapterClosing closing,
            Consumer<ConnectionFactory<T>> onFound) {
        this.forKey = forKey;
        this.late = late;
        this.lock = lock;
        this.closing = closing;
        this.onFound = onFound;
    }

    /** Does nothing the second time. */
    void start(Executor lane, long limit) {
        if (task != null || ended) {
            return;
        }
        FutureTask<Boolean> call = new FutureTask<>(this::look, true);
        task = call;
        timer = lock.changeAfter(limit, () -> {
            if (isRunning()) { // Race: it finished while the timer waited for the lock.
                String text = "it had not returned after " + limit / Clock.MILLISECOND + " ms";
                failure = new CreateFailure(new TimeoutException(text), text, false);
                end();
            }
        });
        lock.afterUnlock(() -> lane.execute(call));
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
        lock.change(() -> {
            inForKey = false;
            Timers.cancel(timer);
            if (adapter != null && problem == null && !ended) {
                found = adapter;
                onFound.accept(adapter);
                return;
            }
            failure = ended ? failure : problem;
            ended = true;
            closing.close(adapter);
        });
    }

    boolean isRunning() {
        return task != null && found == null && !ended;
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

    /** Interrupts a {@code forKey} that is running, or closes the adapter that it gave. */
    void end() {
        Future<?> running = isRunning() ? task : null;
        if (running != null) {
            lock.onWorker(() -> running.cancel(true));
        }
        ended = true;
        Timers.cancel(timer);
        closing.close(found);
        found = null;
    }
}
