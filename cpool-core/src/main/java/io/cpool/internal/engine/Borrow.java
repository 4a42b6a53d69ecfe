package io.cpool.internal.engine;

/** One borrow of a slot. Its fields are open to code that has no stack left for a call. */
public final class Borrow<T> {
    public final Slot<T> slot;
    public final long ticket;

    Borrow(Slot<T> slot, long ticket) {
        this.slot = slot;
        this.ticket = ticket;
    }

    /** Makes what the caller gets of a borrow. */
    @FunctionalInterface
    public interface Wrapper<T, E> {
        E wrap(Returning<T> returning, Slot<T> slot, long ticket);
    }

    /** The wrapper for a caller that wants the borrow itself. */
    public static <T> Borrow<T> of(Returning<T> returning, Slot<T> slot, long ticket) {
        return new Borrow<>(slot, ticket);
    }
}
