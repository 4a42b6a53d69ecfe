package io.cpool.jdbc.internal.connect;

import io.cpool.jdbc.internal.dialect.Dialects;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;

/** Holds one spare connection, outside any pool, to a database that would end with its last connection. */
public final class InMemoryKeeper {
    private static final int LIMIT_MILLIS = 1000;

    private final AtomicReference<Connection> held = new AtomicReference<>();
    private final TimeLimit timeLimit;
    private volatile boolean closed;

    public InMemoryKeeper(TimeLimit timeLimit) {
        this.timeLimit = timeLimit;
    }

    /** Makes sure of the spare connection, if the database that this new connection is to needs one. */
    public void keepAlive(ConnectionOpener opener, Connection fresh, int timeoutMillis) throws SQLException {
        DatabaseMetaData metaData = fresh.getMetaData();
        // A wrapping driver's URL may tell more or less than the one that it reports, and a DataSource has none.
        String reported = metaData == null ? "" : String.valueOf(metaData.getURL());
        boolean needed = Dialects.endsWithLastConnection(opener.url)
                || (!opener.url.startsWith(reported) && Dialects.endsWithLastConnection(reported));
        if (closed || !needed) {
            return;
        }
        Connection old = held.get();
        if (old != null && attempt(() -> old.isValid(1))) {
            return;
        }
        Connection spare = opener.withoutInit().open(timeoutMillis, (raw, limited) -> raw);
        if (!held.compareAndSet(old, spare)) {
            spare.close(); // Another create was quicker.
            return;
        }
        if (old != null) {
            discard(old);
        }
        if (closed) {
            close(); // It raced with close(), which found nothing to close.
        }
    }

    public boolean isHolding() {
        return held.get() != null;
    }

    public void close() {
        closed = true;
        Connection spare = held.getAndSet(null);
        if (spare != null) {
            discard(spare);
        }
    }

    /** Closes a connection, or gives up on it after a second. */
    public void discard(Connection raw) {
        attempt(() -> {
            raw.close();
            return true;
        });
    }

    /** H2 can serve memory over TCP, so a call may hang or fail. */
    private boolean attempt(Callable<Boolean> call) {
        timeLimit.retain();
        try {
            return timeLimit.call(call, LIMIT_MILLIS);
        } catch (SQLException dead) {
            return false;
        } finally {
            timeLimit.release();
        }
    }
}
