package io.cpool.internal.engine;

import io.cpool.RetireReason;
import io.cpool.internal.concurrent.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Gives free connections to waiters, in order, and retires those that are not fit to lend. Its <em>gate</em> tells the fast
 * path whether a newcomer may take a connection, and whether a return must be reported here.
 *
 * <p>Strict order would pass each connection through a sleeping thread, and a short burst would become a lasting convoy. So
 * for a moment after its arrival the first waiter may be overtaken, and a return only wakes it to compete.
 */
final class Dispatcher<T> {
    private static final long LEAST_OVERTAKING = Clock.MILLISECOND;
    private static final long MOST_OVERTAKING = 10 * Clock.MILLISECOND;

    /** With this much for each waiter, the pool switches threads at most 10,000 times a second. */
    private static final long OVERTAKING_PER_WAITER = Clock.MILLISECOND / 10;

    /** Beside a longer borrow, a thread switch costs too little to be worth a longer wait. */
    private static final long SHORT_BORROW = 400_000;

    private static final int BORROWS_REMEMBERED = 8;

    /** How long a probe counts for a borrower who cannot wait for one, where the bypass window is shorter. */
    private static final long JUST_ANSWERED = 500 * Clock.MILLISECOND;

    private final Engine<T> engine;

    // The gate, which is written under the pool's lock.
    private volatile long mustQueueFrom = Clock.NEVER;
    private volatile boolean mustReportReturns;

    // Guarded by the pool's lock.
    /** The last search found nothing idle, and every return since was reported, so a search would find nothing. */
    private boolean nothingIdle;

    /** Above 0 if most of the latest borrows were short. */
    private int shortness;

    Dispatcher(Engine<T> engine) {
        this.engine = engine;
    }

    /** From this time on, newcomers must queue. */
    long mustQueueFrom() {
        return mustQueueFrom;
    }

    boolean mustReportReturns() {
        return mustReportReturns;
    }

    /** Brings the gate in line with the queue, and with the others who want to hear of a return. */
    void updateGate() {
        WaitQueue<T> queue = engine.queue();
        Ceiling ceiling = engine.ceiling();
        boolean allUnderTheLock = engine.isClosed() || ceiling.isOverLimit() || engine.sharing.isContended();
        long inOrderFrom = queue.isEmpty() ? Clock.NEVER : queue.oldestArrival() + overtakingTime(queue);
        long time = allUnderTheLock ? Long.MIN_VALUE : inOrderFrom;
        if (mustQueueFrom != time) {
            mustQueueFrom = time;
        }
        // While nothing is idle, hearing of the next return spares each waiter that comes and goes a search.
        boolean full = nothingIdle && (ceiling.room() == 0 || ceiling.isReached());
        reportReturns(allUnderTheLock
                || full
                || !queue.isEmpty()
                || queue.isStarved()
                || engine.isSuspended()
                || engine.health().wantsAnswer()
                || engine.sharing.wantsReturns());
    }

    private long overtakingTime(WaitQueue<T> queue) {
        long perWaiter = shortness > 0 && !queue.hasHastyWaiter() ? OVERTAKING_PER_WAITER : 0;
        return Math.max(LEAST_OVERTAKING, Math.min(MOST_OVERTAKING, queue.size() * perWaiter));
    }

    private void reportReturns(boolean wanted) {
        if (mustReportReturns != wanted) {
            mustReportReturns = wanted;
            nothingIdle = false;
        }
    }

    boolean knowsNothingIsIdle() {
        return nothingIdle;
    }

    void somethingMayBeIdle() {
        nothingIdle = false;
    }

    /** Gives a slot that its holder has just made idle to the first waiter, or wakes that waiter to compete for it. */
    void returned(Slot<T> slot, long lentAt) {
        long now = engine.clock.now();
        engine.queue().noteReturn(now);
        int vote = now - lentAt < SHORT_BORROW ? 1 : -1;
        shortness = Math.max(-BORROWS_REMEMBERED, Math.min(BORROWS_REMEMBERED, shortness + vote));
        Waiter<T> first = engine.queue().first();
        if (first != null && first.mode() == Waiter.Mode.BLOCKING && !first.isGone() && now < mustQueueFrom) {
            reportReturns(false); // Until the next update, which a waiter that is woken or must queue will bring.
            if (!first.isWokenToCompete()) {
                first.setWokenToCompete(true);
                engine.lock.afterUnlock(first);
            }
            return;
        }
        // Race: the slot may have been retired or abandoned while its holder waited for the lock.
        if (slot.isInPool() && dispatch(slot, now)) {
            somethingMayBeIdle();
        }
        engine.lock.reconcile();
    }

