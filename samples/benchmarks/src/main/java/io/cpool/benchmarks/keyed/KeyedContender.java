package io.cpool.benchmarks.keyed;

import io.cpool.ConnectionFactory;
import io.cpool.KeyedConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolPolicy;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.pool2.BaseKeyedPooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericKeyedObjectPool;
import org.apache.commons.pool2.impl.GenericKeyedObjectPoolConfig;
import org.jspecify.annotations.Nullable;

/** A keyed pool of plain objects, with 4 for each key. */
abstract class KeyedContender implements AutoCloseable {
    private static final int PER_KEY = 4;

    final LongAdder connects = new LongAdder();

    /** Keeps what is borrowed on the heap. */
    @Nullable
    Object escaped;

    /** Borrows and releases each of these keys in turn. Each pool has its own loop, so that the JIT sees only one. */
    abstract void cycle(String[] keys, int from, int count, long holdNanos) throws Exception;

    @Override
    public abstract void close();

    final Object connect(long nanos) {
        connects.increment();
        pause(nanos);
        return new Object();
    }

    static void pause(long nanos) {
        if (nanos > 0) {
            LockSupport.parkNanos(nanos);
        }
    }

    static KeyedContender cpool(int total, long connectNanos) {
        return new KeyedContender() {
            private final KeyedConnectionPool<String, Object> pool = KeyedConnectionPool.<String, Object>builder(
                            key -> new ConnectionFactory<>() {
                                @Override
                                public Object create() {
                                    return connect(connectNanos);
                                }

                                @Override
                                public boolean validate(Object connection) {
                                    return true;
                                }

                                @Override
                                public void close(Object connection) {}
                            })
                    // A pool rests for several windows at a time, which would make every key's next borrow a cold one.
                    .policy(PoolPolicy.builder()
                            .maximumPoolSize(PER_KEY)
                            .aliveBypassWindow(Duration.ofMinutes(10))
                            .build())
                    .maximumTotal(total)
                    .build();

            @Override
            void cycle(String[] keys, int from, int count, long holdNanos) {
                for (int i = from; i < from + count; i++) {
                    try (PoolEntry<Object> entry = pool.borrow(keys[i])) {
                        escaped = entry;
                        pause(holdNanos);
                    }
                }
            }

            @Override
            public void close() {
                pool.close();
            }
        };
    }

    static KeyedContender commons(int total, long connectNanos) {
        var config = new GenericKeyedObjectPoolConfig<Object>();
        config.setMaxTotalPerKey(PER_KEY);
        config.setMaxTotal(total);
        config.setMaxWait(Duration.ofSeconds(15));
        return new KeyedContender() {
            private final GenericKeyedObjectPool<String, Object> pool = new GenericKeyedObjectPool<>(
                    new BaseKeyedPooledObjectFactory<>() {
                        @Override
                        public Object create(String key) {
                            return connect(connectNanos);
                        }

                        @Override
                        public PooledObject<Object> wrap(Object connection) {
                            return new DefaultPooledObject<>(connection);
                        }
                    },
                    config);

            @Override
            void cycle(String[] keys, int from, int count, long holdNanos) throws Exception {
                for (int i = from; i < from + count; i++) {
                    Object connection = pool.borrowObject(keys[i]);
                    escaped = connection;
                    pause(holdNanos);
                    pool.returnObject(keys[i], connection);
                }
            }

            @Override
            public void close() {
                pool.close();
            }
        };
    }
}
