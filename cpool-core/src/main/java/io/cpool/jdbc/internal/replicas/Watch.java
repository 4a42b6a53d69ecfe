package io.cpool.jdbc.internal.replicas;

import static io.cpool.jdbc.internal.replicas.Picture.NO_TIME;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.text.Texts;
import io.cpool.jdbc.internal.dialect.base.Standing;
import io.cpool.jdbc.internal.replicas.Progress.Reading;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the {@link Picture} up to date, with a thread for each server, so that a frozen one holds up no reader and no other
 * server. Each is asked at intervals, and at once when reads wait for it. All those reads share the question.
 */
final class Watch {
    /** How long a read waits for a replica before it takes the primary. */
    static final long PATIENCE = 10 * Clock.MILLISECOND;

    private static final long LONGEST_PAUSE = 2 * Clock.SECOND;
    private static final long LONGEST_INTERVAL = 250 * Clock.MILLISECOND;
    private static final long SHORTEST_INTERVAL = Clock.MILLISECOND / 5;

    /** With no read for this long the threads end, so that an idle application lets its servers rest. */
    private static final long AWAKE = 60 * Clock.SECOND;

    private final Clock clock;
    private final Writes writes;
    private final long interval;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition advanced = lock.newCondition();
    private final OfPrimary primary;
    private final List<Watcher> watchers = new ArrayList<>();

    // Written under the lock.
    private volatile Picture picture;
    private volatile long usedAt = NO_TIME;

    // Guarded by the lock.
    private final Progress progress;
    private long awakeSince = NO_TIME;
    private boolean closed;

    /** The waiting reads need a position from after this time, and wait until that one. */
    private long wanted = NO_TIME;

    private long wantedUntil = NO_TIME;

    /** After a wait in vain, reads do not wait for a while. That doubles for as long as waiting does not pay. */
    private long pausedAt = NO_TIME;

    private long pause;

    Watch(Member primary, List<Member> replicas, Progress progress, Writes writes, Clock clock) {
        this.clock = clock;
        this.writes = writes;
        this.progress = progress;
        picture = progress.picture();
        interval = Math.max(PATIENCE, Math.min(LONGEST_INTERVAL, picture.maxLag() / 4));
        this.primary = new OfPrimary(primary);
        watchers.add(this.primary);
        for (int i = 0; i < replicas.size(); i++) {
            watchers.add(new OfReplica(replicas.get(i), i));
        }
    }

    Picture picture() {
        return picture;
    }

    /** Has the servers watched from now on. It takes the lock about once a second. */
    void use(long now) {
        if (now - usedAt > Clock.SECOND) {
            change(() -> {
                if (closed) {
                    return;
                } else if (now - usedAt >= AWAKE) {
                    awakeSince = now;
                    progress.resume();
                    picture = progress.picture(); // Race: before usedAt lets other reads pass.
                }
                watchers.forEach(Watcher::start);
                usedAt = Math.max(usedAt, now);
            });
        }
    }

