package io.cpool.internal.call;

import io.cpool.internal.slot.Slot;

/** Hears, under the lock, what came of creates and probes. Each slot is claimed, and is now the listener's to pass on. */
public interface Outcomes<T> {

    /** A create that began in this generation has added the slot to the pool. */
    void opened(Slot<T> slot, long askedIn, long now);

    /** A probe that began in this generation has found the slot alive. */
    void answered(Slot<T> slot, long askedIn, long now);

    /** The failure is in {@link Backoff}. */
    void createFailed();
}
