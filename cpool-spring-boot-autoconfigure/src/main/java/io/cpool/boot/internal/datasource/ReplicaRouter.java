package io.cpool.boot.internal.datasource;

import io.cpool.PoolException;
import io.cpool.PoolException.Reason;
import io.cpool.jdbc.CpoolDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;

/** Lends read-only connections: from the replicas in turn, and from the primary when all of them are down. */
final class ReplicaRouter extends AbstractDataSource {
    private final CpoolDataSource primary;
    private final ReplicaPools pools;
    private final AtomicInteger turn = new AtomicInteger();

    private ReplicaRouter(CpoolDataSource primary, ReplicaPools pools) {
        this.primary = primary;
        this.pools = pools;
    }

    /** Returns what the application gets in the primary's place. It unwraps to the primary. */
    static DataSource inFrontOf(CpoolDataSource primary, ReplicaPools pools) {
        var proxy = new LazyConnectionDataSourceProxy(primary) {
            /** Boot 4.0 unwraps to DataSource to find the URL for a migration that has a login of its own. */
            @Override
            public <T> T unwrap(Class<T> type) throws SQLException {
                return type == DataSource.class ? type.cast(primary) : super.unwrap(type);
            }
        };
        proxy.setReadOnlyDataSource(new ReplicaRouter(primary, pools));
        return proxy;
    }

    @Override
    public Connection getConnection() throws SQLException {
        SQLException busy = null;
        for (Replica replica : inOrder()) {
            if (!replica.awaitFirstConnect()) {
                continue;
            }
            Duration deadline = replica.source().pool().policy().connectionTimeout();
            long start = System.nanoTime();
            try {
                return replica.source().getConnection();
            } catch (SQLException e) {
                Reason reason = e.getCause() instanceof PoolException refusal ? refusal.reason() : Reason.UNAVAILABLE;
                boolean deadlineSpent =
                        Duration.ofNanos(System.nanoTime() - start).compareTo(deadline) >= 0;
                if (reason == Reason.EXHAUSTED || reason == Reason.INTERRUPTED || deadlineSpent) {
                    throw e;
                }
                if (reason == Reason.QUEUE_FULL) {
                    busy = e;
                }
                turn.incrementAndGet(); // Or the next replica would get all of this one's share.
            }
        }
        if (busy != null) {
            throw busy; // Load that is too much for the replicas must not crowd out the primary's writes.
        }
        return fromPrimary();
    }

    /** Returns the replicas from the one whose turn it is, with those last that would make the read wait. */
    private List<Replica> inOrder() {
        List<Replica> all = pools.all();
        List<Replica> ordered = new ArrayList<>(all.size());
        int first = turn.getAndIncrement();
        int free = 0;
        for (int i = 0; i < all.size(); i++) {
            Replica replica = all.get(Math.floorMod((long) first + i, all.size()));
            ordered.add(all.size() > 1 && replica.isFull() ? i : free++, replica);
        }
        return ordered;
    }

    /** Spring's proxy neither sets nor resets the flag on a read-only DataSource's connections. The pool resets it. */
    private Connection fromPrimary() throws SQLException {
        Connection connection = primary.getConnection();
        try {
            connection.setReadOnly(true);
            return connection;
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                throw e;
            }
        }
    }

    /** Refuses, as the primary does. */
    @Override
    public Connection getConnection(String username, String password) throws SQLException {
        return primary.getConnection(username, password);
    }
}
