package io.cpool.internal.sizing;

import java.util.Arrays;

/** What one size and its two neighbours got done. The size comes twice, to show whether the load held still. */
final class Round {
    /** The factor between a size and its neighbours. */
    static final double RUNG = 1.4;

    static final int FIRST = 0;
    static final int MORE = 1;
    static final int SECOND = 2;
    static final int FEWER = 3;
    static final int STEPS = 4;

    private final Tally[] steps = new Tally[STEPS];

    Round() {
        Arrays.fill(steps, Tally.EMPTY);
    }

    void add(int step, Tally work) {
        steps[step] = steps[step].plus(work);
    }

    boolean has(int step) {
        return steps[step].isEnough();
    }

    Tally of(int step) {
        return steps[step];
    }

    long time() {
        return atSize().time() + steps[MORE].time() + steps[FEWER].time();
    }

    Tally atSize() {
        return steps[FIRST].plus(steps[SECOND]);
    }

    /** A pause or a new load would pass for an effect of the size. */
    boolean isSteady() {
        double chance = 3 / Math.sqrt((double) Math.min(steps[FIRST].returns(), steps[SECOND].returns()));
        return has(FIRST) && has(SECOND) && areWithin(1.4 + chance, steps[FIRST].hold(), steps[SECOND].hold());
    }

    static boolean areWithin(double factor, double one, double other) {
        return one < factor * other && other < factor * one;
    }

    /**
     * What the added connections were worth: 1 if each did as much as the others, 0 if together they did no more, and
     * less if they did harm. It compares holds and not throughput, which stays put once all borrowers are served.
     */
    static double worth(Tally fewer, Tally more) {
        double worth = 1 - Math.log(more.hold() / fewer.hold()) / spread(fewer, more);
        return Math.max(-1.5, Math.min(1.5, worth));
    }

    /** What the standard deviation of {@link #worth} would be if the size's two steps always differed as they did here. */
    double noise() {
        return 1.1 * Math.abs(Math.log(steps[FIRST].hold() / steps[SECOND].hold())) / Math.log(RUNG);
    }

    static double spread(Tally fewer, Tally more) {
        return Math.log((double) more.peak() / fewer.peak());
    }
}
