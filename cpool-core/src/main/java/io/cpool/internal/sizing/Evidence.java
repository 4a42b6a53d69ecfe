package io.cpool.internal.sizing;

/**
 * Adds up what the rounds say for more connections, and for fewer, until one side outweighs the noise. The noise is how much
 * the two steps at the same size differ.
 */
final class Evidence {
    /** What a rung must be worth: 5% more work. */
    private static final double PRICE = 0.15;

    private static final double LEAST_NEEDED = 0.35;

    /** The standard deviation of one round's {@link Round#worth}. */
    private double noise = PRICE;

    private double forMore;
    private double forFewer;

    void takeNoiseOf(Round round) {
        noise += (round.noise() - noise) / 5;
    }

    /** Returns whether that settles it. Less is needed for what the last move has led us to expect. */
    boolean weighMore(Tally atSize, Tally above, boolean expected) {
        forMore = Math.max(0, forMore + weight(atSize, above) * (Round.worth(atSize, above) - price(atSize)));
        return forMore >= needed(expected);
    }

    boolean weighFewer(Tally below, Tally atSize, boolean expected) {
        forFewer = Math.max(0, forFewer + weight(below, atSize) * (price(below) - Round.worth(below, atSize)));
        return forFewer >= needed(expected);
    }

    /** Whether one round that found this worth can be believed by itself. */
    boolean standsOut(double worth) {
        return Math.abs(worth) > 1.5 * noise;
    }

    void clear() {
        forMore = 0;
        forFewer = 0;
    }

    private double needed(boolean expected) {
        return expected ? LEAST_NEEDED : Math.max(LEAST_NEEDED, 1.5 * noise);
    }

    /** A gain that hides in the noise is not worth having. The first few connections get the benefit of the doubt. */
    private double price(Tally smaller) {
        double full = Math.max(PRICE, Math.min(0.5, 0.7 * noise));
        return Math.max(-PRICE / 2, full * Math.min(1, (smaller.peak() - 3) / 3.0));
    }

    /** Sizes that hardly differed say little. */
    private static double weight(Tally smaller, Tally larger) {
        return Math.min(1, Round.spread(smaller, larger) / Math.log(Round.RUNG));
    }
}
