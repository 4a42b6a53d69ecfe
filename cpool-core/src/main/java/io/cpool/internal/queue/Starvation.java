package io.cpool.internal.queue;

import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.adapter.CallKind;
import io.cpool.internal.slot.SlotTable;

/** Whether a borrow has timed out with no return during its wait, and nothing has come back since. Needs the pool's lock. */
public final class Starvation {
    private final Gate gate;
    private final SlotTable<?> table;
    private final AdapterCalls calls;
    private boolean starved;
    private long returnedAt = Long.MIN_VALUE;

    public Starvation(Gate gate, SlotTable<?> table, AdapterCalls calls) {
        this.gate = gate;
        this.table = table;
        this.calls = calls;
    }

    public boolean isStarved() {
        return starved;
    }

    public void timedOut(Waiter<?> waiter) {
        starved |=
                gate.knowsNothingIsIdle() && table.size() > calls.count(CallKind.PROBE) && returnedAt < waiter.since();
    }

    public void returned(long now) {
        returnedAt = now;
        starved = false;
    }

    public long returnedAt() {
        return returnedAt;
    }

    public void end() {
        starved = false;
    }
}
