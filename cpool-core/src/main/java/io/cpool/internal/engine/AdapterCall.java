package io.cpool.internal.engine;

import io.cpool.ConnectionInfo;
import org.jspecify.annotations.Nullable;

/** One call into the adapter, on a worker, under a time limit. */
abstract class AdapterCall {
    enum Kind {
        CREATE("create"),
        PROBE("validate"),
        CLOSE("close"),
        ABORT("abort");

        /** The adapter's method, for logs. */
        final String method;

        Kind(String method) {
            this.method = method;
        }
    }

    final Kind kind;

    /** The id of the connection. */
    final long id;

    final long startedAt;

    // Guarded by this.
    private @Nullable Thread thread;
    private boolean interrupted;

    AdapterCall(Kind kind, long id, long startedAt) {
        this.kind = kind;
        this.id = id;
        this.startedAt = startedAt;
    }

    /** Calls the adapter and keeps the outcome. Runs on a worker. Only the logger can make it throw. */
    abstract void perform();

    /** The call's connection, as a snapshot shows it. */
    abstract ConnectionInfo describe(long now);

    /** Applies the outcome, under the lock. A call that was written off gets here too, if it ever returns. */
    void finished(long now, boolean writtenOff) {}

    /** Gives up on the outcome, under the lock. */
    void timedOut(long now) {}

    /** Runs once, under the lock, as the call is finished, written off or abandoned. */
    void noLongerAwaited() {}

    final void run() {
        synchronized (this) {
            thread = Thread.currentThread();
            if (interrupted) {
                thread.interrupt();
            }
        }
        try {
            perform();
        } finally {
            // Race: an interrupt meant for this call must not reach what the worker does next.
            synchronized (this) {
                thread = null;
            }
            boolean unused = Thread.interrupted();
        }
    }

    final synchronized boolean wasInterrupted() {
        return interrupted;
    }

    final synchronized void interrupt() {
        interrupted = true;
        if (thread != null) {
            thread.interrupt();
        }
    }
}
