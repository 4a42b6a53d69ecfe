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
    private final Engine<?> engine;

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

    Health(Engine<?> engine) {
        this.engine = engine;
    }

    /** Whether connects fail or hang, and the pool has no connection that it has reason to trust. */
    boolean isKnownDown(long now) {
        Server server = engine.server();
        long longAgo = now - server.slowCreateAfter();
        // The very first connect may simply be slow: there is nothing to compare it with.
        boolean hangs = server.hasEverConnected() && engine.calls().anyStartedBy(Kind.CREATE, longAgo);
        if (!hangs && server.failure() == null) {
            return false;
        }
        int size = engine.table().size();
        boolean probeMayAnswer =
                isProbing() && !engine.calls().anyStartedBy(Kind.PROBE, now - server.silentProbeAfter());
        // Queries that hang alone may be long ones. Beside a connect that hangs, they show a frozen server.
        boolean frozen = (hangs || server.lastCreateHung()) && engine.table().countLentBefore(longAgo + 1) == size;
        return size == 0 || frozen || (server.isInDoubt() && !probeMayAnswer);
    }

    /** A server that allows the pool fewer connections than its ceiling refuses connects while all is well. */
    private boolean lendsDespiteFailures(long now) {
        if (engine.server().failure() == null || engine.queue().isStarved() || isProbing()) {
            return false;
        }
        long since = Math.max(engine.server().failingSince(), now - engine.limits().connectionTimeout);
        return engine.table().list().stream()
                .anyMatch(slot -> Slot.isBorrowed(slot.word())
                        && slot.touchedAt() > since
                        && !engine.table().isSuspect(slot));
    }

    /** Whether no connection is likely to answer, so that all depends on a create. */
    private boolean hasNoProspect() {
        return !isProbing() && (engine.table().size() == 0 || engine.queue().isStarved());
    }

    private boolean isProbing() {
        return engine.calls().count(Kind.PROBE) > 0;
    }

    void tellWhenAnswered(CompletableFuture<@Nullable Void> result, long timeout) {
        add(forAnswer, result, timeout);
    }

    /** Completes the future when the pool has {@code minimumIdle} connections. */
    void tellWhenWarm(CompletableFuture<@Nullable Void> result, long timeout) {
        add(forWarmth, result, timeout);
    }

    private void add(List<Check> kind, CompletableFuture<@Nullable Void> result, long timeout) {
        Check check = new Check(result, engine.clock.now());
        engine.markUsed();
        if (engine.isClosed()) {
            end(check, engine.refusals().closed());
            return;
        }
        kind.add(check);
        check.timer = engine.lock.changeAfter(timeout, () -> {
            long now = engine.clock.now();
            Refusal refusal = engine.refusals().timedOut(check.since, now, null);
            boolean merelyBusy = forAnswer.contains(check)
                    && !engine.queue().isStarved()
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
            boolean busy = engine.ceiling().isReached() && !isProbing();
            if (busy && engine.queue().isStarved()) {
                endAll(forAnswer, engine.refusals().starved());
            } else if (busy || (anyIdle ? !engine.limits().probes : lendsDespiteFailures(now))) {
                serverAnswered();
            }
        }
        if (wantsWarmth() && engine.table().size() >= engine.limits().minimumIdle) {
            endAll(forWarmth, null);
        }
    }

    void serverAnswered() {
        endAll(forAnswer, null);
    }

    /** A check outlasts it if a connection may yet come back and answer, or an older connect may. */
    void createFailed(long startedAt) {
        if (wantsAnswer() && hasNoProspect() && !engine.calls().anyStartedBy(Kind.CREATE, startedAt - 1)) {
            endAll(forAnswer, engine.refusals().cannotConnect());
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
        long waited = engine.clock.now() - check.since;
        engine.lock.onWorker(
                refusal == null
                        ? () -> check.result.complete(null)
                        : () -> check.result.completeExceptionally(refusal.toException(waited)));
    }
}
