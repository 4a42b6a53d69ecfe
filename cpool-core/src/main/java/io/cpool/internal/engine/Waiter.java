package io.cpool.internal.engine;

import io.cpool.internal.concurrent.Clock;
import org.jspecify.annotations.Nullable;

/** A borrower in the queue. Its outcome, a borrow or a refusal, is set once, under the lock, as it leaves the queue. */
class Waiter<T> implements Runnable {
    /** How the borrower waits. */
    enum Mode {
        /** Its thread is parked. */
        BLOCKING,
        /** It has a future. */
        ASYNC,
        /** Not at all: it leaves the queue before the lock is released. */
        TRYING
    }

    private final Clock clock;
    private final Mode mode;
    private final Thread thread = Thread.currentThread();
    private final long since;
    private final long deadline;
    private volatile @Nullable Borrow<T> borrow;
    private volatile @Nullable Refusal refusal;
    private volatile boolean wokenToCompete;
    private volatile boolean gone;

    // Guarded by the pool's lock.
    private boolean timedOut;
    private boolean nested;
    private boolean resuming;
    private @Nullable Waiter<T> previous;
    private @Nullable Waiter<T> next;

    /** Makes a waiter for the calling thread. */
    Waiter(Clock clock, Mode mode, long since, long deadline) {
        this.clock = clock;
        this.mode = mode;
        this.since = since;
        this.deadline = deadline;
    }

    final Mode mode() {
        return mode;
    }

    final Thread thread() {
        return thread;
    }

    final long since() {
        return since;
    }

    final long deadline() {
        return deadline;
    }

    /** Whether its deadline is too near for it to give way to newcomers for long. */
    final boolean isHasty() {
        return deadline - since < 100 * Clock.MILLISECOND;
    }

    /** Whether its thread holds another connection of the pool. */
    final boolean isNested() {
        return nested;
    }

    final void markNested() {
        nested = true;
    }

    /** Whether it has given a connection back in the middle of its work. */
    final boolean isResuming() {
        return resuming;
    }

    final void markResuming() {
        resuming = true;
    }

    final @Nullable Borrow<T> borrow() {
        return borrow;
    }

    final @Nullable Refusal refusal() {
        return refusal;
    }

    final boolean isSettled() {
        return borrow != null || refusal != null;
    }

    /** Whether it was refused because its deadline had come. */
    final boolean hasTimedOut() {
        return timedOut;
    }

    /** Whether a connection came back, which this waiter has yet to try for. */
    final boolean isWokenToCompete() {
        return wokenToCompete;
    }

    final void setWokenToCompete(boolean woken) {
        wokenToCompete = woken;
    }

    /** Its thread has got an error, and will not take what it is given. */
    final void markGone() {
        gone = true;
    }

    final boolean isGone() {
        return gone;
    }

    final void serve(Borrow<T> borrow) {
        this.borrow = borrow;
    }

    final void refuse(Refusal refusal, boolean timedOut) {
        this.timedOut = timedOut;
        this.refusal = refusal;
    }

    /** The wake-up, which runs once the lock is released. The waiter is its own task, so that none is allocated. */
    @Override
    public void run() {
        if (thread != Thread.currentThread()) {
            clock.unpark(thread);
        }
    }

    final @Nullable Waiter<T> previous() {
        return previous;
    }

    final @Nullable Waiter<T> next() {
        return next;
    }

    final void linkBetween(@Nullable Waiter<T> before, @Nullable Waiter<T> after) {
        previous = before;
        next = after;
        if (before != null) {
            before.next = this;
        }
        if (after != null) {
            after.previous = this;
        }
    }

    final void unlink() {
        if (previous != null) {
            previous.next = next;
        }
        if (next != null) {
            next.previous = previous;
        }
        previous = null;
        next = null;
    }
}
