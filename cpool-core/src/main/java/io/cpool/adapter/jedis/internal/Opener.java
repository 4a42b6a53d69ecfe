package io.cpool.adapter.jedis.internal;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;

/**
 * Gives each login its time limit. One at a time gets the whole of it, for the sake of a slow server. Those beside it
 * give up sooner, or a wave of them into a black hole would fill the pool for all that time.
 */
public final class Opener {
    private static final int SHORTEST_MILLIS = 2000;

    private final HostAndPort address;
    private final JedisClientConfig config;
    private final AtomicBoolean patientInFlight = new AtomicBoolean();
    private volatile long lastTookMillis;

    public Opener(HostAndPort address, JedisClientConfig config) {
        this.address = address;
        this.config = config;
    }

    public PooledJedis open(int timeoutMillis) throws IOException {
        boolean patient = patientInFlight.compareAndSet(false, true);
        try {
            long limit =
                    patient ? timeoutMillis : Math.min(timeoutMillis, Math.max(SHORTEST_MILLIS, 3 * lastTookMillis));
            long start = System.nanoTime();
            PooledJedis jedis = PooledJedis.open(address, config, (int) limit);
            lastTookMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
            return jedis;
        } catch (RuntimeException e) {
            throw LoginFailures.masked(e, config);
        } finally {
            if (patient) {
                patientInFlight.set(false);
            }
        }
    }
}
