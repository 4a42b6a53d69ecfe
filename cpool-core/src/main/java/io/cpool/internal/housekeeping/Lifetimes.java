package io.cpool.internal.housekeeping;

import io.cpool.RetireReason;
import io.cpool.internal.adapter.Closer;
import io.cpool.internal.adapter.Prober;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.state.Limits;
import io.cpool.internal.state.PoolState;

/** Keeps a timer for each connection, which sends its keepalives and ends its lifetime. Needs the pool's lock. */
public final class Lifetimes<T> {
    private final HousekeepingTimer timer;
    private final PoolState state;
    private final Prober<T> prober;
    private final Closer<T> closer;

    public Lifetimes(HousekeepingTimer timer, PoolState state, Prober<T> prober, Closer<T> closer) {
        this.timer = timer;
        this.state = state;
        this.prober = prober;
        this.closer = closer;
    }

    /** Sets a slot's lifetime and timer from the policy. */
    public void track(Slot<T> slot, long now) {
        Limits limits = state.limits();
        double share = 1 - limits.policy.maxLifetimeJitter() * slot.times().jitter();
        slot.expireAt(
                limits.lifetime == Clock.NEVER
                        ? Clock.NEVER
                        : slot.times().createdAt() + Math.max(1, (long) (limits.lifetime * share)));
        setTimer(slot, now);
    }

    private void setTimer(Slot<T> slot, long now) {
        long due = keepaliveDue(slot);
        long at = Math.min(slot.expiresAt(), due > now ? due : now + state.limits().keepalive);
        boolean needed = at < Clock.NEVER && state.isRunning();
        slot.times().setLifetimeTimer(needed ? timer.changeAfter(at - now, then -> due(slot, then)) : null);
    }

    private long keepaliveDue(Slot<T> slot) {
        return Math.max(slot.touchedAt(), slot.times().keptAliveAt()) + state.limits().keepalive;
    }

    private void due(Slot<T> slot, long now) {
        if (!slot.isInPool() || !state.isRunning()) {
            return; // Race: the timer was cancelled while it waited for the lock.
        }
        long word = slot.word();
        if (now >= slot.expiresAt()) {
            closer.retireWhenFree(slot, RetireReason.LIFETIME); // marking it here spares every release a clock read
            return;
        }
        if (now >= keepaliveDue(slot) && slot.claim(word)) {
            slot.times().keptAlive(now);
            prober.probe(slot, now, Prober.Purpose.KEEPALIVE);
        }
        setTimer(slot, now);
    }
}
