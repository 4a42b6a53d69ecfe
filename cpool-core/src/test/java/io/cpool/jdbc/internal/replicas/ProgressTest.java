package io.cpool.jdbc.internal.replicas;

import static io.cpool.internal.concurrent.Clock.MILLISECOND;
import static io.cpool.internal.concurrent.Clock.SECOND;
import static io.cpool.jdbc.internal.replicas.Picture.NO_TIME;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.jdbc.internal.dialect.base.Standing;
import io.cpool.jdbc.internal.dialect.base.Standing.Position;
import io.cpool.jdbc.internal.replicas.Progress.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Servers whose position is a count of transactions, on a clock that moves a millisecond with each step. */
class ProgressTest {
    private static final long MAX_LAG = 5 * SECOND;

    private final Progress progress = new Progress(2, MAX_LAG, true);
    private long now;

    private record Count(long value) implements Position {
        @Override
        public boolean includes(Position other) {
            return value >= ((Count) other).value;
        }

        @Override
        public boolean isAheadOf(Position other) {
            return value > ((Count) other).value;
        }

        @Override
        public long amountOf(Position other) {
            return value;
        }
    }

    private long tick() {
        now += MILLISECOND;
        return now;
    }

    private Reading reading(String server, long count, boolean follows) {
        return new Reading(tick(), tick(), new Standing(server, "one", new Count(count), follows, ""));
    }

    private void primary(String server, long count) {
        progress.primaryAnswered(reading(server, count, false));
    }

    private void replica(int index, long count) {
        progress.replicaAnswered(index, reading("replica " + index, count, true));
    }

    private boolean isCurrent(int replica, long lastWrite) {
        return progress.picture().isCurrent(replica, lastWrite, now);
    }

    private ReplicaState state(int replica) {
        return progress.picture().replicas().get(replica).state();
    }

    @Test
    void aWriteNeedsAPositionThatWasAskedForAfterIt() {
        primary("a", 1);
        long write = tick();
        replica(0, 1);
        assertThat(isCurrent(0, NO_TIME)).isTrue();
        assertThat(isCurrent(0, write)).isFalse();

        primary("a", 2);
        assertThat(isCurrent(0, write)).isFalse();
        replica(0, 2);
        assertThat(isCurrent(0, write)).isTrue();
        assertThat(isCurrent(1, write)).isFalse();
    }

    @Test
    void anIdlePrimaryIsNoLagButAnUnreplayedWriteIs() {
        primary("a", 1);
        now += 10 * MAX_LAG;
        primary("a", 1);
        replica(0, 1);
        assertThat(isCurrent(0, NO_TIME)).isTrue();

        primary("a", 2);
        now += MAX_LAG;
        replica(0, 1);
        assertThat(state(0)).isEqualTo(ReplicaState.BEHIND);
        assertThat(isCurrent(0, NO_TIME)).isFalse();

        primary("a", 2);
        replica(0, 2);
        assertThat(isCurrent(0, NO_TIME)).isTrue();
    }

    @Test
    void aReplicaThatIsNotHeardFromGetsNoReads() {
        primary("a", 1);
        replica(0, 1);
        now += Picture.SILENCE;
        assertThat(isCurrent(0, NO_TIME)).isFalse();
    }

    @Test
    void aPromotedReplicaIsDetachedThoughItHasEverything() {
        primary("a", 1);
        progress.replicaAnswered(0, reading("replica 0", 1, false));
        assertThat(state(0)).isEqualTo(ReplicaState.DETACHED);
        assertThat(isCurrent(0, NO_TIME)).isFalse();
    }

    @Test
    void afterAFailoverTheOldHistorysNumbersProveNothing() {
        primary("a", 9);
        replica(0, 9);
        replica(1, 5);
        primary("b", 5);
        long write = tick();
        primary("b", 6);
        replica(0, 9);
        replica(1, 6);
        primary("b", 6);

        assertThat(state(0)).isEqualTo(ReplicaState.DETACHED);
        assertThat(isCurrent(0, write)).isFalse();
        assertThat(isCurrent(1, write)).isTrue();
    }

    @Test
    void whileThePrimaryIsDownOnlyTheReplicaWithTheMostIsBest() {
        primary("a", 9);
        progress.primaryFailed(tick(), tick(), true);
        replica(0, 7);
        replica(1, 6);
        assertThat(progress.picture().isBest(0, now, now))
                .as("replay may still be under way")
                .isFalse();

        now += SECOND / 2;
        replica(0, 7);
        replica(1, 8);
        assertThat(progress.picture().isPrimaryDown(NO_TIME)).isTrue();
        assertThat(progress.picture().isBest(0, now, now)).isFalse();
        assertThat(progress.picture().isBest(1, now, now)).isTrue();

        progress.replicaFailed(1, "refused");
        assertThat(progress.picture().isBest(0, now, now)).isTrue();
    }

    @Test
    void withoutAPositionAReplicaIsTakenToBeAtTheLimit() {
        long write = tick();
        now += MAX_LAG - 10 * MILLISECOND;
        progress.replicaAnswered(0, new Reading(tick(), tick(), Standing.unknown("it has none")));
        assertThat(isCurrent(0, write)).isFalse();
        now += 10 * MILLISECOND;
        assertThat(isCurrent(0, write)).isTrue();
    }

    /** It runs for long enough that the history is thinned out and cut. */
    @Test
    void inAnyOrderOfAnswersACurrentReplicaHasAllThatItMust() {
        var random = new Random(22);
        List<Long> commits = new ArrayList<>(List.of(NO_TIME));
        int[] replayed = new int[2];
        int current = 0;
        for (int step = 0; step < 200_000; step++) {
            int replica = random.nextInt(2);
            boolean paused = (step / 20_000) % 3 == replica;
            int last = commits.size() - 1;
            switch (random.nextInt(5)) {
                case 0 -> commits.add(tick());
                case 1 ->
                    replayed[replica] =
                            paused ? replayed[replica] : Math.max(replayed[replica], last - random.nextInt(2));
                case 2 -> primary("a", last);
                default -> replica(replica, replayed[replica]);
            }
            if (isCurrent(replica, commits.get(commits.size() - 1))) {
                assertThat(replayed[replica]).isEqualTo(commits.size() - 1);
                current++;
            }
            if (isCurrent(replica, NO_TIME) && replayed[replica] + 1 < commits.size()) {
                assertThat(commits.get(replayed[replica] + 1)).isGreaterThan(now - MAX_LAG);
            }
        }
        assertThat(current).isGreaterThan(5_000);
    }
}
