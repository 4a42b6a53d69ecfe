package io.cpool.boot.internal.actuate;

import io.cpool.KeyedConnectionPool;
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
        checks.failures().forEach((managed, failure) -> {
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
            details.putAll(PoolViews.of(managed.pool().stats()));
            health.withDetail(managed.name(), details);
        });
        return health.build();
    }
}
