package io.cpool.simulation;

import io.cpool.fixture.Threads;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.Workers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Simulated time, and all the threads of a pool and its users. Only one thread runs at a time, so a seed gives the same
 * history every time. That thread takes the events in order. If one blocks, another thread goes on with the next.
 */
final class World extends Clock {
    private static final Executor THREADS = Executors.newCachedThreadPool(task -> Threads.create("simulated", task));

    final Workers workers = new Workers("simulated", null, failure -> {}) {
        @Override
        public void execute(Runnable task) {
            at(now, task);
        }

        @Override
        public void executeFirst(Runnable task) {
            execute(task);
        }

        @Override
        public Future<?> schedule(Runnable task, Duration delay) {
            Event event = at(now + delay.toNanos(), task);
            return new CompletableFuture<Void>() {
                @Override
                public boolean cancel(boolean interrupt) {
                    event.cancel();
                    return true;
                }
            };
        }
    };

    private final SplittableRandom random;
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final Map<Thread, Runnable> parked = new HashMap<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private BooleanSupplier isOver;
    private long now;
    private long serial;
    private int blocked;

    World(SplittableRandom random) {
        this.random = random;
    }

    /** Runs a task, or resumes a thread that has blocked. */
    final class Event implements Comparable<Event> {
        private final long time;
        private final long order = serial++;
        private final Runnable task;
        private final Semaphore resumed;
        private boolean cancelled;

        private Event(long time, Runnable task, Semaphore resumed) {
            this.time = Math.max(time, now);
            this.task = task;
            this.resumed = resumed;
            events.add(this);
        }

        void cancel() {
            cancelled = true;
        }

        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }

    Event at(long time, Runnable task) {
        return new Event(time, task, null);
    }

    /** Runs until this holds and no thread is blocked. */
    void runUntil(BooleanSupplier over) {
        isOver = over;
        THREADS.execute(this::takeEvents);
        ended.join();
    }

    private void takeEvents() {
        try {
            while (blocked > 0 || !isOver.getAsBoolean()) {
                Event event = next();
                if (event.resumed != null) {
                    event.resumed.release();
                    return;
                }
                event.task.run();
                Thread.interrupted();
            }
            ended.complete(true);
        } catch (Throwable e) {
            ended.completeExceptionally(e);
        }
    }

    private Event first() {
        while (events.element().cancelled) {
            events.remove();
        }
        return events.element();
    }

    private Event next() {
        now = first().time;
        return events.remove();
    }

    /** Blocks until the task that is handed out has been run. Like a socket read, it ignores interrupts. */
    void block(Consumer<Runnable> takesWakeUp) {
        var resumed = new Semaphore(0);
        takesWakeUp.accept(() -> new Event(now, null, resumed));
        await(resumed);
    }

    void sleep(long nanos) {
        if (nanos > 0) {
            block(wake -> at(now + nanos, wake));
        }
    }

    private void await(Semaphore resumed) {
        blocked++;
        if (first().resumed != null) {
            next().resumed.release();
        } else {
            THREADS.execute(this::takeEvents);
        }
        resumed.acquireUninterruptibly();
        blocked--;
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public long commonTime() {
        return now;
    }

    @Override
    public double jitter() {
        return random.nextDouble();
    }

    @Override
    public void parkUntil(long deadline) {
        Thread thread = Thread.currentThread();
        Event timeOut = at(deadline, () -> unpark(thread));
        block(wake -> parked.put(thread, wake));
        timeOut.cancel();
    }

    @Override
    public void unpark(Thread thread) {
        Runnable wake = parked.remove(thread);
        if (wake != null) {
            wake.run();
        }
    }
}
