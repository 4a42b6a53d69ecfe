package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.Isolation;
import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.dialect.base.Standing;
import io.cpool.jdbc.internal.options.JdbcOptions;
import io.cpool.jdbc.internal.options.WriteListener;
import io.cpool.jdbc.internal.sql.Change;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;

/** Gives a connection that has just been opened, or fully reset, what the options ask for. */
final class SessionSetUp {
    private SessionSetUp() {}

    /** Auto-commit must be on. What the connection has already is not sent, since a SET pins it in a proxy. */
    static void callSetters(JdbcOptions options, Connection raw, Dialect dialect) throws SQLException {
        String catalog = options.get(JdbcOptions.CATALOG);
        String schema = options.get(JdbcOptions.SCHEMA);
        Isolation isolation = options.get(JdbcOptions.ISOLATION);
        if (options.require(JdbcOptions.REPLICA) && !dialect.hasSerializableReplicas()) {
            int level = isolation != null ? isolation.level() : raw.getTransactionIsolation();
            // The server would refuse every query, and this is the strictest level that it has.
            isolation = level == Connection.TRANSACTION_SERIALIZABLE ? Isolation.REPEATABLE_READ : isolation;
        }
        if (catalog != null && !catalog.equals(JdbcProperty.CATALOG.read(raw))) {
            raw.setCatalog(catalog);
        }
        if (schema != null) {
            raw.setSchema(schema); // The getter tells only the first schema of a path.
        }
        if (isolation != null && !Objects.equals(isolation.level(), JdbcProperty.ISOLATION.read(raw))) {
            raw.setTransactionIsolation(isolation.level());
        }
    }

    /** Returns which server a primary's or a replica's connection has reached, or else the empty text. */
    static String identify(JdbcOptions options, Connection raw, Dialect dialect) throws SQLException {
        WriteListener listener = options.get(JdbcOptions.WRITE_LISTENER);
        if (listener == null && !options.require(JdbcOptions.REPLICA)) {
            return "";
        }
        Standing standing = Sql.attempt(raw, () -> dialect.standing(raw, listener != null));
        String server = standing == null ? "" : standing.server();
        if (listener != null) {
            listener.connected(server);
        }
        return server;
    }

    /** Runs the init SQL, which may write, and so comes before read-only. */
    static void init(JdbcOptions options, Connection raw, Dialect dialect, boolean again) throws SQLException {
        Boolean readOnly = options.get(JdbcOptions.READ_ONLY);
        String initSql = options.get(JdbcOptions.INIT_SQL);
        if (again && Boolean.TRUE.equals(readOnly)) {
            raw.setReadOnly(false); // Drivers skip a setter that they take for a repeat.
        }
        if (initSql != null) {
            Sql.execute(raw, initSql);
            if (dialect.grammar().read(initSql).has(Change.TRANSACTION)) {
                raw.setAutoCommit(false);
            }
            if (!raw.getAutoCommit()) {
                raw.commit();
                raw.setAutoCommit(true);
            }
        }
        if (readOnly != null && (readOnly || !readOnly.equals(JdbcProperty.READ_ONLY.read(raw)))) {
            raw.setReadOnly(readOnly);
        }
    }
}
