package io.cpool.adapter.jedis.internal;

import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.JedisSocketFactory;
import redis.clients.jedis.exceptions.JedisAccessControlException;

/** Notes each command and reply. Those of pipelines, transactions and {@code sendCommand} all pass through here. */
final class WatchedConnection extends Connection {
    private final Changes changes;
    private boolean blocking;

    WatchedConnection(JedisSocketFactory socket, Changes changes) {
        super(socket);
        this.changes = changes;
    }

    void logIn(JedisClientConfig config) {
        initializeFromClientConfig(new Login(config));
    }

    /** Sets the read timeout, unless it is in force already. */
    void limitReads(int millis) {
        if (blocking || getSoTimeout() != millis) {
            setSoTimeout(millis);
            blocking = false;
        }
    }

    /** {@link #getSoTimeout} does not show this change. */
    @Override
    public void setTimeoutInfinite() {
        blocking = true;
        super.setTimeoutInfinite();
    }

    @Override
    public void rollbackTimeout() {
        super.rollbackTimeout();
        blocking = false;
    }

    @Override
    public void sendCommand(CommandArguments command) {
        changes.sent(Effect.of(command));
        super.sendCommand(command);
    }

    @Override
    protected Object readProtocolWithCheckingBroken() {
        try {
            return super.readProtocolWithCheckingBroken();
        } catch (JedisAccessControlException e) {
            changes.denied();
            throw e;
        } catch (Error e) {
            setBroken(); // Jedis 7 would carry on in the middle of a reply.
            throw e;
        } finally {
            changes.read();
        }
    }
}
