package io.cpool.internal;

import io.cpool.ConnectionFactory;
import io.cpool.PoolScheduler;
import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.adapter.Backoff;
import io.cpool.internal.adapter.Closer;
import io.cpool.internal.adapter.Opener;
import io.cpool.internal.adapter.Outcomes;
import io.cpool.internal.adapter.Prober;
import io.cpool.internal.adapter.ServerStatus;
import io.cpool.internal.borrow.AdapterHooks;
import io.cpool.internal.borrow.AsyncBorrowing;
import io.cpool.internal.borrow.AsyncCalls;
import io.cpool.internal.borrow.BorrowObserver;
import io.cpool.internal.borrow.Borrowing;
import io.cpool.internal.borrow.LockedReturns;
import io.cpool.internal.borrow.Preparation;
import io.cpool.internal.borrow.PreparedBorrowing;
import io.cpool.internal.borrow.Queueing;
import io.cpool.internal.borrow.Returning;
import io.cpool.internal.concurrent.Alarm;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.concurrent.Workers;
import io.cpool.internal.control.Drain;
import io.cpool.internal.control.Occupancy;
import io.cpool.internal.control.PendingAdapterCalls;
import io.cpool.internal.control.Reconfiguration;
import io.cpool.internal.control.Replacement;
import io.cpool.internal.control.Shutdown;
import io.cpool.internal.control.Startup;
import io.cpool.internal.housekeeping.Housekeeping;
import io.cpool.internal.housekeeping.HousekeepingTimer;
import io.cpool.internal.housekeeping.Lifetimes;
import io.cpool.internal.housekeeping.Rechecks;
import io.cpool.internal.housekeeping.StandIns;
import io.cpool.internal.housekeeping.Sweeper;
import io.cpool.internal.observe.Events;
import io.cpool.internal.plan.FailFast;
import io.cpool.internal.plan.MinimumIdle;
import io.cpool.internal.plan.OpenPlanner;
import io.cpool.internal.plan.Planner;
import io.cpool.internal.plan.ProbePlanner;
import io.cpool.internal.queue.Dispatcher;
import io.cpool.internal.queue.Gate;
import io.cpool.internal.queue.Orphans;
import io.cpool.internal.queue.Starvation;
import io.cpool.internal.queue.WaitQueue;
import io.cpool.internal.report.Health;
import io.cpool.internal.report.HealthChecks;
import io.cpool.internal.report.Holders;
import io.cpool.internal.report.Refusals;
import io.cpool.internal.report.Snapshots;
import io.cpool.internal.report.Stats;
import io.cpool.internal.sizing.Reserve;
import io.cpool.internal.sizing.Sizer;
import io.cpool.internal.slot.Fitness;
import io.cpool.internal.slot.IdleTime;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.PoolState;
import io.cpool.internal.state.Sharing;
import java.util.function.Supplier;

/**
 * Builds a pool from its parts, from the bottom up. No part sees the engine. Only two things lead back up: the lock runs
 * {@link Reconciler} after each change, and creates and probes report to {@link Arrivals}.
 */
public final class Engine<T> {
    // What the public API calls.
    public final PoolState state;
    public final Borrowing<T> borrowing;
    public final PreparedBorrowing<T> preparedBorrowing;
    public final Returning<T> returning;
    public final AsyncBorrowing<T> asyncBorrowing;
    public final AsyncCalls<T> asyncCalls;
    public final HealthChecks checks;
    public final Stats stats;
    public final Snapshots<T> snapshots;
    public final Startup startup;
    public final Reconfiguration reconfiguration;
    public final Replacement<T> replacement;
    public final Shutdown<T> shutdown;

    // What a keyed pool needs as well.
    public final PoolLock lock;
    public final Alarm alarm;
    public final AdapterHooks<T> hooks;
    public final Health<T> health;
    public final Occupancy<T> occupancy;
    public final PendingAdapterCalls pendingCalls;

    private final Clock clock;
    private final Reconciler<T> reconciler;
    private final Arrivals<T> arrivals;

