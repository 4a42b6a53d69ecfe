package io.cpool.jdbc.internal.dialect.postgresql;

import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.dialect.base.ConnectionSetUp;
import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.Handshake;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.dialect.base.Standing;
import io.cpool.jdbc.internal.sql.Grammar;
import io.cpool.jdbc.internal.sql.Tokens.Syntax;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Pattern;

/** PostgreSQL, also through PgBouncer. {@link PostgreSqlBaseline} does the undoing. */
public final class PostgreSql implements Dialect {
    /** Shutdowns, and the ways in which the server ends a session. */
    private static final Set<String> FATAL = Set.of("57P01", "57P02", "57P03", "57P04", "57P05", "25P03", "25P04");

    /** PgBouncer gives one state to all its errors, and does not translate them. */
    private static final Pattern PGBOUNCER_REFUSAL =
            Pattern.compile("authentication failed|no such (user|database)|login rejected");

    @Override
    public boolean isProduct(String name) {
        return name.equals("PostgreSQL");
    }

    @Override
    public Grammar grammar() {
        return PostgreSqlReader.STANDARD;
    }

    @Override
    public Set<Syntax> syntax() {
        return PostgreSqlReader.syntax();
    }

    @Override
    public boolean forgetIds(Connection raw) throws SQLException {
        Sql.execute(raw, "DISCARD SEQUENCES");
        return true;
    }

    /** The server refuses to tell a value that it has forgotten. */
    @Override
    public boolean hasIdSinceForgetting(Connection raw, boolean ofSequence) {
        return true;
    }

    @Override
    public Baseline open(Connection raw, ConnectionSetUp setUp) throws SQLException {
        return PostgreSqlBaseline.open(raw, this, setUp);
    }

    @Override
    public Set<String> harmlessAmong(Set<String> functions, Connection raw) throws SQLException {
        return PostgreSqlBuiltIns.among(functions, raw);
    }

    @Override
    public String schemaSetting() {
        return PostgreSqlUndo.SEARCH_PATH;
    }

    @Override
    public boolean undoesUnseenSql() {
        return true;
    }

    @Override
    public boolean releaseLocks(Connection raw) throws SQLException {
        return Sql.value(raw, """
                SELECT held, pg_catalog.pg_advisory_unlock_all() FROM (SELECT pg_catalog.count(*) > 0 AS held
                FROM pg_catalog.pg_locks WHERE locktype = 'advisory' AND pid = pg_catalog.pg_backend_pid()) locks""").startsWith("t");
    }

    @Override
    public void unlock(Connection raw) throws SQLException {
        Sql.execute(raw, "SELECT pg_catalog.pg_advisory_unlock_all()");
    }

    /** A large object is only an id. Arrays, XML and byte strings hold their data. */
    @Override
    public boolean usesConnection(Object value) {
        return value instanceof Blob || value instanceof Clob;
    }

    @Override
    public Standing standing(Connection raw, boolean primary) throws SQLException {
        return WalPosition.read(raw, primary);
    }

    @Override
    public boolean hasSerializableReplicas() {
        return false;
    }

    @Override
    public boolean isFatal(SQLException error) {
        return FATAL.contains(Sql.state(error));
    }

    @Override
    public boolean isRefusedLogin(SQLException error) {
        return Sql.state(error).equals("3D000") // No such database.
                // The driver cannot log in as the server asks, as with no password. MySQL's 08004 has a code.
                || Sql.is(error, "08004", 0)
                || (Sql.state(error).equals("08P01")
                        && PGBOUNCER_REFUSAL
                                .matcher(String.valueOf(error.getMessage()))
                                .find());
    }

    @Override
    public boolean isDriver(String className) {
        return className.startsWith("org.postgresql.");
    }

    @Override
    public String adaptUrl(String url) {
        return Handshake.refuseUserInfo(url, "postgresql");
    }

    /** Its loginTimeout gives up on the handshake, but leaves the thread and the socket behind. */
    @Override
    public boolean limitHandshake(Handshake handshake) {
        handshake.offer("connectTimeout", Handshake.seconds(handshake.millis()));
        return handshake.offer("socketTimeout", Handshake.seconds(handshake.millis()));
    }
}
