package io.cpool.boot.internal.actuate;

import io.cpool.KeyedConnectionPool;
import io.cpool.PoolStats;
import io.cpool.jdbc.internal.replicas.ReplicaSet;
import io.cpool.jdbc.internal.replicas.ReplicaState;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;

/** Checks all pools at once, so that the answer takes one time limit however many of them hang. */
public final class CpoolHealthIndicator implements HealthIndicator {
    private final HealthChecks checks;

    public CpoolHealthIndicator(HealthChecks checks) {
        this.checks = checks;
    }

    @Override
    public Health health() {
        Health.Builder health = Health.up();
        checks.failures().forEach((managed, unreachable) -> {
            Map<String, Object> replication = new LinkedHashMap<>();
            String skipped = describeReplica(managed.server(), replication);
            String failure = unreachable != null ? unreachable : skipped;
            Map<String, @Nullable Object> details = new LinkedHashMap<>();
            details.put("status", (failure == null ? Status.UP : Status.DOWN).getCode());
            if (!managed.healthRequired()) {
                details.put("required", false);
            } else if (failure != null) {
                health.down();
            }
            if (failure != null) {
                details.put("error", failure);
            }
            if (managed.pool() instanceof KeyedConnectionPool<?, ?> keyed) {
                details.putAll(KeyedHealth.details(keyed));
            }
            PoolStats stats = managed.pool().stats();
            // A pool that goes on lending is UP, although some of its borrowers time out.
            if (failure == null && stats.timeouts() > 0 && stats.waiting() > 0) {
                details.put("holders", managed.pool().describeHolders());
            }
            details.putAll(replication);
            details.putAll(PoolViews.of(stats));
            health.withDetail(managed.name(), details);
        });
        return health.build();
    }

    /** Adds a replica's details, and returns why reads skip it, if they do. */
    private static @Nullable String describeReplica(ReplicaSet.@Nullable Server server, Map<String, Object> details) {
        if (server == null || !server.isReplica()) {
            return null;
        }
        server.watch();
        var status = server.status();
        details.put("replication", status.state().name());
        details.put(
                "lag",
                Duration.ofNanos(status.lag()).truncatedTo(ChronoUnit.MILLIS).toString());
        if (status.state() == ReplicaState.NO_POSITION) {
            details.put("reason", status.why());
        }
        return status.state().isSkipped() ? "Reads skip this replica: " + status.why() : null;
    }
}
