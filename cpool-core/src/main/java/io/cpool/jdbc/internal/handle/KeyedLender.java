package io.cpool.jdbc.internal.handle;

import io.cpool.KeyedConnectionPool;
import io.cpool.internal.text.Texts;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a keyed borrow came from. The current key may have changed by the time that its handle needs the pool. */
record KeyedLender<K>(KeyedConnectionPool<K, Connection> pool, K key, Supplier<? extends @Nullable K> currentKey) {

    /** Refuses work for another key, as when open-in-view keeps a connection across a change of tenant. */
    void requireCurrent() throws SQLException {
        K current;
        try {
            current = currentKey.get();
        } catch (RuntimeException noKey) {
            return; // Many a holder of the tenant says so that the thread has none.
        }
        if (current != null && !current.equals(key)) {
            throw new SQLNonTransientException(
                    "This connection of pool '" + pool.name() + "' belongs to the key " + Texts.describeKey(key)
                            + ", but the thread's key is now " + Texts.describeKey(current)
                            + ". End the transaction or EntityManager that holds it before the key changes, and leave"
                            + " open-in-view off. For two keys at once, give each a KeyedDataSource with a fixed key",
                    "HY010");
        }
    }

    void rotate() {
        pool.rotate(key);
    }
}
