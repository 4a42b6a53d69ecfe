package io.cpool.internal.keyed;

import io.cpool.ConnectionFactory;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.observe.Events;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Closes the adapters of keys that have ended, in the background. Needs the pool's lock. */
final class AdapterClosing {
    private final PoolLock lock;
    private final Executor lane;
    private final Events events;
    private int running;

    AdapterClosing(PoolLock lock, Executor lane, Events events) {
        this.lock = lock;
        this.lane = lane;
        this.events = events;
    }

    void close(@Nullable ConnectionFactory<?> adapter) {
        if (adapter instanceof AutoCloseable closeable) {
            running++;
            lock.afterUnlock(() -> lane.execute(() -> {
                try {
                    closeable.close();
                } catch (Throwable e) {
                    events.adapterNotClosed(e);
                } finally {
                    lock.change(() -> running--);
                }
            }));
        }
    }

    boolean isDone() {
        return running == 0;
    }
}
