package io.cpool.internal.sizing;

import static io.cpool.internal.adapter.CallKind.CREATE;
import static io.cpool.internal.adapter.CallKind.PROBE;

import io.cpool.LimitReason;
import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.adapter.Backoff;
import io.cpool.internal.adapter.ServerStatus;
import io.cpool.internal.concurrent.Alarm;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.queue.WaitQueue;
import io.cpool.internal.queue.Waiter;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.Limits;
import io.cpool.internal.state.PoolState;
import org.jspecify.annotations.Nullable;

/** Takes samples of an adaptive pool for its {@link Controller}, and applies the answers. Needs the pool's lock. */
public final class Sizer {
    private static final int FIRST_SIZE = 10;
    private static final long REST = Clock.SECOND;

    private final Clock clock;
    private final PoolState state;
    private final Ceiling ceiling;
    private final SlotTable<?> table;
    private final WaitQueue<?> queue;
    private final AdapterCalls calls;
    private final ServerStatus server;
    private final Backoff backoff;
    private final Reserve<?> reserve;
    private final Alarm alarm;

    private @Nullable Limits configuredFor;

    /** Null while the size is fixed. */
    private @Nullable Controller controller;

    private long nextSample;
    private boolean resting;

    /** Nothing happens in the pool, so the next sample can wait for whatever next takes the lock. */
    private boolean unused;

    private int allowed;
    private long movedAt;
    private long returns;
    private boolean flowing;
    private long activeAt;
    private volatile long createTime;

    public Sizer(
            Clock clock,
            PoolState state,
            Ceiling ceiling,
            SlotTable<?> table,
            WaitQueue<?> queue,
            AdapterCalls calls,
            ServerStatus server,
            Backoff backoff,
            Reserve<?> reserve,
            Alarm alarm) {
        this.clock = clock;
        this.state = state;
        this.ceiling = ceiling;
        this.table = table;
        this.queue = queue;
        this.calls = calls;
        this.server = server;
        this.backoff = backoff;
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
        if (!unused) {
            alarm.setFor(nextSample, now);
        }
        if (controller.allowed() != allowed) {
            allowed = controller.allowed();
            movedAt = now;
        }
        // A silent connection takes no place. If all is silent there is no limit, so the pool heals as a fixed one
        // does.
        int silent = calls.countOlder(PROBE, server.slowProbeAfter(), now, alarm);
        boolean outage = silent > 0 && server.isInDoubt() && !flowing;
        reserve.limitTo(outage ? ceiling.maximum() : Math.min(ceiling.maximum(), allowed + silent));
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
            controller = new Controller(Math.max(FIRST_SIZE, table.size()));
        }
        controller.keepWithin(Math.max(1, limits.minimumIdle), ceiling.maximum());
    }

    private void sample(Controller controller, long now) {
        Waiter<?> first = queue.first();
        boolean waitedFor = first != null;
        // While borrowers wait, a connection that is passing from one to the next, or being replaced, is at work too.
        int borrowed = table.countBorrowed();
        int atWork = ceiling.inService() - calls.count(PROBE) + calls.count(CREATE);
        int inUse = waitedFor && borrowed > 0 ? Math.max(borrowed, Math.min(allowed, atWork)) : borrowed;
        boolean heldBack = waitedFor && borrowed >= allowed;
        long returnsNow = table.returnsSoFar();
        flowing = returnsNow != returns;
        returns = returnsNow;
        activeAt = flowing || waitedFor ? now : activeAt;
        long commonTime = clock.commonTime();
        boolean filling = calls.anyStartedBy(CREATE, movedAt + Sample.INTERVAL);
        int keptLong = table.countLentBefore(now - controller.round());
        createTime = server.createTime();
        long patience = first == null ? Clock.NEVER : first.deadline() - first.since() - 2 * createTime;
        controller.observe(
                new Sample(now, commonTime, returns, inUse, keptLong, queue.size(), patience, heldBack, filling));

        resting = !waitedFor && (inUse <= 1 || now - activeAt >= REST) && controller.tryToRest(now);
        nextSample = now + (resting ? REST : Sample.INTERVAL - Math.floorMod(commonTime, Sample.INTERVAL));
        unused = resting && now - activeAt >= REST && !controller.isLifted();
    }

    /** When a waiter should next report that it is {@linkplain #late late}, at the latest its deadline. Needs no lock. */
    public long lateAt(Waiter<?> waiter, long now) {
        long deadline = waiter.deadline();
        if (!state.limits().adaptive) {
            return deadline;
        }
        // Half-way, or earlier to leave time for a connect. That does nothing in an outage, so it is repeated.
        long left = deadline - now;
        long patience = Math.max(left / 2 - createTime, left / 4);
        return Math.min(deadline, now + 1 + Math.max(patience, (now - waiter.since()) / 8));
    }

    /** Somebody in the queue cannot wait much longer. */
    public void late(long now) {
        if (controller != null) {
            liftFor(controller, table.countBorrowed() + queue.size(), now);
        }
    }

    /** A borrower is about to be refused. There is no telling how many more would come. */
    public void queueIsFull(long now) {
        if (controller != null) {
            liftFor(controller, Integer.MAX_VALUE, now);
        }
    }

    private void liftFor(Controller controller, int demand, long now) {
        boolean cannotConnect = backoff.failure() != null || calls.anyStartedBy(CREATE, now - server.slowCreateAfter());
        if (ceiling.isReached() || !cannotConnect) {
            controller.late(demand, now);
        }
    }

    /** A borrower was turned away, at its deadline or by a full queue. */
    public void turnedAway(long now) {
        if (controller != null && ceiling.isReached()) {
            controller.turnedAway(now);
        }
    }
}
