package io.cpool.internal.report;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.text.Texts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who holds which connection, for errors and logs. Needs the pool's lock. */
public final class Holders<T> {
    private static final int NAMED = 3;
    private static final int SMALL_POOL = 32;
    private static final long SUMMARY_LIFE = 250 * Clock.MILLISECOND;

    /** What errors say of the holders. */
    record Summary(long takenAt, int count, String longest, Set<Thread> threads) {}

    /** A borrow as it was at one moment: the slot's own fields move on while a list is sorted. */
    record Held(long id, Thread thread, long nanos) {
        static @Nullable Held of(Slot<?> slot, long word, long now) {
            // Race: a borrower signs the slot just after it takes it, so a brand-new borrow may show the last one.
            Thread thread = slot.holder();
            return Slot.isBorrowed(word) && thread != null
                    ? new Held(slot.id(), thread, Math.max(0, now - slot.touchedAt()))
                    : null;
        }

        @Override
        public String toString() {
            return "'" + Texts.nameOf(thread) + "' for " + nanos / Clock.MILLISECOND + " ms (connection " + id + ")";
        }
    }

    private final SlotTable<T> table;
    private final Clock clock;
    private @Nullable Summary lastSummary;

    public Holders(SlotTable<T> table, Clock clock) {
        this.table = table;
        this.clock = clock;
    }

    /** Every holder, for a log line. */
    public String describeAll() {
        return longestFirst(clock.now()).toString();
    }

    /** Exact in a small pool, and up to a moment old in a large one. */
    int count() {
        return table.size() > SMALL_POOL ? Math.min(table.size(), summary().count()) : table.countBorrowed();
    }

    /** A large pool's is reused for a moment, so that a flood of timeouts does not look at every borrow for each. */
    Summary summary() {
        long now = clock.now();
        Summary last = lastSummary;
        if (last != null && now - last.takenAt() < SUMMARY_LIFE && table.size() > SMALL_POOL) {
            return last;
        }
        List<Held> all = longestFirst(now);
        StringBuilder longest = new StringBuilder();
        for (int i = 0; i < Math.min(NAMED, all.size()); i++) {
            longest.append(i == 0 ? ". Longest holders: " : ", ").append(all.get(i));
        }
        Set<Thread> threads = Collections.newSetFromMap(new IdentityHashMap<>());
        all.forEach(held -> threads.add(held.thread()));
        Summary summary = new Summary(now, all.size(), longest.toString(), threads);
        lastSummary = table.size() > SMALL_POOL ? summary : null;
        return summary;
    }

    private List<Held> longestFirst(long now) {
        List<Held> all = new ArrayList<>();
        for (Slot<T> slot : table.list()) {
            Held held = Held.of(slot, slot.word(), now);
            if (held != null) {
                all.add(held);
            }
        }
        all.sort(Comparator.comparingLong(held -> -held.nanos()));
        return all;
    }
}
