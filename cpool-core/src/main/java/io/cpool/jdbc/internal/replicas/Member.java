package io.cpool.jdbc.internal.replicas;

import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.PoolStats;
import io.cpool.internal.concurrent.Clock;
import java.sql.Connection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One server that serves reads: its pool, its sensor, and what the operator is told of it. */
final class Member {
    /** How often a read that queues looks whether it should go elsewhere. */
    static final long GLANCE = 100 * Clock.MILLISECOND;

    private static final Logger log = LoggerFactory.getLogger(Member.class);

    private final Source source;
    private final ConnectionPool<Connection> pool;
    private final @Nullable Follower follower;
    private final Sensor sensor;
    private final Map<Route, LongAdder> reads = new EnumMap<>(Route.class);
    private ReplicaState reported = ReplicaState.FOLLOWING;

    /** A replica follows the primary's settings, and the primary has no follower. */
    Member(Source source, @Nullable Follower follower, Clock clock) {
        this.source = source;
        this.follower = follower;
        pool = source.pool();
        sensor = new Sensor(source, follower == null, clock);
        for (Route route : Route.values()) {
            reads.put(route, new LongAdder());
        }
    }

    String name() {
        return pool.name();
    }

    ConnectionPool<Connection> pool() {
        return pool;
    }

    Sensor sensor() {
        return sensor;
    }

    LongAdder reads(Route route) {
        return Objects.requireNonNull(reads.get(route));
    }

    void follow() {
        if (follower != null) {
            follower.follow();
        }
        sensor.follow();
    }

    /** An adaptive pool may be trying a size below its limit. Only a queue for which it opens nothing shows that. */
    static boolean isFull(PoolStats stats) {
        return stats.active() >= stats.limit() || (stats.waiting() > 0 && stats.opening() == 0);
    }

    /**
     * Borrows, or returns null once that is no longer wanted. The pool itself cannot tell a frozen server from a busy one
     * while all its connections are borrowed.
     */
    @Nullable
    PoolEntry<Connection> borrowWhile(BooleanSupplier wanted) throws InterruptedException {
        CompletableFuture<PoolEntry<Connection>> borrow = pool.borrowAsync();
        try {
            while (true) {
                try {
                    return borrow.get(GLANCE, TimeUnit.NANOSECONDS);
                } catch (TimeoutException stillQueued) {
                    if (!wanted.getAsBoolean() && borrow.cancel(false)) {
                        return null;
                    }
                }
            }
        } catch (ExecutionException e) {
            throw (PoolException) Objects.requireNonNull(e.getCause());
        } catch (InterruptedException | RuntimeException | Error e) {
            borrow.cancel(false);
            var unused = borrow.thenAccept(PoolEntry::close); // Race: it may have been served just now.
            throw e;
        }
    }

    /** Logs a change of state. Only the replica's own watching thread calls it. */
    void report(Status status) {
        ReplicaState state = status.state();
        if (state == reported || (state == ReplicaState.UNKNOWN && !reported.isSkipped())) {
            return;
        }
        reported = state;
        if (state.isSkipped()) {
            log.warn("Reads skip pool '{}': {}", name(), status.why());
        } else if (state == ReplicaState.NO_POSITION) {
            log.warn("Pool '{}' is taken to be max-replica-lag behind: {}", name(), status.why());
        } else {
            reported = ReplicaState.FOLLOWING;
            log.info("Reads use pool '{}' again", name());
        }
    }

    void reportNoPosition() {
        log.warn(
                "Reads fall back on pool '{}', because pool '{}' cannot ask that server for its position. It needs one"
                        + " connection more than the application's pool has",
                name(),
                sensor.source().pool().name());
    }

    /** The primary's own pool has another owner. */
    void close() {
        sensor.source().close();
        if (follower != null) {
            source.close();
        }
    }
}
