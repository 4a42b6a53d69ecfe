package io.cpool.boot;

import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionPool;

/** A bean that takes the pools which an application makes at run time. */
public interface CpoolRegistry {

    /**
     * Gives a pool health, meters, traces and the endpoint under its name, warms it, and closes it with the context.
     * Closing the pool sooner ends all that and frees the name. Registering it again does nothing.
     *
     * @return the pool
     * @throws IllegalArgumentException if it is closed, or another pool has its name
     * @throws IllegalStateException if the context has closed its pools. This one is then still yours to close
     */
    <T> ConnectionPool<T> register(ConnectionPool<T> pool);

    /** Like {@link #register(ConnectionPool)}, for a keyed pool. */
    <K, T> KeyedConnectionPool<K, T> register(KeyedConnectionPool<K, T> pool);
}
