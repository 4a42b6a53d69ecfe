package io.cpool;

/** Why a connection left its pool. */
public enum RetireReason {
    /** It reached {@link PoolPolicy#maxLifetime()}. */
    LIFETIME,
    /** It sat unborrowed for {@link PoolPolicy#idleTimeout()}. */
    IDLE,
    /** It reached {@link PoolPolicy#maxUses()}. */
    MAX_USES,
    /** A probe found it dead, or {@link ConnectionFactory#isBroken} said so. */
    DEAD,
    /** A probe got no answer in time. */
    UNRESPONSIVE,
    /** Its holder dropped it. */
    DROPPED,
    /** {@link ConnectionFactory#reset} threw. */
    RESET_FAILED,
    /** {@link ConnectionFactory#reset} asked for a replacement, with {@link NotReusableException}. */
    NOT_REUSABLE,
    /** {@link ConnectionPool#rotate()} replaced it. */
    ROTATED,
    /** The pool had more than {@link PoolPolicy#maximumPoolSize()}. */
    SURPLUS,
    /** The pool was suspended. */
    SUSPENDED,
    /** The pool was closed. */
    CLOSED,
    /** Another key of a {@link KeyedConnectionPool} needed its place. */
    EVICTED
}
