package io.cpool.internal.engine;

import io.cpool.LimitReason;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.engine.AdapterCall.Kind;
import io.cpool.internal.sizing.Controller;
import io.cpool.internal.sizing.Sample;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes samples of an adaptive pool for its {@link Controller}, and applies the answers. Connections above the working
 * limit are set aside, open but unlent, so that moving the limit costs no connects.
 */
final class Sizer<T> {
    private static final long REST = Clock.SECOND;

    private final Engine<T> engine;

    // Guarded by the pool's lock.
    /** Null while the size is fixed. */
    private @Nullable Controller controller;

    private long nextSample;
    private boolean resting;
    private long returns;
    private long activeAt;

    Sizer(Engine<T> engine) {
        this.engine = engine;
    }

    /** Takes note of a new policy. */
    void follow(Limits limits, Ceiling ceiling) {
        controller = !limits.adaptive ? null : controller != null ? controller : new Controller();
        if (controller != null) {
            controller.keepWithin(Math.max(1, limits.minimumIdle), ceiling.maximum());
        }
    }

    int limit() {
        return controller == null ? engine.ceiling().maximum() : controller.limit();
    }

    LimitReason reason() {
        return controller == null ? LimitReason.POLICY : controller.reason();
    }

    /** A step of reconciling. */
    void adjust(long now) {
        Ceiling ceiling = engine.ceiling();
        if (controller == null || !engine.isRunning()) {
            limitTo(ceiling.maximum()); // A suspended pool closes what nobody needs, so it can set nothing aside.
            return;
        }
        WaitQueue<T> queue = engine.queue();
        if (now >= nextSample || (resting && !queue.isEmpty())) {
            sample(controller, now);
        }
        if (now - activeAt <= REST) { // Otherwise the next sample can wait for whatever next takes the lock.
            engine.alarm().setFor(nextSample, now);
        }
        if (queue.size() > engine.limits().maxWaiters / 2) {
            controller.giveWay(LimitReason.DEADLINE);
        } else if (queue.hasHastyWaiter()) {
            controller.late(now);
        } else if (!queue.isEmpty() && isCrowded(controller)) {
            controller.giveWay(LimitReason.MORE_THROUGHPUT);
        }
        int forNested = queue.nested() > 0 ? engine.table().countBorrowed() + queue.nested() : 0;
        limitTo(Math.min(ceiling.maximum(), Math.max(controller.allowed(), forNested)));
    }

    /** A connection that is in service may be idle or in a probe, so the cheap count only rules a crowd out. */
    private boolean isCrowded(Controller controller) {
        int waiting = engine.queue().size() - engine.queue().nested();
        return controller.isUntriedWith(engine.ceiling().inService() + waiting)
                && controller.isUntriedWith(engine.table().countBorrowed() + waiting);
    }

    private void sample(Controller controller, long now) {
        WaitQueue<T> queue = engine.queue();
        SlotTable<T> table = engine.table();
        boolean waitedFor = !queue.isEmpty();
        int borrowed = table.countBorrowed();
        int waiting = queue.size() - queue.nested();
        // A waiter for whom a connection is free is as good as at work. It counts once, or a load would seem to swing.
        int free = engine.ceiling().inService() - engine.calls().count(Kind.PROBE) - borrowed;
        int passing = Math.max(0, Math.min(waiting, free));
        int inUse = borrowed + passing;
        int keptLong = Math.min(inUse, table.countLentBefore(now - controller.round() / 2));
        long returnsNow = table.returnsSoFar();
        activeAt = returnsNow != returns || waitedFor ? now : activeAt;
        returns = returnsNow;
        long commonTime = engine.clock.commonTime();
        controller.observe(new Sample(
                now,
                commonTime,
                returns,
                inUse - keptLong,
                keptLong,
                waiting - passing,
                now - queue.oldestArrival(),
                queue.shortestTimeout()));

        resting = !waitedFor && (inUse - keptLong < Controller.FEWEST_TO_CROWD || now - activeAt >= REST);
        if (resting) {
            controller.endTrial();
        }
        nextSample = now + (resting ? REST : Sample.INTERVAL - Math.floorMod(commonTime, Sample.INTERVAL));
    }

    /** The highest idle slots go first and come back last, so the same ones stay unused until they idle out. */
    private void limitTo(int limit) {
        Ceiling ceiling = engine.ceiling();
        SlotTable<T> table = engine.table();
        if (limit != ceiling.limit()) {
            ceiling.limitTo(limit);
            // The dispatcher sets aside the rest as they come back.
            List<Slot<T>> slots = table.list();
            for (int i = slots.size() - 1; i >= 0 && ceiling.isOverLimit(); i--) {
                long word = slots.get(i).word();
                if (Slot.isIdle(word)) {
                    table.setAside(slots.get(i), word);
                }
            }
        }
        if (ceiling.wantsReserve()) {
            for (Slot<T> slot : table.list()) {
                if (Slot.isReserved(slot.word()) && ceiling.wantsReserve()) {
                    table.reinstate(slot);
                }
            }
            engine.dispatcher().somethingMayBeIdle();
        }
    }

    /** A caller has given up by a timeout of its own, of which the pool knew nothing. */
    void giveWay() {
        if (controller != null) {
            controller.giveWay(LimitReason.DEADLINE);
        }
    }

    /** A borrower has reached its deadline. */
    void timedOut(long now) {
        if (controller != null && engine.ceiling().isReached()) {
            controller.timedOut(now);
        }
    }
}
