package io.cpool;

import io.cpool.internal.borrow.Returning;
import io.cpool.internal.slot.Slot;

/**
 * One borrow of one connection. Close it to give the connection back; any thread may.
 *
 * @param <T> the type of connection
 */
public final class PoolEntry<T> implements AutoCloseable {
    final Returning<T> returning;
    final Slot<T> slot;
    final long ticket;

    PoolEntry(Returning<T> returning, Slot<T> slot, long ticket) {
        this.returning = returning;
        this.slot = slot;
        this.ticket = ticket;
    }

    /**
     * Returns the connection. Do not keep it past the borrow.
     *
     * @throws IllegalStateException if the borrow has ended
     */
    public T resource() {
        if (!slot.isBorrowedWith(ticket)) {
            throw new IllegalStateException("This borrow of " + this + " has ended");
        }
        return slot.resource();
    }

    /** Releases the connection. Does nothing if the borrow has ended. */
    @Override
    public void close() {
        returning.release(slot, ticket);
    }

    /** Names the connection by its pool and id. */
    @Override
    public String toString() {
        return "connection " + slot.id() + " of pool '" + returning.poolName() + "'";
    }
}
