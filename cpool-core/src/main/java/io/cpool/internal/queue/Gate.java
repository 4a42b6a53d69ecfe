package io.cpool.internal.queue;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.PoolState;
import io.cpool.internal.state.Sharing;
import org.jspecify.annotations.Nullable;

/**
 * Tells the fast path what it may do: whether a newcomer may take a connection, and whether a return must be reported
 * under the lock. Needs the pool's lock, but any thread may ask those two.
 */
public final class Gate {
    private final PoolState state;
    private final Ceiling ceiling;
    private final WaitQueue<?> queue;
    private final Sharing sharing;
    private final Overtaking overtaking = new Overtaking();
    private volatile long mustQueueFrom = Clock.NEVER;
    private volatile boolean mustReportReturns;

    /** The last search found nothing idle, and every return since was reported, so a search would find nothing. */
    private boolean nothingIdle;

    public Gate(PoolState state, Ceiling ceiling, WaitQueue<?> queue, Sharing sharing) {
        this.state = state;
        this.ceiling = ceiling;
        this.queue = queue;
        this.sharing = sharing;
    }

    /** From this time on, newcomers must queue. */
    public long mustQueueFrom() {
        return mustQueueFrom;
    }

    public boolean mustReportReturns() {
        return mustReportReturns;
    }

    /** Brings the gate in line with the queue. Others than waiters may want to hear of a return too. */
    public void update(boolean othersWantReturns) {
        Waiter<?> first = queue.first();
        boolean allUnderTheLock = state.isClosed() || ceiling.isOverLimit() || sharing.isContended();
        long inOrderFrom = first == null ? Clock.NEVER : queue.oldestArrival() + overtaking.allowedIn(queue);
        long time = allUnderTheLock ? Long.MIN_VALUE : inOrderFrom;
        if (mustQueueFrom != time) {
            mustQueueFrom = time;
        }
        // While nothing is idle, hearing of the next return spares each waiter that comes and goes a search.
        boolean full = nothingIdle && (ceiling.room() == 0 || ceiling.isReached());
        reportReturns(allUnderTheLock
                || state.isSuspended()
                || first != null
                || othersWantReturns
                || sharing.wantsReturns()
                || full);
    }

    /** The first waiter, if newcomers may still overtake it. It must compete for a connection that comes back. */
    public @Nullable Waiter<?> overtakableWaiter(long now) {
        Waiter<?> first = queue.first();
        return first != null && first.mode() == Waiter.Mode.BLOCKING && now < mustQueueFrom ? first : null;
    }

    public void borrowTook(long nanos) {
        overtaking.borrowTook(nanos);
    }

    /** Keeps returns off the lock until the next update, which a waiter that is woken or must queue will bring. */
    public void stopReportingReturns() {
        reportReturns(false);
    }

    private void reportReturns(boolean wanted) {
        if (mustReportReturns != wanted) {
            mustReportReturns = wanted;
            nothingIdle = false;
        }
    }

    boolean knowsNothingIsIdle() {
        return nothingIdle;
    }

    /** Keeps the result of a search, if it will hear of the return that outdates it. */
    void searched(boolean anyIdle) {
        nothingIdle = mustReportReturns && !anyIdle;
    }

    public void somethingMayBeIdle() {
        nothingIdle = false;
    }
}
