package io.cpool.jdbc.internal.replicas;

import static io.cpool.jdbc.internal.replicas.Picture.NO_TIME;

import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.PoolException.Reason;
import io.cpool.internal.concurrent.Clock;
import io.cpool.jdbc.internal.datasource.DataSources;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Finds each read its server. While a replica is current and has a connection ready, that takes no lock. */
final class Router {
    private final Member primary;
    private final List<Member> replicas;
    private final Watch watch;
    private final Writes writes;
    private final boolean ownWrites;
    private final Clock clock;
    private final AtomicInteger turn = new AtomicInteger();

    Router(Member primary, List<Member> replicas, Watch watch, Writes writes, boolean ownWrites, Clock clock) {
        this.primary = primary;
        this.replicas = replicas;
        this.watch = watch;
        this.writes = writes;
        this.ownWrites = ownWrites;
        this.clock = clock;
    }

    /** Returns the lease that the borrower holds if its replica will do, and else a new one. */
    Lease read(@Nullable Lease held) throws SQLException {
        return new Search(held, true).run();
    }

    /** Borrows from the primary, or from a replica while the primary is down. It counts as no read. */
    Lease anyServer() throws SQLException {
        return new Search(null, false).run();
    }

    /** One borrower's way from server to server, as what is known of them changes. */
    private final class Search {
        private final @Nullable Lease held;
        private final boolean isRead;
        private final long begun = clock.now();
        private final long lastWrite;

        /** The replicas whose pools have just refused. */
        private final BitSet refused = new BitSet(0);

        private @Nullable PoolException tooBusy;
        private boolean waited;

        Search(@Nullable Lease held, boolean isRead) {
            this.held = held;
            this.isRead = isRead;
            lastWrite = isRead && ownWrites ? writes.last(begun) : NO_TIME;
        }

