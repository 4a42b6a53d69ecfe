package io.cpool.internal.adapter;

import io.cpool.ConnectionFactory;
import io.cpool.ConnectionInfo;
import io.cpool.RetireReason;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.observe.Events;
import io.cpool.internal.slot.IdleTime;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.PoolState;
import io.cpool.internal.text.Texts;
import java.util.function.Supplier;

/** Probes connections in the background, and has those closed that are dead or silent. Needs the pool's lock. */
public final class Prober<T> {
    /** Why a connection is probed. */
    public enum Purpose {
        /** Somebody needs it. Only this renews the bypass window, or light traffic would prefer each spare in turn. */
        DEMAND,
        KEEPALIVE,
        RECHECK
    }

    private final ConnectionFactory<T> adapter;
    private final AdapterCalls calls;
    private final PoolState state;
    private final SlotTable<T> table;
    private final IdleTime idleTime;
    private final Closer<T> closer;
    private final ServerStatus server;
    private final Supplier<Outcomes<T>> outcomes;
    private final PoolLock lock;
    private final Events events;
    private int rechecks;

    public Prober(
            ConnectionFactory<T> adapter,
            AdapterCalls calls,
            PoolState state,
            SlotTable<T> table,
            IdleTime idleTime,
            Closer<T> closer,
            ServerStatus server,
            Supplier<Outcomes<T>> outcomes,
            PoolLock lock,
            Events events) {
        this.adapter = adapter;
        this.calls = calls;
        this.state = state;
        this.table = table;
        this.idleTime = idleTime;
        this.closer = closer;
        this.server = server;
        this.outcomes = outcomes;
        this.lock = lock;
        this.events = events;
    }

    /** Probes a claimed slot. */
    public void probe(Slot<T> slot, long now, Purpose purpose) {
        if (purpose == Purpose.RECHECK) {
            rechecks++;
        } else {
            server.doubt();
        }
        idleTime.of(slot, now); // fixes it before the probe touches the slot
        calls.start(new Probe(slot, now, purpose), state.limits().validationTimeout);
    }

    /** How many of the probes in flight are rechecks. */
    public int rechecks() {
        return rechecks;
    }

    private final class Probe extends AdapterCall {
        private final Slot<T> slot;
        private final Purpose purpose;
        private final long generationAtStart = table.generation();
        private boolean alive;

        Probe(Slot<T> slot, long now, Purpose purpose) {
            super(CallKind.PROBE, slot.id(), now);
            this.slot = slot;
            this.purpose = purpose;
        }

        @Override
        ConnectionInfo describe(long now) {
            return slot.describe(ConnectionInfo.State.PROBING, now, null);
        }

        @Override
        void perform() {
            String problem = "validate returned false";
            try {
                alive = adapter.validate(slot.resource());
            } catch (Throwable e) {
                problem = Texts.describe(e);
            }
            if (!alive && !wasInterrupted()) {
                events.probeFailed(id, problem);
            }
        }

        @Override
        void noLongerAwaited() {
            if (purpose == Purpose.RECHECK) {
                rechecks--;
            }
        }

        @Override
        void finished(long now, boolean writtenOff) {
            if (alive) {
                server.probeTook(now - startedAt);
            }
            if (writtenOff) {
                return; // the connection was aborted
            }
            if (alive) {
                if (purpose == Purpose.DEMAND) {
                    slot.touch(now);
                }
                outcomes.get().provedAlive(slot, generationAtStart, now);
            } else {
                closer.retire(slot, RetireReason.DEAD);
            }
        }

        @Override
        void timedOut(long now) {
            lock.log(() -> events.probeFailed(id, "no answer in time"));
            closer.abort(slot, RetireReason.UNRESPONSIVE);
        }
    }
}
