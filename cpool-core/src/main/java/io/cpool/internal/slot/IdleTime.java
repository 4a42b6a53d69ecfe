package io.cpool.internal.slot;

import io.cpool.internal.state.PoolState;

/**
 * How long a connection has been unborrowed. A release reads no clock, so this assumes the latest time at which it can
 * have happened: one sweep after the slot was last known to be borrowed. Needs the pool's lock.
 */
public final class IdleTime {
    private final PoolState state;
    private long sweptAt;

    public IdleTime(PoolState state) {
        this.state = state;
    }

    public long of(Slot<?> slot, long now) {
        long word = slot.word();
        if (Slot.isBorrowed(word)) {
            return 0; // Race: a newcomer has just taken it, and this borrow must not pass for one that has ended.
        }
        long latest = Math.min(now, Math.max(slot.touchedAt(), sweptAt) + state.limits().sweepInterval);
        return now - slot.times().idleSince(Slot.borrows(word), latest);
    }

    /** A connection that is found idle from now on may have been borrowed until this time. */
    public void swept(long now) {
        sweptAt = now;
    }
}
