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
    static final double RUNG = 1.4;

    /** Connections that are worth less than this are not worth having: a rung must bring 5%. */
    private static final double WORTH_HAVING = 0.15;

    private static final double CLEARLY_GOOD = 0.7;
    private static final double CLEARLY_BAD = -0.3;
    private static final double ENOUGH_EVIDENCE = 0.35;
    private static final int MOST_RUNGS = 3;

    /** A load that is light, or comes and goes, needs several rounds to show itself in every step. */
    private static final int MOST_ROUNDS = 8;

    private int lowest = 1;
    private int highest = Integer.MAX_VALUE;
    private int size;
    private LimitReason reason = LimitReason.POLICY;

    private Round round = new Round();
    private long number;
    private long firstNumber;
    private int step;
    private int fewer;

    private double forMore;
    private double forFewer;

    /** Clear verdicts in a row: positive for more connections, negative for fewer. */
    private int streak;

    /** Fewer connections are tried in one round of so many. It doubles each time that they prove too few. */
    private int fewerEvery = 1;

    /** The hold at this size when they last did. */
    private double knownHold;

    Search(int size) {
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
            forMore = 0;
            forFewer = 0;
            fewerEvery = 1;
            startAfresh();
        }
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

    /** Goes to the step that this many steps of common time lead to. */
    void advanceTo(long steps, boolean mayTryFewer) {
        long newNumber = Math.floorDiv(steps, Round.STEPS);
        if (newNumber != number) {
            boolean old = newNumber < number || newNumber - firstNumber >= MOST_ROUNDS;
            number = newNumber;
            if (old || isComplete()) {
                judge();
                startAfresh();
            }
        }
        int newStep = Math.floorMod(steps, Round.STEPS);
        if (newStep == Round.FEWER && step != newStep) {
            fewer = mayTryFewer && isTimeToTryFewer()
                    ? below(Math.min(size, round.atSize().peak()))
                    : size;
        }
        step = newStep;
    }

    /** Trying fewer makes borrowers wait, so it is done seldom where it cost much and the load still looks the same. */
    private boolean isTimeToTryFewer() {
        Tally atSize = round.atSize();
        boolean queued = atSize.waited() > 0;
        if (!round.isSteady() || atSize.peak() <= lowest) {
            return false;
        } else if (!Round.areWithin(queued ? 1.3 : 2, atSize.hold(), knownHold)) {
            fewerEvery = 1;
        }
        return number % (streak > 0 ? 4 : Math.min(fewerEvery, queued ? 4 : 32)) == 0;
    }

    private boolean isComplete() {
        return round.has(Round.FIRST)
                && round.has(Round.MORE)
                && round.has(Round.SECOND)
                && (fewer == size || round.has(Round.FEWER));
    }

    private void judge() {
        if (round.isSteady() && !shrink(round.atSize()) && !grow(round.atSize())) {
            streak = 0;
        }
    }

    private boolean shrink(Tally atSize) {
        Tally below = round.of(Round.FEWER);
        if (fewer == size || !round.has(Round.FEWER) || below.peak() >= atSize.peak()) {
            return false;
        }
        // Unless borrowers queued, the smaller size held nobody back, and the holds differ by chance.
        double worth = 2 * below.waited() > below.time() ? Round.worth(below, atSize) : 1;
        fewerEvery = worth > (atSize.waited() > 0 ? CLEARLY_GOOD : WORTH_HAVING) ? Math.min(32, 2 * fewerEvery) : 1;
        knownHold = atSize.hold();
        forFewer = Math.max(0, forFewer + Round.weight(below, atSize) * (WORTH_HAVING - worth));
        if (forFewer < ENOUGH_EVIDENCE) {
            return false;
        }
        streak = worth < CLEARLY_BAD ? Math.min(0, streak) - 1 : 0;
        moveTo(streak < -1 ? below(fewer) : fewer, LimitReason.LONGER_HOLDS);
        return true;
    }

    private boolean grow(Tally atSize) {
        Tally above = round.of(Round.MORE);
        if (atSize.waited() == 0 || !round.has(Round.MORE) || above.peak() <= size) {
            return false;
        }
        double worth = Round.worth(atSize, above);
        forMore = Math.max(0, forMore + Round.weight(atSize, above) * (worth - WORTH_HAVING));
        if (forMore < ENOUGH_EVIDENCE) {
            return false;
        }
        streak = worth > CLEARLY_GOOD ? Math.max(0, streak) + 1 : 0;
        int larger = above(size);
        for (int rungs = 1; rungs < Math.min(streak + 1, MOST_RUNGS); rungs++) {
            larger = above(larger);
        }
        moveTo(larger, LimitReason.MORE_THROUGHPUT);
        return true;
    }

    private int above(int connections) {
        int next = Math.max(connections + 1, (int) Math.round(connections * RUNG));
        return next * 1.15 > highest ? highest : next; // a sliver of a last rung could not be judged
    }

    private int below(int connections) {
        return Math.max(lowest, Math.min(connections - 1, (int) Math.round(connections / RUNG)));
    }
}
