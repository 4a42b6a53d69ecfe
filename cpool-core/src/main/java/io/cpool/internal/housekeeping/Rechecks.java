package io.cpool.internal.housekeeping;

import io.cpool.internal.adapter.Prober;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.queue.Dispatcher;
import io.cpool.internal.slot.Fitness;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTimes;
import io.cpool.internal.state.PoolState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Probes busy connections between their borrows. Each borrow renews the bypass window, so a dead connection that is
 * borrowed often enough would otherwise be lent for ever. An adapter that reports breakage needs none of this. Needs the pool's lock.
 */
public final class Rechecks<T> {
    private static final long LONGEST_WAIT_FOR_STAND_IN = 500 * Clock.MILLISECOND;
    private final BooleanSupplier needed;
    private final PoolLock lock;
    private final Clock clock;
    private final PoolState state;
    private final Fitness<T> fitness;
    private final Prober<T> prober;
    private final Dispatcher<T> dispatcher;
    private final StandIns<T> standIns;
    private final List<Slot<T>> waitingForStandIn = new ArrayList<>(0);

    public Rechecks(
            BooleanSupplier needed,
            PoolLock lock,
            Clock clock,
            PoolState state,
            Fitness<T> fitness,
            Prober<T> prober,
            Dispatcher<T> dispatcher,
            StandIns<T> standIns) {
        this.needed = needed;
        this.lock = lock;
        this.clock = clock;
        this.state = state;
        this.fitness = fitness;
        this.prober = prober;
        this.dispatcher = dispatcher;
        this.standIns = standIns;
    }

    /** Takes note that the slot has answered. It is the stand-in, if one was being waited for. */
    public void answered(Slot<T> slot, long now) {
        waitingForStandIn.remove(slot);
        setTimer(slot, now);
        while (!waitingForStandIn.isEmpty()) {
            claimNowOrOnReturn(waitingForStandIn.remove(0), now);
        }
    }

    /** Each slot has its own interval, so that they do not all leave the pool at once. */
    void setTimer(Slot<T> slot, long now) {
        SlotTimes times = slot.times();
        long interval = state.limits().recheckAfter;
        if (needed.getAsBoolean() && interval < Clock.NEVER && state.isLending()) {
            long due = times.answeredAt() + (long) (interval * (1 - times.jitter() / 4));
            times.setRecheckTimer(lock.changeAfter(Math.max(Clock.MILLISECOND, due - now), () -> due(slot)));
        } else {
            times.setRecheckTimer(null);
        }
    }

    private void due(Slot<T> slot) {
        if (!slot.isInPool() || !state.isLending()) {
            return; // Race: the timer was cancelled while it waited for the lock.
        }
        long now = clock.now();
        if (!fitness.needsProbe(slot, now) && standIns.prepareOneFor(slot, now)) {
            waitingForStandIn.add(slot);
            slot.times().setRecheckTimer(lock.changeAfter(LONGEST_WAIT_FOR_STAND_IN, () -> {
                if (waitingForStandIn.remove(slot)) {
                    claimNowOrOnReturn(slot, clock.now());
                }
            }));
        } else {
            claimNowOrOnReturn(slot, now);
        }
    }

    /** If the slot is being probed already, that will do. */
    private void claimNowOrOnReturn(Slot<T> slot, long now) {
        // Race: it may pass between idle and borrowed under our hands.
        for (long word = slot.word();
                slot.isInPool() && (Slot.isIdle(word) || Slot.isBorrowed(word));
                word = slot.word()) {
            if (slot.claim(word)) {
                recheck(slot, now);
                return;
            } else if (slot.markToRecheck(word)) {
                return;
            }
        }
    }

    /** Takes a claimed slot. */
    public void recheck(Slot<T> slot, long now) {
        if (state.limits().probesOnBorrow && fitness.needsProbe(slot, now)) {
            // Its next borrow probes it anyway. Race: that must hold even for one who read the clock long ago.
            slot.suspect();
            dispatcher.dispatchClaimed(slot, now, false);
        } else {
            prober.probe(slot, now, Prober.Purpose.RECHECK);
        }
    }
}
