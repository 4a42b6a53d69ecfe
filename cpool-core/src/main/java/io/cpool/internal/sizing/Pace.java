package io.cpool.internal.sizing;

import io.cpool.internal.concurrent.Clock;

/**
 * When trials begin and how long they last. They follow the time of day, so all pools on a server make one at the same
 * moment, and each sees what the server gains. Out of step, each would see what it can take from the others. All lengths
 * are powers of two, so pools that differ in them still meet.
 */
final class Pace {
    /** No round number, or a job that runs on the second or the minute would always meet the trials. */
    static final long TICK = 275 * Clock.MILLISECOND;

    private static final int SHORTEST_ROUND = 8;
    private static final int LONGEST_STEP = 64;
    private static final int HOLDS_IN_A_STEP = 2;
    private static final int RETURNS_IN_A_TICK = 250;

    private Tally recent = Tally.EMPTY;
    private long hold;

    /** One tick has too few returns to tell an effect from chance. */
    private boolean sparse;

    void add(Tally work) {
        recent = recent.plus(work);
        if (recent.time() >= TICK && recent.isEnough()) {
            restartWith(recent);
        }
    }

    void restartWith(Tally work) {
        hold = (long) work.hold();
        sparse = work.rate() * TICK < RETURNS_IN_A_TICK;
        recent = Tally.EMPTY;
    }

    /** How long a borrow has lately taken. It is 0 until it is known. */
    long hold() {
        return hold;
    }

    /** For how many ticks a size must be kept before it shows its effect. */
    int step() {
        int ticks = sparse ? 2 : 1;
        while (ticks * TICK < HOLDS_IN_A_STEP * hold && ticks < LONGEST_STEP) {
            ticks *= 2;
        }
        return ticks;
    }

    /** The ticks from one trial of fewer connections to the next. */
    int round() {
        return Math.max(SHORTEST_ROUND, 4 * step());
    }
}
