package io.cpool.internal.concurrent;

import io.cpool.PoolScheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A pool's one lock. Every change under it ends in the same step, {@link #reconcile}, so no event has to know what follows
 * from it. Waking and starting threads are put off until the lock is released.
 */
public final class PoolLock {
    private final Shared shared;
    private final Runnable reconciler;

    /** What all keys of a keyed pool have in common. */
    private static final class Shared {
        final PoolScheduler timer;
        final Workers workers;
        final Lane logging;
        final Mutex lock = new Mutex();
        private @Nullable CountDownLatch nextChange;
        private @Nullable List<Runnable> deferred;

        Shared(PoolScheduler timer, Workers workers) {
            this.timer = timer;
            this.workers = workers;
            logging = new Lane(workers, () -> 1);
        }
    }

    /** Makes a lock with nothing to reconcile. */
    public PoolLock(PoolScheduler timer, Workers workers) {
        this(new Shared(timer, workers), () -> {});
    }

    private PoolLock(Shared shared, Runnable reconciler) {
        this.shared = shared;
        this.reconciler = reconciler;
    }

    /** Returns the same lock, with this step at the end of each change. */
    public PoolLock reconciledBy(Runnable reconciler) {
        return new PoolLock(shared, reconciler);
    }

    /** Takes the lock, makes the change, and reconciles. */
    public void changeAndReconcile(Runnable change) {
        checkStack();
        changeWithStackChecked(change);
    }

    /** The same for a caller that has made sure of {@link StackRoom} itself. */
    public void changeWithStackChecked(Runnable change) {
        shared.lock.lock();
        try {
            change.run();
            reconcile();
        } finally {
            unlock();
        }
    }

    public Future<?> changeAfter(long nanos, Runnable change) {
        return shared.timer.schedule(() -> changeAndReconcile(change), Duration.ofNanos(nanos));
    }

    /** For a change that decides itself whether to reconcile. */
    public void withoutReconciling(Runnable change) {
        checkStack();
        shared.lock.lock();
        try {
            change.run();
        } finally {
            unlock();
        }
    }

    /** Takes the lock to look. The reader must change nothing that others act on. */
    public <R extends @Nullable Object> R read(Supplier<R> reader) {
        checkStack();
        shared.lock.lock();
        try {
            return reader.get();
        } finally {
            unlock();
        }
    }

    public boolean isHeld() {
        return shared.lock.holdCount() > 0;
    }

    private void checkStack() {
        if (!isHeld()) {
            StackRoom.require();
        }
    }

    private void unlock() {
        List<Runnable> actions = null;
        if (shared.lock.holdCount() == 1) { // One key's change may lead to another's.
            actions = shared.deferred;
            shared.deferred = null;
        }
        shared.lock.unlock();
        if (actions != null) {
            actions.forEach(Runnable::run);
        }
    }

    /** Serves the waiters and starts whatever the state calls for. The caller holds the lock. */
    public void reconcile() {
        assert isHeld();
        reconciler.run();
        if (shared.nextChange != null) {
            afterUnlock(shared.nextChange::countDown);
            shared.nextChange = null;
        }
    }

    /** Runs the action on this thread once it has released the lock. The action must not throw. */
    public void afterUnlock(Runnable action) {
        assert isHeld();
        if (shared.deferred == null) {
            shared.deferred = new ArrayList<>(2);
        }
        shared.deferred.add(action);
    }

    /** Runs the task on a worker once the lock is released. */
    public void onWorker(Runnable task) {
        afterUnlock(() -> shared.workers.execute(task));
    }

    /** The same, ahead of the tasks that still wait for a thread. */
    public void firstOnWorker(Runnable task) {
        afterUnlock(() -> shared.workers.executeFirst(task));
    }

    /** Logs on a worker, in order. An appender is foreign code, which may hold up neither a borrower nor the timer. */
    public void log(Runnable event) {
        afterUnlock(() -> shared.logging.execute(event));
    }

    /** Waits for a condition of the guarded state, at most this long. An interrupt is kept for later. */
    public void await(BooleanSupplier condition, long nanos) {
        long start = System.nanoTime();
        boolean interrupted = false;
        for (long left = nanos; left > 0; left = nanos - (System.nanoTime() - start)) {
            CountDownLatch change = read(() -> condition.getAsBoolean() ? null : nextChange());
            if (change == null) {
                break;
            }
            try {
                boolean unused = change.await(left, TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private CountDownLatch nextChange() {
        if (shared.nextChange == null) {
            shared.nextChange = new CountDownLatch(1);
        }
        return shared.nextChange;
    }
}
