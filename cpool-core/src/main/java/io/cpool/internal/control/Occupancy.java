package io.cpool.internal.control;

import static io.cpool.internal.adapter.CallKind.ABORT;
import static io.cpool.internal.adapter.CallKind.CLOSE;
import static io.cpool.internal.adapter.CallKind.CREATE;
import static io.cpool.internal.adapter.CallKind.PROBE;

import io.cpool.RetireReason;
import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.adapter.Closer;
import io.cpool.internal.adapter.ServerStatus;
import io.cpool.internal.concurrent.Alarm;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.queue.Starvation;
import io.cpool.internal.queue.WaitQueue;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.PoolState;
import org.jspecify.annotations.Nullable;

/** The places that one key holds and lacks, as its keyed pool sees them, and the ways to free one. Needs the pool's lock. */
public final class Occupancy<T> {
    /** A key whose borrower has waited this long, with nothing coming back, has a connection that is of no use to it. */
    private static final long STALL = Clock.SECOND;

    private final PoolState state;
    private final SlotTable<T> table;
    private final WaitQueue<T> queue;
    private final Starvation starvation;
    private final AdapterCalls calls;
    private final ServerStatus server;
    private final Closer<T> closer;
    private final Alarm alarm;

    public Occupancy(
            PoolState state,
            SlotTable<T> table,
            WaitQueue<T> queue,
            Starvation starvation,
            AdapterCalls calls,
            ServerStatus server,
            Closer<T> closer,
            Alarm alarm) {
        this.state = state;
        this.table = table;
        this.queue = queue;
        this.starvation = starvation;
        this.calls = calls;
        this.server = server;
        this.closer = closer;
        this.alarm = alarm;
    }

    public boolean hasWaiters() {
        return !queue.isEmpty();
    }

    /** When the waiter at this position came, or never if there is none. */
    public long arrivalOf(int position) {
        return queue.arrivalOf(position);
    }

    public int connections() {
        return table.size();
    }

    /** Counts one fewer for each second in which none comes back or is added. The key reconciles after the next. */
    public int usefulConnections(long now) {
        if (table.size() == 0) {
            return 0;
        }
        long patience = Math.max(1, Math.min(STALL, state.limits().connectionTimeout / 8));
        long since = Math.max(Math.max(starvation.returnedAt(), table.addedAt()), queue.oldestArrival());
        long stalls = Math.max(0, now - since) / patience;
        alarm.setFor(stalls < table.size() ? since + (stalls + 1) * patience : Clock.NEVER, now);
        return (int) Math.max(0, table.size() - stalls);
    }

    public int connects() {
        return calls.count(CREATE);
    }

    public int places() {
        return table.size() + connects() + calls.count(CLOSE) + calls.count(ABORT);
    }

    public String describePlaces() {
        int closes = places() - table.size() - connects();
        return table.size() + " open" + (connects() > 0 ? ", " + connects() + " opening" : "")
                + (closes > 0 ? ", " + closes + " closing" : "");
    }

    /** What it takes this key to get a connection back, but never much of a borrower's time. */
    public long costOfAMove() {
        return Math.min(server.createTime(), state.limits().connectionTimeout / 16);
    }

    public boolean hasConnections() {
        return table.size() > 0;
    }

    public boolean hasBorrowedConnections() {
        return table.size() > calls.count(PROBE);
    }

    public boolean isOpeningOrProbing(long startedBy) {
        return calls.anyStartedBy(CREATE, startedBy) || calls.anyStartedBy(PROBE, startedBy);
    }

    public boolean isClosing(long startedBy) {
        return calls.anyStartedBy(CLOSE, startedBy) || calls.anyStartedBy(ABORT, startedBy);
    }

    public boolean holdsNoPlace() {
        return places() == 0;
    }

    public boolean hasStuckCalls() {
        return calls.stuck() > 0;
    }

    /** Counts the closes that have not reached this age. The key reconciles when the next one does. */
    public int closesYoungerThan(long age, long now) {
        return calls.count(ABORT) + calls.count(CLOSE) - calls.countOlder(CLOSE, age, now, alarm);
    }

    public void writeOffOpeningAndProbing(long startedBy) {
        calls.writeOffAllStartedBy(CREATE, startedBy);
        calls.writeOffAllStartedBy(PROBE, startedBy);
    }

    /** The idle connection that was used longest ago, or null. A key with waiters can spare only its reserve. */
    public @Nullable Slot<T> leastRecentlyUsed() {
        Slot<T> oldest = null;
        for (Slot<T> slot = table.firstIdle(); slot != null; slot = table.nextIdle(slot)) {
            boolean spare = !hasWaiters() || Slot.isReserved(slot.word());
            oldest = spare && (oldest == null || slot.touchedAt() < oldest.touchedAt()) ? slot : oldest;
        }
        return oldest;
    }

    /** Race: a borrower may have taken it meanwhile. Then nothing is closed. */
    public void evictLeastRecentlyUsed() {
        Slot<T> slot = leastRecentlyUsed();
        if (slot != null && slot.claim(slot.word())) {
            closer.retire(slot, RetireReason.EVICTED);
        }
    }
}
