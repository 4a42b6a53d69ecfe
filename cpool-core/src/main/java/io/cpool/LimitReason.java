package io.cpool;

/** Why a pool's {@linkplain PoolStats#limit() working limit} last moved. */
public enum LimitReason {
    /** The policy put it there: the size is {@link Sizing#FIXED}, or the limit has not moved since it was set. */
    POLICY,
    /** It grew, because borrowers waited and more connections got more done. */
    MORE_THROUGHPUT,
    /** It shrank, because more connections only made each borrow longer. */
    LONGER_HOLDS,
    /** It grew, because borrowers waited and no connection came back. */
    STALLED,
    /** It grew, because a borrower was running out of time. */
    DEADLINE
}
