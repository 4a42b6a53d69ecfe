package io.cpool.internal.sizing;

import io.cpool.LimitReason;
import io.cpool.internal.concurrent.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Sets the working limit from samples of a pool: the size that the {@link Search} has found, unless a {@link Lift} raises
 * it. It has no thread, lock or clock of its own.
 */
final class Controller {
    private static final long SHORTEST_STALL = 100 * Clock.MILLISECOND;

    /** With returns further apart than this, the search alone would keep borrowers waiting for too long. */
    private static final long SPARSE = 8 * Clock.MILLISECOND;

    private final Pace pace = new Pace();
    private final Usual usual = new Usual();
    private final Search search;
    private final Lift lift;
    private int highest;

    private @Nullable Sample previous;
    private long movingAt;
    private long heldBackSince;
    private long unsettledAt;

    Controller(int size) {
        search = new Search(size, pace);
        lift = new Lift(search, pace, usual);
    }

    void keepWithin(int lowest, int highest) {
        this.highest = highest;
        search.keepWithin(lowest, highest);
        lift.keepBelow(highest);
    }

    /** The limit as users see it, without the trials. */
    int limit() {
        return Math.max(lift.size(), search.size());
    }

    LimitReason reason() {
        return lift.size() > search.size() ? lift.reason() : search.reason();
    }

    /** How many connections may be lent now. */
    int allowed() {
        return lift.isOn() ? limit() : search.trial();
    }

    long round() {
        return pace.round();
    }

    void observe(Sample sample) {
        long now = sample.now();
        int allowed = allowed();
        Sample before = previous;
        previous = sample;
        if (before == null || now - before.now() > Sample.INTERVAL + SHORTEST_STALL) {
            // The pool was at rest, or this very process was paused.
            movingAt = now;
            heldBackSince = now;
            unsettledAt = now;
        } else {
            measure(before, sample, allowed);
            liftIfNeeded(sample, allowed);
        }
        lift.endIfDue(sample);
        if (!lift.isOn()) {
            int size = search.size();
            search.advanceTo(sample.commonTime(), sample.keptLong(), !lift.isCautious(now));
            if (search.size() < size) {
                usual.serverIsFull();
            }
        }
        if (allowed() != allowed) {
            unsettledAt = now;
        }
    }

    private void measure(Sample before, Sample sample, int allowed) {
        long now = sample.now();
        Tally work = Tally.between(before, sample);
        if (sample.filling() || sample.inUse() > allowed || sample.inUse() == 0 || before.inUse() == 0) {
            unsettledAt = now;
        } else {
            pace.add(work, sample.commonTime());
        }
        if (work.returns() > 0 || !before.waitedFor() || !sample.waitedFor()) {
            movingAt = now;
        }
        if (now - movingAt > usualSilence()) {
            if (search.trial() < search.size()) {
                lift.beCautious(now);
            }
            unsettledAt = now;
            search.startAfresh();
            usual.interrupt();
            lift.restart(now);
        } else if (sample.filling()) {
            lift.restart(now);
        } else if (before.now() > unsettledAt + pace.hold()) { // The borrows that end now began at this same size.
            if (lift.isOn()) {
                lift.add(work);
            } else {
                search.add(work);
                usual.add(work, now);
            }
        }
    }

    private long usualSilence() {
        return Math.max(SHORTEST_STALL, 4 * pace.hold());
    }

    private void liftIfNeeded(Sample sample, int allowed) {
        long now = sample.now();
        if (!sample.heldBack()) { // If the pool cannot use the limit that it has, a higher one would not help.
            heldBackSince = now;
            return;
        }
        long silence = now - movingAt;
        long heldBack = now - heldBackSince;
        // The last in the queue waits for so many borrows, one after another.
        double turns = (double) sample.waiting() / allowed;
        int demand = sample.inUse() + sample.waiting();
        if (turns * Math.min(silence, heldBack) > sample.patience()) {
            late(demand, demand, now); // A borrow takes at least that long, and there is no telling how much longer.
        } else if (turns * pace.hold() > sample.patience() / 2.0) {
            late(demand, Math.min(demand, 2 * allowed), now);
        }
        boolean stalled = silence > Math.min(usualSilence(), Math.max(SHORTEST_STALL, sample.patience() / 8));
        if (heldBack >= SHORTEST_STALL && stalled) {
            heldBackSince = now;
            raise(2 * allowed, LimitReason.STALLED, now);
        } else if (heldBack > usual.hold() && isTimeToLeap(now)) {
            raise(3 * search.size(), LimitReason.MORE_THROUGHPUT, now);
        }
    }

    /** A leap is a lift to three times the size that nobody is late for yet. */
    private boolean isTimeToLeap(long now) {
        int size = search.size();
        boolean free = !lift.isOn() && size <= allowed() && size < highest;
        return free && usual.hold() > size * (double) SPARSE && usual.serverMayHaveRoom(now);
    }

    /** A borrower is running out of time. This many connections would serve all who wait. */
    void late(int demand, long now) {
        late(demand, demand, now);
    }

    private void late(int demand, int enough, long now) {
        if (demand > allowed() && (search.isClimbing() || !usual.liftIsFutile(demand <= highest, now))) {
            raise(enough, LimitReason.DEADLINE, now);
        }
    }

    void turnedAway(long now) {
        if (search.size() == highest && allowed() == highest && now - movingAt < SHORTEST_STALL) {
            usual.overloaded(now);
        }
    }

    private void raise(int size, LimitReason why, long now) {
        // At the ceiling there is nothing to lift, and the search must be free to come down.
        if (lift.isOn() || allowed() < highest || search.size() < highest) {
            unsettledAt = allowed() < Math.min(highest, size) ? now : unsettledAt;
            lift.raiseTo(Math.min(highest, size), why, now);
        }
    }

    boolean isLifted() {
        return lift.isOn();
    }

    /** Ends the trial, if samples may stop coming. Returns whether they may. */
    boolean tryToRest(long now) {
        search.interrupt();
        return !lift.lingers(now);
    }
}
