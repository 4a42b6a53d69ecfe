package io.cpool.adapter.jedis.internal;

import io.cpool.NotReusableException;
import java.io.IOException;
import java.util.regex.Pattern;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;

/** The client that a borrower holds, which can undo what that borrower left. */
public final class PooledJedis extends Jedis {
    /** The refusals of PING by a server that takes some other commands: reads, PUBLISH or SCRIPT KILL. */
    private static final Pattern STILL_SERVES = Pattern.compile("NOPERM|MISCONF|MASTERDOWN|BUSY |ERR unknown command");

    private final WatchedConnection watched;
    private final Changes changes;
    private final Role role;
    private final int readMillis;
    private final int firstDatabase;
    private int database;

    private PooledJedis(WatchedConnection watched, Changes changes, Role role, JedisClientConfig config) {
        super(watched);
        this.watched = watched;
        this.changes = changes;
        this.role = role;
        readMillis = config.getSocketTimeoutMillis();
        firstDatabase = Math.max(0, config.getDatabase());
        database = firstDatabase;
    }

    /** Connects, logs in and waits for an answer. Each of those steps may take {@code loginMillis}. */
    public static PooledJedis open(HostAndPort address, JedisClientConfig config, Role role, int loginMillis)
            throws IOException {
        var changes = new Changes();
        var watched = new WatchedConnection(new OneSocket(address, config, loginMillis), changes, role);
        try {
            watched.logIn(config);
            var jedis = new PooledJedis(watched, changes, role, config);
            // The login alone passes on a server that still loads its data, or that wants a password and got none.
            if (!jedis.answers()) {
                throw new IOException("The server at " + address + " does not answer PING as Redis does");
            }
            role.ask(watched);
            watched.limitReads(jedis.readMillis);
            changes.clear();
            return jedis;
        } catch (Throwable e) {
            watched.forceDisconnect();
            throw e;
        }
    }

    /** Makes one round trip. */
    public boolean answers() {
        try {
            return "PONG".equals(ping());
        } catch (JedisDataException e) {
            if (STILL_SERVES.matcher(String.valueOf(e.getMessage())).lookingAt()) {
                return true;
            }
            throw e;
        }
    }

    public boolean isOutdated() {
        return role.isOutdated();
    }

    public boolean hasUnfinishedWork() {
        return changes.isUnfinished();
    }

    /** Leaves the connection as a new one, or throws. It waits at most {@code limitMillis} for each reply. */
    public void undoBorrow(int limitMillis) {
        try {
            undo(limitMillis);
        } catch (NotReusableException e) {
            if (!isOutdated()) {
                throw e;
            }
        }
        if (isOutdated()) {
            throw new IllegalStateException("The server has become read-only"); // This makes the others suspect.
        }
        watched.limitReads(readMillis);
        changes.clear();
    }

    private void undo(int limitMillis) {
        if (changes.outOfStep()) {
            throw new NotReusableException("The borrower subscribed, or changed how the server replies");
        }
        try {
            if (changes.isClean()) {
                resetState(); // Forgets a finished pipeline.
            } else {
                watched.limitReads(limitMillis);
                finishReading();
                undoCommands();
            }
        } catch (JedisDataException | ClassCastException e) {
            // The cast fails in Jedis, if a pipeline and a transaction were interleaved and take each other's replies.
            throw new NotReusableException("The server did not accept the clean-up");
        }
    }

    private void finishReading() {
        resetState(); // Discards the transaction of multi(), and reads the latest pipeline.
        int unread = changes.unread();
        if (unread != 0) {
            // Reading lets those commands run. Whatever sent them may yet ask, and would take a later borrower's reply.
            watched.getMany(Math.max(0, unread));
            throw new NotReusableException("The borrower left replies unread");
        }
    }

    private void undoCommands() {
        if (changes.lasting()) {
            throw new NotReusableException("The borrower changed the connection's login or settings");
        }
        if (changes.inMulti()) {
            watched.executeCommand(Protocol.Command.DISCARD);
        }
        if (changes.watching()) {
            unwatch();
        }
        if (changes.selected()) {
            select(firstDatabase);
        }
    }

    @Override
    public String select(int index) {
        String reply = super.select(index);
        database = index;
        return reply;
    }

    /** Jedis's own says 0 until the first {@link #select}, whatever database it logged in to. */
    @Override
    public int getDB() {
        return database;
    }

    @Override
    public void close() {
        // Code written for JedisPool closes the client to say that it is done, and the connection is the pool's.
    }
}
