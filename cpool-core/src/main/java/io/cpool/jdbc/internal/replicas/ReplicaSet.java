package io.cpool.jdbc.internal.replicas;

import io.cpool.ConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.WhenUnavailable;
import io.cpool.internal.concurrent.Clock;
import io.cpool.jdbc.internal.options.JdbcOptions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A primary and its replicas. It owns the replicas' pools, and builds them at its first use. */
public final class ReplicaSet {
    private final Clock clock = Clock.SYSTEM;
    private final Writes writes = new Writes(clock);
    private final Source primary;
    private final List<Spec> specs;
    private final boolean ownWrites;
    private final long maxLag;
    private volatile @Nullable Running running;
    private boolean closed;

    /** A replica's name, and what it changes in the primary's settings, which includes the URL. */
    public record Spec(String name, UnaryOperator<JdbcOptions> options, UnaryOperator<PoolPolicy> policy) {}

    private record Running(Member primary, List<Member> replicas, Watch watch, Router router) {
        List<Member> all() {
            List<Member> all = new ArrayList<>(replicas);
            all.add(primary);
            return all;
        }
    }

    /**
     * Has the primary's connections report their writes from now on.
     *
     * @param ownWrites whether a read must see all of those
     * @param maxLag how old other writes may be. Zero is no limit
     */
    public ReplicaSet(Source primary, List<Spec> specs, boolean ownWrites, Duration maxLag) {
        this.primary = primary;
        this.specs = List.copyOf(specs);
        this.ownWrites = ownWrites;
        this.maxLag = maxLag.isZero() ? Clock.NEVER : Clock.nanos(maxLag);
        primary.settings().change(options -> options.with(JdbcOptions.WRITE_LISTENER, writes));
    }

    /** Borrows for a read. One who holds a replica's connection gets that same lease back if its replica will do. */
    public Lease read(@Nullable Lease held) throws SQLException {
        return router().read(held);
    }

    /** Borrows from the primary, or from a replica while the primary is down. */
    public Lease anyServer() throws SQLException {
        return router().anyServer();
    }

    private Router router() throws SQLException {
        try {
            return running().router;
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new SQLNonTransientConnectionException(e.getMessage(), "08001", e);
        }
    }

    /** Counts a read that took the primary without asking, and says whether it is the first for that reason. */
    public boolean countOnPrimary(Route route) {
        var reads = running().primary.reads(route);
        boolean first = reads.sum() == 0;
        reads.increment();
        return first;
    }

    /** Returns the primary and then each replica. If a replica's settings cannot be used, it throws and names it. */
    public List<Server> servers() {
        Running parts = running();
        return IntStream.range(Lease.PRIMARY, specs.size())
                .mapToObj(index -> new Server(parts, index))
                .toList();
    }

    /** One server, as an operator sees it. */
    public static final class Server {
        private final Running parts;
        private final int index;
        private final Member member;

        private Server(Running parts, int index) {
            this.parts = parts;
            this.index = index;
            member = isReplica() ? parts.replicas.get(index) : parts.primary;
        }

        public boolean isReplica() {
            return index != Lease.PRIMARY;
        }

        public ConnectionPool<Connection> pool() {
            return member.pool();
        }

        public long reads(Route route) {
            return member.reads(route).sum();
        }

        /** Has the servers watched for a while, as a read does. */
        public void watch() {
            parts.watch.use(Clock.SYSTEM.now());
        }

        /** For a replica. */
        public Status status() {
            return parts.watch.picture().replicas().get(index);
        }

        /** Closes the connection on which the server's position is asked for, as before a checkpoint. */
        public void suspend() {
            parts.watch.rest(false);
            member.sensor().source().pool().suspend();
            member.sensor().source().pool().start(); // It keeps nothing warm, so this opens nothing.
        }
    }

    /** Has reads also see what has been committed by now through other connections, such as a migration's. */
    public void catchUp() {
        running().watch.forgetPrimary();
    }

    private Running running() {
        Running parts = running;
        return parts != null ? parts : start();
    }

    private synchronized Running start() {
        if (running != null) {
            return running;
        } else if (closed) {
            throw new IllegalStateException("The DataSource is closed");
        }
        List<Member> replicas = new ArrayList<>();
        try {
            specs.forEach(spec -> replicas.add(build(spec)));
            var first = new Member(primary, null, clock);
            var progress = new Progress(specs.size(), maxLag, ownWrites || maxLag != Clock.NEVER);
            var watch = new Watch(first, replicas, progress, writes, clock);
            running = new Running(first, replicas, watch, new Router(first, replicas, watch, writes, ownWrites, clock));
            return running;
        } catch (RuntimeException e) {
            replicas.forEach(Member::close);
            throw e;
        }
    }

    private Member build(Spec spec) {
        try {
            var follower = new Follower(
                    primary,
                    spec.name,
                    options -> spec.options
                            .apply(options)
                            .with(JdbcOptions.READ_ONLY, true)
                            .with(JdbcOptions.REPLICA, true)
                            .with(JdbcOptions.WRITE_LISTENER, null),
                    policy -> spec.policy.apply(policy).toBuilder()
                            .whenUnavailable(WhenUnavailable.FAIL)
                            .build());
            return new Member(follower.source, follower, clock);
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new IllegalArgumentException(
                    "URL %d cannot be used: %s".formatted(specs.indexOf(spec) + 1, e.getMessage()), e);
        }
    }

    /** Waits for borrowed connections until the timeout, which all replicas share, and then aborts them. */
    public void drain(Duration timeout) {
        long deadline = clock.now() + Clock.nanos(timeout);
        Running parts = end();
        if (parts != null) {
            for (Member replica : parts.replicas) {
                replica.pool().close(Duration.ofNanos(Math.max(0, deadline - clock.now())));
            }
        }
    }

    public void close() {
        Running parts = end();
        if (parts != null) {
            parts.all().forEach(Member::close);
        }
    }

    private @Nullable Running end() {
        synchronized (this) {
            closed = true;
        }
        Running parts = running;
        if (parts != null) {
            parts.watch.rest(true);
        }
        return parts;
    }
}
