package io.cpool.benchmarks.sizing;

import io.cpool.PoolPolicy;
import io.cpool.PoolStats;
import io.cpool.Sizing;
import io.cpool.jdbc.CpoolDataSource;
import io.cpool.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** One side of a comparison: a pool, or several alike that each have an equal share of the clients. */
final class Pools implements AutoCloseable {
    static final int CEILING = 100;

    private final String name;
    private final List<CpoolDataSource> sources;
    private final ThreadLocal<CpoolDataSource> own;
    private final LongAdder timeouts = new LongAdder();

    private Pools(String name, TestServer server, int count, PoolPolicy policy) {
        this.name = name;
        List<CpoolDataSource> all =
                Stream.generate(() -> source(server, policy)).limit(count).toList();
        var clients = new AtomicInteger();
        this.sources = all;
        this.own = ThreadLocal.withInitial(() -> all.get(clients.getAndIncrement() % count));
    }

    /** Returns new adaptive pools, which have no connection yet. */
    static Pools adaptive(TestServer server, int count) {
        return new Pools(
                "adaptive",
                server,
                count,
                PoolPolicy.builder()
                        .sizing(Sizing.ADAPTIVE)
                        .maximumPoolSize(CEILING)
                        .build());
    }

    /** Returns a fixed pool that has opened all its connections and keeps them, so that it never pays for a connect. */
    static Pools fixed(TestServer server, int size) throws SQLException {
        var pools = new Pools(
                "fixed " + size,
                server,
                1,
                PoolPolicy.builder()
                        .maximumPoolSize(size)
                        .idleTimeout(Duration.ZERO)
                        .maxLifetime(Duration.ZERO)
                        .build());
        var held = new ArrayList<Connection>();
        for (int i = 0; i < size; i++) {
            held.add(pools.sources.get(0).getConnection());
        }
        for (Connection connection : held) {
            connection.close();
        }
        return pools;
    }

    private static CpoolDataSource source(TestServer server, PoolPolicy policy) {
        var source = new CpoolDataSource();
        source.setUrl(server.jdbcUrl());
        source.setUsername(server.user());
        source.setPassword(server.password());
        source.setPolicy(policy);
        return source;
    }

    String name() {
        return name;
    }

    /** Runs one borrow, on the calling client's own pool. One that times out is repeated, and counts in {@link #timeouts}. */
    void serve(Load load) throws SQLException {
        while (true) {
            try (Connection connection = own.get().getConnection()) {
                load.run(connection);
                return;
            } catch (SQLTransientConnectionException e) {
                timeouts.increment();
            }
        }
    }

    /** Returns the borrows that have failed since the last call. */
    long timeouts() {
        return timeouts.sumThenReset();
    }

    List<PoolStats> stats() {
        return sources.stream().map(source -> source.pool().stats()).toList();
    }

    @Override
    public void close() {
        sources.forEach(CpoolDataSource::close);
    }
}
