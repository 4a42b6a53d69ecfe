package io.cpool.boot.internal.registry;

import io.cpool.ConnectionFactory;
import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionFactory;
import io.cpool.KeyedConnectionPool;
import java.util.List;

/**
 * A type of adapter bean, and the pool bean that it gets. The two have the same type parameters.
 *
 * @param factoryMethod the method of {@link PoolFactory} that builds the pool
 * @param example type arguments to show in an error
 */
record PoolKind(Class<?> adapter, Class<?> pool, String factoryMethod, String example) {
    static final PoolKind PLAIN = new PoolKind(ConnectionFactory.class, ConnectionPool.class, "pool", "Socket");
    static final PoolKind KEYED =
            new PoolKind(KeyedConnectionFactory.class, KeyedConnectionPool.class, "keyedPool", "String, Socket");
    static final List<PoolKind> ALL = List.of(PLAIN, KEYED);
}
