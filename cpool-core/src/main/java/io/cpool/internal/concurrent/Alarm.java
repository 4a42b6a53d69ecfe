package io.cpool.internal.concurrent;

import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Makes the pool reconcile at a time when nothing else would. It keeps the earliest time asked for. */
public final class Alarm {
    private final PoolLock lock;

    // Guarded by the lock.
    private long due = Clock.NEVER;
    private @Nullable Future<?> timer;

    public Alarm(PoolLock lock) {
        this.lock = lock;
    }

    public void setFor(long time, long now) {
        assert lock.isHeld();
        if (time < due) {
            cancel();
            due = time;
            timer = lock.changeAfter(time - now, this::cancel);
        }
    }

    /** The next reconciling sets the alarm again if it is needed. */
    public void cancel() {
        Timers.cancel(timer);
        due = Clock.NEVER;
    }
}
