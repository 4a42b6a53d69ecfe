package io.cpool.boot.internal.actuate;

import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.jdbc.PooledDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;

/** The {@code db} indicator of a pooled DataSource. Boot's own borrows, so a busy pool would stall it and read DOWN. */
final class DbHealthIndicator implements HealthIndicator {
    private final PooledDataSource source;
    private final HealthChecks checks;
    private volatile @Nullable String product;

    DbHealthIndicator(PooledDataSource source, HealthChecks checks) {
        this.source = source;
        this.checks = checks;
    }

    @Override
    public Health health() {
        ConnectionPool<Connection> pool = source.pool();
        String failure = checks.failure(pool);
        if (failure != null) {
            // Actuator aggregates every indicator's status, so that of a pool which is not required goes in the
            // details.
            Health.Builder health = checks.isRequired(pool)
                    ? Health.down()
                    : Health.up().withDetail("status", Status.DOWN.getCode()).withDetail("required", false);
            return health.withDetail("error", failure).build();
        }
        if (product == null && pool.stats().idle() > 0) {
            product = productOf(pool);
        }
        return Health.up()
                .withDetail("database", Objects.requireNonNullElse(product, "unknown"))
                .build();
    }

    private static @Nullable String productOf(ConnectionPool<Connection> pool) {
        try (PoolEntry<Connection> entry = pool.tryBorrow().orElse(null)) {
            return entry == null ? null : entry.resource().getMetaData().getDatabaseProductName();
        } catch (SQLException | PoolException e) {
            return null; // Only a detail is missing, until the next request.
        }
    }
}
