package io.cpool.internal.engine;

import io.cpool.ConnectionFactory;
import io.cpool.ConnectionInfo;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.observe.Diagnosis;
import io.cpool.internal.observe.LeakWatch;
import io.cpool.internal.text.Texts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who holds which connection, for errors, logs and snapshots. */
final class Holders {
    private static final int SMALL_POOL = 32;
    private static final long SUMMARY_LIFE = 250 * Clock.MILLISECOND;

    /** How many borrows there are, and by which threads. */
    record Summary(long takenAt, int count, Set<Thread> threads) {}

    /** A borrow as it was at one moment: the slot's own fields move on while a list is sorted. */
    private record Held(long id, Thread thread, long nanos) {
        static @Nullable Held of(Slot<?> slot, long word, long now) {
            // Race: a borrower signs the slot just after it takes it, so a brand-new borrow may show the last one.
            Thread thread = slot.holder();
            return Slot.isBorrowed(word) && thread != null
                    ? new Held(slot.id(), thread, Math.max(0, now - slot.touchedAt()))
                    : null;
        }

        ConnectionInfo.Holder withStack(@Nullable LeakWatch watch) {
            return new ConnectionInfo.Holder(
                    Texts.nameOf(thread),
                    thread.getState(),
                    Duration.ofNanos(nanos),
                    List.of(thread.getStackTrace()),
                    watch == null ? List.of() : watch.stack());
        }

        @Override
        public String toString() {
            return "'" + Texts.nameOf(thread) + "' for " + nanos / Clock.MILLISECOND + " ms (connection " + id + ")";
        }
    }

    private final Engine<?> engine;

    // Guarded by the pool's lock.
    private @Nullable Summary lastSummary;

    Holders(Engine<?> engine) {
        this.engine = engine;
    }

    /** Every holder, for a log line. */
    String describeAll() {
        return longestFirst(engine.clock.now()).toString();
    }

    /** Exact in a small pool, and up to a moment old in a large one. */
    int count() {
        int size = engine.table().size();
        return size > SMALL_POOL
                ? Math.min(size, summary().count())
                : engine.table().countBorrowed();
    }

    /** A large pool's is reused for a moment, so that a flood of timeouts does not look at every borrow for each. */
    Summary summary() {
        long now = engine.clock.now();
        boolean large = engine.table().size() > SMALL_POOL;
        if (lastSummary != null && now - lastSummary.takenAt() < SUMMARY_LIFE && large) {
            return lastSummary;
        }
        List<Held> all = borrows(now).toList();
        Set<Thread> threads = Collections.newSetFromMap(new IdentityHashMap<>());
        all.forEach(held -> threads.add(held.thread()));
        Summary summary = new Summary(now, all.size(), threads);
        lastSummary = large ? summary : null;
        return summary;
    }

    private List<Held> longestFirst(long now) {
        return borrows(now)
                .sorted(Comparator.comparingLong(held -> -held.nanos()))
                .toList();
    }

    private Stream<Held> borrows(long now) {
        return engine.table().list().stream().flatMap(slot -> Stream.ofNullable(Held.of(slot, slot.word(), now)));
    }

    /** Lists the borrows for a {@link Diagnosis}, which asks the adapter after the lock is released. */
    <T> List<Diagnosis.Holder> toDiagnose(SlotTable<T> table, ConnectionFactory<T> adapter) {
        long now = engine.clock.now();
        List<Diagnosis.Holder> holders = new ArrayList<>();
        for (Slot<T> slot : table.list()) {
            Held held = Held.of(slot, slot.word(), now);
            if (held != null) {
                holders.add(new Diagnosis.Holder(held.thread(), held.nanos(), () -> adapter.describe(slot.resource())));
            }
        }
        return holders;
    }

    /** Lists every connection. Each is finished after the lock is released, because reading a stack is slow. */
    List<Supplier<ConnectionInfo>> snapshot() {
        long now = engine.clock.now();
        List<Supplier<ConnectionInfo>> connections = new ArrayList<>();
        for (Slot<?> slot : engine.table().list()) {
            long word = slot.word();
            Held held = Held.of(slot, word, now);
            LeakWatch watch = slot.watch();
            if (Slot.isIdle(word)) {
                connections.add(() -> slot.describe(ConnectionInfo.State.IDLE, now, null));
            } else if (Slot.isBorrowed(word)) {
                connections.add(() ->
                        slot.describe(ConnectionInfo.State.BORROWED, now, held == null ? null : held.withStack(watch)));
            }
        }
        engine.calls().describe(now).forEach(connection -> connections.add(() -> connection));
        return connections;
    }
}
