package io.cpool.boot.internal.registry;

import io.cpool.ConnectionPool;
import io.cpool.PoolException;
import io.cpool.boot.internal.properties.CpoolConfigurationException;
import io.cpool.boot.internal.properties.PropertyIndex;
import java.util.concurrent.CompletionException;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

/** Warms the pools when the context starts, and suspends them when it stops for a checkpoint or a pause. */
public final class PoolLifecycle implements SmartLifecycle {
    private final PoolRegistry pools;
    private final PropertyIndex properties;
    private final ConfigurableApplicationContext context;
    private volatile boolean running;
    private volatile boolean warm;
    private volatile boolean startedBefore;

    public PoolLifecycle(PoolRegistry pools, PropertyIndex properties, ConfigurableApplicationContext context) {
        this.pools = pools;
        this.properties = properties;
        this.context = context;
    }

    @Override
    public void start() {
        warm = true; // Race: first, so that a pool which is registered meanwhile is started by one side or both.
        if (startedBefore) {
            pools.all().forEach(this::warm);
        } else {
            pools.follow(this::warm);
            for (Registration managed : pools.all()) {
                ConnectionPool<?> pool = managed.plain(); // A keyed pool has no key yet, so nothing to connect to.
                if (pool != null && properties.lifecycleOf(managed.name()).isFailFast()) {
                    connect(pool);
                }
            }
        }
        startedBefore = true;
        running = true;
    }

    private void warm(Registration managed) {
        if (warm) {
            managed.pool().start();
        }
    }

    private static void connect(ConnectionPool<?> pool) {
        try {
            pool.init();
            // With minimum-idle 0, init() opens nothing.
            pool.check(pool.policy().connectionTimeout()).join();
        } catch (PoolException | CompletionException e) {
            Throwable failure = e instanceof CompletionException && e.getCause() != null ? e.getCause() : e;
            throw new CpoolConfigurationException(
                    "fail-fast is on, and pool '%s' cannot connect: %s".formatted(pool.name(), failure.getMessage()),
                    "Start the server or correct the pool's settings, or set cpool.pools.%s.fail-fast=false."
                            .formatted(pool.name()),
                    failure);
        }
    }

    @Override
    public void stop() {
        running = false;
        warm = false;
        // On the way to shutdown the connections stay warm, for @PreDestroy methods.
        if (!context.isClosed()) {
            pools.all().forEach(Registration::suspend);
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Starts before and stops after whatever may borrow: the web server, listeners, scheduled tasks. */
    @Override
    public int getPhase() {
        return Integer.MIN_VALUE;
    }
}
