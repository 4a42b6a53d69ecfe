package io.cpool.boot.internal.metrics;

import io.cpool.PoolListener;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Makes each wait for a connection a child of the borrower's current observation. */
public final class WaitObserver implements PoolListener {
    private final String pool;
    private final ObservationRegistry registry;

    public WaitObserver(String pool, ObservationRegistry registry) {
        this.pool = pool;
        this.registry = registry;
    }

    @Override
    public boolean ignoresBorrows() {
        return true;
    }

    @Override
    public @Nullable Wait onWait() {
        Observation parent = registry.getCurrentObservation();
        if (parent == null || parent.isNoop()) {
            return null; // A trace of nothing but a wait says less than the meters do.
        }
        // It opens no scope, since an asynchronous wait ends on another thread.
        Observation wait = Observation.createNotStarted("cpool.wait", registry)
                .parentObservation(parent)
                // On the span alone: Micrometer's own timer for the observation would outlive the pool.
                .highCardinalityKeyValue("pool", pool)
                .start();
        return failure -> {
            wait.lowCardinalityKeyValue(
                    "outcome",
                    failure == null ? "served" : failure.reason().name().toLowerCase(Locale.ROOT));
            if (failure != null) {
                wait.error(failure);
            }
            wait.stop();
        };
    }
}
