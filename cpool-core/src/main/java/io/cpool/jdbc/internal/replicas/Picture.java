package io.cpool.jdbc.internal.replicas;

import io.cpool.internal.concurrent.Clock;
import java.util.List;

/**
 * What is known of the servers at one moment. It is immutable and holds only times, so that a read can choose without a
 * lock and without comparing positions.
 *
 * @param maxLag how old others' writes may be, or {@link Clock#NEVER}
 * @param downSince when the primary was first found down, or {@link Clock#NEVER} if it is not
 * @param downAt when the check began that last found it down
 */
record Picture(List<Status> replicas, long maxLag, long downSince, long downAt) {
    /** Earlier than any time, also after the longest lag is taken from that. */
    static final long NO_TIME = -2 * Clock.NEVER;

    /** A server that has not answered for this long gets no reads. */
    static final long SILENCE = Clock.SECOND;

    /** What a primary sent just before it died gets this long to be replayed. */
    private static final long LAST_REPLAY = 250 * Clock.MILLISECOND;

    /** Says whether a replica has what was committed up to {@code lastWrite}, and all else within the limit. */
    boolean isCurrent(int replica, long lastWrite, long now) {
        Status status = replicas.get(replica);
        return answers(status, now)
                && (status.state() == ReplicaState.NO_POSITION
                        ? now - maxLag > lastWrite
                        : status.currentTo() > Math.max(lastWrite, now - maxLag));
    }

    /** A write that was answered since the check shows that the primary is back. */
    boolean isPrimaryDown(long answeredAt) {
        return downSince != Clock.NEVER && answeredAt < downAt;
    }

    /** Says whether a replica is the best that a read can get while the primary is down. */
    boolean isBest(int replica, long lastWrite, long now) {
        long settled = Math.min(lastWrite, downSince) + LAST_REPLAY;
        Status status = replicas.get(replica);
        return status.leads()
                && answers(status, now)
                && replicas.stream()
                        .allMatch(other -> other.heardAt() > settled || other.state() == ReplicaState.SILENT);
    }

    private static boolean answers(Status replica, long now) {
        return now - replica.heardAt() < SILENCE;
    }

    boolean anyMayAnswer() {
        return replicas.stream().anyMatch(status -> status.state() != ReplicaState.SILENT);
    }
}
