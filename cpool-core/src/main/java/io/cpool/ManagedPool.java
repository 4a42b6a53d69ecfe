package io.cpool;

import java.time.Duration;

/** What an operator can do with any pool, whether it is a {@link ConnectionPool} or a {@link KeyedConnectionPool}. */
public sealed interface ManagedPool extends AutoCloseable permits ConnectionPool, KeyedConnectionPool {

    /** Returns the name that logs, errors and meters use. */
    String name();

    /** Returns the counts and running totals. */
    PoolStats stats();

    /**
     * Groups the holders by what they are doing, as the error of an exhausted pool does, or returns the empty text if there
     * is none. It reads their stacks, and all callers within a second get the same answer.
     */
    String describeHolders();

    /** Returns the policy in force. */
    PoolPolicy policy();

    /** Applies a new policy, and takes no connection from a holder. */
    void reconfigure(PoolPolicy policy);

    /** Replaces every connection: idle ones now, and borrowed ones on return. */
    void rotate();

    /** Ends a suspension. A plain pool also opens the connections that its policy keeps warm, in the background. */
    void start();

    /** Closes the idle connections and stops housekeeping, until {@link #start()}. Borrowing still works. */
    void suspend();

    /** Adds a listener. */
    void addListener(PoolListener listener);

    /** Removes a listener, if it was added. */
    void removeListener(PoolListener listener);

    /** Fails the waiters and closes the idle connections. Borrowed ones are closed when they come back. */
    @Override
    void close();

    /** Like {@link #close()}, but waits this long for borrowed connections, then aborts them and logs their holders. */
    void close(Duration timeout);
}
