package io.cpool.internal.sizing;

/**
 * The work that a pool did over some intervals between samples.
 *
 * @param busy the time of all working connections, added up
 * @param waited for how much of the time somebody waited
 * @param peak the most connections that worked at once
 */
record Tally(long time, double busy, long returns, long waited, int peak) {
    static final Tally EMPTY = new Tally(0, 0, 0, 0, 0);

    static Tally between(Sample before, Sample after) {
        long time = after.now() - before.now();
        return new Tally(
                time,
                time * (before.working() + after.working()) / 2.0,
                after.returns() - before.returns(),
                after.waitedFor() ? time : 0,
                after.working());
    }

    Tally plus(Tally other) {
        return new Tally(
                time + other.time,
                busy + other.busy,
                returns + other.returns,
                waited + other.waited,
                Math.max(peak, other.peak));
    }

    double meanWorking() {
        return busy / time;
    }

    boolean isMostlyQueued() {
        return 2 * waited > time;
    }

    /** Whether it says anything about the length of a borrow. */
    boolean isEnough() {
        return returns >= 16;
    }

    boolean isPlenty() {
        return returns >= 32;
    }

    /** The mean length of a borrow, by Little's law, which spares each borrow a clock read. */
    double hold() {
        return Math.max(1, busy / Math.max(1, returns));
    }
}
