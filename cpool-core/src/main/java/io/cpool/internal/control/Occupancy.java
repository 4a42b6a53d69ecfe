package io.cpool.internal.control;

import static io.cpool.internal.adapter.CallKind.ABORT;
import static io.cpool.internal.adapter.CallKind.CLOSE;
import static io.cpool.internal.adapter.CallKind.CREATE;
import static io.cpool.internal.adapter.CallKind.PROBE;

import io.cpool.RetireReason;
import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.adapter.Closer;
import io.cpool.internal.concurrent.Alarm;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.queue.WaitQueue;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import org.jspecify.annotations.Nullable;

/** The places that one key holds and lacks, as its keyed pool sees them, and the ways to free one. Needs the pool's lock. */
public final class Occupancy<T> {
    private final SlotTable<T> table;
    private final WaitQueue<T> queue;
    private final AdapterCalls calls;
    private final Closer<T> closer;
    private final Alarm alarm;

    public Occupancy(SlotTable<T> table, WaitQueue<T> queue, AdapterCalls calls, Closer<T> closer, Alarm alarm) {
        this.table = table;
        this.queue = queue;
        this.calls = calls;
        this.closer = closer;
        this.alarm = alarm;
    }

    public boolean hasWaiters() {
        return !queue.isEmpty();
    }

    /** How many waiters no connection is being opened for. */
    public int unprovidedWaiters() {
        return Math.max(0, queue.size() - calls.count(CREATE));
    }

    /** When the first of those came. */
    public long unprovidedSince() {
        return queue.arrivalOf(calls.count(CREATE));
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
        return !hasConnections() && calls.count(CREATE) == 0 && !isClosing(Clock.NEVER);
    }

    public boolean hasStuckCalls() {
        return calls.stuck() > 0;
    }

    /** Counts the closes that have not reached this age. The key reconciles when the next one does. */
    public int closesYoungerThan(long age, long now) {
        return calls.count(ABORT) + calls.count(CLOSE) - calls.countOlder(CLOSE, age, now, alarm);
    }

    /** Returns whether there was such a close. If not, the key reconciles when there is. */
    public boolean writeOffCloseOlderThan(long age, long now) {
        boolean found = calls.countOlder(CLOSE, age, now, alarm) > 0;
        if (found) {
            calls.writeOffOldest(CLOSE);
        }
        return found;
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
