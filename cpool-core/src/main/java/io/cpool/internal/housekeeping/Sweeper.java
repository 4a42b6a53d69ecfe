package io.cpool.internal.housekeeping;

import io.cpool.RetireReason;
import io.cpool.internal.adapter.Closer;
import io.cpool.internal.concurrent.Timers;
import io.cpool.internal.plan.MinimumIdle;
import io.cpool.internal.slot.IdleTime;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.Limits;
import io.cpool.internal.state.PoolState;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Looks over the pool at intervals: retires what has been idle too long, and has the spares topped up. Needs the pool's lock. */
public final class Sweeper<T> {
    private final HousekeepingTimer timer;
    private final PoolState state;
    private final SlotTable<T> table;
    private final IdleTime idleTime;
    private final Closer<T> closer;
    private final MinimumIdle minimumIdle;
    private @Nullable Future<?> next;
    private long delay;
    private long toppedUpAt;

    public Sweeper(
            HousekeepingTimer timer,
            PoolState state,
            SlotTable<T> table,
            IdleTime idleTime,
            Closer<T> closer,
            MinimumIdle minimumIdle) {
        this.timer = timer;
        this.state = state;
        this.table = table;
        this.idleTime = idleTime;
        this.closer = closer;
        this.minimumIdle = minimumIdle;
    }

    /** Schedules a sweep if none is due and there could be something to do. */
    public void keepSweeping() {
        if (next == null && state.isRunning() && (table.size() > 0 || state.limits().minimumIdle > 0)) {
            delay = state.limits().sweepInterval;
            next = timer.changeAfter(delay, this::sweep);
        }
    }

    void reschedule(long now) {
        // A sweep that is still right stands, or frequent changes of policy would put it off for ever.
        if (next == null || !state.isRunning() || delay != state.limits().sweepInterval) {
            cancel();
            idleTime.swept(now);
        }
    }

    private void sweep(long now) {
        cancel();
        Limits limits = state.limits();
        int borrowed = table.countBorrowed();
        List<Slot<T>> slots = table.list();
        // Highest first: borrowers prefer the lowest.
        for (int i = slots.size() - 1; i >= 0; i--) {
            Slot<T> slot = slots.get(i);
            long word = slot.word();
            if (now >= slot.expiresAt()) {
                closer.retireWhenFree(slot, RetireReason.LIFETIME);
            } else if (Slot.isIdle(word)
                    && idleTime.of(slot, now) >= limits.idleTimeout
                    && table.size() - borrowed > limits.minimumIdle
                    && slot.claim(word)) {
                closer.retire(slot, RetireReason.IDLE);
            }
        }
        idleTime.swept(now);
        if (delay >= limits.topUpInterval || now - toppedUpAt >= limits.topUpInterval) {
            toppedUpAt = now;
            minimumIdle.topUp(borrowed);
        }
    }

    private void cancel() {
        Timers.cancel(next);
        next = null;
    }
}
