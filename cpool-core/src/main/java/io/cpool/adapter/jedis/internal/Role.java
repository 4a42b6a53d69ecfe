package io.cpool.adapter.jedis.internal;

import io.cpool.internal.failover.Failovers;
import java.util.List;
import java.util.regex.Pattern;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.util.SafeEncoder;

/** Tells {@link Failovers} whether one connection's server takes writes, and keeps its verdict on that connection. */
public final class Role {
    /** An EXEC, and a script before Redis 7, give the refusal as their reason. */
    private static final Pattern REFUSED_WRITE = Pattern.compile("(^|: -?)READONLY ");

    private final Failovers failovers;
    private final Failovers.Primary primary;
    private volatile boolean unwanted;

    /** Must come before the connect. */
    public Role(Failovers failovers) {
        this.failovers = failovers;
        primary = failovers.connecting();
    }

    /** Asks only after a refused write, and with HELLO, which no ACL can forbid. */
    void ask(Connection connection) {
        if (!failovers.needsEvidence()) {
            return;
        }
        try {
            Object reply = connection.executeCommand(new CommandArguments(Protocol.Command.HELLO).add(2));
            if (SafeEncoder.encodeObject(reply) instanceof List<?> facts && facts.contains("master")) {
                failovers.provedWritable(primary);
            }
        } catch (JedisDataException unknownCommand) {
            // The connection serves all the same.
        } catch (JedisConnectionException e) {
            failovers.provedWritable(primary); // A proxy may hang up on HELLO, so the next connect must not ask.
            throw e;
        }
    }

    void note(Object reply) {
        if (reply instanceof JedisDataException error
                && REFUSED_WRITE.matcher(String.valueOf(error.getMessage())).find()
                && failovers.refusedWrite(primary) == Failovers.Remedy.REPLACE_THIS) {
            unwanted = true;
        }
    }

    /** Says whether a new connection is more likely to reach the primary. */
    boolean isOutdated() {
        return unwanted || primary.isDemoted();
    }
}
