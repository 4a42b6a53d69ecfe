package io.cpool.internal.engine;

import io.cpool.PoolException.Reason;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.engine.AdapterCall.Kind;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out why a borrow fails, and puts it in words. */
final class Refusals {
    private static final String NO_ANSWER = "it is stuck connecting, and the server has not answered";

    private final Engine<?> engine;

    Refusals(Engine<?> engine) {
        this.engine = engine;
    }

    Refusal closed() {
        return refusal(Reason.CLOSED, "it is closed", null);
    }

    Refusal interrupted() {
        return refusal(Reason.INTERRUPTED, "the thread was interrupted", null);
    }

    Refusal queueFull(int maxWaiters) {
        String text = "the queue is full (maxWaiters is " + maxWaiters + ")";
        CreateFailure failure = engine.server().failure();
        return failure == null
                ? refusal(Reason.QUEUE_FULL, text, null)
                : refusal(Reason.QUEUE_FULL, text + ", and it could not connect: " + failure.text(), failure.cause());
    }

    /** For a pool whose latest create has failed. */
    Refusal cannotConnect() {
        CreateFailure failure = Objects.requireNonNull(engine.server().failure());
        return refusal(Reason.UNAVAILABLE, "it could not connect: " + failure.text(), failure.cause())
                .blaming(engine.queue().isStarved() ? engine.diagnosis : null);
    }

    /** For a pool that {@linkplain Health#isKnownDown is known to be down}. */
    Refusal unavailable() {
        return engine.server().failure() != null ? cannotConnect() : refusal(Reason.UNAVAILABLE, NO_ANSWER, null);
    }

    Refusal noAdapter(CreateFailure failure) {
        String text = "forKey failed: " + failure.text();
        return new Refusal(Reason.UNAVAILABLE, engine.events.poolName(), text, failure.cause(), true);
    }

    Refusal starved() {
        String text = "a borrow has timed out, and no connection has come back since it began";
        return refusal(Reason.EXHAUSTED, text, null).blaming(engine.diagnosis);
    }

    /** Judges a wait that began at {@code since} and has reached its deadline. */
    Refusal timedOut(long since, long now, @Nullable Thread waiting) {
        Server server = engine.server();
        AdapterCalls calls = engine.calls();
        Holders.Summary held = engine.holders().summary();
        long muchOfTheWait = Math.min((now - since) / 2, server.slowCreateAfter());
        CreateFailure failure = server.failure();
        if (failure != null && !engine.ceiling().isReached()) {
            long age = now - server.failedAt();
            return age < server.slowCreateAfter() || !calls.anyStartedBy(Kind.CREATE, now - muchOfTheWait)
                    ? cannotConnect()
                    : refusal(
                            Reason.UNAVAILABLE,
                            NO_ANSWER + ". An attempt " + age / Clock.MILLISECOND + " ms ago failed: " + failure.text(),
                            failure.cause());
        }
        // A busy pool opens and probes in passing too. Blame a call only if it took much of the wait.
        long longAgo = held.count() == 0 ? now : now - muchOfTheWait;
        String noAdapter = engine.sharing.whyNoAdapter();
        String noPlace = engine.sharing.whyNoPlace(now);
        boolean empty = engine.table().size() == 0;
        if (noAdapter != null) {
            return refusal(Reason.UNAVAILABLE, noAdapter, null);
        } else if (calls.anyStartedBy(Kind.CREATE, longAgo)) {
            return refusal(Reason.UNAVAILABLE, NO_ANSWER, null);
        } else if (calls.anyStartedBy(Kind.PROBE, longAgo)) {
            return refusal(Reason.UNAVAILABLE, "it is stuck probing, and the server has not answered", null);
        } else if (empty && noPlace != null) {
            return refusal(Reason.EXHAUSTED, "it is busy: " + noPlace, null).blaming(engine.sharing.diagnosis());
        } else if (empty || calls.anyStartedBy(Kind.CLOSE, longAgo)) {
            return refusal(Reason.UNAVAILABLE, "it is stuck in calls to the adapter that have not returned", null);
        }
        String nested = waiting != null && held.threads().contains(waiting)
                ? ". The waiting thread already holds a connection of this pool: this is a nested borrow, unless it has leaked that one"
                : "";
        String others = noPlace == null ? "" : ". It cannot open more: " + noPlace;
        return refusal(Reason.EXHAUSTED, "it is busy" + nested + others, null)
                .blaming(noPlace == null ? engine.diagnosis : engine.sharing.diagnosis());
    }

    private Refusal refusal(Reason reason, String text, @Nullable Throwable cause) {
        Ceiling ceiling = engine.ceiling();
        int total = engine.table().size();
        int active = engine.holders().count();
        String limit = ceiling.limit() < ceiling.maximum() ? ", limit=" + ceiling.limit() : "";
        String counts = " (total=" + total + ", active=" + active + ", idle=" + (total - active) + ", opening="
                + engine.calls().count(Kind.CREATE) + ", waiting="
                + engine.queue().size() + limit + ", maximum="
                + ceiling.maximum() + ")";
        return new Refusal(reason, engine.events.poolName(), text + counts, cause, false);
    }
}
