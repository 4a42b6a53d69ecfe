package io.cpool.internal.sizing;

import io.cpool.LimitReason;

/**
 * Looks for the size that gets the most done. Each {@link Round} tries one rung above the size and one below, and the size
 * moves once the evidence for either has added up.
 *
 * <p>The rounds follow the time of day, so all pools on a server try more connections at the same moment. Each then sees
 * what the server gains. Out of step, each would see what it can take from the others, and all would grow for ever.
 */
final class Search {

    private static final double CLEARLY_GOOD = 0.7;
    private static final double CLEARLY_BAD = -0.3;

    private static final int MOST_RUNGS = 3;

    /** A load that is light, or comes and goes, needs several rounds to show itself in every step. */
    private static final int MOST_ROUNDS = 8;

    private static final int STALE_AFTER_ROUNDS = 600;

    /** Every pool with a queue tries fewer connections in one round of so many. */
    private static final int TOGETHER = 4;

    /** The same for a pool with none. */
    private static final int SELDOM = 32;

    /** With no queue, fewer connections than this are not worth a trial. */
    private static final int FEWEST_TO_CROWD = 4;

    private final Pace pace;
    private final Evidence evidence = new Evidence();
    private int lowest = 1;
    private int highest = Integer.MAX_VALUE;
    private int size;
    private LimitReason reason = LimitReason.POLICY;

    private Round round = new Round();
    private long number;
    private long firstNumber;
    private int step;
    private int fewer;

    /** Clear verdicts in a row: positive for more connections, negative for fewer. */
    private int streak;

    /** Fewer connections are tried in one round of so many. It goes up when they prove too few. */
    private int fewerEvery = 1;

    /** The hold at this size when they were last tried. */
    private double knownHold;

    Search(int size, Pace pace) {
        this.pace = pace;
        this.size = size;
        fewer = size;
    }

    int size() {
        return size;
    }

    LimitReason reason() {
        return reason;
    }

    /** The size that is being tried now. */
    int trial() {
        return step == Round.MORE ? above(size) : step == Round.FEWER ? fewer : size;
    }

    boolean isClimbing() {
        return streak > 1;
    }

    void keepWithin(int lowest, int highest) {
        this.lowest = lowest;
        this.highest = highest;
        moveTo(Math.max(lowest, Math.min(highest, size)), LimitReason.POLICY);
        startAfresh();
    }

    void moveTo(int newSize, LimitReason why) {
        if (newSize != size) {
            size = newSize;
            reason = why;
            evidence.clear();
            fewerEvery = 1;
            startAfresh();
        }
    }

    /** Goes on after a lift, which has made the last verdicts old. */
    void resume() {
        streak = 0;
        startAfresh();
    }

    /** Drops what this round has measured. */
    void startAfresh() {
        round = new Round();
        firstNumber = number;
        step = Round.FIRST;
        fewer = size;
    }

    /** Takes work that was done at the size being tried. */
    void add(Tally work) {
        if (step != Round.FEWER || fewer < size) {
            round.add(step, work);
        }
    }

    /** Goes back to the size until the next step. */
    void interrupt() {
        step = Round.FIRST;
    }

    /** Goes to the step that this time of day is in. */
    void advanceTo(long commonTime, int keptLong, boolean mayTryFewer) {
        long steps = Math.floorDiv(commonTime, pace.step());
        long newNumber = Math.floorDiv(steps, Round.STEPS);
        if (newNumber != number) {
            boolean stale = Math.abs(newNumber - firstNumber) > STALE_AFTER_ROUNDS;
            number = newNumber;
            if (stale || isComplete() || round.time() > MOST_ROUNDS * pace.round()) {
                judge();
                startAfresh();
            }
        }
        int newStep = Math.floorMod(steps, Round.STEPS);
        if (newStep == Round.FEWER && step != newStep) {
            fewer = mayTryFewer && round.isSteady() ? fewerToTry(round.atSize(), keptLong) : size;
        }
        step = newStep;
    }

