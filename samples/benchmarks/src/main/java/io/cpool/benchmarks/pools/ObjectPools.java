package io.cpool.benchmarks.pools;

import io.cpool.ConnectionFactory;
import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;

/** The contenders' generic pools, filled with plain objects, and the references. */
public final class ObjectPools {
    private ObjectPools() {}

    static Pool cpool(Setup setup) {
        var factory = new ConnectionFactory<Object>() {
            @Override
            public Object create() {
                return new Object();
            }

            @Override
            public boolean validate(Object connection) {
                return true;
            }

            @Override
            public void close(Object connection) {}
        };
        var pool = new ConnectionPool<>(
                factory, PoolPolicy.builder().maximumPoolSize(setup.size()).build());
        return new Pool() {
            @Override
            public Object borrow() {
                return pool.borrow();
            }

            @Override
            public void release(Object borrowed) {
                ((PoolEntry<?>) borrowed).close();
            }

            @Override
            public void timeOut(Duration timeout) {
                try {
                    pool.borrow(timeout).close();
                    throw new IllegalStateException("the pool had a connection to lend");
                } catch (PoolException e) {
                    if (e.reason() != PoolException.Reason.EXHAUSTED) {
                        throw e;
                    }
                }
            }

            @Override
            public void close() {
                pool.close();
            }
        };
    }

    static Pool commons(Setup setup) {
        var pool = new GenericObjectPool<>(new BasePooledObjectFactory<Object>() {
            @Override
            public Object create() {
                return new Object();
            }

            @Override
            public PooledObject<Object> wrap(Object resource) {
                return new DefaultPooledObject<>(resource);
            }
        });
        pool.setMaxTotal(setup.size());
        pool.setMaxIdle(setup.size());
        pool.setMaxWait(Setup.TIMEOUT);
        return new Pool() {
            @Override
            public Object borrow() throws Exception {
                return pool.borrowObject();
            }

            @Override
            public void release(Object borrowed) {
                pool.returnObject(borrowed);
            }

            @Override
            public void close() {
                pool.close();
            }
        };
    }

    static Pool semaphore(Setup setup) {
        var permits = new Semaphore(setup.size(), true);
        return new Pool() {
            @Override
            public Object borrow() throws InterruptedException, TimeoutException {
                if (!permits.tryAcquire(Setup.TIMEOUT.toNanos(), TimeUnit.NANOSECONDS)) {
                    throw new TimeoutException();
                }
                return this;
            }

            @Override
            public void release(Object borrowed) {
                permits.release();
            }

            @Override
            public void close() {}
        };
    }

    public static Pool none() {
        return new Pool() {
            @Override
            public Object borrow() {
                return this;
            }

            @Override
            public void release(Object borrowed) {}

            @Override
            public void close() {}
        };
    }
}
