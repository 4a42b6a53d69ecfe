package io.cpool.boot.registry;

import io.cpool.ConnectionPool;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * A pool that gets health, metrics, the endpoint and the context's lifecycle.
 *
 * @param name its name in configuration, health and meter tags
 * @param bean the bean that is or owns it; the pool drains just before that bean is destroyed. For a pool registered at run time it is the registry
 * @param pool the pool
 * @param drain closes the pool, given its {@code shutdown-timeout}
 */
public record ManagedPool(String name, String bean, ConnectionPool<?> pool, Consumer<Duration> drain) {

    public ManagedPool(String name, String bean, ConnectionPool<?> pool) {
        this(name, bean, pool, pool::close);
    }
}
