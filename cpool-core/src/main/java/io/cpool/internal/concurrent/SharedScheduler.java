package io.cpool.internal.concurrent;

import io.cpool.PoolScheduler;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Puts housekeeping on a scheduler that was handed in, without depending on it. That is foreign code, so only a worker
 * calls it. And it may drop its tasks as it shuts down, so the pool's timer runs any that is overdue.
 */
public final class SharedScheduler implements PoolScheduler {
    private static final long LONGEST_GRACE = Clock.SECOND;

    private final PoolScheduler theirs;
    private final PoolScheduler timer;
    private final Clock clock;
    private final Lane lane;

    public SharedScheduler(PoolScheduler theirs, PoolScheduler timer, Clock clock, Executor workers) {
        this.theirs = theirs;
        this.timer = timer;
        this.clock = clock;
        lane = new Lane(workers, () -> 1);
    }

    @Override
    public Future<?> schedule(Runnable work, Duration delay) {
        long nanos = delay.toNanos();
        Task task = new Task(work, clock.now() + nanos);
        task.keep(timer.schedule(task, delay.plusNanos(Math.min(nanos, LONGEST_GRACE))));
        lane.execute(task::submit);
        return task;
    }

    /** Runs once, for whichever comes first. */
    private final class Task extends FutureTask<Boolean> {
        private final long due;
        private volatile @Nullable Future<?> onTimer;

        /** Only the lane touches it. */
        private @Nullable Future<?> onTheirs;

        Task(Runnable work, long due) {
            super(work, true);
            this.due = due;
        }

        void keep(Future<?> backstop) {
            Timers.cancel(onTimer);
            onTimer = backstop;
            if (isDone()) { // Race: done() may have looked before it was there.
                Timers.cancel(backstop);
            }
        }

        void submit() {
            if (!isDone()) {
                Duration left = Duration.ofNanos(Math.max(0, due - clock.now()));
                try {
                    onTheirs = theirs.schedule(this, left);
                } catch (RuntimeException | Error shutDown) {
                    keep(timer.schedule(this, left));
                }
            }
        }

        @Override
        protected void done() {
            Timers.cancel(onTimer);
            lane.execute(() -> Timers.cancel(onTheirs));
        }
    }
}
