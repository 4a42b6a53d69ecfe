package io.cpool.boot.internal.metrics;

import static io.cpool.boot.internal.metrics.CpoolMeters.tagOf;

import io.cpool.PoolListener;
import io.cpool.boot.internal.registry.Registration;
import io.cpool.jdbc.internal.replicas.ReplicaSet;
import io.cpool.jdbc.internal.replicas.ReplicaState;
import io.cpool.jdbc.internal.replicas.Route;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;

/** The {@code cpool.replicas*} meters, of a primary and of each of its replicas. */
public final class ReplicaMeters {

    private ReplicaMeters() {}

    /** Does nothing for a pool that is neither. */
    public static void bind(Registration managed, MeterRegistry registry) {
        ReplicaSet.Server server = managed.server();
        if (server != null) {
            MeterSet.bind(
                    managed.pool(),
                    registry,
                    "cpool.replicas",
                    Tag.of("pool", managed.name()),
                    meters -> define(server, meters));
        }
    }

    private static PoolListener define(ReplicaSet.Server server, MeterSet meters) {
        for (Route route : Route.values()) {
            if (route.isToReplica() == server.isReplica()) {
                meters.total(
                        ".reads",
                        "Read-only transactions, by where they went and why",
                        server,
                        s -> (double) s.reads(route),
                        "target",
                        server.isReplica() ? "replica" : "primary",
                        "reason",
                        tagOf(route));
            }
        }
        if (server.isReplica()) {
            meters.gauge(
                    ".lag",
                    "Seconds for which the replica has lacked a write",
                    server,
                    s -> s.status().lag() / 1e9);
            for (ReplicaState state : ReplicaState.values()) {
                meters.gauge(
                        ".state",
                        "1 for the replica's state, and 0 for the others",
                        server,
                        s -> s.status().state() == state ? 1 : 0,
                        "state",
                        tagOf(state));
            }
        }
        return new PoolListener() {
            @Override
            public boolean ignoresBorrows() {
                return true;
            }
        };
    }
}
