package io.cpool.internal.engine;

import io.cpool.PoolListener;
import io.cpool.PoolScheduler;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.Lane;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.concurrent.SharedScheduler;
import io.cpool.internal.concurrent.Workers;
import io.cpool.internal.observe.Events;
import io.cpool.internal.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The clock, the threads and the lock that a pool runs on. All keys of a keyed pool have the same. */
public final class Foundation {
    /** How many that hold no connection may block in a lane, and how many more than the ceiling that do. */
    private static final int LANE_WIDTH = 64;

    public final Clock clock;
    public final PoolLock lock;
    final Workers workers;

    /** Keeps the deadlines. */
    final PoolScheduler timer;

    /** Runs the housekeeping. It may be the user's, so no deadline depends on it. */
    final PoolScheduler scheduler;

    // The code that follows an asynchronous borrow may block, so each kind has a lane of its own. Stages that hold no
    // connection then cannot strand one that does.
    final Lane withConnection;
    final Lane afterRefusal;
    final Lane afterRelease;

    /** False for a holder who keeps its session from one borrow to the next. */
    final boolean resets;

    private Foundation(Builder given, Events events, Ceiling ceiling) {
        clock = given.clock;
        workers = given.timer instanceof Workers simulated
                ? simulated
                : new Workers(events.poolName(), given.threadFactory, events::threadNotStarted);
        timer = Objects.requireNonNullElse(given.timer, workers);
        scheduler = given.scheduler == null ? timer : new SharedScheduler(given.scheduler, timer, clock, workers);
        lock = new PoolLock(timer, workers);
        withConnection = new Lane(workers, () -> ceiling.maximum() + LANE_WIDTH);
        afterRefusal = new Lane(workers, () -> LANE_WIDTH);
        afterRelease = new Lane(workers, () -> LANE_WIDTH);
        resets = given.resets;
    }

    /** What the builders of both pools collect. */
    public static final class Builder {
        private final List<PoolListener> listeners = new ArrayList<>();
        private @Nullable String name;
        private @Nullable PoolScheduler scheduler;
        private @Nullable ThreadFactory threadFactory;
        private Clock clock = Clock.SYSTEM;
        private @Nullable PoolScheduler timer;
        private boolean resets = true;

        public void name(String name) {
            this.name = Texts.requirePoolName(name);
        }

        public void scheduler(PoolScheduler scheduler) {
            this.scheduler = Objects.requireNonNull(scheduler, "scheduler");
        }

        public void scheduler(ScheduledExecutorService scheduler) {
            Objects.requireNonNull(scheduler, "scheduler");
            this.scheduler = (task, delay) -> scheduler.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
        }

        public void threadFactory(ThreadFactory threadFactory) {
            this.threadFactory = Objects.requireNonNull(threadFactory, "threadFactory");
        }

        public void listener(PoolListener listener) {
            listeners.add(Objects.requireNonNull(listener, "listener"));
        }

        /** The timer is a test's stand-in for the pool's timer thread or, if it is {@link Workers}, for all its threads. */
        public void time(Clock clock, PoolScheduler timer) {
            this.clock = clock;
            this.timer = timer;
        }

        public void withoutReset() {
            resets = false;
        }

        /** Returns a new pool's events, with its name and its listeners. */
        public Events events(Supplier<String> defaultName) {
            var events = new Events(Objects.requireNonNullElseGet(name, defaultName));
            listeners.forEach(events.listeners()::add);
            return events;
        }

        /** Starts no thread yet. */
        public Foundation build(Events events, Ceiling ceiling) {
            return new Foundation(this, events, ceiling);
        }
    }
}
