package io.cpool.jdbc.internal.replicas;

import io.cpool.jdbc.internal.handle.ConnectionHandle;
import java.sql.Connection;

/** A borrowed connection, and which server it is on. Closing the connection ends it. */
public final class Lease {
    static final int PRIMARY = -1;

    final int replica;
    final ConnectionHandle handle;

    Lease(int replica, ConnectionHandle handle) {
        this.replica = replica;
        this.handle = handle;
    }

    public Connection connection() {
        return handle;
    }

    public boolean isOnReplica() {
        return replica != PRIMARY;
    }

    /** Says whether the borrower's SQL has made a setting or a temporary object, which another server would lack. */
    public boolean hasOwnState() {
        return handle.session.hasOwnState();
    }
}
