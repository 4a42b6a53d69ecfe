package io.cpool.jdbc.internal.handle;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** What a borrower's result set does besides forwarding. */
abstract class ResultSetHandle extends JdbcObjectHandle<ResultSet> implements ResultSet {
    /** Null if the driver made the statement itself. */
    private final @Nullable StatementHandle<?> statement;

    ResultSetHandle(ConnectionHandle owner, ResultSet raw, @Nullable StatementHandle<?> statement) {
        super(owner, raw);
        this.statement = statement;
    }

    @Override
    public final @Nullable Statement getStatement() throws SQLException {
        try {
            Statement drivers = requireLive().getStatement();
            return statement != null || drivers == null ? statement : new ForwardingStatement(owner, drivers);
        } catch (SQLException e) {
            throw failIfLive(e);
        }
    }

    @Override
    public final boolean isClosed() throws SQLException {
        try {
            return !isLive() || raw.isClosed();
        } catch (SQLException e) {
            throw failIfLive(e);
        }
    }

    @Override
    public final void close() throws SQLException {
        try {
            if (isLive()) {
                raw.close();
                if (statement == null) {
                    owner.session.closed(raw);
                    owner.afterClosing();
                } else {
                    statement.resultsClosed();
                }
            }
        } catch (SQLException e) {
            throw failIfLive(e);
        }
    }
}
