package io.cpool;

import org.jspecify.annotations.Nullable;

/**
 * Hears what a pool does, for metrics and traces. Methods run on whichever thread caused the event, never under the pool's lock,
 * and should return quickly. What they throw is logged and otherwise ignored.
 */
public interface PoolListener {

    /** A borrow succeeded. One that found a connection ready reports 0. */
    default void onBorrow(long waitedNanos) {}

    /** A holder released or dropped its connection. */
    default void onReturn(long heldNanos) {}

    /**
     * Whether to be spared {@link #onBorrow} and {@link #onReturn}. Such a listener costs a borrow that finds a
     * connection ready nothing. It is asked once, as the listener is added.
     */
    default boolean ignoresBorrows() {
        return false;
    }

    /**
     * A borrow found no connection ready, and is about to queue. This runs on the thread that asked for it, also if the
     * borrow is asynchronous.
     *
     * @return what to tell when that wait ends, or null
     */
    default @Nullable Wait onWait() {
        return null;
    }

    /** A borrow reached its deadline after this long. */
    default void onTimeout(long waitedNanos) {}

    /** A connection was opened. */
    default void onCreate(long tookNanos) {}

    /** An attempt to open a connection failed. */
    default void onCreateFailure(long tookNanos) {}

    /** A connection left the pool and is about to be closed. */
    default void onRetire(RetireReason reason) {}

    /** A borrow outlasted {@link PoolPolicy#leakTimeout()}. */
    default void onLeak() {}

    /** The pool has closed. Each listener hears this once: at once, if it is added to a closed pool. */
    default void onClose() {}

    /** One borrow's time in the queue. */
    @FunctionalInterface
    interface Wait {

        /**
         * Called once, before the borrower goes on: on its thread, or for an asynchronous borrow on a thread of the pool.
         *
         * @param failure null if it got a connection. A future that its caller ended counts as {@code INTERRUPTED}
         */
        void end(@Nullable PoolException failure);
    }
}
