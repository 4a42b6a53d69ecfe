package io.cpool.jdbc.internal.replicas;

/** Why a read went where it went. */
public enum Route {
    /** The replica had all that the read must see. */
    READY,
    /** It had that after a wait. */
    WAITED,
    /** The primary is down, and no replica has replayed more. */
    PRIMARY_DOWN,
    /** No replica was known to have this instance's last write. */
    RECENT_WRITE,
    /** No replica answers and is within the limit. */
    NO_REPLICA,
    /** The transaction asks to be serializable, which only the server with the writes can promise. */
    SERIALIZABLE,
    /** Its connection was on the primary already. */
    HELD;

    public boolean isToReplica() {
        return this == READY || this == WAITED || this == PRIMARY_DOWN;
    }
}
