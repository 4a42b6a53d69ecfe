package io.cpool.internal.engine;

import io.cpool.PoolException;
import io.cpool.internal.concurrent.Timers;
import io.cpool.internal.engine.AdapterCall.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Judges whether the pool serves, and answers the checks that wait for its server or for it to be warm. */
final class Health {
    private final Engine<?> pool;

    // Guarded by the pool's lock.
    private final List<Check> forAnswer = new ArrayList<>(0);
    private final List<Check> forWarmth = new ArrayList<>(0);

    private static final class Check {
        final CompletableFuture<@Nullable Void> result;
        final long since;

        @Nullable
        Future<?> timer;

        Check(CompletableFuture<@Nullable Void> result, long since) {
            this.result = result;
            this.since = since;
        }
    }

    Health(Engine<?> pool) {
        this.pool = pool;
    }

    /** Whether connects fail or hang, and the pool has no connection that it has reason to trust. */
    boolean isKnownDown(long now) {
        Server server = pool.server();
        long longAgo = now - server.slowCreateAfter();
        // The very first connect may simply be slow: there is nothing to compare it with.
        boolean hangs = server.hasEverConnected() && pool.calls().anyStartedBy(Kind.CREATE, longAgo);
        if (!hangs && server.failure() == null) {
            return false;
        }
        int size = pool.table().size();
        boolean probeMayAnswer = isProbing() && !pool.calls().anyStartedBy(Kind.PROBE, now - server.silentProbeAfter());
        // Queries that hang alone may be long ones. Beside a connect that hangs, they show a frozen server.
        boolean frozen = (hangs || server.lastCreateHung()) && pool.table().countLentBefore(longAgo + 1) == size;
        return size == 0 || frozen || (server.isInDoubt() && !probeMayAnswer);
    }

    /** A server that allows the pool fewer connections than its ceiling refuses connects while all is well. */
    private boolean lendsDespiteFailures(long now) {
        if (pool.server().failure() == null || pool.queue().isStarved() || isProbing()) {
            return false;
        }
        long since = Math.max(pool.server().failingSince(), now - pool.limits().connectionTimeout);
        return pool.table().list().stream()
                .anyMatch(slot -> Slot.isBorrowed(slot.word())
                        && slot.touchedAt() > since
                        && !pool.table().isSuspect(slot));
    }

    /** Whether no connection is likely to answer, so that all depends on a create. */
    private boolean hasNoProspect() {
        return !isProbing() && (pool.table().size() == 0 || pool.queue().isStarved());
    }

    private boolean isProbing() {
        return pool.calls().count(Kind.PROBE) > 0;
    }

    void tellWhenAnswered(CompletableFuture<@Nullable Void> result, long timeout) {
        add(forAnswer, result, timeout);
    }

    /** Completes the future when the pool has {@code minimumIdle} connections. */
    void tellWhenWarm(CompletableFuture<@Nullable Void> result, long timeout) {
        add(forWarmth, result, timeout);
    }

    private void add(List<Check> kind, CompletableFuture<@Nullable Void> result, long timeout) {
        Check check = new Check(result, pool.clock.now());
        pool.markUsed();
        if (pool.isClosed()) {
            end(check, pool.refusals().closed());
            return;
        }
        kind.add(check);
        check.timer = pool.lock.changeAfter(timeout, () -> {
            long now = pool.clock.now();
            Refusal refusal = pool.refusals().timedOut(check.since, now, null);
            boolean merelyBusy = forAnswer.contains(check)
                    && !pool.queue().isStarved()
                    && (refusal.reason() == PoolException.Reason.EXHAUSTED || lendsDespiteFailures(now));
            if (kind.remove(check)) { // Race: it may have ended while the timer waited for the lock.
                end(check, merelyBusy ? null : refusal);
            }
        });
    }

    boolean wantsAnswer() {
        return !forAnswer.isEmpty();
    }

    boolean wantsWarmth() {
        return !forWarmth.isEmpty();
    }

    /** A step of reconciling: ends the checks that the pool's state answers without a call to the server. */
    void settleChecks(long now, boolean anyIdle) {
        if (wantsAnswer()) {
            boolean busy = pool.ceiling().isReached() && !isProbing();
            if (busy && pool.queue().isStarved()) {
                endAll(forAnswer, pool.refusals().starved());
            } else if (busy || (anyIdle ? !pool.limits().probes : lendsDespiteFailures(now))) {
                serverAnswered();
            }
        }
        if (wantsWarmth() && pool.table().size() >= pool.limits().minimumIdle) {
            endAll(forWarmth, null);
        }
    }

    void serverAnswered() {
        endAll(forAnswer, null);
    }

    /** A check outlasts it if a connection may yet come back and answer, or an older connect may. */
    void createFailed(long startedAt) {
        if (wantsAnswer() && hasNoProspect() && !pool.calls().anyStartedBy(Kind.CREATE, startedAt - 1)) {
            endAll(forAnswer, pool.refusals().cannotConnect());
        }
    }

    /** After a failure that waiting will not cure. */
    void refusedForGood(Refusal refusal) {
        endAll(forWarmth, refusal);
        if (hasNoProspect()) {
            endAll(forAnswer, refusal);
        }
    }

    void refuseAllChecks(Refusal refusal) {
        endAll(forWarmth, refusal);
        endAll(forAnswer, refusal);
    }

    private void endAll(List<Check> kind, @Nullable Refusal refusal) {
        kind.forEach(check -> end(check, refusal));
        kind.clear();
    }

    private void end(Check check, @Nullable Refusal refusal) {
        Timers.cancel(check.timer);
        long waited = pool.clock.now() - check.since;
        pool.lock.onWorker(
                refusal == null
                        ? () -> check.result.complete(null)
                        : () -> check.result.completeExceptionally(refusal.toException(waited)));
    }
}
