package io.cpool.internal.adapter;

import io.cpool.ConnectionFactory;
import io.cpool.ConnectionInfo;
import io.cpool.RetireReason;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.observe.Events;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.PoolState;
import java.util.Set;

/** Takes connections out of the pool, and closes them in the background. Needs the pool's lock. */
public final class Closer<T> {
    /** An abort that follows a silent probe often hangs with it. Recovery cannot wait for that. */
    private static final long ABORT_LIMIT = 250 * Clock.MILLISECOND;

    private static final Set<RetireReason> BROKEN =
            Set.of(RetireReason.DEAD, RetireReason.DROPPED, RetireReason.RESET_FAILED, RetireReason.UNRESPONSIVE);
    private final ConnectionFactory<T> adapter;
    private final AdapterCalls calls;
    private final PoolState state;
    private final SlotTable<T> table;
    private final ServerStatus server;
    private final Clock clock;
    private final Events events;
    private long retired;

    public Closer(
            ConnectionFactory<T> adapter,
            AdapterCalls calls,
            PoolState state,
            SlotTable<T> table,
            ServerStatus server,
            Clock clock,
            Events events) {
        this.adapter = adapter;
        this.calls = calls;
        this.state = state;
        this.table = table;
        this.server = server;
        this.clock = clock;
        this.events = events;
    }

    /** Closes a slot that nobody holds. */
    public void retire(Slot<T> slot, RetireReason reason) {
        end(slot, reason, CallKind.CLOSE, state.limits().validationTimeout);
    }

    /** Retires a slot now if it is idle, or else when its borrower or its probe is done with it. */
    public void retireWhenFree(Slot<T> slot, RetireReason reason) {
        // Race: mark first. A holder's return then either fails and comes to the lock, or has already made it idle.
        slot.markToRetire(reason);
        if (slot.claim(slot.word())) {
            retire(slot, reason);
        }
    }

    public void retireAllWhenFree(RetireReason reason) {
        table.list().forEach(slot -> retireWhenFree(slot, reason));
    }

    /** Aborts a slot that another thread may be using. */
    public void abort(Slot<T> slot, RetireReason reason) {
        long limit = state.limits().validationTimeout;
        end(slot, reason, CallKind.ABORT, reason == RetireReason.UNRESPONSIVE ? Math.min(ABORT_LIMIT, limit) : limit);
    }

    public long retiredSoFar() {
        return retired;
    }

    private void end(Slot<T> slot, RetireReason reason, CallKind how, long limit) {
        if (BROKEN.contains(reason)) { // what broke one may have broken them all
            server.doubt();
            if (state.limits().probesOnBorrow) {
                table.suspectAll();
            }
        }
        slot.claimByForce();
        table.remove(slot);
        retired++;
        calls.start(new Close(how, slot, reason, clock.now()), limit);
    }

    private final class Close extends AdapterCall {
        private final Slot<T> slot;
        private final RetireReason reason;

        Close(CallKind how, Slot<T> slot, RetireReason reason, long now) {
            super(how, slot.id(), now);
            this.slot = slot;
            this.reason = reason;
        }

        @Override
        ConnectionInfo describe(long now) {
            return slot.describe(ConnectionInfo.State.CLOSING, now, null);
        }

        @Override
        void perform() {
            try {
                events.retired(id, reason, startedAt - slot.times().createdAt(), Slot.borrows(slot.word()));
            } finally {
                callAdapter();
            }
        }

        private void callAdapter() {
            try {
                if (kind == CallKind.ABORT) {
                    adapter.abort(slot.resource());
                } else {
                    adapter.close(slot.resource());
                }
            } catch (Throwable e) {
                events.adapterThrew(kind.method, id, e);
            }
        }
    }
}
