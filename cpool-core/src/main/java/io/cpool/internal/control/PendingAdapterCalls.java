package io.cpool.internal.control;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.state.PoolState;
import java.util.List;

/** Sees out the adapter calls of a pool, or of keys, that have been closed or suspended. */
public final class PendingAdapterCalls {
    /** How long creates and probes may go on before they are written off. */
    private static final long GRACE = 500 * Clock.MILLISECOND;

    private final PoolLock lock;
    private final Clock clock;
    private final PoolState state;
    private final Occupancy<?> occupancy;

    public PendingAdapterCalls(PoolLock lock, Clock clock, PoolState state, Occupancy<?> occupancy) {
        this.lock = lock;
        this.clock = clock;
        this.state = state;
        this.occupancy = occupancy;
    }

    public void await() {
        awaitAll(List.of(this));
    }

    /**
     * Waits, for a bounded time, until these have no socket but those that borrowers hold or wait for. A suspended pool
     * may go on serving, so it waits only for the calls that it finds, and not for those that traffic starts.
     *
     * @param all pools that share one lock
     */
    public static void awaitAll(List<PendingAdapterCalls> all) {
        if (all.isEmpty()) {
            return;
        }
        PendingAdapterCalls any = all.get(0);
        long began = any.clock.now();
        any.lock.await(() -> all.stream().noneMatch(each -> each.occupancy.isOpeningOrProbing(began)), GRACE);
        all.forEach(each -> each.lock.change(() -> {
            if (!each.occupancy.hasWaiters() && !each.state.isRunning()) {
                each.occupancy.writeOffOpeningAndProbing(began);
            }
        }));
        long now = any.clock.now();
        any.lock.await(
                () -> all.stream()
                        .noneMatch(each -> each.occupancy.isClosing(each.state.isClosed() ? Clock.NEVER : now)),
                any.state.limits().validationTimeout + GRACE);
    }
}
