package io.cpool;

/** How a pool decides how many connections to lend at once. */
public enum Sizing {
    /** Up to {@link PoolPolicy#maximumPoolSize()}. */
    FIXED,
    /**
     * Up to a working limit, which the pool moves between {@link PoolPolicy#minimumIdle()}, or 1, and
     * {@link PoolPolicy#maximumPoolSize()} to where its borrowers get the most done.
     */
    ADAPTIVE
}