    /** Ends the threads, until the next use or for good. It waits a second at most for those that are asking. */
    void rest(boolean forGood) {
        change(() -> {
            closed |= forGood;
            usedAt = NO_TIME;
            watchers.forEach(watcher -> watcher.due.signal());
            try {
                long left = Picture.SILENCE;
                while (left > 0 && watchers.stream().anyMatch(watcher -> watcher.running)) {
                    left = advanced.awaitNanos(left);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    /** Has the next read wait for a new position of the primary's. */
    void forgetPrimary() {
        change(() -> {
            progress.forgetPrimary();
            awakeSince = clock.now();
        });
    }

    private void change(Runnable change) {
        lock.lock();
        try {
            change.run();
            picture = progress.picture();
        } finally {
            lock.unlock();
        }
    }

    /**
     * Waits a little for a better picture than the one in which a read found no replica. Returns false if the read should
     * take the primary instead.
     *
     * @param need the read needs a replica that is current to a later time than this
     */
    @SuppressWarnings("WaitNotInLoop") // The read is the loop.
    boolean await(Picture seen, long need, long begun) throws InterruptedException {
        lock.lock();
        try {
            long now = clock.now();
            long patienceLeft = begun + PATIENCE - now;
            boolean waking = now - awakeSince < Picture.SILENCE
                    && watchers.stream().anyMatch(watcher -> watcher.endedAt < awakeSince);
            boolean mayPay = primary.answered
                    && begun - pausedAt >= pause
                    && picture.replicas().stream().anyMatch(Watch::isPrompt);
            if (closed) {
                return false;
            } else if (waking || (mayPay && patienceLeft > 0)) {
                wanted = Math.max(wanted, need);
                wantedUntil = Math.max(wantedUntil, waking ? now + PATIENCE : begun + PATIENCE);
                wakeThoseDue(now);
            } else {
                if (mayPay) {
                    pausedAt = now;
                    pause = Math.min(LONGEST_PAUSE, Math.max(PATIENCE, 2 * pause));
                }
                if (!isPrimaryInDoubt(begun, now)) {
                    return false;
                }
            }
            if (picture.equals(seen)) {
                var unused = advanced.awaitNanos(patienceLeft > 0 ? patienceLeft : PATIENCE);
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** A read that went to a primary which has just fallen silent would be stuck there. Within two seconds that is known. */
    private boolean isPrimaryInDoubt(long begun, long now) {
        boolean overdue = primary.answered
                && primary.startedAt > primary.endedAt
                && primary.startedAt <= begun + PATIENCE // A later question shows that the one before was answered.
                && now - primary.startedAt > PATIENCE / 2
                && writes.answeredAt() < primary.startedAt;
        return picture.anyMayAnswer() && (overdue || picture.isPrimaryDown(writes.answeredAt()));
    }

    private static boolean isPrompt(Status replica) {
        return replica.state() == ReplicaState.FOLLOWING && replica.lag() < PATIENCE;
    }

    private void wakeThoseDue(long now) {
        for (Watcher watcher : watchers) {
            if (watcher.dueAt(now) < watcher.sleepsUntil) {
                watcher.due.signal();
            }
        }
    }

    /** Asks one server. */
    private abstract class Watcher {
        final Member member;
        final Condition due = lock.newCondition();

        // Guarded by the lock.
        long startedAt = NO_TIME;
        long endedAt = NO_TIME;
        long sleepsUntil = NO_TIME;
        boolean running;

        Watcher(Member member) {
            this.member = member;
        }

        /** Returns when the waiting reads want the next question, or {@link Clock#NEVER}. */
        abstract long wantedAt();

        /** Asks, without the lock, and returns what is to be noted under it. */
        abstract Runnable ask(long start);

        final long dueAt(long now) {
            long regular = startedAt < awakeSince ? NO_TIME : startedAt + interval;
            return now < wantedUntil ? Math.min(regular, wantedAt()) : regular;
        }

        final void start() {
            if (!running) {
                var thread = new Thread(null, this::run, "cpool-" + member.name() + "-position", 0, false);
                thread.setDaemon(true);
                thread.start();
                running = true;
            }
        }

        private void run() {
            try {
                long followedAt = NO_TIME;
                for (long start = awaitTurn(); start != NO_TIME; start = awaitTurn()) {
                    if (start - followedAt >= interval / 2) {
                        followedAt = start;
                        member.follow();
                    }
                    Runnable note = ask(start);
                    change(() -> noteOutcome(note));
                    report();
                }
            } catch (InterruptedException | RuntimeException | Error e) {
                change(() -> running = false); // The next use starts another.
                Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
            }
        }

        void report() {}

        /** Returns the time at which the next question begins, or {@link Picture#NO_TIME} if the thread is to end. */
        private long awaitTurn() throws InterruptedException {
            lock.lock();
            try {
                for (long now = clock.now(); now - usedAt < AWAKE; now = clock.now()) {
                    sleepsUntil = dueAt(now);
                    if (sleepsUntil <= now) {
                        sleepsUntil = NO_TIME;
                        startedAt = now;
                        return now;
                    }
                    var unused = due.awaitNanos(sleepsUntil - now);
                }
                running = false;
                advanced.signalAll();
                return NO_TIME;
            } finally {
                lock.unlock();
            }
        }

        private void noteOutcome(Runnable note) {
            long before = mostCurrent();
            endedAt = clock.now();
            note.run();
            picture = progress.picture();
            if (mostCurrent() > before) {
                advanced.signalAll();
                if (endedAt < wantedUntil && mostCurrent() > wanted && endedAt - pausedAt > pause) {
                    pause = 0;
                }
            }
            wakeThoseDue(endedAt);
        }

        private long mostCurrent() {
            long most = NO_TIME;
            for (Status replica : picture.replicas()) {
                most = Math.max(most, replica.currentTo());
            }
            return most;
        }
    }

    private final class OfPrimary extends Watcher {
        /** Whether the last question, if there was one, had an answer. Guarded by the lock. */
        private boolean answered = true;

        /** Counts the failed questions in a row while the application's own pool reached the server. */
        private int refusals;

        OfPrimary(Member member) {
            super(member);
        }

        @Override
        long wantedAt() {
            return answered && startedAt <= wanted ? NO_TIME : Clock.NEVER;
        }

        @Override
        Runnable ask(long start) {
            Sensor sensor = member.sensor();
            if (writes.reachedOtherThan(sensor.server())) {
                sensor.source().pool().rotate(); // The URL has moved, and the old server may still answer.
            }
            Standing standing = tryRead(sensor);
            long end = clock.now();
            boolean down = standing == null && !sensor.isReachedByOthers(end - start >= Picture.SILENCE);
            refusals = standing == null && !down ? refusals + 1 : 0;
            return () -> {
                answered = standing != null;
                if (standing != null) {
                    progress.primaryAnswered(new Reading(start, end, standing));
                } else {
                    progress.primaryFailed(start, end, down);
                }
            };
        }

        @Override
        void report() {
            if (refusals == 2 && usedAt != NO_TIME) { // The first may have met a connection that had died.
                member.reportNoPosition();
            }
        }

        private @Nullable Standing tryRead(Sensor sensor) {
            try {
                return sensor.read();
            } catch (SQLException e) {
                return null; // Its pool logs a connect that fails.
            }
        }
    }

    private final class OfReplica extends Watcher {
        private final int index;

        OfReplica(Member member, int index) {
            super(member);
            this.index = index;
        }

        @Override
        long wantedAt() {
            Status status = picture.replicas().get(index);
            long newest = progress.newestAt();
            if (!isPrompt(status) || status.currentTo() >= newest) {
                return Clock.NEVER;
            }
            return startedAt <= newest ? NO_TIME : endedAt + SHORTEST_INTERVAL + status.lag() / 2;
        }

        @Override
        Runnable ask(long start) {
            try {
                Standing standing = member.sensor().read();
                var reading = new Reading(start, clock.now(), standing);
                return () -> progress.replicaAnswered(index, reading);
            } catch (SQLException e) {
                return () -> progress.replicaFailed(index, Texts.oneLine(String.valueOf(e.getMessage())));
            }
        }

        @Override
        void report() {
            Picture now = picture;
            if (usedAt != NO_TIME) { // At shutdown, a closed pool is no news.
                member.report(now.replicas().get(index));
            }
        }
    }
}
