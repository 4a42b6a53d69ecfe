package io.cpool.benchmarks.pools;

import java.sql.Connection;
import java.time.Duration;

/**
 * What the benchmarks ask of a pool. Where nanoseconds count, a JVM uses one implementation, so the JIT
 * compiles this layer away.
 */
public interface Pool {

    /** Returns whatever the pool hands to its borrowers. */
    Object borrow() throws Exception;

    void release(Object borrowed) throws Exception;

    void close() throws Exception;

    /** Returns the JDBC connection behind what was borrowed. */
    default Connection connection(Object borrowed) {
        return (Connection) borrowed;
    }

    /** Waits on a pool that has nothing to lend, until the timeout has passed. */
    default void timeOut(Duration timeout) throws Exception {
        throw new UnsupportedOperationException();
    }

    default Object[] borrow(int count) throws Exception {
        var borrowed = new Object[count];
        for (int i = 0; i < count; i++) {
            borrowed[i] = borrow();
        }
        return borrowed;
    }
}
