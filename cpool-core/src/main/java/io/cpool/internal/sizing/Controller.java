package io.cpool.internal.sizing;

import io.cpool.LimitReason;
import io.cpool.internal.concurrent.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Sets the working limit from samples of a pool: the size that the {@link Search} has found, unless a {@link Rescue} lifts
 * it. It has no thread, lock or clock of its own.
 */
final class Controller {
    private static final long SHORTEST_STALL = 100 * Clock.MILLISECOND;

    private final Pace pace = new Pace();
    private final Search search;
    private final Rescue rescue;
    private int highest;
    private long longestStall;

    private @Nullable Sample previous;
    private long movingAt;
    private long heldBackSince;
    private long unsettledAt;

    /** Borrowers are turned away at the ceiling too, so until this time it is no cure for those who are late. */
    private long overloadedUntil;

    Controller(int size) {
        search = new Search(size, pace);
        rescue = new Rescue(search, pace);
    }

    void configure(int lowest, int highest, long timeout) {
        this.highest = highest;
        longestStall = timeout / 8;
        search.keepWithin(lowest, highest);
        rescue.keepBelow(highest);
    }

    /** The limit as users see it, without the trials. */
    int limit() {
        return Math.max(rescue.size(), search.size());
    }

    LimitReason reason() {
        return rescue.size() > search.size() ? rescue.reason() : search.reason();
    }

    /** How many connections may be lent now. */
    int allowed() {
        return rescue.isOn() ? limit() : search.trial();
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
            unsettledAt = now;
        } else {
            measure(before, sample, allowed);
        }
        rescue.endIfDue(now, now < overloadedUntil);
        if (!rescue.isOn()) {
            search.advanceTo(sample.commonTime(), sample.keptLong(), !rescue.isCautious(now));
        }
        if (allowed() != allowed) {
            unsettledAt = now;
        }
    }

    /** Ends the trial, if samples may stop coming. Returns whether they may. */
    boolean tryToRest() {
        search.interrupt();
        return !rescue.isOn();
    }

    private void measure(Sample before, Sample sample, int allowed) {
        long now = sample.now();
        Tally work = Tally.between(before, sample);
        if (sample.filling() || sample.inUse() > allowed || sample.inUse() == 0 || before.inUse() == 0) {
            unsettledAt = now;
        } else {
            pace.add(work, sample.commonTime());
        }
        if (sample.filling()) {
            rescue.prolong(now);
        }
        if (!sample.heldBack()) {
            heldBackSince = now;
        }
        if (work.returns() > 0 || !before.waitedFor() || !sample.waitedFor()) {
            movingAt = now;
        }
        if (now - movingAt > Math.min(longestStall, Math.max(SHORTEST_STALL, 4 * pace.hold()))) {
            stalled(sample, allowed);
        } else if (before.now() > unsettledAt + pace.hold() && !rescue.isOn()) {
            search.add(work); // The borrows that end now began a hold ago, at this same size.
        }
    }

    private void stalled(Sample sample, int allowed) {
        long now = sample.now();
        // If the pool cannot use the limit that it has, as in an outage, a higher one would not help.
        if (now - heldBackSince > Math.min(longestStall, SHORTEST_STALL - Sample.INTERVAL)) {
            heldBackSince = now;
            rescue.liftTo(Math.min(highest, 2 * allowed), LimitReason.STALLED, now);
        }
        rescue.prolong(now);
        search.startAfresh();
        unsettledAt = now;
        overloadedUntil = 0;
    }

    /** A borrower is running out of time. This many connections would serve all who wait. */
    void late(int demand, long now) {
        if (now < overloadedUntil && demand > highest && !search.isClimbing()) {
            overloadedUntil = now + 2 * pace.round();
        } else if (demand > allowed()) {
            rescue.liftTo(Math.min(highest, demand), LimitReason.DEADLINE, now);
        }
    }

    void turnedAway(long now) {
        if (allowed() == highest && now - movingAt < SHORTEST_STALL) {
            overloadedUntil = now + 2 * pace.round();
        }
    }
}
