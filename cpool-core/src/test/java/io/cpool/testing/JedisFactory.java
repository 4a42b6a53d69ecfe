package io.cpool.testing;

import io.cpool.ConnectionFactory;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

/** An adapter with only the three required methods, whose connections are plain Jedis clients. */
public final class JedisFactory implements ConnectionFactory<Jedis> {
    private final int port;
    private final String password;

    public JedisFactory(TestServer server) {
        this(server.port(), server.password());
    }

    public JedisFactory(int port, String password) {
        this.port = port;
        this.password = password;
    }

    @Override
    public Jedis create() {
        var jedis = new Jedis(TestServer.HOST, port);
        try {
            jedis.auth(password);
            return jedis;
        } catch (RuntimeException e) {
            jedis.close();
            throw e;
        }
    }

    @Override
    public boolean validate(Jedis jedis) {
        return "PONG".equals(jedis.ping());
    }

    @Override
    public void close(Jedis jedis) {
        jedis.close();
    }

    void killOtherClients() {
        try (Jedis jedis = create()) {
            jedis.clientKill(ClientKillParams.clientKillParams().type(ClientType.NORMAL));
        }
    }
}
