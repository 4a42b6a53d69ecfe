package io.cpool.boot.internal.properties;

import java.time.Duration;

/** What {@code cpool.*} sets for all pools, and {@code cpool.pools.<name>.*} for one: the policy, and these. */
public class InheritedProperties extends PolicyProperties {

    /** Whether start-up stops when the server cannot be reached. */
    private boolean failFast = false;

    /** How long shutdown waits for borrowed connections before it aborts them. */
    private Duration shutdownTimeout = Duration.ofSeconds(5);

    public boolean isFailFast() {
        return failFast;
    }

    public void setFailFast(boolean failFast) {
        this.failFast = failFast;
    }

    public Duration getShutdownTimeout() {
        return shutdownTimeout;
    }

    public void setShutdownTimeout(Duration shutdownTimeout) {
        this.shutdownTimeout = shutdownTimeout;
    }
}
