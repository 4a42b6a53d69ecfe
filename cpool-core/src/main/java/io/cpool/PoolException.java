package io.cpool;

import org.jspecify.annotations.Nullable;

/** A borrow failed. The message names the pool, the time waited, the counts and what the pool was doing. */
public final class PoolException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Why a borrow failed. */
    public enum Reason {
        /** The deadline passed while borrowers held every connection. */
        EXHAUSTED,
        /** The pool could not connect, or is stuck connecting. The cause is the adapter's latest exception, if any. */
        UNAVAILABLE,
        /** {@link PoolPolicy#maxWaiters()} borrowers were waiting already. */
        QUEUE_FULL,
        /** The borrower was interrupted. Its interrupt flag is still set. */
        INTERRUPTED,
        /** The pool is closed. */
        CLOSED
    }

    private final Reason reason;
    private final boolean keyRefused;

    /** Makes one, as the pool does. */
    public PoolException(Reason reason, String message, @Nullable Throwable cause) {
        this(reason, message, cause, false);
    }

    /** Makes one that may stand for a failure of {@link KeyedConnectionFactory#forKey}. */
    public PoolException(Reason reason, String message, @Nullable Throwable cause, boolean keyRefused) {
        super(message, cause);
        this.reason = reason;
        this.keyRefused = keyRefused;
    }

    /** Says whether {@link KeyedConnectionFactory#forKey} failed, as for an unknown tenant, and not the key's server. */
    public boolean isKeyRefused() {
        return keyRefused;
    }

    /** Returns why the borrow failed. */
    public Reason reason() {
        return reason;
    }
}
