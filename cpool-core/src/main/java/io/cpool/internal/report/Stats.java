package io.cpool.internal.report;

import io.cpool.PoolStats;
import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.adapter.Backoff;
import io.cpool.internal.adapter.CallKind;
import io.cpool.internal.adapter.Closer;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.observe.Events;
import io.cpool.internal.queue.WaitQueue;
import io.cpool.internal.sizing.Sizer;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.Ceiling;

/** Gathers the counts and running totals from the parts that keep them. */
public final class Stats {
    private final PoolLock lock;
    private final Ceiling ceiling;
    private final Sizer sizer;
    private final SlotTable<?> table;
    private final WaitQueue<?> queue;
    private final AdapterCalls calls;
    private final Closer<?> closer;
    private final Backoff backoff;
    private final Events events;

    public Stats(
            PoolLock lock,
            Ceiling ceiling,
            Sizer sizer,
            SlotTable<?> table,
            WaitQueue<?> queue,
            AdapterCalls calls,
            Closer<?> closer,
            Backoff backoff,
            Events events) {
        this.lock = lock;
        this.ceiling = ceiling;
        this.sizer = sizer;
        this.table = table;
        this.queue = queue;
        this.calls = calls;
        this.closer = closer;
        this.backoff = backoff;
        this.events = events;
    }

    public PoolStats take() {
        return lock.read(() -> {
            int active = table.countBorrowed();
            return new PoolStats(
                    table.size(),
                    table.size() - active,
                    active,
                    ceiling.maximum(),
                    queue.size(),
                    calls.count(CallKind.CREATE),
                    calls.count(CallKind.CLOSE) + calls.count(CallKind.ABORT),
                    calls.stuck(),
                    table.borrowsSoFar(),
                    events.timeouts(),
                    table.addedSoFar(),
                    backoff.failures(),
                    closer.retiredSoFar(),
                    events.leaks(),
                    calls.writeOffs(),
                    sizer.limit(),
                    sizer.reason());
        });
    }
}
