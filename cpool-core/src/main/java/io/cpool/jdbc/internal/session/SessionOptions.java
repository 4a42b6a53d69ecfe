package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.ErrorClassifier;
import io.cpool.jdbc.SessionReset;
import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.sql.Change;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options that apply to a connection once it is open. Null leaves the driver's own. */
public record SessionOptions(
        @Nullable Boolean autoCommit,
        @Nullable Boolean readOnly,
        @Nullable Integer isolation,
        @Nullable String catalog,
        @Nullable String schema,
        String initSql,
        @Nullable String testQuery,
        SessionReset sessionReset,
        Set<String> harmlessRoutines,
        ErrorClassifier errorClassifier) {

    /** Auto-commit must be on. What the connection has already is not sent, since a SET pins it in a proxy. */
    void callSetters(Connection raw) throws SQLException {
        if (catalog != null && !catalog.equals(JdbcProperty.CATALOG.read(raw))) {
            raw.setCatalog(catalog);
        }
        if (schema != null) {
            raw.setSchema(schema); // The getter tells only the first schema of a path.
        }
        if (isolation != null && !isolation.equals(JdbcProperty.ISOLATION.read(raw))) {
            raw.setTransactionIsolation(isolation);
        }
    }

    /** Runs the init SQL, which may write, and so comes before read-only. */
    void init(Connection raw, Dialect dialect, boolean again) throws SQLException {
        if (again && Boolean.TRUE.equals(readOnly)) {
            raw.setReadOnly(false); // Drivers skip a setter that they take for a repeat.
        }
        if (!initSql.isEmpty()) {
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
