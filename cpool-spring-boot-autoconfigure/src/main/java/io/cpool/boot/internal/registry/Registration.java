package io.cpool.boot.internal.registry;

import io.cpool.ConnectionPool;
import io.cpool.ManagedPool;
import io.cpool.jdbc.internal.replicas.ReplicaSet;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A pool that gets health, metrics, the endpoint and the context's lifecycle.
 *
 * @param name its name in configuration, health and meter tags
 * @param bean the bean that is or owns it; the pool drains just before that bean is destroyed. For a pool registered at run time it is the registry
 * @param pool the pool, plain or keyed
 * @param drain closes the pool, given its {@code shutdown-timeout}
 * @param healthRequired whether its outage turns health DOWN. The registry applies {@code health-required} over this
 * @param unnamed whether it is a DataSource's that was given no name, and so has its bean's
 * @param server its place among a primary and its replicas, if it has one
 */
public record Registration(
        String name,
        String bean,
        ManagedPool pool,
        Consumer<Duration> drain,
        boolean healthRequired,
        boolean unnamed,
        ReplicaSet.@Nullable Server server) {

    public Registration(
            String name,
            String bean,
            ManagedPool pool,
            Consumer<Duration> drain,
            boolean healthRequired,
            boolean unnamed) {
        this(name, bean, pool, drain, healthRequired, unnamed, null);
    }

    Registration(String name, String bean, ManagedPool pool, boolean healthRequired) {
        this(name, bean, pool, pool::close, healthRequired, false);
    }

    Registration withHealthRequired(boolean required) {
        return new Registration(name, bean, pool, drain, required, unnamed, server);
    }

    void suspend() {
        if (server != null) {
            server.suspend();
        }
        pool.suspend();
    }

    /** Returns the plain pool, or null for a keyed one, which has no single server or adapter. */
    public @Nullable ConnectionPool<?> plain() {
        return pool instanceof ConnectionPool<?> plain ? plain : null;
    }
}
