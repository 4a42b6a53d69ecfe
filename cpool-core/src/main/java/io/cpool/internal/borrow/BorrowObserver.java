package io.cpool.internal.borrow;

import io.cpool.PoolListener;
import io.cpool.PoolScheduler;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.StackRoom;
import io.cpool.internal.observe.Events;
import io.cpool.internal.observe.LeakWatch;
import io.cpool.internal.observe.Listeners;
import io.cpool.internal.queue.Orphans;
import io.cpool.internal.queue.Refusal;
import io.cpool.internal.queue.Waiter;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.state.PoolState;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Tells listeners and the leak watch of each borrow. Runs on the borrower's thread, without the lock. */
public final class BorrowObserver {
    private final PoolState state;
    private final Events events;
    private final Listeners listeners;
    private final Clock clock;
    private final PoolScheduler timer;
    private final Executor workers;
    private final Orphans<?> orphans;

    /** Somebody must hear of each borrow. It stays set, for the borrows that are under way. */
    private volatile boolean active;

    public BorrowObserver(
            PoolState state, Events events, Clock clock, PoolScheduler timer, Executor workers, Orphans<?> orphans) {
        this.state = state;
        this.events = events;
        listeners = events.listeners();
        this.clock = clock;
        this.timer = timer;
        this.workers = workers;
        this.orphans = orphans;
    }

    /** Takes note of a new policy or listener. */
    void refresh() {
        if (listeners.hasBorrowListeners() || state.limits().leakTimeout != Clock.NEVER) {
            active = true;
        }
    }

    boolean isActive() {
        return active;
    }

    /** Captures the calling thread and its stack, if leaks are watched for. */
    @Nullable
    LeakWatch newWatch() {
        return state.limits().leakTimeout == Clock.NEVER ? null : new LeakWatch(events);
    }

    PoolListener.@Nullable Wait waitBegins() {
        return listeners.waitBegins();
    }

    void waited(Waiter<?> waiter, long nanos) {
        Refusal refusal = waiter.refusal();
        events.waited(nanos, refusal == null ? null : refusal.reason(), waiter.hasTimedOut());
    }

    void began(Slot<?> slot, long ticket, long waited, @Nullable LeakWatch watch) {
        try {
            if (watch != null) {
                start(watch, slot, ticket);
            }
            listeners.borrowed(waited);
        } catch (Error e) {
            slot.orphanedTicket = ticket;
            orphans.exist = true;
            throw e;
        }
    }

    private void start(LeakWatch watch, Slot<?> slot, long ticket) {
        StackRoom.require(); // The timer has a lock.
        Runnable report = () -> {
            long held = clock.now() - slot.touchedAt();
            if (slot.isBorrowedWith(ticket)) {
                watch.report(slot.id(), held);
            }
        };
        watch.start(timer.schedule(() -> workers.execute(report), Duration.ofNanos(state.limits().leakTimeout)));
        slot.watchWith(watch);
        if (slot.isAbandoned() || state.isClosed()) { // Race: they may have looked before the watch was there.
            watch.cancel();
        }
    }

    void ended(Slot<?> slot) {
        long held = clock.now() - slot.touchedAt();
        LeakWatch watch = slot.watch();
        if (watch != null) {
            slot.watchWith(null);
            watch.returned(slot.id(), held);
        }
        listeners.returned(held);
    }
}
