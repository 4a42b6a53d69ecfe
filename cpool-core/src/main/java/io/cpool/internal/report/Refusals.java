package io.cpool.internal.report;

import static io.cpool.internal.adapter.CallKind.CLOSE;
import static io.cpool.internal.adapter.CallKind.CREATE;
import static io.cpool.internal.adapter.CallKind.PROBE;

import io.cpool.PoolException.Reason;
import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.adapter.Backoff;
import io.cpool.internal.adapter.CreateFailure;
import io.cpool.internal.adapter.ServerStatus;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.queue.Refusal;
import io.cpool.internal.queue.Starvation;
import io.cpool.internal.queue.WaitQueue;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.Sharing;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out why a borrow fails, and puts it in words. Needs the pool's lock. */
public final class Refusals {
    private static final String NO_ANSWER = "it is stuck connecting, and the server has not answered";
    private final String pool;
    private final Ceiling ceiling;
    private final SlotTable<?> table;
    private final Holders<?> holders;
    private final WaitQueue<?> queue;
    private final Starvation starvation;
    private final AdapterCalls calls;
    private final ServerStatus server;
    private final Backoff backoff;
    private final Sharing sharing;

    public Refusals(
            String pool,
            Ceiling ceiling,
            SlotTable<?> table,
            Holders<?> holders,
            WaitQueue<?> queue,
            Starvation starvation,
            AdapterCalls calls,
            ServerStatus server,
            Backoff backoff,
            Sharing sharing) {
        this.pool = pool;
        this.ceiling = ceiling;
        this.table = table;
        this.holders = holders;
        this.queue = queue;
        this.starvation = starvation;
        this.calls = calls;
        this.server = server;
        this.backoff = backoff;
        this.sharing = sharing;
    }

    public Refusal closed() {
        return refusal(Reason.CLOSED, "it is closed", null);
    }

    public Refusal interrupted() {
        return refusal(Reason.INTERRUPTED, "the thread was interrupted", null);
    }

    public Refusal queueFull(int maxWaiters) {
        String text = "the queue is full (maxWaiters is " + maxWaiters + ")";
        CreateFailure failure = backoff.failure();
        return failure == null
                ? refusal(Reason.QUEUE_FULL, text, null)
                : refusal(Reason.QUEUE_FULL, text + ", and it could not connect: " + failure.text(), failure.cause());
    }

    /** For a pool whose latest create has failed. */
    public Refusal cannotConnect() {
        CreateFailure failure = Objects.requireNonNull(backoff.failure());
        String longest = starvation.isStarved() ? holders.summary().longest() : "";
        return refusal(Reason.UNAVAILABLE, "it could not connect: " + failure.text() + longest, failure.cause());
    }

    /** For a pool that {@linkplain Health#isKnownDown is known to be down}. */
    public Refusal unavailable() {
        return backoff.failure() != null ? cannotConnect() : refusal(Reason.UNAVAILABLE, NO_ANSWER, null);
    }

    public Refusal noAdapter(CreateFailure failure) {
        return new Refusal(Reason.UNAVAILABLE, pool, "forKey failed: " + failure.text(), failure.cause(), true);
    }

    /** Judges a wait that began at {@code since} and has reached its deadline. */
    public Refusal timedOut(long since, long now, @Nullable Thread waiting) {
        Holders.Summary held = holders.summary();
        long muchOfTheWait = Math.min((now - since) / 2, server.slowCreateAfter());
        CreateFailure failure = backoff.failure();
        if (failure != null && !ceiling.isReached()) {
            long age = now - backoff.failedAt();
            return age < server.slowCreateAfter() || !calls.anyStartedBy(CREATE, now - muchOfTheWait)
                    ? cannotConnect()
                    : refusal(
                            Reason.UNAVAILABLE,
                            NO_ANSWER + ". An attempt " + age / Clock.MILLISECOND + " ms ago failed: " + failure.text(),
                            failure.cause());
        }
        // A busy pool opens and probes in passing too. Blame a call only if it took much of the wait.
        long longAgo = held.count() == 0 ? now : now - muchOfTheWait;
        String noAdapter = sharing.whyNoAdapter();
        String noPlace = sharing.whyNoPlace(now);
        if (noAdapter != null) {
            return refusal(Reason.UNAVAILABLE, noAdapter, null);
        } else if (calls.anyStartedBy(CREATE, longAgo)) {
            return refusal(Reason.UNAVAILABLE, NO_ANSWER, null);
        } else if (calls.anyStartedBy(PROBE, longAgo)) {
            return refusal(Reason.UNAVAILABLE, "it is stuck probing, and the server has not answered", null);
        } else if (table.size() == 0 && noPlace != null) {
            return refusal(Reason.EXHAUSTED, "it is busy: " + noPlace, null);
        } else if (table.size() == 0 || calls.anyStartedBy(CLOSE, longAgo)) {
            return refusal(Reason.UNAVAILABLE, "it is stuck in calls to the adapter that have not returned", null);
        }
        String nested = waiting != null && held.threads().contains(waiting)
                ? ". The waiting thread already holds a connection of this pool: this is a nested borrow"
                : "";
        String others = noPlace == null ? "" : ". It cannot open more: " + noPlace;
        return refusal(Reason.EXHAUSTED, "it is busy" + held.longest() + nested + others, null);
    }

    Refusal starved() {
        String text = "a borrow has timed out, and no connection has come back since it began";
        return refusal(Reason.EXHAUSTED, text + holders.summary().longest(), null);
    }

    private Refusal refusal(Reason reason, String text, @Nullable Throwable cause) {
        int total = table.size();
        int active = holders.count();
        String limit = ceiling.limit() < ceiling.maximum() ? ", limit=" + ceiling.limit() : "";
        String counts = " (total=" + total + ", active=" + active + ", idle=" + (total - active) + ", opening="
                + calls.count(CREATE) + ", waiting=" + queue.size() + limit + ", maximum=" + ceiling.maximum() + ")";
        return new Refusal(reason, pool, text + counts, cause);
    }
}
