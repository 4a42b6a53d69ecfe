package io.cpool.jdbc.internal.lifecycle;

import static io.cpool.internal.text.Timeouts.millis;

import io.cpool.NotReusableException;
import io.cpool.PoolPolicy;
import io.cpool.internal.failover.Failovers;
import io.cpool.jdbc.Pin;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.connect.ConnectionOpener;
import io.cpool.jdbc.internal.connect.InMemoryKeeper;
import io.cpool.jdbc.internal.connect.TimeLimit;
import io.cpool.jdbc.internal.dialect.base.Handshake;
import io.cpool.jdbc.internal.handle.ConnectionHandle;
import io.cpool.jdbc.internal.options.JdbcOptions;
import io.cpool.jdbc.internal.session.CleanUp;
import io.cpool.jdbc.internal.session.Disconnect;
import io.cpool.jdbc.internal.session.FastReturn;
import io.cpool.jdbc.internal.session.Probe;
import io.cpool.jdbc.internal.session.Session;
import io.cpool.jdbc.internal.session.SessionContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Takes one factory's connections from their opening, through each return, to their end. */
public final class ConnectionLifecycle {
    /** Where connections lead and how they are set up. A connect reads it once, so that it never mixes two. */
    private record Target(ConnectionOpener opener, SessionContext sessions, InMemoryKeeper keeper) {}

    private final LongSupplier nanoClock;
    private final TimeLimit timeLimit = new TimeLimit();

    /** A connection that is its own database, from when the pool retires it until the pool asks for another. */
    private final AtomicReference<@Nullable ConnectionHandle> kept = new AtomicReference<>();

    private volatile Target target;
    private volatile boolean released;
    private volatile boolean connectionIsDatabase;
    private volatile PoolPolicy policy = PoolPolicy.defaults();

    public ConnectionLifecycle(JdbcOptions options, LongSupplier nanoClock) {
        ConnectionOpener opener = ConnectionOpener.of(options);
        this.nanoClock = nanoClock;
        var sessions = new SessionContext(options, opener.address(), opener::maskSecrets, nanoClock, null);
        target = new Target(opener, sessions, new InMemoryKeeper(timeLimit));
    }

    /** Applies to the connections that are opened from now on, or throws and changes nothing. One thread calls it at a time. */
    public void switchTo(JdbcOptions options) {
        ConnectionOpener opener = ConnectionOpener.of(options);
        Target old = target;
        var sessions = new SessionContext(options, opener.address(), opener::maskSecrets, nanoClock, old.sessions());
        if (sessions.address.equals(old.sessions().address)) {
            target = new Target(opener, sessions, old.keeper());
        } else {
            target = new Target(opener, sessions, new InMemoryKeeper(timeLimit));
            old.keeper().close();
        }
    }

    public Connection create() throws SQLException {
        Target to = target;
        ConnectionOpener opener = to.opener();
        SessionContext sessions = to.sessions();
        ConnectionHandle handle = kept.getAndSet(null);
        if (handle != null && !handle.session.context.address.equals(sessions.address)) {
            to.keeper().discard(handle.session.raw);
            handle = null;
        }
        if (handle == null) {
            int timeout = millis(policy.createTimeout());
            Failovers.Primary primary = sessions.connecting();
            handle = ConnectionHandle.forPool(opener.open(timeout, (raw, limited) -> {
                to.keeper().keepAlive(opener, raw, timeout);
                return new Session(raw, sessions, primary, opener.hasForeignDataSource(), limited);
            }));
        }
        connectionIsDatabase = handle.session.isTheDatabase();
        timeLimit.retain();
        return handle;
    }

    /** Says whether {@link #releaseInMemoryDatabase} would end a database. */
    public boolean keepsDatabase() {
        return connectionIsDatabase || target.keeper().isHolding();
    }

    public boolean validate(Session session) throws SQLException {
        try {
            return Probe.isAlive(session, Handshake.seconds(validationMillis()));
        } catch (SQLException e) {
            throw session.context.masking.apply(e);
        }
    }

    /** Readies a connection for its next borrower, or throws if it cannot be lent again. */
    public void reset(ConnectionHandle handle) throws SQLException {
        Session session = handle.session;
        handle.endObjects();
        try {
            if (!session.isBroken() && !FastReturn.tryFinish(session)) {
                cleanUp(session);
            }
        } finally {
            session.borrowEnded();
        }
        session.requireFit();
    }

    /** Undoes what a borrower left, within the validation timeout. */
    private void cleanUp(Session session) throws SQLException {
        CleanUp cleanUp = new CleanUp(session);
        try {
            if (cleanUp.isBoundedByNetworkTimeout()) {
                cleanUp.runWithNetworkTimeout(validationMillis());
            } else {
                timeLimit.run(cleanUp::run, validationMillis());
            }
        } catch (SQLException e) {
            session.endByAbort(); // It may hang, or hold work.
            throw session.context.masking.apply(e);
        }
    }

    /** Closes a connection, or keeps it if the database would end with it. */
    public void close(ConnectionHandle handle) throws SQLException {
        try {
            if (!handle.session.isTheDatabase() || !keep(handle)) {
                handle.session.markRetired();
                Disconnect.close(handle.session, validationMillis());
            }
        } finally {
            handle.session.borrowEnded();
            timeLimit.release();
        }
    }

    private boolean keep(ConnectionHandle handle) {
        try {
            reset(handle);
        } catch (SQLException | NotReusableException useless) {
            return false;
        }
        // Race: releaseInMemoryDatabase may have looked before it was there. Then it is taken back.
        return kept.compareAndSet(null, handle) && !(released && kept.compareAndSet(handle, null));
    }

    public void abort(ConnectionHandle handle) throws SQLException {
        try {
            handle.session.markRetired();
            Disconnect.abort(handle.session);
        } finally {
            handle.session.borrowEnded();
            timeLimit.release();
        }
    }

    public void configure(PoolPolicy policy) {
        this.policy = policy;
    }

    public long undoCount(Undo kind) {
        return target.sessions().undoCount(kind);
    }

    public long pinCount(Pin reason) {
        return target.sessions().pinCount(reason);
    }

    public void releaseInMemoryDatabase() {
        released = true;
        InMemoryKeeper keeper = target.keeper();
        keeper.close();
        ConnectionHandle last = kept.getAndSet(null);
        if (last != null) {
            keeper.discard(last.session.raw);
        }
    }

    private int validationMillis() {
        return millis(policy.validationTimeout());
    }
}