    /** That trial makes borrowers wait, so it is for a pool that is busy throughout, and seldom once it has failed. */
    private int fewerToTry(Tally atSize, int keptLong) {
        boolean queued = atSize.isMostlyQueued();
        int peak = Math.min(size - keptLong, atSize.peak());
        if (!Round.areWithin(queued ? 1.3 : 2, atSize.hold(), knownHold)) {
            fewerEvery = 1;
        }
        boolean busy = queued ? peak > 1 : atSize.meanWorking() >= Math.max(FEWEST_TO_CROWD, 0.75 * peak);
        if (!busy || number % (streak > 0 ? TOGETHER : Math.min(fewerEvery, queued ? TOGETHER : SELDOM)) != 0) {
            return size;
        }
        knownHold = atSize.hold();
        if (!queued) {
            fewerEvery = Math.min(SELDOM, 2 * fewerEvery);
        } else if (number % TOGETHER == 0) { // Alone, a pool would only find that others take what it leaves.
            fewerEvery = TOGETHER;
        }
        return Math.max(lowest, keptLong + below(peak));
    }

    private boolean isComplete() {
        return round.has(Round.FIRST)
                && round.has(Round.MORE)
                && round.has(Round.SECOND)
                && (fewer == size || round.has(Round.FEWER));
    }

    private void judge() {
        if (round.isSteady()) {
            evidence.takeNoiseOf(round);
            if (!shrink(round.atSize()) && !grow(round.atSize())) {
                streak = 0;
            }
        }
    }

    private boolean shrink(Tally atSize) {
        Tally below = round.of(Round.FEWER);
        // Unless borrowers queued, the smaller size held nobody back, and the holds differ by chance.
        if (fewer == size || !round.has(Round.FEWER) || !below.isMostlyQueued() || below.peak() >= atSize.peak()) {
            return false;
        }
        double worth = Round.worth(below, atSize);
        if (worth < (atSize.isMostlyQueued() ? CLEARLY_GOOD : CLEARLY_GOOD / 2)) {
            fewerEvery = 1;
        }
        if (!evidence.weighFewer(below, atSize, streak < 0)) {
            return false;
        }
        streak = worth < CLEARLY_BAD ? Math.min(0, streak) - 1 : 0;
        moveTo(streak < -1 ? Math.max(lowest, below(fewer)) : fewer, LimitReason.LONGER_HOLDS);
        return true;
    }

    private boolean grow(Tally atSize) {
        Tally above = round.of(Round.MORE);
        if (!wantsMore(atSize) || !round.has(Round.MORE) || above.peak() <= atSize.peak()) {
            return false;
        }
        if (!evidence.weighMore(atSize, above, streak > 0)) {
            return false;
        }
        double worth = Round.worth(atSize, above);
        streak = worth > CLEARLY_GOOD && evidence.standsOut(worth) ? Math.max(0, streak) + 1 : 0;
        int larger = above(size);
        for (int rungs = 1; rungs < Math.min(streak + 1, MOST_RUNGS); rungs++) {
            larger = above(larger);
        }
        moveTo(larger, LimitReason.MORE_THROUGHPUT);
        return true;
    }

    /** A queue that is rare although the size allows for chance comes from the server's slow spells, which more would prolong. */
    private static boolean wantsMore(Tally atSize) {
        double mean = atSize.meanWorking();
        return atSize.waited() > 0
                && (4 * atSize.waited() > atSize.time() || atSize.peak() < mean + 2.5 * Math.sqrt(mean));
    }

    private int above(int connections) {
        int next = Math.max(connections + 1, (int) Math.round(connections * Round.RUNG));
        return next * 1.15 > highest ? highest : next; // a sliver of a last rung could not be judged
    }

    private static int below(int connections) {
        return Math.min(connections - 1, (int) Math.round(connections / Round.RUNG));
    }
}
