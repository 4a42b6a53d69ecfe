package io.cpool.internal.report;

import io.cpool.ConnectionInfo;
import io.cpool.ConnectionInfo.Holder;
import io.cpool.ConnectionInfo.State;
import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.observe.LeakWatch;
import io.cpool.internal.report.Holders.Held;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.text.Texts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lists every connection, with its holder and what that thread is doing. */
public final class Snapshots<T> {
    private final PoolLock lock;
    private final Clock clock;
    private final SlotTable<T> table;
    private final AdapterCalls calls;

    public Snapshots(PoolLock lock, Clock clock, SlotTable<T> table, AdapterCalls calls) {
        this.lock = lock;
        this.clock = clock;
        this.table = table;
        this.calls = calls;
    }

    public List<ConnectionInfo> take() {
        return lock.read(this::connections).stream()
                .map(Supplier::get)
                .sorted(Comparator.comparingLong(ConnectionInfo::id))
                .toList();
    }

    /** Each is finished after the lock is released, because reading a stack is slow. */
    private List<Supplier<ConnectionInfo>> connections() {
        long now = clock.now();
        List<Supplier<ConnectionInfo>> connections = new ArrayList<>();
        for (Slot<T> slot : table.list()) {
            long word = slot.word();
            Held held = Held.of(slot, word, now);
            LeakWatch watch = slot.watch();
            if (Slot.isIdle(word)) {
                connections.add(() -> slot.describe(State.IDLE, now, null));
            } else if (Slot.isBorrowed(word)) {
                connections.add(() -> slot.describe(State.BORROWED, now, held == null ? null : holder(held, watch)));
            }
        }
        calls.describe(now).forEach(connection -> connections.add(() -> connection));
        return connections;
    }

    private static Holder holder(Held held, @Nullable LeakWatch watch) {
        Thread thread = held.thread();
        return new Holder(
                Texts.nameOf(thread),
                thread.getState(),
                Duration.ofNanos(held.nanos()),
                List.of(thread.getStackTrace()),
                watch == null ? List.of() : watch.stack());
    }
}
