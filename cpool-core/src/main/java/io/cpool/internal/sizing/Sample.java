package io.cpool.internal.sizing;

/**
 * What the controller is told of its pool, every {@link #INTERVAL} while the pool is busy.
 *
 * @param now the pool's own time
 * @param commonTime the time that pools on other machines have too
 * @param returns borrows that have ended so far
 * @param working connections that are at work for borrowers, apart from those kept long
 * @param keptLong those that have been borrowed for half a round, such as a listener's or a leaked one
 * @param waiting waiters who hold no connection and for whom none is free. No limit holds the others back
 * @param waited how long the oldest waiter has waited
 * @param patience the shortest timeout of any waiter
 */
public record Sample(
        long now, long commonTime, long returns, int working, int keptLong, int waiting, long waited, long patience) {
    public static final long INTERVAL = 25_000_000;

    /** Those who hold a connection or wait for one. */
    int borrowers() {
        return working + keptLong + waiting;
    }
}
