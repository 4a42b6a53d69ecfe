package io.cpool.jdbc.internal.replicas;

import static io.cpool.jdbc.internal.replicas.Picture.NO_TIME;
import static java.util.Objects.requireNonNull;

import io.cpool.internal.concurrent.Clock;
import io.cpool.jdbc.internal.dialect.base.Standing;
import io.cpool.jdbc.internal.dialect.base.Standing.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the servers' positions into times. A replica that has passed a position of the primary's has all that was
 * committed before that position was asked for. So an idle primary is no lag, and a replica that has lost its primary is.
 * It has no thread, lock or clock.
 */
final class Progress {
    /** This many of the primary's latest readings are all kept. The older ones only measure lag, and are thinned out. */
    private static final int RECENT = 64;

    private static final int MOST_KEPT = 1024;

    /** One server's answer, with the times around the question. */
    record Reading(long startedAt, long endedAt, Standing standing) {
        @Nullable
        Position position() {
            return standing.position();
        }

        boolean isFrom(Reading other) {
            return standing.server().equals(other.standing.server());
        }

        boolean isComparableTo(Reading other) {
            return position() != null
                    && other.position() != null
                    && standing.lineage().equals(other.standing.lineage());
        }

        boolean includes(Reading other) {
            return isComparableTo(other) && requireNonNull(position()).includes(requireNonNull(other.position()));
        }

        long amountOf(Reading other) {
            return requireNonNull(position()).amountOf(requireNonNull(other.position()));
        }

        boolean isAheadOf(Reading other) {
            return requireNonNull(position()).isAheadOf(requireNonNull(other.position()));
        }
    }

    private final long maxLag;
    private final boolean comparesPositions;
    private final List<Track> tracks;

    /** The primary's, oldest first. */
    private final List<Reading> history = new ArrayList<>();

    private long downSince = Clock.NEVER;
    private long downAt = NO_TIME;

    Progress(int replicas, long maxLag, boolean comparesPositions) {
        this.maxLag = maxLag;
        this.comparesPositions = comparesPositions;
        tracks = Stream.generate(Track::new).limit(replicas).toList();
    }

    void primaryAnswered(Reading reading) {
        downSince = Clock.NEVER;
        Reading last = newest();
        // After a failover, a remembered position may never be reached, or may mean other transactions.
        if (last != null && !(reading.isFrom(last) && reading.includes(last))) {
            forgetPrimary();
        }
        history.add(reading);
        int aged = history.size() - RECENT;
        long spacing = maxLag == Clock.NEVER ? Clock.SECOND : maxLag / 32;
        if (aged > 0 && history.get(aged).startedAt - history.get(aged - 1).startedAt < spacing) {
            history.remove(aged);
        } else if (history.size() > MOST_KEPT) {
            history.remove(0);
        }
        tracks.forEach(track -> track.compare(history.size() - 1));
    }

    void primaryFailed(long startedAt, long now, boolean down) {
        downSince = down ? Math.min(downSince, now) : Clock.NEVER;
        downAt = startedAt;
    }

    void forgetPrimary() {
        history.clear();
        tracks.forEach(Track::forget);
    }

    void replicaAnswered(int replica, Reading reading) {
        tracks.get(replica).answered(reading);
    }

    void replicaFailed(int replica, String why) {
        tracks.get(replica).failed(why);
    }

    /** For the end of a time in which nobody was asked. */
    void resume() {
        downSince = Clock.NEVER;
        tracks.forEach(Track::resume);
    }

    Picture picture() {
        return new Picture(tracks.stream().map(Track::status).toList(), maxLag, downSince, downAt);
    }

    /** Returns when the primary was last asked with success. */
    long newestAt() {
        Reading newest = newest();
        return newest == null ? NO_TIME : newest.startedAt;
    }

    private @Nullable Reading newest() {
        return history.isEmpty() ? null : history.get(history.size() - 1);
    }

    /** One replica against the primary's history. */
    private final class Track {
        private @Nullable Reading reading;
        private @Nullable String failure;
        private long heardAt = NO_TIME;
        private long currentTo = NO_TIME;

        /** The time of the oldest position that it lacks. */
        private long behindSince = Clock.NEVER;

        /**
         * The time of the first position that it was not ahead of. A replica that stayed on a dead primary's history has
         * numbers that the new primary uses again, so only positions from this one on count.
         */
        private long countsFrom = Clock.NEVER;

