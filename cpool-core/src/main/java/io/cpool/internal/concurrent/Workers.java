package io.cpool.internal.concurrent;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.cpool.PoolScheduler;
import java.time.Duration;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A pool's threads, which exist only while there is work: workers for anything that may block, and one timer. A thread
 * factory is foreign code, so it makes only the workers, and is called only by a thread that does nothing else.
 * A simulation overrides it.
 */
public class Workers implements Executor, PoolScheduler {
    private static final long IDLE_SECONDS = 10;
    private static final long EXIT_GRACE = 250 * Clock.MILLISECOND;
    private static final Duration RETRY = Duration.ofMillis(100);

    private final String pool;
    private final @Nullable ThreadFactory factory;
    private final Consumer<Throwable> onFailedStart;
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final AtomicLong serial = new AtomicLong();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final Deque<Runnable> tasks = new ConcurrentLinkedDeque<>();
    private final AtomicBoolean requested = new AtomicBoolean();
    private final AtomicReference<Throwable> unreported = new AtomicReference<>();
    private final ThreadPoolExecutor workers;
    private final ThreadPoolExecutor starter;
    private final ScheduledThreadPoolExecutor timer;

    private volatile boolean stopped;

    /** The factory failed after the close, as a container's does after undeployment. Connections must still be closed. */
    private volatile boolean factoryIsGone;

    /** Only the starter touches it. */
    private final Throttle warnings = new Throttle();

    public Workers(String pool, @Nullable ThreadFactory factory, Consumer<Throwable> onFailedStart) {
        this.pool = pool;
        this.factory = factory;
        this.onFailedStart = onFailedStart;
        workers = new ThreadPoolExecutor(
                0,
                Integer.MAX_VALUE,
                IDLE_SECONDS,
                SECONDS,
                new SynchronousQueue<>(),
                task -> factory == null || factoryIsGone ? ownThread(task, "worker") : adopt(factory.newThread(task)));
        starter = new ThreadPoolExecutor(
                0, 1, IDLE_SECONDS, SECONDS, new LinkedBlockingQueue<>(), task -> ownThread(task, "starter"));
        timer = new ScheduledThreadPoolExecutor(1, task -> ownThread(task, "timer"));
        timer.setKeepAliveTime(IDLE_SECONDS, SECONDS);
        timer.allowCoreThreadTimeOut(true);
        timer.setRemoveOnCancelPolicy(true);
    }

    private Thread ownThread(Runnable task, String role) {
        // Whichever borrower happens to start the thread must not pass on its inheritable thread-locals.
        Thread thread = new Thread(null, task, "cpool-" + pool + "-" + role + "-" + serial.incrementAndGet(), 0, false);
        thread.setDaemon(true);
        return adopt(thread);
    }

    private Thread adopt(Thread thread) {
        thread.setContextClassLoader(loader);
        threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
        threads.add(thread);
        return thread;
    }

    /**
     * Runs the task without making it wait for any other. One worker is requested at a time, and requests the next
     * before it starts work: blocking tasks get a thread each, while a flood of quick ones shares a few.
     */
    @Override
    public void execute(Runnable task) {
        tasks.addLast(task);
        findWorker();
    }

    /** Goes ahead of the tasks that have no thread yet. Where CPU is short, starting a hundred threads takes seconds. */
    public void executeFirst(Runnable task) {
        tasks.addFirst(task);
        findWorker();
    }

    private void findWorker() {
        if (factory != null && requested.get()) {
            workers.getQueue().offer(() -> drain(tasks.poll())); // The factory may be slow, and a worker idle.
        }
        requestWorker();
    }

    private void requestWorker() {
        if (!tasks.isEmpty() && requested.compareAndSet(false, true)) {
            try {
                if (factory == null) {
                    workers.execute(this::work);
                } else if (!workers.getQueue().offer(this::work)) {
                    starter.execute(this::startWorker);
                }
            } catch (RuntimeException | Error e) {
                unreported.set(e); // This may be the timer, which must not log.
                retry();
            }
        }
    }

    private void startWorker() {
        try {
            workers.execute(this::work);
        } catch (RuntimeException | Error e) {
            factoryIsGone = stopped;
            retry();
            if (warnings.allows(Clock.SYSTEM.now())) {
                onFailedStart.accept(e);
            }
        }
    }

    /** The tasks stay queued, and nothing else may come along to request a worker for them. */
    private void retry() {
        requested.set(false);
        Future<?> unused = schedule(this::requestWorker, RETRY);
    }

    private void work() {
        Runnable task = tasks.poll();
        // Race: a task added before this line requested no worker, so look at the queue again after it.
        requested.set(false);
        requestWorker();
        drain(task);
    }

    private void drain(@Nullable Runnable first) {
        try {
            for (Runnable task = first; task != null; task = tasks.poll()) {
                task.run();
                Thread.interrupted(); // It was meant for that task.
            }
        } finally {
            Throwable failure = unreported.get() == null ? null : unreported.getAndSet(null);
            if (failure != null) {
                onFailedStart.accept(failure);
            }
        }
    }

    @Override
    public Future<?> schedule(Runnable task, Duration delay) {
        try {
            return timer.schedule(task, delay.toNanos(), NANOSECONDS);
        } catch (RuntimeException | Error e) {
            // The executor queues a task before it starts a thread, so the next start that works will run it.
            unreported.set(e);
            return new CompletableFuture<>();
        }
    }

    /** Ends each thread once it is idle. The executors stay usable, because connections still come back after a close. */
    public void stop() {
        stopped = true;
        workers.setKeepAliveTime(1, NANOSECONDS);
        starter.setKeepAliveTime(1, NANOSECONDS);
        timer.setKeepAliveTime(10, MILLISECONDS);
    }

    /** Gives the threads a moment to end, after {@link #stop}. */
    public void awaitEnd() {
        long start = System.nanoTime();
        boolean interrupted = Thread.interrupted();
        try {
            for (Thread thread : threads) {
                if (thread != Thread.currentThread()) {
                    NANOSECONDS.timedJoin(thread, EXIT_GRACE - (System.nanoTime() - start));
                }
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
