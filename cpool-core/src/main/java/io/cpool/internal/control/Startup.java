package io.cpool.internal.control;

import io.cpool.PoolException;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.housekeeping.Housekeeping;
import io.cpool.internal.report.HealthChecks;
import io.cpool.internal.report.Refusals;
import io.cpool.internal.slot.Fitness;
import io.cpool.internal.state.PoolState;
import java.util.Objects;
import java.util.concurrent.ExecutionException;

/** Starts, warms and suspends a pool. Each method takes the lock. */
public final class Startup {
    private final PoolLock lock;
    private final Clock clock;
    private final PoolState state;
    private final Fitness<?> fitness;
    private final Housekeeping<?> housekeeping;
    private final HealthChecks checks;
    private final Refusals refusals;
    private final PendingAdapterCalls pendingCalls;

    public Startup(
            PoolLock lock,
            Clock clock,
            PoolState state,
            Fitness<?> fitness,
            Housekeeping<?> housekeeping,
            HealthChecks checks,
            Refusals refusals,
            PendingAdapterCalls pendingCalls) {
        this.lock = lock;
        this.clock = clock;
        this.state = state;
        this.fitness = fitness;
        this.housekeeping = housekeeping;
        this.checks = checks;
        this.refusals = refusals;
        this.pendingCalls = pendingCalls;
    }

    public void start() {
        lock.change(() -> {
            state.markUsed();
            if (state.isSuspended()) {
                state.resume();
                housekeeping.reschedule();
            }
        });
    }

    public void startAndAwaitWarmth() {
        long since = clock.now();
        start();
        try {
            checks.whenWarm(state.limits().connectionTimeout).get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw lock.read(refusals::interrupted).toException(clock.now() - since);
        } catch (ExecutionException e) {
            // Made on a worker, for this caller alone: give it the caller's stack.
            throw (PoolException) Objects.requireNonNull(e.getCause()).fillInStackTrace();
        }
    }

    public void suspend() {
        beginSuspension();
        pendingCalls.await();
    }

    public void beginSuspension() {
        lock.change(() -> {
            state.suspend();
            fitness.suspended();
            housekeeping.reschedule();
        });
    }
}
