package io.cpool.internal.failover;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Shares out time among the handshakes with one server. One at a time gets the whole of its limit, for the sake of a slow
 * server. Those beside it give up sooner, or a wave of them into a black hole would fill the pool for all that time.
 */
public final class Patience {
    private static final long SHORTEST_MILLIS = 2000;

    private final AtomicBoolean taken = new AtomicBoolean();
    private volatile long lastTookMillis;

    /** Begins a handshake. The caller closes it, however it ends. */
    public Attempt begin() {
        return new Attempt();
    }

    public final class Attempt implements AutoCloseable {
        private final boolean patient = taken.compareAndSet(false, true);
        private final long start = System.nanoTime();

        private Attempt() {}

        /** Returns this handshake's share of a time limit. */
        public int limit(int millis) {
            return patient ? millis : (int) Math.min(millis, Math.max(SHORTEST_MILLIS, 3 * lastTookMillis));
        }

        public void succeeded() {
            lastTookMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        }

        @Override
        public void close() {
            if (patient) {
                taken.set(false);
            }
        }
    }
}
