package io.cpool.boot.registry;

import io.cpool.ConnectionPool;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A pool that gets health, metrics, the endpoint and the context's lifecycle.
 *
 * @param name its name in configuration, health and meter tags
 * @param bean the bean that is or owns it; the pool drains just before that bean is destroyed. For a pool registered at run time it is the registry
 * @param handle the pool, plain or keyed
 * @param drain closes the pool, given its {@code shutdown-timeout}
 * @param healthRequired whether its outage turns health DOWN. The registry applies {@code health-required} over this
 */
public record ManagedPool(
        String name, String bean, PoolHandle handle, Consumer<Duration> drain, boolean healthRequired) {

    public ManagedPool(String name, String bean, ConnectionPool<?> pool) {
        this(name, bean, new PoolHandle.Plain(pool));
    }

    public ManagedPool(String name, String bean, ConnectionPool<?> pool, Consumer<Duration> drain) {
        this(name, bean, new PoolHandle.Plain(pool), drain, true);
    }

    ManagedPool(String name, String bean, PoolHandle handle) {
        this(name, bean, handle, handle::close, true);
    }

    public ManagedPool withHealthRequired(boolean required) {
        return new ManagedPool(name, bean, handle, drain, required);
    }

    /** Returns the plain pool, or null for a keyed one, which has no single server or adapter. */
    public @Nullable ConnectionPool<?> pool() {
        return handle instanceof PoolHandle.Plain plain ? plain.pool() : null;
    }
}
