package io.cpool.adapter.jedis.internal;

import java.util.function.Supplier;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisCredentials;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.authentication.AuthXManager;

/**
 * The settings that a connection reads to log in, without Jedis 8's negotiation of RESP3. Jedis's builder cannot turn
 * that off in a way that also links with Jedis 7.
 */
final class Login implements JedisClientConfig {
    private final JedisClientConfig config;

    Login(JedisClientConfig config) {
        this.config = config;
    }

    @SuppressWarnings("MissingOverride") // Jedis 7 has no such method.
    public boolean isAutoNegotiateProtocol() {
        return false;
    }

    @Override
    public RedisProtocol getRedisProtocol() {
        return config.getRedisProtocol();
    }

    @Override
    public int getBlockingSocketTimeoutMillis() {
        return config.getBlockingSocketTimeoutMillis();
    }

    @Override
    public String getUser() {
        return config.getUser();
    }

    @Override
    public String getPassword() {
        return config.getPassword();
    }

    @Override
    public Supplier<RedisCredentials> getCredentialsProvider() {
        return config.getCredentialsProvider();
    }

    @Override
    public AuthXManager getAuthXManager() {
        return config.getAuthXManager();
    }

    @Override
    public int getDatabase() {
        return config.getDatabase();
    }

    @Override
    public String getClientName() {
        return config.getClientName();
    }

    @Override
    public boolean isReadOnlyForRedisClusterReplicas() {
        return config.isReadOnlyForRedisClusterReplicas();
    }

    @Override
    public ClientSetInfoConfig getClientSetInfoConfig() {
        return config.getClientSetInfoConfig();
    }
}
