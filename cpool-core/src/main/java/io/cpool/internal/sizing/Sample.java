package io.cpool.internal.sizing;

/**
 * What the controller is told of its pool, every {@link #INTERVAL} while the pool is busy.
 *
 * @param now the pool's own time
 * @param commonTime the time that pools on other machines have too
 * @param returns borrows that have ended so far
 * @param inUse connections that are at work for borrowers
 * @param keptLong those of them that have been borrowed for over a round, such as a listener's or a leaked one
 * @param patience how long a borrower can wait and still leave time for a connect
 * @param heldBack whether somebody waits although all that the limit allows are borrowed
 * @param filling whether connections are still being opened for the latest change of the limit
 */
record Sample(
        long now,
        long commonTime,
        long returns,
        int inUse,
        int keptLong,
        int waiting,
        long patience,
        boolean heldBack,
        boolean filling) {
    static final long INTERVAL = 25_000_000;

    boolean waitedFor() {
        return waiting > 0;
    }

    /** The connections whose work the returns show. */
    int working() {
        return Math.max(0, inUse - keptLong);
    }
}
