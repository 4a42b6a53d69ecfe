package io.cpool.jdbc.internal.handle;

import io.cpool.internal.text.Secrets;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** What a borrower's database metadata does besides forwarding. */
abstract class MetaDataHandle extends JdbcObjectHandle<DatabaseMetaData> implements DatabaseMetaData {
    MetaDataHandle(ConnectionHandle owner, DatabaseMetaData raw) {
        super(owner, raw);
    }

    @Override
    public final Connection getConnection() throws SQLException {
        requireLive();
        return owner;
    }

    /** Hibernate and Flyway log it. */
    @Override
    public final @Nullable String getURL() throws SQLException {
        try {
            String url = requireLive().getURL();
            return url == null ? null : Secrets.maskUrl(url);
        } catch (SQLException e) {
            throw failIfLive(e);
        }
    }
}
