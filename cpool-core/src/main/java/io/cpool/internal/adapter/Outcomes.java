package io.cpool.internal.adapter;

import io.cpool.internal.slot.Slot;

/** Hears, under the lock, what came of creates and probes. Each slot is claimed, and is now the listener's to pass on. */
public interface Outcomes<T> {

    /** A create that began in this generation has added the slot to the pool. */
    void opened(Slot<T> slot, long generationAtStart, long now);

    /** A probe that began in this generation has found the slot alive. */
    void provedAlive(Slot<T> slot, long generationAtStart, long now);

    /** The failure is in {@link Backoff}. */
    void createFailed(long startedAt);
}
