package io.cpool.jdbc.internal.dialect.base;

import java.sql.Connection;
import java.sql.SQLException;

/** What a connection's driver knows and can do beyond JDBC. This class itself stands for one that the pool does not know. */
public class DriverExtras {
    protected final Connection raw;
    private TrafficDetector traffic = TrafficDetector.BLIND;

    public DriverExtras(Connection raw) {
        this.raw = raw;
    }

    /** Returns what notices that the driver's own object was used. */
    public final TrafficDetector traffic() {
        return traffic;
    }

    protected final void watchWith(TrafficDetector candidate) {
        traffic = candidate;
        traffic.clear();
    }

    /** Comes after the pool's first query, which shows whether the detector works with this version of the driver. */
    public final void expectTraffic() {
        traffic = traffic.sawTraffic() ? traffic : TrafficDetector.BLIND;
    }

    /** Says whether this is the driver's own connection to one server, whose network timeout ends any wait. */
    public boolean isDirect() {
        return false;
    }

    /** Returns what tells one server session from another, for a wrapper that switches between them. */
    public Object serverSession() throws SQLException {
        return raw;
    }

    /** Says, without a round trip, whether the driver knows of an open transaction. */
    public boolean inTransaction() {
        return false;
    }

    /** Says whether a commit or a rollback would now be left out, by a sign that a transaction with locks may lack. */
    public boolean skipsTransactionEnd() throws SQLException {
        return false;
    }

    /** Ends whatever is open from what the driver knows, or returns false. A full reset may make some of it needless. */
    public boolean tryRollBack(boolean resetFollows) throws SQLException {
        return false;
    }

    /** Has the driver prepare its statements anew, without a round trip. Returns false if an old one could do harm. */
    public boolean forgetStatements() {
        return true;
    }

    /** Drops what the driver would carry over into the database or schema that a JDBC setter has just chosen. */
    public void forgetColumns() {}

    /** Undoes what the driver's own setters changed, beyond those of JDBC. */
    public void restoreOptions() throws SQLException {}
}
