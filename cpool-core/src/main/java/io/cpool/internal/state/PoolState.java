package io.cpool.internal.state;

import io.cpool.PoolPolicy;

/** The policy in force, and whether the pool is running. Needs the pool's lock, but any thread may read the limits and "closed". */
public final class PoolState {
    private volatile Limits limits;
    private volatile boolean closed;
    private boolean used;
    private boolean suspended;

    public PoolState(Limits limits) {
        this.limits = limits;
    }

    public Limits limits() {
        return limits;
    }

    public void apply(PoolPolicy policy) {
        limits = new Limits(policy);
    }

    /** Somebody wants something of the pool, which may have timers and connections from now on. */
    public void markUsed() {
        used = true;
    }

    /** Back to how a new pool is, with no background work until it is next used. */
    public void markUnused() {
        used = false;
    }

    public void suspend() {
        suspended = true;
    }

    public void resume() {
        suspended = false;
    }

    public void close() {
        closed = true;
    }

    public boolean isSuspended() {
        return suspended;
    }

    public boolean isClosed() {
        return closed;
    }

    /** Whether connections may be in use, as they may while the pool is suspended. */
    public boolean isLending() {
        return used && !closed;
    }

    /** Whether the pool does its housekeeping. */
    public boolean isRunning() {
        return isLending() && !suspended;
    }
}
