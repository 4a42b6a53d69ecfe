package io.cpool.adapter.jedis.internal;

import java.net.Socket;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.DefaultJedisSocketFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** Opens one socket and no second. Jedis would reconnect by itself, without the login or the database. */
final class OneSocket extends DefaultJedisSocketFactory {
    private volatile boolean used;

    OneSocket(HostAndPort address, JedisClientConfig config, int loginMillis) {
        super(
                address,
                DefaultJedisClientConfig.builder()
                        .from(config)
                        .connectionTimeoutMillis(
                                config.getConnectionTimeoutMillis() > 0
                                        ? config.getConnectionTimeoutMillis()
                                        : loginMillis)
                        .socketTimeoutMillis(loginMillis)
                        .build());
    }

    @Override
    public Socket createSocket() {
        if (used) {
            throw new JedisConnectionException("This pooled connection is closed. Release it, and borrow another");
        }
        used = true;
        return super.createSocket();
    }
}
