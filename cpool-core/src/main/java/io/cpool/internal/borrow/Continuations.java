package io.cpool.internal.borrow;

import io.cpool.internal.concurrent.Lane;
import io.cpool.internal.state.Ceiling;
import java.util.concurrent.Executor;

/**
 * Runs the code that follows an asynchronous borrow. It may block, so each kind has a lane of its own: stages that hold
 * no connection cannot strand one that does.
 */
public final class Continuations {
    /** How many that hold no connection may block in a lane, and how many more than the ceiling that do. */
    private static final int WIDTH = 64;

    private final Executor workers;
    private final Lane withConnection;
    private final Lane afterRefusal;
    private final Lane afterRelease;

    public Continuations(Executor workers, Ceiling ceiling) {
        this.workers = workers;
        withConnection = new Lane(workers, () -> ceiling.maximum() + WIDTH);
        afterRefusal = new Lane(workers, () -> WIDTH);
        afterRelease = new Lane(workers, () -> WIDTH);
    }

    void withConnection(Runnable task) {
        withConnection.execute(task);
    }

    void afterRefusal(Runnable task) {
        afterRefusal.execute(task);
    }

    void afterRelease(Runnable task) {
        afterRelease.execute(task);
    }

    /** For a task of the pool's own that must not wait behind the others. */
    void atOnce(Runnable task) {
        workers.execute(task);
    }
}
