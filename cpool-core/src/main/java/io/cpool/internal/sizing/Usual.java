package io.cpool.internal.sizing;

import io.cpool.internal.concurrent.Clock;

/** How long a borrow takes at the search's size, and what lifts have shown of the server under this load. */
final class Usual {
    private static final double ANOTHER_LOAD = 2.5;
    private static final long HARM_REMEMBERED = 10 * Clock.SECOND;
    private static final long BETWEEN_LEAPS = 60 * Clock.SECOND;

    private Tally recent = Tally.EMPTY;
    private double hold;
    private boolean full;
    private long noLeapUntil;
    private long harmfulUntil;
    private long overloadedUntil;

    void add(Tally work, long now) {
        recent = recent.plus(work);
        if (recent.isPlenty() && recent.time() >= Pace.SHORTEST_STEP) {
            if (recent.hold() > ANOTHER_LOAD * hold) {
                changeTo(recent.hold(), now);
            }
            hold += (recent.hold() - hold) / (hold > ANOTHER_LOAD * recent.hold() ? 1 : 4);
            recent = Tally.EMPTY;
        }
    }

    /** Takes note of slower work, of which nothing is known yet. */
    void changeTo(double newHold, long now) {
        hold = newHold;
        full = false;
        harmfulUntil = 0;
        overloadedUntil = 0;
        // It may only be another pool's lift, which passes.
        noLeapUntil = Math.max(noLeapUntil, now + Math.max(2 * Clock.SECOND, (long) (6 * hold)));
    }

    /** Makes do with a rougher figure, if there is none yet. */
    void assume(long roughHold) {
        hold = hold > 0 ? hold : (double) roughHold;
    }

    /** Drops what a pause may have spoiled. */
    void interrupt() {
        recent = Tally.EMPTY;
    }

    /** It is 0 until it is known. */
    double hold() {
        return hold;
    }

    void serverIsFull() {
        full = true;
    }

    /** The next must wait, or pools that share a server would set each other off. */
    void leapFailed(long now) {
        noLeapUntil = now + BETWEEN_LEAPS;
    }

    /** It got less done, and left borrowers late. */
    void liftDidHarm(long now) {
        harmfulUntil = now + HARM_REMEMBERED;
    }

    boolean serverMayHaveRoom(long now) {
        return !full && now >= noLeapUntil;
    }

    /** Borrowers are turned away at the ceiling too. */
    void overloaded(long now) {
        overloadedUntil = now + HARM_REMEMBERED;
    }

    /** Whether a lift is known not to help a late borrower. That stays known while borrowers keep being late. */
    boolean liftIsFutile(boolean servesAll, long now) {
        if (now < harmfulUntil) {
            harmfulUntil = now + HARM_REMEMBERED;
        } else if (now < overloadedUntil && !servesAll) {
            overloaded(now);
        } else {
            return false;
        }
        return true;
    }
}
