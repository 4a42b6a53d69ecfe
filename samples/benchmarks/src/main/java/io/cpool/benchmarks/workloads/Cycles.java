package io.cpool.benchmarks.workloads;

import io.cpool.benchmarks.pools.Contender;
import io.cpool.benchmarks.pools.ObjectPools;
import io.cpool.benchmarks.pools.Pool;
import io.cpool.benchmarks.pools.Setup;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** The JMH benchmarks. What is borrowed escapes, as in an application, so the JIT cannot remove a pool's handle. */
public class Cycles {
    private static final int SCATTERED = 5;

    @State(Scope.Benchmark)
    public static class Open {
        @Param("CPOOL")
        Contender contender = Contender.CPOOL;

        @Param("10")
        int size;

        @Param(Setup.OBJECTS)
        String url = "";

        @Param("false")
        boolean metered;

        Pool pool = ObjectPools.none();

        @org.openjdk.jmh.annotations.Setup
        public void open() throws Exception {
            pool = contender.open(new Setup(size, url, false, metered));
        }

        @TearDown
        public void close() throws Exception {
            pool.close();
        }
    }

    /** Nine in ten of the pool's connections, borrowed. */
    @State(Scope.Thread)
    public static class Held {
        Object[] borrowed = {};

        @org.openjdk.jmh.annotations.Setup
        public void borrow(Open open) throws Exception {
            borrowed = open.pool.borrow(open.size * 9 / 10);
        }

        @TearDown
        public void release(Open open) throws Exception {
            for (Object borrowed : borrowed) {
                open.pool.release(borrowed);
            }
        }
    }

    /** JMH pads a state object, so no two threads' words share a cache line. */
    @State(Scope.Thread)
    public static class Word extends AtomicLong {
        private static final long serialVersionUID = 1L;
    }

    /** The least that a pool can do if it checks the time on borrow and lets any thread release. */
    @Benchmark
    public void limit(Word word, Blackhole sink) {
        sink.consume(System.nanoTime());
        sink.consume(word.compareAndSet(0, 1));
        sink.consume(word.compareAndSet(1, 0));
    }

    @Benchmark
    public void cycle(Open open, Blackhole sink) throws Exception {
        Pool pool = open.pool;
        Object borrowed = pool.borrow();
        sink.consume(borrowed);
        pool.release(borrowed);
    }

    @Benchmark
    public void statement(Open open, Blackhole sink) throws Exception {
        try (Connection connection = (Connection) open.pool.borrow();
                PreparedStatement statement = connection.prepareStatement("SELECT name FROM customer WHERE id = ?")) {
            statement.setInt(1, 42);
            try (ResultSet rows = statement.executeQuery()) {
                sink.consume(connection);
                sink.consume(statement);
                sink.consume(rows);
                sink.consume(rows.next());
                sink.consume(rows.getString(1));
            }
        }
    }

    /** Releases a random connection and borrows again. A pool can retake the connection that came back last. */
    @Benchmark
    public void mostlyBusy(Open open, Held held) throws Exception {
        int i = ThreadLocalRandom.current().nextInt(held.borrowed.length);
        open.pool.release(held.borrowed[i]);
        held.borrowed[i] = open.pool.borrow();
    }

    /** Releases several connections from all over the pool before it borrows again, so a pool has to find them. */
    @Benchmark
    @OperationsPerInvocation(SCATTERED)
    public void scattered(Open open, Held held) throws Exception {
        int stride = held.borrowed.length / SCATTERED;
        int first = ThreadLocalRandom.current().nextInt(stride);
        for (int i = 0; i < SCATTERED; i++) {
            open.pool.release(held.borrowed[first + i * stride]);
        }
        for (int i = 0; i < SCATTERED; i++) {
            held.borrowed[first + i * stride] = open.pool.borrow();
        }
    }
}
