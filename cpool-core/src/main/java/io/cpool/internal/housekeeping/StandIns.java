package io.cpool.internal.housekeeping;

import io.cpool.internal.adapter.Prober;
import io.cpool.internal.adapter.ServerStatus;
import io.cpool.internal.plan.OpenPlanner;
import io.cpool.internal.slot.Fitness;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.PoolState;
import java.util.List;

/** Readies another connection for borrowers to use while a busy one is rechecked. Needs the pool's lock. */
public final class StandIns<T> {
    /** In a larger pool, some other connection is always about to come back. */
    private static final int SMALL_POOL = 64;

    private final PoolState state;
    private final SlotTable<T> table;
    private final Fitness<T> fitness;
    private final Prober<T> prober;
    private final OpenPlanner opens;
    private final ServerStatus server;

    public StandIns(
            PoolState state,
            SlotTable<T> table,
            Fitness<T> fitness,
            Prober<T> prober,
            OpenPlanner opens,
            ServerStatus server) {
        this.state = state;
        this.table = table;
        this.fitness = fitness;
        this.prober = prober;
        this.opens = opens;
        this.server = server;
    }

    /** Starts to probe or open one. Returns false if none is needed, there is one, or there can be none. */
    boolean prepareOneFor(Slot<T> busy, long now) {
        if (!server.probesAreNoticeable() || state.isSuspended() || table.size() > SMALL_POOL) {
            return false;
        }
        List<Slot<T>> idle = table.list().stream()
                .filter(slot -> slot != busy && Slot.isIdle(slot.word()) && !Slot.isReserved(slot.word()))
                .toList();
        if (idle.stream().anyMatch(slot -> !fitness.needsProbe(slot, now))) {
            return false;
        } else if (!idle.isEmpty() && idle.get(0).claim(idle.get(0).word())) {
            prober.probe(idle.get(0), now, Prober.Purpose.DEMAND);
            return true;
        }
        return opens.openIfQuiet(now);
    }
}
