package io.cpool.internal.engine;

import io.cpool.RetireReason;
import io.cpool.internal.concurrent.Alarm;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.engine.AdapterCall.Kind;
import io.cpool.internal.observe.Diagnosis;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One key's engine as its keyed pool sees it, under the lock: the places that it holds and lacks, and how to free one. */
public final class Occupancy<T> {
    /** A key whose borrower has waited this long, with nothing coming back, has a connection that is of no use to it. */
    private static final long STALL = Clock.SECOND;

    private final Engine<T> engine;

    public Occupancy(Engine<T> engine) {
        this.engine = engine;
    }

    /** For a keyed pool that has changed something for this key. */
    public void reconcile() {
        engine.lock.reconcile();
    }

    public void updateGate() {
        engine.dispatcher().updateGate();
    }

    public List<Diagnosis.Holder> holders() {
        return engine.holdersToDiagnose();
    }

    public Alarm alarm() {
        return engine.alarm();
    }

    public boolean hasWaiters() {
        return !engine.queue().isEmpty();
    }

    /** When the waiter at this position came, or never if there is none. */
    public long arrivalOf(int position) {
        return engine.queue().arrivalOf(position);
    }

    /** For a key whose adapter could not be made. */
    public void refuseWaiters(CreateFailure failure) {
        engine.queue().refuseAll(engine.refusals().noAdapter(failure));
    }

    public int connections() {
        return engine.table().size();
    }

    /** Counts one fewer for each second in which none comes back or is added. The key reconciles after the next. */
    public int usefulConnections(long now) {
        int all = connections();
        if (all == 0) {
            return 0;
        }
        long patience = Math.max(1, Math.min(STALL, engine.limits().connectionTimeout / 8));
        long since = Math.max(
                Math.max(engine.queue().returnedAt(), engine.table().addedAt()),
                engine.queue().oldestArrival());
        long stalls = Math.max(0, now - since) / patience;
        engine.alarm().setFor(stalls < all ? since + (stalls + 1) * patience : Clock.NEVER, now);
        return (int) Math.max(0, all - stalls);
    }

    public int connects() {
        return engine.calls().count(Kind.CREATE);
    }

    public int places() {
        return connections() + connects() + engine.calls().closes();
    }

    public String describePlaces() {
        int closes = engine.calls().closes();
        return connections() + " open" + (connects() > 0 ? ", " + connects() + " opening" : "")
                + (closes > 0 ? ", " + closes + " closing" : "");
    }

    /** What it takes this key to get a connection back, but never much of a borrower's time. */
    public long costOfAMove() {
        return Math.min(engine.server().createTime(), engine.limits().connectionTimeout / 16);
    }

    public boolean hasFailedToConnect() {
        return engine.server().failure() != null;
    }

    public boolean lastConnectHung() {
        return engine.server().lastCreateHung();
    }

    /** Whether the server has answered the last connect, if only with a refusal. */
    public boolean lastConnectWasAnswered() {
        return !lastConnectHung() && (engine.server().hasEverConnected() || hasFailedToConnect());
    }

    public boolean isClosing(long startedBy) {
        return engine.calls().isClosing(startedBy);
    }

    public boolean hasStuckCalls() {
        return engine.calls().stuck() > 0;
    }

    /** Counts the closes that have not reached this age. The key reconciles when the next one does. */
    public int closesYoungerThan(long age, long now) {
        return engine.calls().closes() - engine.calls().countOlder(Kind.CLOSE, age, now);
    }

    /** When the idle connection was last used that has lain longest, or never if the key can spare none. */
    public long idleLongestSince() {
        Slot<T> slot = leastRecentlyUsed();
        return slot == null ? Clock.NEVER : slot.touchedAt();
    }

    /** Race: a borrower may have taken it meanwhile. Then nothing is closed. */
    public void evictLeastRecentlyUsed() {
        Slot<T> slot = leastRecentlyUsed();
        if (slot != null && slot.claim(slot.word())) {
            engine.tasks().retire(slot, RetireReason.EVICTED);
        }
    }

    /** A key with waiters can spare only what it has set aside. */
    private @Nullable Slot<T> leastRecentlyUsed() {
        Slot<T> oldest = null;
        for (Slot<T> slot = engine.table().firstIdle();
                slot != null;
                slot = engine.table().nextIdle(slot)) {
            boolean spare = !hasWaiters() || Slot.isReserved(slot.word());
            oldest = spare && (oldest == null || slot.touchedAt() < oldest.touchedAt()) ? slot : oldest;
        }
        return oldest;
    }
}
