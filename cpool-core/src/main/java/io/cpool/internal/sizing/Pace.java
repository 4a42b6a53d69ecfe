package io.cpool.internal.sizing;

import io.cpool.internal.concurrent.Clock;

/** How long a borrow has lately taken, and so how long a size must be tried before it can be judged. */
final class Pace {
    private static final long SHORTEST_STEP = 250 * Clock.MILLISECOND;
    private static final long LONGEST_STEP = 64 * SHORTEST_STEP;
    private static final int HOLDS_IN_A_STEP = 4;
    private static final int RETURNS_IN_A_STEP = 32;

    private Tally recent = Tally.EMPTY;
    private long hold;
    private long step = SHORTEST_STEP;

    void add(Tally work) {
        recent = recent.plus(work);
        if (recent.time() < SHORTEST_STEP || recent.returns() < RETURNS_IN_A_STEP) {
            return;
        }
        hold = (long) recent.hold();
        long needed = Math.max(HOLDS_IN_A_STEP * hold, recent.time() / recent.returns() * RETURNS_IN_A_STEP);
        recent = Tally.EMPTY;
        // Powers of two, so that pools with like work pick the same. The gap keeps a pool from flipping between two.
        while (step < needed && step < LONGEST_STEP) {
            step *= 2;
        }
        while (step > 3 * needed && step > SHORTEST_STEP) {
            step /= 2;
        }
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
