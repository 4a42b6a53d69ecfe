package io.cpool.internal.plan;

import static io.cpool.internal.adapter.CallKind.ABORT;
import static io.cpool.internal.adapter.CallKind.PROBE;

import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.adapter.Prober;
import io.cpool.internal.adapter.ServerStatus;
import io.cpool.internal.concurrent.Alarm;
import io.cpool.internal.queue.Waiter;
import io.cpool.internal.slot.Fitness;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.PoolState;
import org.jspecify.annotations.Nullable;

/** Decides how many idle connections to probe for those who wait, and when to give up on a probe. Needs the pool's lock. */
public final class ProbePlanner<T> {
    private static final int MOST_EXTRA_PROBES = 32;
    private final PoolState state;
    private final SlotTable<T> table;
    private final Fitness<T> fitness;
    private final Prober<T> prober;
    private final AdapterCalls calls;
    private final ServerStatus server;
    private final Alarm alarm;

    public ProbePlanner(
            PoolState state,
            SlotTable<T> table,
            Fitness<T> fitness,
            Prober<T> prober,
            AdapterCalls calls,
            ServerStatus server,
            Alarm alarm) {
        this.state = state;
        this.table = table;
        this.fitness = fitness;
        this.prober = prober;
        this.calls = calls;
        this.server = server;
        this.alarm = alarm;
    }

    /** Probes idle connections for the demand, and returns how much of it no probe is likely to meet. */
    int probeFor(int demand, @Nullable Waiter<T> first, boolean anyIdle, long now) {
        long slowAfter = server.slowProbeAfter();
        int slow = calls.countOlder(PROBE, slowAfter, now, alarm);
        // Nobody is made to wait for a recheck that may take a while.
        int notCountedOn = Math.max(slow, server.probesMayBeNoticeable() ? prober.rechecks() : 0);
        boolean hedging = server.isInDoubt() && (slow > 0 || (first != null && now - first.since() >= slowAfter));
        // Each slow probe earns another, so a pool of dead flows is searched in a few doublings.
        int wanted = demand + (hedging ? Math.min(slow, MOST_EXTRA_PROBES) : 0);
        if (anyIdle && state.limits().probes) {
            for (Slot<T> slot = table.firstIdle();
                    slot != null && calls.count(PROBE) - notCountedOn < wanted;
                    slot = table.nextIdle(slot)) {
                // Race: a slot that came back since the search needs no probe, and its releaser will dispatch it.
                long word = slot.word();
                if (!Slot.isReserved(word) && (first == null || fitness.needsProbe(slot, now)) && slot.claim(word)) {
                    prober.probe(slot, now, Prober.Purpose.DEMAND);
                    alarm.setFor(now + slowAfter, now);
                }
            }
        } else if (anyIdle && first == null) {
            return 0; // a pool that never probes has to take its idle connections on trust
        }
        return hedging ? demand : demand - (calls.count(PROBE) - notCountedOn);
    }

    /** Makes room for a create, one place at a time. */
    void abortSilentProbe(long now) {
        if (calls.count(ABORT) == 0 && calls.countOlder(PROBE, server.silentProbeAfter(), now, alarm) > 0) {
            calls.writeOffOldest(PROBE);
        }
    }
}
