package io.cpool.internal.engine;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.engine.AdapterCall.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * Probes busy connections between their borrows. Each borrow renews the bypass window, so a dead connection that is
 * borrowed often enough would otherwise be lent for ever. An adapter that reports breakage needs none of this.
 */
final class Rechecks<T> {
    private static final long LONGEST_WAIT_FOR_SPARE = 500 * Clock.MILLISECOND;

    /** In a larger pool, some other connection is always about to come back. */
    private static final int SMALL_POOL = 64;

    private final Engine<T> engine;

    // Guarded by the pool's lock.
    private final List<Slot<T>> waitingForSpare = new ArrayList<>(0);
    private boolean needed;

    Rechecks(Engine<T> engine) {
        this.engine = engine;
    }

    void setNeeded(boolean needed) {
        this.needed = needed;
    }

    /** Takes note that the slot has answered. It is the spare, if one was being waited for. */
    void answered(Slot<T> slot, long now) {
        waitingForSpare.remove(slot);
        setTimer(slot, now);
        while (!waitingForSpare.isEmpty()) {
            claimNowOrOnReturn(waitingForSpare.remove(0), now);
        }
    }

    /** Each slot has its own interval, so that they do not all leave the pool at once. */
    void setTimer(Slot<T> slot, long now) {
        SlotTimes times = slot.times();
        long interval = engine.limits().recheckAfter;
        if (needed && interval < Clock.NEVER && engine.isLending()) {
            long due = times.answeredAt() + (long) (interval * (1 - times.jitter() / 4));
            times.setRecheckTimer(engine.lock.changeAfter(Math.max(Clock.MILLISECOND, due - now), () -> due(slot)));
        } else {
            times.setRecheckTimer(null);
        }
    }

    private void due(Slot<T> slot) {
        if (!slot.isInPool() || !engine.isLending()) {
            return; // Race: the timer was cancelled while it waited for the lock.
        }
        long now = engine.clock.now();
        if (!engine.dispatcher().needsProbe(slot, now) && readySpareFor(slot, now)) {
            waitingForSpare.add(slot);
            slot.times().setRecheckTimer(engine.lock.changeAfter(LONGEST_WAIT_FOR_SPARE, () -> {
                if (waitingForSpare.remove(slot)) {
                    claimNowOrOnReturn(slot, engine.clock.now());
                }
            }));
        } else {
            claimNowOrOnReturn(slot, now);
        }
    }

    /**
     * Starts to probe or open another connection, for borrowers to use while the busy one is rechecked. Returns false if
     * none is needed, there is one, or there can be none.
     */
    private boolean readySpareFor(Slot<T> busy, long now) {
        if (!engine.server().probesAreNoticeable()
                || engine.isSuspended()
                || engine.table().size() > SMALL_POOL) {
            return false;
        }
        List<Slot<T>> idle = engine.table().list().stream()
                .filter(slot -> slot != busy && Slot.isIdle(slot.word()) && !Slot.isReserved(slot.word()))
                .toList();
        if (idle.stream().anyMatch(slot -> !engine.dispatcher().needsProbe(slot, now))) {
            return false;
        } else if (!idle.isEmpty() && idle.get(0).claim(idle.get(0).word())) {
            engine.tasks().probe(idle.get(0), now, ConnectionTasks.Purpose.DEMAND);
            return true;
        }
        boolean quiet = !engine.sharing.isShared()
                && engine.ceiling().room() > 0
                && !engine.ceiling().isReached()
                && engine.server().failure() == null
                && engine.calls().count(Kind.CREATE) == 0;
        if (quiet) {
            engine.tasks().open(now);
        }
        return quiet;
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
    void recheck(Slot<T> slot, long now) {
        if (engine.limits().probesOnBorrow && engine.dispatcher().needsProbe(slot, now)) {
            // Its next borrow probes it anyway. Race: that must hold even for one who read the clock long ago.
            slot.suspect();
            engine.dispatcher().dispatchClaimed(slot, now, false);
        } else {
            engine.tasks().probe(slot, now, ConnectionTasks.Purpose.RECHECK);
        }
    }
}
