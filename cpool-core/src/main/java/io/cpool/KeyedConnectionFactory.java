package io.cpool;

/**
 * Gives a {@link KeyedConnectionPool} the adapter for each key.
 *
 * @param <K> the type of key, such as a tenant's id or a host
 * @param <T> the type of connection
 */
@FunctionalInterface
public interface KeyedConnectionFactory<K, T> {

    /**
     * Returns the adapter for a key. It is called on a thread of the pool, for several keys at once, and again whenever
     * a key that was forgotten comes back. It may block up to {@link PoolPolicy#createTimeout()}. If the adapter is
     * {@link AutoCloseable}, the pool closes it with its key, so return a new one each time. A key whose adapter
     * {@linkplain ConnectionFactory#keepsData keeps data} is not forgotten.
     *
     * @throws Exception for an unknown key. Its borrowers fail at once, and nothing is kept
     */
    ConnectionFactory<T> forKey(K key) throws Exception;
}