    public Engine(Blueprint<T> blueprint) {
        ConnectionFactory<T> adapter = blueprint.adapter();
        Ceiling ceiling = blueprint.ceiling();
        Sharing sharing = blueprint.sharing();
        Events events = blueprint.events();
        String name = events.poolName();

        Foundation foundation = blueprint.foundation();
        Workers workers = foundation.workers();
        PoolScheduler timer = foundation.timer();
        clock = foundation.clock();
        lock = foundation.lock().reconciledBy(blueprint.aroundReconcile().apply(this::reconcileOwnParts));
        alarm = new Alarm(lock);
        state = new PoolState(blueprint.limits());

        var table = new SlotTable<T>(ceiling);
        var idleTime = new IdleTime(state);
        var fitness = new Fitness<>(state, ceiling, table, idleTime, alarm);

        Supplier<Outcomes<T>> outcomes = this::arrivals;
        var server = new ServerStatus();
        var calls = new AdapterCalls(lock, clock, ceiling, events);
        var backoff = new Backoff(lock, clock, events);
        var closer = new Closer<>(adapter, calls, state, table, server, clock, events);
        var prober = new Prober<>(adapter, calls, state, table, idleTime, closer, server, outcomes, lock, events);
        var opener =
                new Opener<>(adapter, calls, state, ceiling, table, closer, server, backoff, outcomes, clock, events);

        var queue = new WaitQueue<T>(lock);
        var gate = new Gate(state, ceiling, queue, sharing);
        var starvation = new Starvation(gate, table, calls);
        var orphans = new Orphans<>(queue, table, gate, closer);
        var dispatcher = new Dispatcher<>(table, ceiling, fitness, closer, queue, gate, orphans, sharing);

        var reserve = new Reserve<>(ceiling, table, gate);
        var sizer = new Sizer(clock, state, ceiling, table, queue, calls, reserve, alarm);

        var holders = new Holders<>(table, clock);
        var refusals = new Refusals(name, ceiling, table, holders, queue, starvation, calls, server, backoff, sharing);
        health = new Health<>(state, ceiling, table, starvation, calls, backoff, server);
        checks = new HealthChecks(lock, clock, state, health, refusals);
        stats = new Stats(lock, ceiling, sizer, table, queue, calls, closer, backoff, events);
        snapshots = new Snapshots<>(lock, clock, table, calls);

        var probes = new ProbePlanner<>(state, table, fitness, prober, calls, server, alarm);
        var opens = new OpenPlanner(ceiling, opener, calls, server, backoff, alarm, sharing);
        var minimumIdle = new MinimumIdle(state, ceiling, table, backoff);
        var failFast = new FailFast(state, queue, health, refusals, backoff, sharing);
        var planner = new Planner<>(table, queue, checks, refusals, probes, opens, minimumIdle, failFast, sharing);

        hooks = new AdapterHooks<>(adapter, events, blueprint.resets());
        var later = new HousekeepingTimer(foundation.scheduler(), lock, clock);
        var standIns = new StandIns<>(state, table, fitness, prober, opens, server);
        var sweeper = new Sweeper<>(later, state, table, idleTime, closer, minimumIdle);
        var lifetimes = new Lifetimes<>(later, state, prober, closer);
        var rechecks = new Rechecks<>(
                () -> !hooks.reportsBreakage(), lock, clock, state, fitness, prober, dispatcher, standIns);
        var housekeeping = new Housekeeping<>(clock, table, sweeper, lifetimes, rechecks, alarm);

        var observer = new BorrowObserver(state, events, clock, timer, workers, orphans);
        var queueing =
                new Queueing<>(lock, clock, state, table, queue, dispatcher, planner, sizer, starvation, refusals);
        var lockedReturns = new LockedReturns<>(lock, clock, gate, dispatcher, starvation, closer, rechecks);
        var continuations = foundation.continuations();
        borrowing = new Borrowing<>(clock, state, table, gate, queueing, observer, orphans);
        returning =
                new Returning<>(name, state, table, gate, hooks, lockedReturns, observer, orphans, blueprint.owner());
        var preparation = new Preparation<>(adapter, returning, orphans, events, hooks);
        preparedBorrowing = new PreparedBorrowing<>(clock, borrowing, preparation);
        asyncBorrowing = new AsyncBorrowing<>(
                clock, timer, state, borrowing, queueing, returning, observer, preparation, continuations);
        asyncCalls = new AsyncCalls<>(asyncBorrowing, returning, continuations);

        occupancy = new Occupancy<>(state, table, queue, starvation, calls, server, closer, alarm);
        pendingCalls = new PendingAdapterCalls(lock, clock, state, occupancy);
        var drain = new Drain<>(lock, table, calls, closer, holders, events);
        startup = new Startup(lock, clock, state, fitness, housekeeping, checks, refusals, pendingCalls);
        reconfiguration = new Reconfiguration(
                adapter, lock, state, ceiling, events.listeners(), returning, housekeeping, minimumIdle);
        replacement =
                new Replacement<>(lock, state, table, calls, opener, closer, queue, starvation, checks, housekeeping);
        shutdown = new Shutdown<>(
                lock, state, queue, checks, refusals, drain, housekeeping, pendingCalls, workers, events.listeners());

        reconciler = new Reconciler<>(state, gate, starvation, orphans, sizer, dispatcher, planner, checks, sweeper);
        arrivals = new Arrivals<>(table, server, starvation, dispatcher, checks, lifetimes, rechecks);
    }

    /** For a keyed pool that has changed this key's state itself. Needs the pool's lock. */
    public void reconcile() {
        lock.reconcile();
    }

    /** Needs the pool's lock. */
    public void updateGate() {
        reconciler.updateGate();
    }

    private void reconcileOwnParts() {
        reconciler.reconcile(clock.now());
    }

    private Outcomes<T> arrivals() {
        return arrivals;
    }
}
