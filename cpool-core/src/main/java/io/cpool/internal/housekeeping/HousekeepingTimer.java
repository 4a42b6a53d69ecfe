package io.cpool.internal.housekeeping;

import io.cpool.PoolScheduler;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.LongConsumer;

/** Makes changes later, on the scheduler for housekeeping. That may be the user's, so no deadline depends on it. */
public final class HousekeepingTimer {
    private final PoolScheduler scheduler;
    private final PoolLock lock;
    private final Clock clock;

    public HousekeepingTimer(PoolScheduler scheduler, PoolLock lock, Clock clock) {
        this.scheduler = scheduler;
        this.lock = lock;
        this.clock = clock;
    }

    /** The change is given the time at which it runs. */
    Future<?> changeAfter(long nanos, LongConsumer change) {
        long delay = Math.max(nanos, Clock.MILLISECOND); // very short times are legal, but must not become a busy loop
        return scheduler.schedule(() -> lock.change(() -> change.accept(clock.now())), Duration.ofNanos(delay));
    }
}
