package io.cpool.internal.concurrent;

import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Makes the pool plan again at a time when nothing else would. It keeps the earliest time asked for. Guarded. */
public final class Alarm {
    private final PoolLock lock;
    private long due = Clock.NEVER;
    private @Nullable Future<?> timer;

    public Alarm(PoolLock lock) {
        this.lock = lock;
    }

    public void planAt(long time, long now) {
        if (time < due) {
            cancel();
            due = time;
            timer = lock.changeAfter(time - now, this::cancel);
        }
    }

    /** The next plan sets the alarm again if it needs one. */
    public void cancel() {
        Timers.cancel(timer);
        due = Clock.NEVER;
    }
}
