package io.cpool.adapter.jedis.internal;

import io.cpool.BorrowAware;
import io.cpool.NotReusableException;
import io.cpool.PoolEntry;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.Transaction;
import redis.clients.jedis.exceptions.JedisDataException;

/** A client on a pooled connection. The pool holds one, which undoes what borrowers leave, and each borrower gets another. */
public final class PooledJedis extends Jedis implements BorrowAware<Jedis> {
    /** The refusals of PING by a server that takes some other commands: reads, PUBLISH or SCRIPT KILL. */
    private static final Pattern STILL_SERVES = Pattern.compile("NOPERM|MISCONF|MASTERDOWN|BUSY |ERR unknown command");

    private final WatchedConnection watched;
    private final Changes changes;
    private final Role role;
    private final JedisClientConfig config;
    private final int readMillis;
    private final int firstDatabase;
    private int database;

    /** Null in the pool's own client. */
    private final @Nullable PoolEntry<Jedis> entry;

    /** The client that was used last, and so may have a transaction or a pipeline. */
    private Jedis lastUsed = this;

    private PooledJedis(
            WatchedConnection watched,
            Changes changes,
            Role role,
            JedisClientConfig config,
            @Nullable PoolEntry<Jedis> entry) {
        super(watched);
        this.watched = watched;
        this.changes = changes;
        this.role = role;
        this.config = config;
        this.entry = entry;
        readMillis = config.getSocketTimeoutMillis();
        firstDatabase = Math.max(0, config.getDatabase());
        database = firstDatabase;
    }

    @Override
    public Jedis forBorrow(PoolEntry<Jedis> borrowed) {
        lastUsed = entry == null ? new PooledJedis(watched, changes, role, config, borrowed) : this;
        return lastUsed;
    }

    /** Connects, logs in and waits for an answer. Each of those steps may take {@code loginMillis}. */
    public static PooledJedis open(HostAndPort address, JedisClientConfig config, Role role, int loginMillis)
            throws IOException {
        var changes = new Changes();
        var watched = new WatchedConnection(new OneSocket(address, config, loginMillis), changes, role);
        try {
            watched.logIn(config);
            var jedis = new PooledJedis(watched, changes, role, config, null);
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
        lastUsed = this;
    }

    private void undo(int limitMillis) {
        if (changes.outOfStep()) {
            throw new NotReusableException("The borrower subscribed, or changed how the server replies");
        }
        try {
            if (changes.isClean()) {
                lastUsed.resetState(); // Forgets a finished pipeline.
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
        lastUsed.resetState(); // Discards the transaction of multi(), and reads the latest pipeline.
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

    /** Jedis runs this before most commands. */
    @Override
    protected void checkIsInMultiOrPipeline() {
        requireBorrow();
        super.checkIsInMultiOrPipeline();
    }

    @Override
    public Pipeline pipelined() {
        requireBorrow();
        return super.pipelined();
    }

    @Override
    public Transaction multi() {
        requireBorrow();
        return super.multi();
    }

    private boolean isLive() {
        return entry == null || entry.isOpen();
    }

    private void requireBorrow() {
        if (!isLive()) {
            throw new IllegalStateException("This client is closed: its connection went back to the pool");
        }
    }

    /** Code often calls it to clean up, when the connection may be another borrower's. */
    @Override
    public void disconnect() {
        if (isLive()) {
            super.disconnect();
        }
    }

    /** Gives the connection back, as with JedisPool. */
    @Override
    public void close() {
        if (entry != null) {
            entry.close();
        }
    }
}