        private boolean parted;

        void answered(Reading next) {
            if (reading == null || !next.isFrom(reading)) {
                forget();
            }
            reading = next;
            failure = null;
            heardAt = next.endedAt;
            currentTo = NO_TIME;
            compare(0);
        }

        void failed(String why) {
            reading = null;
            failure = why;
            heardAt = NO_TIME;
        }

        void resume() {
            heardAt = NO_TIME;
            failure = null;
        }

        void forget() {
            currentTo = NO_TIME;
            behindSince = Clock.NEVER;
            countsFrom = Clock.NEVER;
            parted = false;
        }

        /** Looks for the newest position that it has passed, back to this place in the history. */
        void compare(int oldest) {
            Reading own = reading;
            Reading newest = newest();
            if (own == null || newest == null || !own.isComparableTo(newest)) {
                return;
            }
            boolean itself = own.isFrom(newest);
            if (itself || (own.standing.follows() && !own.isAheadOf(newest))) {
                countsFrom = Math.min(countsFrom, newest.startedAt);
                parted = false;
            } else if (!own.standing.follows() || own.endedAt < newest.startedAt) {
                forget();
                parted = true;
            }
            long lacked = Clock.NEVER;
            for (int i = history.size() - 1; i >= oldest && history.get(i).startedAt >= countsFrom; i--) {
                if (itself || own.includes(history.get(i))) {
                    currentTo = history.get(i).startedAt;
                    behindSince = lacked;
                    return;
                }
                lacked = history.get(i).startedAt;
            }
            behindSince = Math.min(behindSince, lacked);
        }

        Status status() {
            Reading own = reading;
            Reading newest = newest();
            if (own == null) {
                return failure == null
                        ? status(ReplicaState.UNKNOWN, "", "", NO_TIME)
                        : status(ReplicaState.SILENT, "it does not answer: " + failure, "", NO_TIME);
            } else if (!comparesPositions) {
                return status(ReplicaState.UNKNOWN, "", "", Clock.NEVER);
            } else if (own.position() == null) {
                return withoutPosition("it gives no position, because " + own.standing.remark());
            } else if (newest == null) {
                return status(ReplicaState.UNKNOWN, "", "", NO_TIME);
            } else if (newest.position() == null) {
                return withoutPosition("its primary gives no position, because " + newest.standing.remark());
            } else if (!own.isComparableTo(newest)) {
                return withoutPosition("it is no physical copy of its primary, so their positions cannot be compared");
            } else if (parted) {
                String why = own.standing.follows()
                        ? "it has replayed transactions that its primary does not have"
                        : "it was promoted, and no longer follows its primary";
                return status(ReplicaState.DETACHED, why, "", NO_TIME);
            } else if (lag() > maxLag) {
                String remark = own.standing.remark();
                String why = "it is further behind than max-replica-lag" + (remark.isEmpty() ? "" : ", and " + remark);
                return status(ReplicaState.BEHIND, why, "", NO_TIME);
            }
            return status(ReplicaState.FOLLOWING, "", own.standing.server(), currentTo);
        }

        private Status withoutPosition(String why) {
            return status(ReplicaState.NO_POSITION, why, "", NO_TIME);
        }

        private Status status(ReplicaState state, String why, String server, long to) {
            return new Status(state, why, server, heardAt, to, lag(), downSince != Clock.NEVER && leads());
        }

        private long lag() {
            return reading == null ? 0 : Math.max(0, reading.startedAt - behindSince);
        }

        private boolean leads() {
            return reading != null && tracks.stream().noneMatch(other -> other.beats(this));
        }

        /** One that was promoted as its primary died may have the most. What one has from another history does not count. */
        private boolean beats(Track other) {
            Reading own = reading;
            Reading others = other.reading;
            if (own == null || others == null || !own.isComparableTo(others)) {
                return false;
            } else if (isOnAnotherHistory() != other.isOnAnotherHistory()) {
                return other.isOnAnotherHistory();
            }
            Reading newest = newest();
            long more = newest != null && newest.isComparableTo(own)
                    ? own.amountOf(newest) - others.amountOf(newest)
                    : own.amountOf(others) - others.amountOf(own);
            return more > 0 || (more == 0 && other.parted && !parted);
        }

        private boolean isOnAnotherHistory() {
            return parted && reading != null && reading.standing.follows();
        }
    }
}
