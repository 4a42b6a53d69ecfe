package io.cpool.internal.concurrent;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Runs tasks that may block on a limited number of the pool's workers. The rest wait their turn, in order. */
public final class Lane implements Executor {
    private final Executor workers;
    private final IntSupplier width;

    // Guarded by this.
    private final Queue<Runnable> waiting = new ArrayDeque<>(0);
    private int running;

    public Lane(Executor workers, IntSupplier width) {
        this.workers = workers;
        this.width = width;
    }

    @Override
    public void execute(Runnable task) {
        synchronized (this) {
            if (running >= width.getAsInt()) {
                waiting.add(task);
                return;
            }
            running++;
        }
        start(task);
    }

    public synchronized boolean isIdle() {
        return running == 0;
    }

    private void start(Runnable task) {
        workers.execute(() -> {
            try {
                task.run();
            } finally {
                Runnable next = next();
                if (next != null) {
                    start(next);
                }
            }
        });
    }

    private synchronized @Nullable Runnable next() {
        Runnable next = waiting.poll();
        running -= next == null ? 1 : 0;
        return next;
    }
}
