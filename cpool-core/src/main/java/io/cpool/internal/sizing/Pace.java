package io.cpool.internal.sizing;

import io.cpool.internal.concurrent.Clock;

/** How long a borrow has lately taken, and so how long a size must be tried before it shows its effect. */
final class Pace {
    /** No round number, or a job that runs on the second or the minute would always meet the same steps. */
    static final long SHORTEST_STEP = 275 * Clock.MILLISECOND;

    private static final long LONGEST_STEP = 64 * SHORTEST_STEP;
    private static final int HOLDS_IN_A_STEP = 3;

    private Tally recent = Tally.EMPTY;
    private Tally sinceChoice = Tally.EMPTY;
    private long nextChoice;
    private long hold;
    private long step = SHORTEST_STEP;

    void add(Tally work, long commonTime) {
        recent = recent.plus(work);
        sinceChoice = sinceChoice.plus(work);
        if (recent.time() >= SHORTEST_STEP && recent.isEnough()) {
            hold = (long) recent.hold();
            recent = Tally.EMPTY;
            if (!Round.areWithin(3, (double) step, (double) stepFor(hold))) { // another load altogether
                choose(hold, commonTime);
            }
        }
        // Pools with like work must have the same step. So they choose at the same times, and forget what they had.
        if (commonTime >= nextChoice && sinceChoice.isEnough()) {
            choose((long) sinceChoice.hold(), commonTime);
        }
    }

    private void choose(long meanHold, long commonTime) {
        step = stepFor(meanHold);
        sinceChoice = Tally.EMPTY;
        nextChoice = commonTime - Math.floorMod(commonTime, 2 * round()) + 2 * round();
    }

    private static long stepFor(long hold) {
        long step = SHORTEST_STEP;
        while (step < HOLDS_IN_A_STEP * hold && step < LONGEST_STEP) {
            step *= 2;
        }
        return step;
    }

    /** It is 0 until it is known. */
    long hold() {
        return hold;
    }

    long step() {
        return step;
    }

    long round() {
        return Round.STEPS * step;
    }
}
