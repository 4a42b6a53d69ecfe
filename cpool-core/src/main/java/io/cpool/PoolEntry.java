package io.cpool;

import io.cpool.internal.engine.AsyncBorrow;
import io.cpool.internal.engine.Foundation;
import io.cpool.internal.engine.Returning;
import io.cpool.internal.engine.Slot;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One borrow of one connection. Close it to give the connection back; any thread may.
 *
 * @param <T> the type of connection
 */
public final class PoolEntry<T> implements AutoCloseable {
    final Slot<T> slot;
    private final Returning<T> returning;
    private final long ticket;

    /** What a {@link BorrowAware} connection gave for this borrow. Race: two threads may get one each, and both work. */
    private @Nullable T forThisBorrow;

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
    @SuppressWarnings("unchecked") // A connection is aware of the type that it is pooled as.
    public T resource() {
        if (!isOpen()) {
            throw new IllegalStateException("This borrow of " + this + " has ended");
        }
        if (!slot.isBorrowAware()) {
            return slot.resource();
        }
        T own = forThisBorrow;
        if (own == null) {
            own = ((BorrowAware<T>) slot.resource()).forBorrow(this);
            forThisBorrow = own;
        }
        return own;
    }

    /** Says whether the borrow still lasts. */
    public boolean isOpen() {
        return slot.isBorrowedWith(ticket);
    }

    /** Releases the connection. Does nothing if the borrow has ended. */
    @Override
    public void close() {
        returning.release(slot, ticket);
    }

    /** Retires a broken connection, and makes the others of its pool or key suspect. Does nothing if the borrow has ended. */
    public void drop() {
        returning.drop(slot, ticket);
    }

    /** Returns this entry, unless it is another pool's. */
    PoolEntry<T> requireFrom(Foundation pool, String name) {
        if (!returning.belongsTo(pool)) {
            throw new IllegalArgumentException("Pool '" + name + "' cannot take back " + this);
        }
        return this;
    }

    /** If the function throws, the connection is probed before its next borrow. */
    <R extends @Nullable Object, E extends Exception> R applyAndRelease(
            ConnectionPool.Function<? super T, ? extends R, E> function) throws E {
        R result;
        try {
            result = function.apply(resource());
        } catch (Throwable e) {
            try {
                returning.releaseAsSuspect(slot, ticket);
            } catch (Error another) {
                if (another != e) {
                    e.addSuppressed(another);
                }
            }
            throw e;
        }
        close();
        return result;
    }

    /** The same, for a borrow that is yet to be made. */
    static <T, R extends @Nullable Object> AsyncBorrow.Work<T, R> work(
            ConnectionPool.Function<? super T, ? extends R, ?> function) {
        Objects.requireNonNull(function, "function");
        return (returning, slot, ticket) -> new PoolEntry<>(returning, slot, ticket).applyAndRelease(function);
    }

    /** Names the connection by its pool and id. */
    @Override
    public String toString() {
        return "connection " + slot.id() + " of pool '" + returning.poolName() + "'";
    }
}
