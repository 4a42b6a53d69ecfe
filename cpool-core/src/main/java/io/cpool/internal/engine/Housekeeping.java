package io.cpool.internal.engine;

import io.cpool.RetireReason;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.Timers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Ends connections that are too old or too long idle, and keeps the others alive, by timers and by a sweep. */
final class Housekeeping<T> {
    /** A suspended pool with steady traffic keeps a connection this long, or it would connect for each borrow. */
    private static final long LINGER = 250 * Clock.MILLISECOND;

    private final Engine<T> engine;

    // Guarded by the pool's lock.
    private @Nullable Future<?> nextSweep;
    private long sweepInterval;
    private long sweptAt;
    private long toppedUpAt;
    private long addedBeforeSuspension;

    Housekeeping(Engine<T> engine) {
        this.engine = engine;
    }

    /** Why a connection that nobody holds must be retired, or null. */
    @Nullable
    RetireReason reasonToRetire(Slot<T> slot, long now, boolean waitedFor) {
        if (engine.isClosed()) {
            return RetireReason.CLOSED;
        } else if (slot.retireReason() != null) {
            return slot.retireReason();
        } else if (now >= slot.expiresAt()) {
            return RetireReason.LIFETIME;
        } else if (engine.ceiling().isExceeded()) {
            return RetireReason.SURPLUS;
        }
        return engine.isSuspended() && !waitedFor && !lingers(slot, now) ? RetireReason.SUSPENDED : null;
    }

    /** Like {@link #reasonToRetire}, and applies the idle limit too. */
    @Nullable
    RetireReason reasonToRetireIdle(Slot<T> slot, long now, boolean waitedFor) {
        Limits limits = engine.limits();
        RetireReason reason = reasonToRetire(slot, now, waitedFor);
        boolean idledOut = engine.table().size() > limits.minimumIdle && idleTime(slot, now) >= limits.idleTimeout;
        return reason == null && idledOut ? RetireReason.IDLE : reason;
    }

    /**
     * How long a connection has been unborrowed. A release reads no clock, so this assumes the latest time at which it can
     * have happened: one sweep after the slot was last known to be borrowed.
     */
    long idleTime(Slot<T> slot, long now) {
        long word = slot.word();
        if (Slot.isBorrowed(word)) {
            return 0; // Race: a newcomer has just taken it, and this borrow must not pass for one that has ended.
        }
        long latest = Math.min(now, Math.max(slot.touchedAt(), sweptAt) + engine.limits().sweepInterval);
        return now - slot.times().idleSince(Slot.borrows(word), latest);
    }

    void suspended() {
        addedBeforeSuspension = engine.table().addedSoFar();
        reschedule();
    }

    /** Traffic counts as steady once it has opened a pool's worth of connections since the suspension. */
    private boolean lingers(Slot<T> slot, long now) {
        long until = slot.touchedAt() + LINGER;
        boolean lingers = engine.table().addedSoFar() - addedBeforeSuspension
                        > engine.ceiling().maximum()
                && now < until;
        if (lingers) {
            engine.alarm().setFor(until, now);
        }
        return lingers;
    }

    /** Brings all timers in line with a new policy, or with a pool that has stopped or started running. */
    void reschedule() {
        long now = engine.clock.now();
        // A sweep that is still right stands, or frequent changes of policy would put it off for ever.
        if (nextSweep == null || !engine.isRunning() || sweepInterval != engine.limits().sweepInterval) {
            cancelSweep();
            sweptAt = now;
        }
        for (Slot<T> slot : engine.table().list()) {
            setLifetime(slot, now);
            engine.rechecks().setTimer(slot, now);
        }
        engine.alarm().cancel();
    }

    /** Sets a slot's lifetime from the policy, and the timer that ends it and sends its keepalives. */
    void setLifetime(Slot<T> slot, long now) {
        Limits limits = engine.limits();
        double share = 1 - limits.policy.maxLifetimeJitter() * slot.times().jitter();
        slot.expireAt(
                limits.lifetime == Clock.NEVER
                        ? Clock.NEVER
                        : slot.times().createdAt() + Math.max(1, (long) (limits.lifetime * share)));
        setTimer(slot, now);
    }

    private void setTimer(Slot<T> slot, long now) {
        long due = keepaliveDue(slot);
        long at = Math.min(slot.expiresAt(), due > now ? due : now + engine.limits().keepalive);
        boolean needed = at < Clock.NEVER && engine.isRunning();
        slot.times().setLifetimeTimer(needed ? changeAfter(at - now, then -> expireOrKeepAlive(slot, then)) : null);
    }

    private long keepaliveDue(Slot<T> slot) {
        return Math.max(slot.touchedAt(), slot.times().keptAliveAt()) + engine.limits().keepalive;
    }

    private void expireOrKeepAlive(Slot<T> slot, long now) {
        if (!slot.isInPool() || !engine.isRunning()) {
            return; // Race: the timer was cancelled while it waited for the lock.
        }
        long word = slot.word();
        if (now >= slot.expiresAt()) {
            // Marking it here spares every release a clock read.
            engine.tasks().retireWhenFree(slot, RetireReason.LIFETIME);
            return;
        }
        if (now >= keepaliveDue(slot) && slot.claim(word)) {
            slot.times().keptAlive(now);
            engine.tasks().probe(slot, now, ConnectionTasks.Purpose.KEEPALIVE);
        }
        setTimer(slot, now);
    }

    /** A step of reconciling: schedules a sweep if none is due and there could be something to do. */
    void keepSweeping() {
        if (nextSweep == null && engine.isRunning() && (engine.table().size() > 0 || engine.limits().minimumIdle > 0)) {
            sweepInterval = engine.limits().sweepInterval;
            nextSweep = changeAfter(sweepInterval, this::sweep);
        }
    }

    /** Retires what has been idle too long, and has the spares topped up. */
    private void sweep(long now) {
        cancelSweep();
        Limits limits = engine.limits();
        int borrowed = engine.table().countBorrowed();
        List<Slot<T>> slots = engine.table().list();
        // Highest first: borrowers prefer the lowest.
        for (int i = slots.size() - 1; i >= 0; i--) {
            Slot<T> slot = slots.get(i);
            long word = slot.word();
            if (now >= slot.expiresAt()) {
                engine.tasks().retireWhenFree(slot, RetireReason.LIFETIME);
            } else if (Slot.isIdle(word)
                    && idleTime(slot, now) >= limits.idleTimeout
                    && engine.table().size() - borrowed > limits.minimumIdle
                    && slot.claim(word)) {
                engine.tasks().retire(slot, RetireReason.IDLE);
            }
        }
        sweptAt = now;
        if (sweepInterval >= limits.topUpInterval || now - toppedUpAt >= limits.topUpInterval) {
            toppedUpAt = now;
            engine.planner().topUp(borrowed);
        }
    }

    private void cancelSweep() {
        Timers.cancel(nextSweep);
        nextSweep = null;
    }

    /** On the scheduler for housekeeping. The change is given the time at which it runs. */
    private Future<?> changeAfter(long nanos, LongConsumer change) {
        // Very short times are legal, but must not become a busy loop.
        Duration delay = Duration.ofNanos(Math.max(nanos, Clock.MILLISECOND));
        return engine.foundation.scheduler.schedule(
                () -> engine.lock.changeAndReconcile(() -> change.accept(engine.clock.now())), delay);
    }
}
