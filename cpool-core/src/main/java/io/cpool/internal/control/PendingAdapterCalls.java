package io.cpool.internal.control;

import static io.cpool.internal.adapter.CallKind.ABORT;
import static io.cpool.internal.adapter.CallKind.CLOSE;
import static io.cpool.internal.adapter.CallKind.CREATE;
import static io.cpool.internal.adapter.CallKind.PROBE;

import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.queue.WaitQueue;
import io.cpool.internal.state.PoolState;

/** Sees out the adapter calls of a pool that has been closed or suspended. */
public final class PendingAdapterCalls {
    /** How long creates and probes may go on before they are written off. */
    private static final long GRACE = 500 * Clock.MILLISECOND;

    private final PoolLock lock;
    private final Clock clock;
    private final PoolState state;
    private final WaitQueue<?> queue;
    private final AdapterCalls calls;

    public PendingAdapterCalls(PoolLock lock, Clock clock, PoolState state, WaitQueue<?> queue, AdapterCalls calls) {
        this.lock = lock;
        this.clock = clock;
        this.state = state;
        this.queue = queue;
        this.calls = calls;
    }

    /**
     * Waits, for a bounded time, until the pool has no socket but those that borrowers hold or wait for. A suspended
     * pool may go on serving, so it waits only for the calls that it finds, and not for those that traffic starts.
     */
    void await() {
        long began = clock.now();
        lock.await(() -> !calls.anyStartedBy(CREATE, began) && !calls.anyStartedBy(PROBE, began), GRACE);
        lock.change(() -> {
            if (queue.isEmpty() && !state.isRunning()) {
                calls.writeOffAllStartedBy(CREATE, began);
                calls.writeOffAllStartedBy(PROBE, began);
            }
        });
        long by = state.isClosed() ? Clock.NEVER : clock.now();
        lock.await(
                () -> !calls.anyStartedBy(CLOSE, by) && !calls.anyStartedBy(ABORT, by),
                state.limits().validationTimeout + GRACE);
    }
}
