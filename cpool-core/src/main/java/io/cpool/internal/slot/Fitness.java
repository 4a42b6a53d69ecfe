package io.cpool.internal.slot;

import io.cpool.RetireReason;
import io.cpool.internal.concurrent.Alarm;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.Limits;
import io.cpool.internal.state.PoolState;
import org.jspecify.annotations.Nullable;

/** Judges whether a connection that nobody holds can be lent, needs a probe first, or must be retired. Needs the pool's lock. */
public final class Fitness<T> {
    /** A suspended pool with steady traffic keeps a connection this long, or it would connect for each borrow. */
    private static final long LINGER = 250 * Clock.MILLISECOND;

    /** How long a probe counts for a borrower who cannot wait for one, where the bypass window is shorter. */
    private static final long JUST_ANSWERED = 500 * Clock.MILLISECOND;

    private final PoolState state;
    private final Ceiling ceiling;
    private final SlotTable<T> table;
    private final IdleTime idleTime;
    private final Alarm alarm;
    private long addedBeforeSuspension;

    public Fitness(PoolState state, Ceiling ceiling, SlotTable<T> table, IdleTime idleTime, Alarm alarm) {
        this.state = state;
        this.ceiling = ceiling;
        this.table = table;
        this.idleTime = idleTime;
        this.alarm = alarm;
    }

    public boolean needsProbe(Slot<T> slot, long now) {
        Limits limits = state.limits();
        return limits.probes && (table.isSuspect(slot) || now - slot.touchedAt() >= limits.probeAfter);
    }

    public boolean hasJustAnswered(Slot<T> slot, long word, long now) {
        return slot.times().hasAnsweredSince(Slot.borrows(word))
                && now - slot.touchedAt() < JUST_ANSWERED
                && !table.isSuspect(slot);
    }

    /** Lifts a suspicion that no probe ever would, and that keeps the slot off the fast path. */
    public void trustIfNeverProbed(Slot<T> slot) {
        if (!state.limits().probes) {
            slot.trustIn(table.generation());
        }
    }

    /** Like {@link #reasonToRetire}, and applies the idle limit too. */
    public @Nullable RetireReason reasonToRetireIdle(Slot<T> slot, long now, boolean waitedFor) {
        Limits limits = state.limits();
        RetireReason reason = reasonToRetire(slot, now, waitedFor);
        boolean idledOut = table.size() > limits.minimumIdle && idleTime.of(slot, now) >= limits.idleTimeout;
        return reason == null && idledOut ? RetireReason.IDLE : reason;
    }

    public @Nullable RetireReason reasonToRetire(Slot<T> slot, long now, boolean waitedFor) {
        if (state.isClosed()) {
            return RetireReason.CLOSED;
        } else if (slot.retireReason() != null) {
            return slot.retireReason();
        } else if (now >= slot.expiresAt()) {
            return RetireReason.LIFETIME;
        } else if (ceiling.isExceeded()) {
            return RetireReason.SURPLUS;
        }
        return state.isSuspended() && !waitedFor && !lingers(slot, now) ? RetireReason.SUSPENDED : null;
    }

    /** Traffic counts as steady once it has opened a pool's worth of connections from now on. */
    public void suspended() {
        addedBeforeSuspension = table.addedSoFar();
    }

    private boolean lingers(Slot<T> slot, long now) {
        long until = slot.touchedAt() + LINGER;
        boolean lingers = table.addedSoFar() - addedBeforeSuspension > ceiling.maximum() && now < until;
        if (lingers) {
            alarm.setFor(until, now);
        }
        return lingers;
    }
}
