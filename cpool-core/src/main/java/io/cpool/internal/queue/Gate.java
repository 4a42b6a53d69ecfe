package io.cpool.internal.queue;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.PoolState;
import org.jspecify.annotations.Nullable;

/**
 * Tells the fast path what it may do: whether a newcomer may take a connection, and whether a return must be reported
 * under the lock. Guarded, but any thread may ask those two.
 */
public final class Gate {
    /**
     * How long newcomers may overtake the first waiter. Strict order would pass every connection through a sleeping
     * thread, and a short burst would become a lasting convoy.
     */
    private static final long OVERTAKING = Clock.MILLISECOND;

    private final PoolState state;
    private final Ceiling ceiling;
    private final WaitQueue<?> queue;
    private volatile long closesAt = Clock.NEVER;
    private volatile boolean wantsReturns;

    /** The last search found nothing idle, and every return since was reported, so a search would find nothing. */
    private boolean nothingIdle;

    public Gate(PoolState state, Ceiling ceiling, WaitQueue<?> queue) {
        this.state = state;
        this.ceiling = ceiling;
        this.queue = queue;
    }

    /** From this time on, newcomers must queue. */
    public long closesAt() {
        return closesAt;
    }

    public boolean wantsReturns() {
        return wantsReturns;
    }

    /** Brings the gate in line with the queue. Others than waiters may want to hear of a return too. */
    public void update(boolean othersWantReturns) {
        Waiter<?> first = queue.first();
        boolean shedding = state.isClosed() || ceiling.isExceeded();
        long time = shedding ? Long.MIN_VALUE : first == null ? Clock.NEVER : first.since() + OVERTAKING;
        if (closesAt != time) {
            closesAt = time;
        }
        // While nothing is idle, hearing of the next return spares each waiter that comes and goes a search.
        boolean full = nothingIdle && ceiling.room() == 0;
        wantReturns(shedding || state.isSuspended() || first != null || othersWantReturns || full);
    }

    /**
     * Returns the first waiter if it may still be overtaken, and so must compete for a connection that has come back.
     * It plans when it wakes. Until then, or until the gate closes, returns stay off the lock.
     */
    public @Nullable Waiter<?> openCompetition(long now) {
        Waiter<?> first = queue.first();
        if (first == null || first.mode() != Waiter.Mode.BLOCKING || now - first.since() >= OVERTAKING) {
            return null;
        }
        wantReturns(false);
        return first;
    }

    private void wantReturns(boolean wanted) {
        if (wantsReturns != wanted) {
            wantsReturns = wanted;
            nothingIdle = false;
        }
    }

    boolean knowsNothingIsIdle() {
        return nothingIdle;
    }

    /** Keeps the result of a search, if it will hear of the return that outdates it. */
    void searched(boolean anyIdle) {
        nothingIdle = wantsReturns && !anyIdle;
    }

    void somethingMayBeIdle() {
        nothingIdle = false;
    }
}
