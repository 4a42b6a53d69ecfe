package io.cpool;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One connection that is kept fresh, for a worker that does one thing at a time. Call {@link #get()} before each piece
 * of work. Only {@link #close()} may come from another thread.
 *
 * <p>Of the policy, the timeouts, the lifetime and the bypass window apply, and any heartbeat but {@code NONE} probes in {@code get()}. The worker holds the
 * connection throughout, so it is never reset, probed or closed behind the worker's back.
 *
 * @param <T> the type of connection
 */
public final class SingleConnection<T> implements AutoCloseable {
    private final ConnectionPool<T> pool;
    private final AtomicReference<@Nullable PoolEntry<T>> held = new AtomicReference<>();
    private volatile boolean closed;

    /** Makes one with the default policy. It opens nothing yet. */
    public SingleConnection(ConnectionFactory<T> factory) {
        this(factory, PoolPolicy.defaults());
    }

    /** Makes one with this policy. It opens nothing yet. */
    public SingleConnection(ConnectionFactory<T> factory, PoolPolicy policy) {
        this(ConnectionPool.builder(factory), policy);
    }

    SingleConnection(ConnectionPool.Builder<T> builder, PoolPolicy policy) {
        pool = builder.policy(policy.toBuilder()
                        .maximumPoolSize(1)
                        .minimumIdle(0)
                        .maxUses(0)
                        .idleTimeout(Duration.ZERO)
                        .heartbeat(policy.heartbeat() == Heartbeat.NONE ? Heartbeat.NONE : Heartbeat.LAZY)
                        .leakTimeout(Duration.ZERO)
                        .build())
                .withoutReset()
                .build();
    }

    /**
     * Returns the connection: the same object each time, probed if it sat past the bypass window, and replaced if it
     * is dead or past its lifetime. While it {@linkplain ConnectionFactory#hasUnfinishedWork has unfinished work}, it
     * is neither probed nor replaced.
     *
     * @throws PoolException as {@link ConnectionPool#borrow()} does, and once if it broke with unfinished work
     */
    public T get() {
        PoolEntry<T> last = held.get();
        if (last != null && pool.factory().hasUnfinishedWork(last.slot.resource())) {
            if (!pool.factory().isBroken(last.slot.resource())) {
                return last.slot.resource();
            }
            drop();
            throw new PoolException(
                    PoolException.Reason.UNAVAILABLE,
                    "The " + last + " broke, and its unfinished work is lost. The next call opens another",
                    null);
        }
        release();
        PoolEntry<T> entry = pool.borrow();
        T connection = entry.slot.resource(); // Not an object for this one borrow, since it is to stay the same.
        held.set(entry);
        if (closed) { // Race: close() may have looked before the entry was there.
            release();
        }
        return connection;
    }

    /** Closes the connection because it is broken. The next {@link #get()} opens another. */
    public void drop() {
        PoolEntry<T> entry = held.getAndSet(null);
        if (entry != null) {
            entry.drop();
        } else {
            pool.rotate(); // a get() that failed leaves the connection in the pool
        }
    }

    /** Forgets the connection without closing it. See {@link ConnectionPool#abandon()}. */
    public void abandon() {
        pool.abandon();
        held.set(null);
    }

    /** Closes the connection for good. It may be repeated. */
    @Override
    public void close() {
        closed = true;
        release();
        pool.close();
    }

    private void release() {
        PoolEntry<T> entry = held.getAndSet(null);
        if (entry != null) {
            entry.close();
        }
    }
}
