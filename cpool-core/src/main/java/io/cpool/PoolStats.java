package io.cpool;

import io.cpool.internal.engine.Counts;

/** A pool's counts at one moment, and its running totals. Only pools make these, so a later version can add a figure. */
public sealed interface PoolStats permits Counts {

    /** Connections in the pool: {@code idle + active}. */
    int total();

    /** Connections that nobody holds, those being probed included. */
    int idle();

    /** Connections that are borrowed. */
    int active();

    /** The ceiling. */
    int maximum();

    /** Borrowers in the queue. */
    int waiting();

    /** Connections being opened. */
    int opening();

    /** Connections being closed. */
    int closing();

    /** Adapter calls that were written off and still have not returned. */
    int stuck();

    /** Borrows that succeeded so far. */
    long borrowed();

    /** Borrows that reached their deadline so far. */
    long timeouts();

    /** Connections opened so far. */
    long created();

    /** Attempts to open one that failed or timed out so far. */
    long createFailures();

    /** Connections retired so far. */
    long retired();

    /** Borrows reported as leaks so far. */
    long leaks();

    /** Adapter calls written off so far. */
    long writeOffs();

    /**
     * How many connections the pool lends at once. It is {@code maximum}, unless the size is
     * {@link Sizing#ADAPTIVE}; such a pool also tries more and fewer for moments, which does not show here.
     * A keyed pool's totals have {@code maximum} here, since each key has a limit of its own.
     */
    int limit();

    /** Why {@code limit} last moved. */
    LimitReason limitReason();
}
