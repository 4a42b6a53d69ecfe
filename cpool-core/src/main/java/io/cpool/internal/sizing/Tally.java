package io.cpool.internal.sizing;

/**
 * The work that a pool did over some intervals between samples.
 *
 * @param busy the time of all working connections, added up
 * @param present the same for all borrowers
 * @param queued for how much of the time somebody waited
 * @param crowd the most borrowers at once
 */
record Tally(long time, long returns, double busy, double present, long queued, int crowd) {
    static final Tally EMPTY = new Tally(0, 0, 0, 0, 0, 0);

    static Tally between(Sample before, Sample after) {
        long time = after.now() - before.now();
        return new Tally(
                time,
                after.returns() - before.returns(),
                time * (before.working() + after.working()) / 2.0,
                time * (before.borrowers() + after.borrowers()) / 2.0,
                before.waiting() > 0 && after.waiting() > 0 ? time : 0,
                Math.max(before.borrowers(), after.borrowers()));
    }

    Tally plus(Tally other) {
        return new Tally(
                time + other.time,
                returns + other.returns,
                busy + other.busy,
                present + other.present,
                queued + other.queued,
                Math.max(crowd, other.crowd));
    }

    /** Whether it says anything about the length of a borrow. */
    boolean isEnough() {
        return returns >= 16;
    }

    boolean isMostlyQueued() {
        return 2 * queued > time;
    }

    /** Whether the number of borrowers held still, as it does when all of an application's threads wait for the server. */
    boolean isSteady() {
        return present / time >= 0.9 * crowd;
    }

    double meanWorking() {
        return busy / time;
    }

    /** Borrows a nanosecond. */
    double rate() {
        return (double) returns / time;
    }

    /** The mean length of a borrow, by Little's law, which spares each borrow a clock read. */
    double hold() {
        return busy / Math.max(1, returns);
    }

    double waitAndHold() {
        return present / Math.max(1, returns);
    }
}
