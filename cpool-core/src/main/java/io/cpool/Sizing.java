package io.cpool;

/** How a pool decides how many connections to lend at once. */
public enum Sizing {
    /** Up to {@link PoolPolicy#maximumPoolSize()}. */
    FIXED,
    /**
     * Up to a working limit. It starts at {@link PoolPolicy#maximumPoolSize()}, and comes down as far as
     * {@link PoolPolicy#minimumIdle()}, or 1, while fewer connections get as much done.
     */
    ADAPTIVE
}
