package io.cpool.internal.control;

import io.cpool.ConnectionFactory;
import io.cpool.PoolListener;
import io.cpool.PoolPolicy;
import io.cpool.internal.borrow.Returning;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.housekeeping.Housekeeping;
import io.cpool.internal.observe.Listeners;
import io.cpool.internal.plan.MinimumIdle;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.PoolState;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Changes the policy and the listeners of a live pool. */
public final class Reconfiguration {
    private final ConnectionFactory<?> adapter;
    private final PoolLock lock;
    private final PoolState state;
    private final Ceiling ceiling;
    private final Listeners listeners;
    private final Returning<?> returning;
    private final Housekeeping<?> housekeeping;
    private final MinimumIdle minimumIdle;

    /** Keeps the adapter and the pool on the same policy, without calling the adapter under the pool's lock. */
    private final Lock reconfiguring = new ReentrantLock();

    public Reconfiguration(
            ConnectionFactory<?> adapter,
            PoolLock lock,
            PoolState state,
            Ceiling ceiling,
            Listeners listeners,
            Returning<?> returning,
            Housekeeping<?> housekeeping,
            MinimumIdle minimumIdle) {
        this.adapter = adapter;
        this.lock = lock;
        this.state = state;
        this.ceiling = ceiling;
        this.listeners = listeners;
        this.returning = returning;
        this.housekeeping = housekeeping;
        this.minimumIdle = minimumIdle;
    }

    public void apply(PoolPolicy policy) {
        reconfiguring.lock();
        try {
            adapter.configure(policy);
            lock.change(() -> {
                state.apply(policy);
                ceiling.moveTo(policy.maximumPoolSize());
                returning.refresh();
                housekeeping.reschedule();
                minimumIdle.topUp(0);
            });
        } finally {
            reconfiguring.unlock();
        }
    }

    public void addListener(PoolListener listener) {
        listeners.add(listener);
        returning.refresh();
    }

    public void removeListener(PoolListener listener) {
        listeners.remove(listener);
    }
}
