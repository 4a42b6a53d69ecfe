package io.cpool.internal.report;

import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.adapter.Backoff;
import io.cpool.internal.adapter.CallKind;
import io.cpool.internal.adapter.ServerStatus;
import io.cpool.internal.queue.Starvation;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.PoolState;

/** The facts about a pool that its health is judged by. Needs the pool's lock. */
public final class Health<T> {
    private final PoolState state;
    private final Ceiling ceiling;
    private final SlotTable<T> table;
    private final Starvation starvation;
    private final AdapterCalls calls;
    private final Backoff backoff;
    private final ServerStatus server;

    public Health(
            PoolState state,
            Ceiling ceiling,
            SlotTable<T> table,
            Starvation starvation,
            AdapterCalls calls,
            Backoff backoff,
            ServerStatus server) {
        this.state = state;
        this.ceiling = ceiling;
        this.table = table;
        this.starvation = starvation;
        this.calls = calls;
        this.backoff = backoff;
        this.server = server;
    }

    boolean isStarved() {
        return starvation.isStarved();
    }

    boolean isWarm() {
        return table.size() >= state.limits().minimumIdle;
    }

    boolean isFullAndNotProbing() {
        return ceiling.isReached() && !isProbing();
    }

    /** Whether no connection is likely to answer, so that all depends on a create. */
    boolean hasNoProspect() {
        return !isProbing() && (table.size() == 0 || isStarved());
    }

    /** A server that allows the pool fewer connections than its ceiling refuses connects while all is well. */
    boolean lendsDespiteFailures(long now) {
        if (backoff.failure() == null || isStarved() || isProbing()) {
            return false;
        }
        long since = Math.max(backoff.failingSince(), now - state.limits().connectionTimeout);
        return table.list().stream()
                .anyMatch(slot -> Slot.isBorrowed(slot.word()) && slot.touchedAt() > since && !table.isSuspect(slot));
    }

    public boolean hasFailedToConnect() {
        return backoff.failure() != null;
    }

    public boolean lastConnectHung() {
        return server.lastCreateHung();
    }

    /** Whether the server has answered the last connect, if only with a refusal. */
    public boolean lastConnectWasAnswered() {
        return !lastConnectHung() && (server.hasEverConnected() || hasFailedToConnect());
    }

    /** Whether connects fail or hang, and the pool has no connection that it has reason to trust. */
    public boolean isKnownDown(long now) {
        long longAgo = now - server.slowCreateAfter();
        // The very first connect may simply be slow: there is nothing to compare it with.
        boolean hangs = server.hasEverConnected() && calls.anyStartedBy(CallKind.CREATE, longAgo);
        if (!hangs && !hasFailedToConnect()) {
            return false;
        }
        boolean probeMayAnswer = isProbing() && !calls.anyStartedBy(CallKind.PROBE, now - server.silentProbeAfter());
        // Queries that hang alone may be long ones. Beside a connect that hangs, they show a frozen server.
        boolean frozen = (hangs || server.lastCreateHung()) && table.countLentBefore(longAgo + 1) == table.size();
        return table.size() == 0 || frozen || (server.isInDoubt() && !probeMayAnswer);
    }

    /** Whether a connect that began before this time is still within its limit. */
    boolean isConnectingSinceBefore(long time) {
        return calls.anyStartedBy(CallKind.CREATE, time - 1);
    }

    private boolean isProbing() {
        return calls.count(CallKind.PROBE) > 0;
    }
}
