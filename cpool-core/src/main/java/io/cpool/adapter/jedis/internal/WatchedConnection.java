package io.cpool.adapter.jedis.internal;

import java.util.List;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.JedisSocketFactory;
import redis.clients.jedis.exceptions.JedisAccessControlException;
import redis.clients.jedis.exceptions.JedisDataException;

/** Notes each command and reply. Those of pipelines, transactions and {@code sendCommand} all pass through here. */
final class WatchedConnection extends Connection {
    private final Changes changes;
    private final Role role;
    private boolean blocking;

    WatchedConnection(JedisSocketFactory socket, Changes changes, Role role) {
        super(socket);
        this.changes = changes;
        this.role = role;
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
            Object reply = super.readProtocolWithCheckingBroken();
            if (changes.usedTransaction() && reply instanceof List<?> ofExec) {
                ofExec.forEach(role::note);
            }
            return reply;
        } catch (JedisDataException e) {
            if (e instanceof JedisAccessControlException) {
                changes.denied();
            }
            role.note(e);
            throw e;
        } catch (Error e) {
            setBroken(); // Jedis 7 would carry on in the middle of a reply.
            throw e;
        } finally {
            changes.read();
        }
    }
}
