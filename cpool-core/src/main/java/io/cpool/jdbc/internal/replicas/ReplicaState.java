package io.cpool.jdbc.internal.replicas;

/** What is known of a replica. */
public enum ReplicaState {
    /** It has not been compared with its primary. */
    UNKNOWN,
    /** It replays the primary's writes, within the limit. */
    FOLLOWING,
    /** It or its primary gives no position, so it is taken to be as far behind as the limit allows. */
    NO_POSITION,
    /** It is further behind than the limit. */
    BEHIND,
    /** It was promoted, or has replayed what the primary never wrote. */
    DETACHED,
    /** It does not answer. */
    SILENT;

    public boolean isSkipped() {
        return this == BEHIND || this == DETACHED || this == SILENT;
    }
}
