package io.cpool.internal.sizing;

import io.cpool.internal.queue.Gate;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.Ceiling;
import java.util.List;

/**
 * Keeps the connections above the working limit open but unlent, so that moving the limit costs no connects. Needs the
 * pool's lock.
 */
public final class Reserve<T> {
    private final Ceiling ceiling;
    private final SlotTable<T> table;
    private final Gate gate;

    public Reserve(Ceiling ceiling, SlotTable<T> table, Gate gate) {
        this.ceiling = ceiling;
        this.table = table;
        this.gate = gate;
    }

    /** The highest idle slots go first and come back last, so the same ones stay unused until they idle out. */
    void limitTo(int limit) {
        if (limit != ceiling.limit()) {
            ceiling.limitTo(limit);
            // The dispatcher sets aside the rest as they come back.
            List<Slot<T>> slots = table.list();
            for (int i = slots.size() - 1; i >= 0 && ceiling.isOverLimit(); i--) {
                long word = slots.get(i).word();
                if (Slot.isIdle(word)) {
                    table.setAside(slots.get(i), word);
                }
            }
        }
        if (ceiling.wantsReserve()) {
            for (Slot<T> slot : table.list()) {
                if (Slot.isReserved(slot.word()) && ceiling.wantsReserve()) {
                    table.reinstate(slot);
                }
            }
            gate.somethingMayBeIdle();
        }
    }
}
