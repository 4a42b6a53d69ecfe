package io.cpool.internal;

import io.cpool.PoolScheduler;
import io.cpool.internal.borrow.Continuations;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.concurrent.SharedScheduler;
import io.cpool.internal.concurrent.Workers;
import io.cpool.internal.observe.Events;
import io.cpool.internal.state.Ceiling;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** The clock and the threads that a pool runs on. All keys of a keyed pool have the same. */
public record Foundation(
        Clock clock,
        Workers workers,
        PoolScheduler timer,
        PoolScheduler scheduler,
        PoolLock lock,
        Continuations continuations) {

    /**
     * Starts no thread yet.
     *
     * @param ceiling the most connections that will be borrowed at once
     */
    public static Foundation of(Options options, Ceiling ceiling, Events events) {
        Workers workers = options.timer() instanceof Workers simulated
                ? simulated
                : new Workers(options.name(), options.threadFactory(), events::threadNotStarted);
        PoolScheduler timer = Objects.requireNonNullElse(options.timer(), workers);
        PoolScheduler theirs = options.scheduler();
        return new Foundation(
                options.clock(),
                workers,
                timer,
                theirs == null ? timer : new SharedScheduler(theirs, timer, options.clock(), workers),
                new PoolLock(timer, workers),
                new Continuations(workers, ceiling));
    }

    /**
     * What a builder was given.
     *
     * @param timer a test's stand-in for the pool's own timer thread or, if it is {@link Workers}, for all its threads
     */
    public record Options(
            String name,
            @Nullable PoolScheduler scheduler,
            @Nullable ThreadFactory threadFactory,
            Clock clock,
            @Nullable PoolScheduler timer) {}
}
