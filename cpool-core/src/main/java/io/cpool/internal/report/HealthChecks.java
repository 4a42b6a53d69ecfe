package io.cpool.internal.report;

import io.cpool.PoolException;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.concurrent.Timers;
import io.cpool.internal.queue.Refusal;
import io.cpool.internal.state.PoolState;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Callers who wait for a fact and not for a connection: that the server answers, or that the pool is warm. Needs the pool's lock. */
public final class HealthChecks {
    private final PoolLock lock;
    private final Clock clock;
    private final PoolState state;
    private final Health<?> health;
    private final Refusals refusals;
    private final Set<Check> forAnswer = new HashSet<>();
    private final Set<Check> forWarmth = new HashSet<>();

    private static final class Check {
        final CompletableFuture<@Nullable Void> result = new CompletableFuture<>();
        final long since;

        @Nullable
        Future<?> timer;

        Check(long since) {
            this.since = since;
        }
    }

    public HealthChecks(PoolLock lock, Clock clock, PoolState state, Health<?> health, Refusals refusals) {
        this.lock = lock;
        this.clock = clock;
        this.state = state;
        this.health = health;
        this.refusals = refusals;
    }

    /** Completes when a probe or a create succeeds, or the pool proves merely busy. Takes the lock. */
    public CompletableFuture<@Nullable Void> whenAnswered(long timeout) {
        return add(forAnswer, timeout);
    }

    /** Completes when the pool has {@code minimumIdle} connections. Takes the lock. */
    public CompletableFuture<@Nullable Void> whenWarm(long timeout) {
        return add(forWarmth, timeout);
    }

    private CompletableFuture<@Nullable Void> add(Set<Check> kind, long timeout) {
        Check check = new Check(clock.now());
        lock.change(() -> {
            state.markUsed();
            kind.add(check);
            if (state.isClosed()) {
                end(check, kind, refusals.closed());
                return;
            }
            check.timer = lock.changeAfter(timeout, () -> {
                long now = clock.now();
                Refusal refusal = refusals.timedOut(check.since, now, null);
                boolean merelyBusy = forAnswer.contains(check)
                        && !health.isStarved()
                        && (refusal.reason() == PoolException.Reason.EXHAUSTED || health.lendsDespiteFailures(now));
                end(check, kind, merelyBusy ? null : refusal);
            });
        });
        return check.result;
    }

    /** Why the pool is down, if it knows that without asking the server. Takes the lock. */
    public Optional<String> knownProblem() {
        return lock.read(() -> health.isKnownDown(clock.now())
                ? Optional.of(refusals.unavailable().explanation())
                : Optional.empty());
    }

    public boolean wantAnswer() {
        return !forAnswer.isEmpty();
    }

    public boolean wantWarmth() {
        return !forWarmth.isEmpty();
    }

    /** Ends the checks that the pool's state answers without a call to the server. */
    public void settle(long now, boolean anyIdle) {
        if (wantAnswer()) {
            boolean busy = health.isFullAndNotProbing();
            if (busy && health.isStarved()) {
                endAll(forAnswer, refusals.starved());
            } else if (busy || (anyIdle ? !state.limits().probes : health.lendsDespiteFailures(now))) {
                serverAnswered();
            }
        }
        if (wantWarmth() && health.isWarm()) {
            endAll(forWarmth, null);
        }
    }

    public void serverAnswered() {
        endAll(forAnswer, null);
    }

    /** A check outlasts it if a connection may yet come back and answer, or an older connect may. */
    public void createFailed(long startedAt) {
        if (wantAnswer() && health.hasNoProspect() && !health.isConnectingSinceBefore(startedAt)) {
            endAll(forAnswer, refusals.cannotConnect());
        }
    }

    /** After a failure that waiting will not cure. */
    public void permanentFailure(Refusal refusal) {
        endAll(forWarmth, refusal);
        if (health.hasNoProspect()) {
            endAll(forAnswer, refusal);
        }
    }

    public void refuseAll(Refusal refusal) {
        endAll(forWarmth, refusal);
        endAll(forAnswer, refusal);
    }

    private void endAll(Set<Check> kind, @Nullable Refusal refusal) {
        if (!kind.isEmpty()) {
            List.copyOf(kind).forEach(check -> end(check, kind, refusal));
        }
    }

    private void end(Check check, Set<Check> kind, @Nullable Refusal refusal) {
        if (kind.remove(check)) {
            Timers.cancel(check.timer);
            long waited = clock.now() - check.since;
            lock.onWorker(
                    refusal == null
                            ? () -> check.result.complete(null)
                            : () -> check.result.completeExceptionally(refusal.toException(waited)));
        }
    }
}
