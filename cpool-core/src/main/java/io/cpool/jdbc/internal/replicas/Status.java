package io.cpool.jdbc.internal.replicas;

/**
 * What is known of one replica. Times are the clock's, in nanoseconds.
 *
 * @param why the state in words, or empty if all is well
 * @param server the one that was asked, or empty if any behind its URL will do
 * @param heardAt when it last answered, unless it has failed to since
 * @param currentTo it has all that the primary had committed before this time
 * @param lag for how long it is known to have lacked a write
 * @param leads whether no other has replayed more. Only known while the primary is down
 */
public record Status(
        ReplicaState state, String why, String server, long heardAt, long currentTo, long lag, boolean leads) {}
