package io.cpool.jdbc.internal.dialect.mysql;

import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.dialect.base.ConnectionSetUp;
import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.Handshake;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.dialect.base.Standing;
import io.cpool.jdbc.internal.sql.Grammar;
import io.cpool.jdbc.internal.sql.Tokens.Syntax;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB, with either driver. {@link MySqlBaseline} does the undoing. */
public final class MySql implements Dialect {
    /** A locked account on MariaDB and on MySQL, and one blocked after failed logins. */
    private static final Set<Integer> LOCKED = Set.of(4151, 3118, 3955);

    @Override
    public boolean isProduct(String name) {
        return name.equals("MariaDB") || name.equals("MySQL");
    }

    @Override
    public Grammar grammar() {
        return MySqlReader.WITH_BACKSLASHES;
    }

    @Override
    public Set<Syntax> syntax() {
        return MySqlReader.syntax();
    }

    @Override
    public boolean forgetIds(Connection raw) throws SQLException {
        Sql.execute(raw, "SELECT LAST_INSERT_ID(0) LIMIT 1");
        return true;
    }

    @Override
    public boolean hasIdSinceForgetting(Connection raw, boolean ofSequence) throws SQLException {
        return !ofSequence && !Sql.value(raw, "SELECT LAST_INSERT_ID() LIMIT 1").equals("0");
    }

    @Override
    public Baseline open(Connection raw, ConnectionSetUp setUp) throws SQLException {
        return MySqlBaseline.open(raw, this, setUp);
    }

    @Override
    public Set<String> harmlessAmong(Set<String> functions, Connection raw) throws SQLException {
        String version = raw.getMetaData().getDatabaseProductVersion();
        return functions.stream()
                .filter(name -> MySqlBuiltIns.contains(name, version))
                .collect(Collectors.toSet());
    }

    @Override
    public boolean undoesUnseenSql() {
        return true;
    }

    @Override
    public boolean releaseLocks(Connection raw) throws SQLException {
        return !Sql.value(raw, "SELECT RELEASE_ALL_LOCKS() LIMIT 1").equals("0");
    }

    @Override
    public void unlock(Connection raw) throws SQLException {
        Sql.execute(raw, "UNLOCK TABLES");
        releaseLocks(raw);
    }

    @Override
    public void rollBackOnServer(Connection raw) throws SQLException {
        try {
            // Spelt out, or completion_type would decide. It also clears a SET TRANSACTION that nothing has used up.
            Sql.execute(raw, "ROLLBACK AND NO CHAIN NO RELEASE");
        } catch (SQLException e) {
            Sql.rethrowIfLost(raw, e);
            Sql.execute(raw, "ROLLBACK"); // A server without that form, such as Vitess, cannot chain either.
        }
    }

    @Override
    public void rollBack(Connection raw) throws SQLException {
        rollBackOnServer(raw);
        // MySQL's driver misses a change made in SQL, and the next borrower's writes would never be committed.
        Sql.execute(raw, raw.getAutoCommit() ? "SET autocommit = 1" : "SET autocommit = 0");
    }

    /** With {@code emulateLocators}, MySQL's driver reads and writes a blob with statements. */
    @Override
    public boolean usesConnection(Object value) {
        return value.getClass().getName().contains("BlobFromLocator");
    }

    @Override
    public Standing standing(Connection raw, boolean primary) throws SQLException {
        return Gtids.read(raw, primary);
    }

    @Override
    public boolean isFatal(SQLException error) {
        return Sql.is(error, "70100", 1927); // The connection was killed.
    }

    @Override
    public boolean isRefusedWrite(SQLException error) {
        return Sql.is(error, "HY000", 1836)
                // A server option forbids the statement. Only the message says which option.
                || (Sql.is(error, "HY000", 1290)
                        && String.valueOf(error.getMessage()).matches("(?s).*read[-_]only.*"));
    }

    @Override
    public boolean isRefusedLogin(SQLException error) {
        return Sql.is(error, "42000", 1044) // No access to the database.
                || Sql.is(error, "42000", 1049) // No such database.
                || (Sql.state(error).equals("HY000") && LOCKED.contains(error.getErrorCode()));
    }

    @Override
    public boolean isDriver(String className) {
        return className.startsWith("org.mariadb.") || className.startsWith("com.mysql.");
    }

    @Override
    public String adaptUrl(String url) {
        return Handshake.refuseUserInfo(url, "mariadb");
    }

    @Override
    public boolean limitHandshake(Handshake handshake) {
        handshake.offer("connectTimeout", handshake.millis()); // With MariaDB's driver it covers the handshake.
        // With several hosts MySQL's reconnects by itself, and would keep the read timeout on those connections.
        return handshake.driver().getClass().getName().startsWith("com.mysql.")
                && handshake.url().matches("jdbc:mysql://[^,?]*(\\?.*)?")
                && handshake.offer("socketTimeout", handshake.millis());
    }

    @Override
    public @Nullable Socket socket(Connection raw) {
        return MySqlDriver.socket(raw);
    }
}
