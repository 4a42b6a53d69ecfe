package io.cpool.internal.housekeeping;

import io.cpool.internal.concurrent.Alarm;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;

/** All the timers that a running pool keeps. Needs the pool's lock. */
public final class Housekeeping<T> {
    private final Clock clock;
    private final SlotTable<T> table;
    private final Sweeper<T> sweeper;
    private final Lifetimes<T> lifetimes;
    private final Rechecks<T> rechecks;
    private final Alarm alarm;

    public Housekeeping(
            Clock clock,
            SlotTable<T> table,
            Sweeper<T> sweeper,
            Lifetimes<T> lifetimes,
            Rechecks<T> rechecks,
            Alarm alarm) {
        this.clock = clock;
        this.table = table;
        this.sweeper = sweeper;
        this.lifetimes = lifetimes;
        this.rechecks = rechecks;
        this.alarm = alarm;
    }

    /** Brings them in line with a new policy, or with a pool that has stopped or started running. */
    public void reschedule() {
        long now = clock.now();
        sweeper.reschedule(now);
        for (Slot<T> slot : table.list()) {
            lifetimes.track(slot, now);
            rechecks.setTimer(slot, now);
        }
        alarm.cancel();
    }
}