        Lease run() throws SQLException {
            try {
                for (long now = begun; ; now = clock.now()) {
                    watch.use(now);
                    Lease lease = step(watch.picture(), now);
                    if (lease != null) {
                        return lease;
                    }
                }
            } catch (PoolException e) {
                throw DataSources.translate(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new SQLException("Interrupted while waiting for pool '" + primary.name() + "'", "HY008", e);
            }
        }

        private @Nullable Lease step(Picture seen, long now) throws SQLException, InterruptedException {
            List<Integer> fit = select(i -> isCurrent(seen, i, now));
            if (!fit.isEmpty()) {
                return counted(fromOneOf(fit), waited ? Route.WAITED : Route.READY);
            }
            boolean down = seen.isPrimaryDown(writes.answeredAt());
            fit = down ? select(i -> seen.isBest(i, lastWrite, now)) : fit;
            if (!fit.isEmpty()) {
                return counted(fromOneOf(fit), Route.PRIMARY_DOWN);
            } else if (tooBusy != null) {
                throw tooBusy; // Load that is too much for the replicas must not crowd out the primary's writes.
            } else if ((isRead || down)
                    && !isOverdue(primary)
                    && watch.await(seen, Math.max(lastWrite, now - seen.maxLag()), begun)) {
                waited = true;
                refused.clear();
                return null;
            }
            Lease lease = borrow(Lease.PRIMARY, () -> {
                Picture later = watch.picture();
                return !later.isPrimaryDown(writes.answeredAt()) || !later.anyMayAnswer();
            });
            boolean forTheWrite = !select(i -> seen.isCurrent(i, NO_TIME, now)).isEmpty();
            return counted(lease, forTheWrite ? Route.RECENT_WRITE : Route.NO_REPLICA);
        }

        /** One who holds a replica's connection does not queue for another's, since two such could wait for each other. */
        private boolean isCurrent(Picture seen, int replica, long now) {
            boolean allowed = held == null || (held.replica == replica && wasAsked(seen, held));
            return isRead && allowed && seen.isCurrent(replica, lastWrite, now);
        }

        private List<Integer> select(IntPredicate fits) {
            List<Integer> found = new ArrayList<>(replicas.size());
            for (int i = 0; i < replicas.size(); i++) {
                if (!refused.get(i) && fits.test(i)) {
                    found.add(i);
                }
            }
            return found;
        }

        /** Takes a connection that is ready, from the replica whose turn it is. If none has one, it queues at one. */
        private @Nullable Lease fromOneOf(List<Integer> fit) throws SQLException, InterruptedException {
            if (held != null && fit.contains(held.replica)) {
                return held;
            }
            Collections.rotate(fit, turn.getAndIncrement() % fit.size());
            int replica = fit.get(0);
            try {
                for (int each : fit) {
                    replica = each;
                    PoolEntry<Connection> entry =
                            member(replica).pool().tryBorrow().orElse(null);
                    if (entry != null) {
                        return vetted(lend(replica, entry), entry);
                    }
                }
                int chosen = fit.stream()
                        .filter(i -> !Member.isFull(member(i).pool().stats()))
                        .findFirst()
                        .orElse(fit.get(0));
                replica = chosen;
                return borrow(chosen, () -> stillFits(watch.picture(), chosen));
            } catch (PoolException e) {
                if (e.reason() == Reason.EXHAUSTED || e.reason() == Reason.INTERRUPTED || isOverdue(member(replica))) {
                    throw e;
                }
                tooBusy = e.reason() == Reason.QUEUE_FULL ? e : tooBusy;
                refused.set(replica);
                return null;
            }
        }

        private boolean stillFits(Picture seen, int replica) {
            long now = clock.now();
            return isCurrent(seen, replica, now)
                    || (seen.isPrimaryDown(writes.answeredAt()) && seen.isBest(replica, lastWrite, now));
        }

        private @Nullable Lease borrow(int server, BooleanSupplier wanted) throws SQLException, InterruptedException {
            Member member = member(server);
            // The pool's own deadline has the better message, and comes first unless the read has waited elsewhere.
            long late = deadlineAt(member) + Member.GLANCE;
            PoolEntry<Connection> entry = member.borrowWhile(() -> {
                watch.use(clock.now());
                return clock.now() < late && wanted.getAsBoolean();
            });
            if (entry == null && clock.now() >= late) {
                throw new SQLTransientConnectionException(
                        "Pool '%s' had no connection for a read within connection-timeout, part of which the read spent waiting for another server"
                                .formatted(member.name()));
            }
            return entry == null ? null : vetted(lend(server, entry), entry);
        }

        private Lease lend(int server, PoolEntry<Connection> entry) throws SQLException {
            return new Lease(server, DataSources.lend(member(server).pool(), entry));
        }

        private @Nullable Lease vetted(Lease lease, PoolEntry<Connection> entry) {
            if (!lease.isOnReplica()) {
                return lease;
            }
            Picture seen = watch.picture();
            if (!wasAsked(seen, lease)) {
                entry.drop();
                refused.set(lease.replica);
                return null;
            } else if (!stillFits(seen, lease.replica)) { // Race: what is known may have changed since it was chosen.
                entry.close();
                return null;
            }
            return lease;
        }

        private @Nullable Lease counted(@Nullable Lease lease, Route route) {
            if (lease != null && isRead) {
                member(lease.replica).reads(route).increment();
            }
            return lease;
        }

        private boolean isOverdue(Member member) {
            return clock.now() >= deadlineAt(member);
        }

        private long deadlineAt(Member member) {
            return begun + Clock.nanos(member.pool().policy().connectionTimeout());
        }
    }

    /** A URL may lead to several servers, or to one that has restarted, and only one of them was asked. */
    private static boolean wasAsked(Picture seen, Lease lease) {
        String asked = seen.replicas().get(lease.replica).server();
        return asked.isEmpty() || asked.equals(lease.handle.session.server);
    }

    private Member member(int server) {
        return server == Lease.PRIMARY ? primary : replicas.get(server);
    }
}
