package io.cpool.benchmarks.pools;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import stormpot.Allocator;
import stormpot.PoolTap;
import stormpot.Pooled;
import stormpot.Slot;
import stormpot.Timeout;

/** Stormpot, in a class of its own because JDK 17 cannot load it. In JDBC rows it lends the driver's bare connections. */
final class StormpotPool implements Pool {
    private static final Timeout TIMEOUT = new Timeout(Setup.TIMEOUT);

    private final stormpot.Pool<Pooled<Object>> pool;
    private final PoolTap<Pooled<Object>> tap;

    StormpotPool(Setup setup) {
        var allocator = new Allocator<Pooled<Object>>() {
            @Override
            public Pooled<Object> allocate(Slot slot) throws SQLException {
                return new Pooled<>(slot, setup.create());
            }

            @Override
            public void deallocate(Pooled<Object> pooled) throws SQLException {
                setup.destroy(pooled.object);
            }
        };
        pool = stormpot.Pool.from(allocator).setSize(setup.size()).build();
        tap = setup.virtual() ? pool.getVirtualThreadSafeTap() : pool.getThreadSafeTap();
    }

    @Override
    public Object borrow() throws InterruptedException {
        return Objects.requireNonNull(tap.claim(TIMEOUT), "timed out");
    }

    @Override
    public void release(Object borrowed) {
        ((Pooled<?>) borrowed).release();
    }

    @Override
    public Connection connection(Object borrowed) {
        return (Connection) ((Pooled<?>) borrowed).object;
    }

    @Override
    public void close() throws InterruptedException {
        pool.shutdown().await(TIMEOUT);
    }
}
