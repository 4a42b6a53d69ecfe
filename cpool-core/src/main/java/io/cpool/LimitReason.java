package io.cpool;

/** Why a pool's {@linkplain PoolStats#limit() working limit} last moved. */
public enum LimitReason {
    /** It is at the ceiling, as it starts and as it is again when nobody has queued for a while. Or a new policy moved it. */
    POLICY,
    /** It grew, because more connections got more done, or more borrowers came than it was tried with. */
    MORE_THROUGHPUT,
    /** It shrank, because more connections only made each borrow longer. */
    LONGER_HOLDS,
    /** It went back to the ceiling, because borrowers waited and few connections came back. */
    STALLED,
    /** It went back to the ceiling, because a borrower could have run out of time or found the queue full. */
    DEADLINE
}
