package io.cpool.jdbc.internal.handle;

import io.cpool.KeyedConnectionPool;
import io.cpool.PoolEntry;
import java.sql.Connection;

/** Where a keyed borrow came from. The current key may have changed by the time that its handle needs the pool. */
record KeyedLender<K>(KeyedConnectionPool<K, Connection> pool, K key) {

    void rotate() {
        pool.rotate(key);
    }

    void drop(PoolEntry<Connection> entry) {
        pool.drop(entry);
    }
}
