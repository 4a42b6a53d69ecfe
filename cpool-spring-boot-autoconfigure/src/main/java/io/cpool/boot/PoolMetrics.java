package io.cpool.boot;

import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionPool;
import io.cpool.ManagedPool;
import io.cpool.boot.internal.metrics.CpoolMeters;
import io.cpool.boot.internal.metrics.HikariMeters;
import io.cpool.boot.internal.metrics.OtelMeters;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.EnumSet;
import java.util.Set;

/**
 * The meters of one pool, tagged with its name. The starter binds it for every pool that it knows. It needs no Spring:
 * {@code new PoolMetrics(pool).bindTo(registry)}.
 *
 * <p>Timers and counters count from {@link #bindTo} on. The meters leave the registry when the pool closes, or when
 * another pool is bound under the same name.
 */
public final class PoolMetrics implements MeterBinder {
    private final ManagedPool pool;
    private final String name;
    private final String hikariName;
    private final Set<MeterNames> names;

    /** Creates a binder of the {@code cpool.connections*} meters. */
    public PoolMetrics(ConnectionPool<?> pool) {
        this(pool, MeterNames.CPOOL);
    }

    /** Creates a binder that publishes the pool under each of these sets of names. */
    public PoolMetrics(ConnectionPool<?> pool, MeterNames names, MeterNames... more) {
        this(pool, pool.name(), pool.name(), EnumSet.of(names, more));
    }

    /** Creates a binder of a keyed pool's {@code cpool.connections*} meters, which are totals over its keys. */
    public PoolMetrics(KeyedConnectionPool<?, ?> pool) {
        this(pool, MeterNames.CPOOL);
    }

    /** Creates a binder that publishes a keyed pool's totals under each of these sets of names. */
    public PoolMetrics(KeyedConnectionPool<?, ?> pool, MeterNames names, MeterNames... more) {
        this(pool, pool.name(), pool.name(), EnumSet.of(names, more));
    }

    PoolMetrics(ManagedPool pool, String name, String hikariName, Set<MeterNames> names) {
        this.pool = pool;
        this.name = name;
        this.hikariName = hikariName;
        this.names = names;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        if (names.contains(MeterNames.CPOOL)) {
            CpoolMeters.bind(pool, name, registry);
        }
        if (names.contains(MeterNames.HIKARICP)) {
            HikariMeters.bind(pool, hikariName, registry);
        }
        if (names.contains(MeterNames.OTEL)) {
            OtelMeters.bind(pool, name, registry);
        }
    }
}
