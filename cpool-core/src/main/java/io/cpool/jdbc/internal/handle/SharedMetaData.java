package io.cpool.jdbc.internal.handle;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/** The metadata of a {@link SharedConnection}. Frameworks keep it for long, so it takes a connection for each call. */
abstract class SharedMetaData implements DatabaseMetaData {
    /** Only for the driver's version, which JDBC does not let fail. */
    final DatabaseMetaData first;

    private final SharedConnection owner;

    SharedMetaData(SharedConnection owner, DatabaseMetaData first) {
        this.owner = owner;
        this.first = first;
    }

    final Connection enter() throws SQLException {
        return owner.enter();
    }

    final void leave() {
        owner.leave();
    }

    @Override
    public final Connection getConnection() {
        return owner;
    }

    @Override
    public final <T> T unwrap(Class<T> type) throws SQLException {
        return type.isInstance(this)
                ? type.cast(this)
                : owner.call(held -> held.getMetaData().unwrap(type));
    }

    @Override
    public final boolean isWrapperFor(Class<?> type) throws SQLException {
        return type.isInstance(this) || owner.call(held -> held.getMetaData().isWrapperFor(type));
    }
}
