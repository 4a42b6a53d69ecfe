package io.cpool.internal.keyed;

import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.concurrent.Timers;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * The calls that make and close the keys' adapters. A limited number run at a time, each on a worker and under a time
 * limit. One that is given up on is interrupted, and makes room for the next.
 */
final class KeyCalls {
    private static final int MOST_STUCK = 1000;

    private final PoolLock lock;
    private final int width;

    // Guarded by the lock.
    private final Set<Call> waiting = new LinkedHashSet<>();
    private final Set<Call> running = new HashSet<>();
    private int stuck;
    private long writeOffs;

    KeyCalls(PoolLock lock, int width) {
        this.lock = lock;
        this.width = width;
    }

    final class Call {
        private final FutureTask<Boolean> work;
        private final long limit;
        private final PoolLock keyLock;
        private final Runnable onTimeOut;
        private @Nullable Future<?> timer;

        private Call(Runnable work, long limit, PoolLock keyLock, Runnable onTimeOut) {
            this.work = new FutureTask<>(work, true);
            this.limit = limit;
            this.keyLock = keyLock;
            this.onTimeOut = onTimeOut;
        }

        boolean isWaiting() {
            return waiting.contains(this);
        }

        boolean isAwaited() {
            return isWaiting() || running.contains(this);
        }

        void giveUp() {
            waiting.remove(this);
            if (running.remove(this)) {
                Timers.cancel(timer);
                stuck++;
                writeOffs++;
                // On a worker, because an interrupt may block while it closes a channel.
                lock.onWorker(() -> work.cancel(true));
                startWaiting();
            }
        }

        private void begin() {
            running.add(this);
            timer = keyLock.changeAfter(limit, () -> {
                if (isAwaited()) { // Race: it finished while the timer waited for the lock.
                    onTimeOut.run();
                    giveUp();
                }
            });
            lock.onWorker(() -> {
                work.run();
                lock.changeAndReconcile(this::finish);
            });
        }

        private void finish() {
            Timers.cancel(timer);
            stuck -= running.remove(this) ? 0 : 1;
            startWaiting();
        }
    }

    /** The time limit counts from when the work begins. At the limit, the key makes that last change. */
    Call start(Runnable work, long limit, PoolLock keyLock, Runnable onTimeOut) {
        Call call = new Call(work, limit, keyLock, onTimeOut);
        waiting.add(call);
        startWaiting();
        return call;
    }

    private void startWaiting() {
        assert lock.isHeld();
        while (!waiting.isEmpty() && running.size() < width && stuck < MOST_STUCK) {
            Call call = waiting.iterator().next();
            waiting.remove(call);
            call.begin();
        }
    }

    boolean isIdle() {
        return running.isEmpty();
    }

    /** How many calls have begun and not returned. */
    int unreturned() {
        return running.size() + stuck;
    }

    /** How many of those have been given up on. */
    int stuck() {
        return stuck;
    }

    long writeOffs() {
        return writeOffs;
    }
}
