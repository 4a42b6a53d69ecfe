package io.cpool.internal.slot;

/** One borrow of a slot. Its fields are open to code that has no stack left for a call. */
public final class Borrow<T> {
    public final Slot<T> slot;
    public final long ticket;

    public Borrow(Slot<T> slot, long ticket) {
        this.slot = slot;
        this.ticket = ticket;
    }
}
