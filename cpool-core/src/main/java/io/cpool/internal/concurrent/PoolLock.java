package io.cpool.internal.concurrent;

import io.cpool.PoolScheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A pool's one lock. Every change under it ends in the same step, {@link #reconcile}, so no event has to know what follows
 * from it. Waking and starting threads are put off until the lock is released.
 */
public final class PoolLock {
    private final Runnable reconciler;
    private final PoolScheduler timer;
    private final Executor workers;
    private final Lane logging;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private @Nullable List<Runnable> deferred;

    public PoolLock(Runnable reconciler, PoolScheduler timer, Executor workers) {
        this.reconciler = reconciler;
        this.timer = timer;
        this.workers = workers;
        logging = new Lane(workers, () -> 1);
    }

    /** Takes the lock, makes the change, and reconciles. */
    public void change(Runnable change) {
        lock();
        try {
            change.run();
            reconcile();
        } finally {
            unlock();
        }
    }

    public Future<?> changeAfter(long nanos, Runnable change) {
        return timer.schedule(() -> change(change), Duration.ofNanos(nanos));
    }

    /** Takes the lock to look. The reader must change nothing that others act on. */
    public <R> R read(Supplier<R> reader) {
        lock();
        try {
            return reader.get();
        } finally {
            unlock();
        }
    }

    @SuppressWarnings("LockNotBeforeTry") // callers pair it with unlock()
    public void lock() {
        StackRoom.require();
        lock.lock();
    }

    public void unlock() {
        List<Runnable> actions = deferred;
        deferred = null;
        lock.unlock();
        if (actions != null) {
            actions.forEach(Runnable::run);
        }
    }

    /** Serves the waiters and starts whatever the state calls for. The caller holds the lock. */
    public void reconcile() {
        reconciler.run();
        changed.signalAll();
    }

    /** Runs the action on this thread once it has released the lock. The action must not throw. */
    public void afterUnlock(Runnable action) {
        if (deferred == null) {
            deferred = new ArrayList<>(2);
        }
        deferred.add(action);
    }

    /** Runs the task on a worker once the lock is released. */
    public void onWorker(Runnable task) {
        afterUnlock(() -> workers.execute(task));
    }

    /** Logs on a worker, in order. An appender is foreign code, which may hold up neither a borrower nor the timer. */
    public void log(Runnable event) {
        afterUnlock(() -> logging.execute(event));
    }

    /** Waits for a condition of the guarded state, at most this long. An interrupt is kept for later. */
    public void await(BooleanSupplier condition, long nanos) {
        long start = System.nanoTime();
        boolean interrupted = false;
        lock();
        try {
            for (long left = nanos; left > 0 && !condition.getAsBoolean(); left = nanos - (System.nanoTime() - start)) {
                try {
                    long unused = changed.awaitNanos(left);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            unlock();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
