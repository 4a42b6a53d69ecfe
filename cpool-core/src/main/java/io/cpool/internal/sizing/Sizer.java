package io.cpool.internal.sizing;

import static io.cpool.internal.adapter.CallKind.PROBE;

import io.cpool.LimitReason;
import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.concurrent.Alarm;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.queue.WaitQueue;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.Limits;
import io.cpool.internal.state.PoolState;
import org.jspecify.annotations.Nullable;

/** Takes samples of an adaptive pool for its {@link Controller}, and applies the answers. Needs the pool's lock. */
public final class Sizer {
    private static final long REST = Clock.SECOND;

    private final Clock clock;
    private final PoolState state;
    private final Ceiling ceiling;
    private final SlotTable<?> table;
    private final WaitQueue<?> queue;
    private final AdapterCalls calls;
    private final Reserve<?> reserve;
    private final Alarm alarm;

    private @Nullable Limits configuredFor;

    /** Null while the size is fixed. */
    private @Nullable Controller controller;

    private long nextSample;
    private boolean resting;
    private long returns;
    private long activeAt;

    public Sizer(
            Clock clock,
            PoolState state,
            Ceiling ceiling,
            SlotTable<?> table,
            WaitQueue<?> queue,
            AdapterCalls calls,
            Reserve<?> reserve,
            Alarm alarm) {
        this.clock = clock;
        this.state = state;
        this.ceiling = ceiling;
        this.table = table;
        this.queue = queue;
        this.calls = calls;
        this.reserve = reserve;
        this.alarm = alarm;
        configure();
    }

    public int limit() {
        return controller == null ? ceiling.maximum() : controller.limit();
    }

    public LimitReason reason() {
        return controller == null ? LimitReason.POLICY : controller.reason();
    }

    /** A step of reconciling. */
    public void adjust(long now) {
        configure();
        if (controller == null || !state.isRunning()) {
            // A suspended pool closes what nobody needs, so it can have no reserve.
            reserve.limitTo(ceiling.maximum());
            return;
        }
        if (now >= nextSample || (resting && !queue.isEmpty())) {
            sample(controller, now);
        }
        if (now - activeAt <= REST) { // Otherwise the next sample can wait for whatever next takes the lock.
            alarm.setFor(nextSample, now);
        }
        if (queue.size() > state.limits().maxWaiters / 2) {
            controller.giveWay(LimitReason.DEADLINE);
        } else if (queue.hasHastyWaiter()) {
            controller.late(now);
        } else if (!queue.isEmpty()) {
            controller.count(ceiling.inService() + queue.size());
        }
        int forNested = queue.nested() > 0 ? table.countBorrowed() + queue.nested() : 0;
        reserve.limitTo(Math.min(ceiling.maximum(), Math.max(controller.allowed(), forNested)));
    }

    @SuppressWarnings("ReferenceEquality")
    private void configure() {
        Limits limits = state.limits();
        if (limits == configuredFor) {
            return;
        }
        configuredFor = limits;
        if (!limits.adaptive) {
            controller = null;
            return;
        } else if (controller == null) {
            controller = new Controller();
        }
        controller.keepWithin(Math.max(1, limits.minimumIdle), ceiling.maximum());
    }

    private void sample(Controller controller, long now) {
        boolean waitedFor = !queue.isEmpty();
        // While borrowers wait, a connection that is passing from one to the next is at work too.
        int inUse = Math.max(table.countBorrowed(), waitedFor ? ceiling.inService() - calls.count(PROBE) : 0);
        int keptLong = Math.min(inUse, table.countLentBefore(now - controller.round() / 2));
        long returnsNow = table.returnsSoFar();
        activeAt = returnsNow != returns || waitedFor ? now : activeAt;
        returns = returnsNow;
        long commonTime = clock.commonTime();
        controller.observe(new Sample(
                now,
                commonTime,
                returns,
                inUse - keptLong,
                keptLong,
                queue.size(),
                now - queue.oldestArrival(),
                queue.shortestTimeout()));

        resting = !waitedFor && (inUse - keptLong < Controller.FEWEST_TO_CROWD || now - activeAt >= REST);
        if (resting) {
            controller.endTrial();
        }
        nextSample = now + (resting ? REST : Sample.INTERVAL - Math.floorMod(commonTime, Sample.INTERVAL));
    }

    /** A caller has given up by a timeout of its own, of which the pool knew nothing. */
    public void giveWay() {
        if (controller != null) {
            controller.giveWay(LimitReason.DEADLINE);
        }
    }

    /** A borrower has reached its deadline. */
    public void timedOut(long now) {
        if (controller != null && ceiling.isReached()) {
            controller.timedOut(now);
        }
    }
}
