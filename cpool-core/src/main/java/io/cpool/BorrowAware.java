package io.cpool;

/**
 * A connection that gives each borrower an object of its own. That object can give the connection back when it is closed,
 * and refuse to work once the borrow has ended. The adapter's methods still get the connection itself.
 *
 * @param <T> the type that the pool holds
 */
public interface BorrowAware<T> {

    /** Returns what {@link PoolEntry#resource()} is to return during this borrow. It must be local and cheap. */
    T forBorrow(PoolEntry<T> entry);
}