    /** Retires a returning slot, for this reason or the one that it was marked with. With neither, it is rechecked. */
    void returnedUnfit(Slot<T> slot, @Nullable RetireReason reason) {
        if (!slot.isInPool()) {
            return; // Race: a drain may have aborted it, or abandon() forgotten it.
        }
        long now = engine.clock.now();
        engine.queue().noteReturn(now);
        RetireReason why = reason != null ? reason : slot.retireReason();
        if (why != null) {
            engine.tasks().retire(slot, why);
            engine.planner().noteUsedUp();
        } else {
            slot.claimByForce();
            engine.rechecks().recheck(slot, now);
        }
    }

    /** Lends or retires what idle connections it can, unless nobody cares or none can be idle. Says if any are left. */
    boolean dispatchIdle(long now) {
        boolean anyIdle = false;
        if (!nothingIdle && (mustReportReturns || engine.planner().isOneRequested())) {
            for (Slot<T> slot = engine.table().firstIdle(), next; slot != null; slot = next) {
                next = engine.table().nextIdle(slot);
                anyIdle |= dispatch(slot, now);
            }
        }
        nothingIdle = mustReportReturns && !anyIdle; // It stands only if we hear of the return that outdates it.
        return anyIdle;
    }

    /** Like {@link #dispatchIdle}, but always searches, and only until the queue is empty. */
    void dispatchToWaiters(long now) {
        for (Slot<T> slot = engine.table().firstIdle(), next;
                slot != null && !engine.queue().isEmpty();
                slot = next) {
            next = engine.table().nextIdle(slot);
            dispatch(slot, now);
        }
    }

    /** Takes a claimed slot. If it has just answered, a waiter gets it unasked, or a window of 0 would never end. */
    void dispatchClaimed(Slot<T> slot, long now, boolean answered) {
        Waiter<T> first = engine.queue().first();
        RetireReason reason = engine.housekeeping().reasonToRetire(slot, now, first != null);
        if (reason != null) {
            engine.tasks().retire(slot, reason);
        } else if (Slot.isReserved(slot.word()) || engine.ceiling().isOverLimit()) {
            engine.table().setAside(slot, slot.word());
            slot.unclaim();
        } else if (first != null && answered) {
            lend(slot, slot.word(), first, now);
        } else {
            slot.unclaim();
            engine.table().becameIdle(slot);
            somethingMayBeIdle();
        }
    }

    /** Lends or retires the slot if it can. Returns whether it is left idle. */
    private boolean dispatch(Slot<T> slot, long now) {
        // Race: a newcomer may take the slot at any point below. Its return will be reported.
        long word = slot.word();
        if (!Slot.isIdle(word) || Slot.isReserved(word)) {
            return false;
        }
        Waiter<T> first = engine.queue().first();
        RetireReason reason = engine.housekeeping().reasonToRetireIdle(slot, now, first != null);
        if (reason == null
                && first != null
                && engine.sharing.mustYield(
                        slot.times().createdAt(), engine.queue().oldestArrival(), now)) {
            reason = RetireReason.EVICTED;
        }
        if (reason != null) {
            if (slot.claim(word)) {
                engine.tasks().retire(slot, reason);
            }
        } else if (engine.ceiling().isOverLimit()) {
            engine.table().setAside(slot, word);
        } else if (first != null && isReadyFor(first, slot, word, now)) {
            lend(slot, word, first, now);
        } else {
            return true;
        }
        return false;
    }

    /** Whether the slot must answer a probe before it is lent. */
    boolean needsProbe(Slot<T> slot, long now) {
        Limits limits = engine.limits();
        return limits.probes && (engine.table().isSuspect(slot) || now - slot.touchedAt() >= limits.probeAfter);
    }

    private boolean isReadyFor(Waiter<T> waiter, Slot<T> slot, long word, long now) {
        return !needsProbe(slot, now)
                || (waiter.mode() == Waiter.Mode.TRYING
                        && slot.times().hasAnsweredSince(Slot.borrows(word))
                        && now - slot.touchedAt() < JUST_ANSWERED
                        && !engine.table().isSuspect(slot));
    }

    private void lend(Slot<T> slot, long word, Waiter<T> waiter, long now) {
        long ticket = slot.lend(word, waiter.thread(), now);
        if (ticket != Slot.NO_TICKET) {
            if (!engine.limits().probes) { // No probe would ever lift a suspicion, which keeps it off the fast path.
                slot.trustIn(engine.table().generation());
            }
            engine.queue().serve(waiter, new Borrow<>(slot, ticket));
            if (waiter.isGone()) {
                engine.returning.lose(slot, ticket);
            }
        }
    }
}
