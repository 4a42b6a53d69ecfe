package io.cpool.boot.registry;

import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionPool;
import io.cpool.PoolListener;
import io.cpool.PoolPolicy;
import io.cpool.PoolStats;
import java.time.Duration;

/** What plain and keyed pools have in common. Handles of the same pool are equal. It needs no Spring. */
public sealed interface PoolHandle {

    String name();

    PoolStats stats();

    PoolPolicy policy();

    /** Returns the ceiling on all of the pool's connections. */
    int maximum();

    /** Returns how many connections the whole pool keeps warm. */
    int minimum();

    void reconfigure(PoolPolicy policy);

    void rotate();

    void start();

    void suspend();

    void close(Duration timeout);

    void addListener(PoolListener listener);

    void removeListener(PoolListener listener);

    record Plain(ConnectionPool<?> pool) implements PoolHandle {
        @Override
        public String name() {
            return pool.name();
        }

        @Override
        public PoolStats stats() {
            return pool.stats();
        }

        @Override
        public PoolPolicy policy() {
            return pool.policy();
        }

        @Override
        public int maximum() {
            return pool.policy().maximumPoolSize();
        }

        @Override
        public int minimum() {
            return pool.policy().minimumIdle();
        }

        @Override
        public void reconfigure(PoolPolicy policy) {
            pool.reconfigure(policy);
        }

        @Override
        public void rotate() {
            pool.rotate();
        }

        @Override
        public void start() {
            pool.start();
        }

        @Override
        public void suspend() {
            pool.suspend();
        }

        @Override
        public void close(Duration timeout) {
            pool.close(timeout);
        }

        @Override
        public void addListener(PoolListener listener) {
            pool.addListener(listener);
        }

        @Override
        public void removeListener(PoolListener listener) {
            pool.removeListener(listener);
        }
    }

    record Keyed(KeyedConnectionPool<?, ?> pool) implements PoolHandle {
        @Override
        public String name() {
            return pool.name();
        }

        @Override
        public PoolStats stats() {
            return pool.stats();
        }

        @Override
        public PoolPolicy policy() {
            return pool.policy();
        }

        @Override
        public int maximum() {
            return pool.maximumTotal();
        }

        @Override
        public int minimum() {
            return (int) Math.min(maximum(), (long) pool.policy().minimumIdle() * pool.keyCount());
        }

        @Override
        public void reconfigure(PoolPolicy policy) {
            pool.reconfigure(policy);
        }

        @Override
        public void rotate() {
            pool.rotate();
        }

        @Override
        public void start() {
            pool.start();
        }

        @Override
        public void suspend() {
            pool.suspend();
        }

        @Override
        public void close(Duration timeout) {
            pool.close(timeout);
        }

        @Override
        public void addListener(PoolListener listener) {
            pool.addListener(listener);
        }

        @Override
        public void removeListener(PoolListener listener) {
            pool.removeListener(listener);
        }
    }
}
