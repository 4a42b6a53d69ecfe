package io.cpool.jdbc.internal.dialect.base;

import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects;
import io.cpool.jdbc.internal.sql.Grammar;
import io.cpool.jdbc.internal.sql.Tokens.Syntax;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is particular to one database. The defaults need nothing but JDBC. To add a database, implement this and list
 * it in {@code Dialects}.
 */
public interface Dialect {

    /** Says whether this is the database that {@code getDatabaseProductName} names. */
    boolean isProduct(String name);

    /** Returns how to read the database's SQL. */
    Grammar grammar();

    /** Returns what hides text in it, on the server's defaults. */
    Set<Syntax> syntax();

    /** Has the session forget the ids that it has generated, and says whether it can. */
    default boolean forgetIds(Connection raw) throws SQLException {
        return false;
    }

    /** Says whether the last inserted id, or else a sequence's last value, can only be from after {@link #forgetIds}. */
    default boolean hasIdSinceForgetting(Connection raw, boolean ofSequence) throws SQLException {
        return false;
    }

    /**
     * Runs the init SQL on a new connection, and records the state in which each borrower is to find it. Auto-commit is
     * on, and the configured setters have been called.
     *
     * @throws SQLException if the set-up fails or the connection is lost
     */
    default Baseline open(Connection raw, ConnectionSetUp setUp) throws SQLException {
        setUp.init().run(false);
        Baseline recorded = Sql.attempt(raw, () -> recordBaseline(raw));
        return recorded != null ? recorded : new Baseline(raw, grammar());
    }

    /** Records the state of a connection whose init SQL has run. To look before that too, override {@link #open}. */
    default Baseline recordBaseline(Connection raw) throws SQLException {
        return new Baseline(raw, grammar());
    }

    /** Returns those of the names, with or without qualifiers, that are known to leave a session alone. */
    default Set<String> harmlessAmong(Set<String> functions, Connection raw) throws SQLException {
        return Set.of();
    }

    /** Says whether a script may leave more than the settings that it names and these kinds of {@link Change}. */
    default boolean leavesMoreThan(int kinds, Effects script, Connection raw) throws SQLException {
        Set<String> functions = script.functions();
        return script.has(Change.SESSION & ~(kinds | Change.OUTDATES))
                || !script.procedures().isEmpty()
                || !(functions.isEmpty() || harmlessAmong(functions, raw).containsAll(functions));
    }

    /** Returns the setting that {@code setSchema} changes, if setting the first schema again would not undo that. */
    default @Nullable String schemaSetting() {
        return null;
    }

    /** Says whether SQL that may have gone through the driver's own object counts as a change of the session. */
    default boolean undoesUnseenSql() {
        return false;
    }

    /** Frees the session's named locks. Returns whether it held any. */
    default boolean releaseLocks(Connection raw) throws SQLException {
        return false;
    }

    /** Frees all locks of a connection that is about to be closed, since a server takes its time to notice a close. */
    default void unlock(Connection raw) throws SQLException {
        releaseLocks(raw);
    }

    /** Rolls back a transaction that the driver may not know of. It may leave auto-commit off. */
    default void rollBack(Connection raw) throws SQLException {
        raw.setAutoCommit(false); // Only switching it on commits.
        raw.rollback();
    }

    /** Rolls back the transaction that the driver keeps while auto-commit is off. */
    default void rollBackJdbcTransaction(Connection raw) throws SQLException {
        raw.rollback();
    }

    /** The same where the driver would {@linkplain DriverExtras#skipsTransactionEnd send nothing}. */
    default void rollBackOnServer(Connection raw) throws SQLException {
        Sql.execute(raw, "ROLLBACK");
    }

    /** Says whether a large object, reference or stream goes on using the connection, and so must end with the borrow. */
    default boolean usesConnection(Object value) {
        return false;
    }

    /** Says whether a statement's query timeout stays in the session. */
    default boolean keepsQueryTimeout() {
        return false;
    }

    /** Asks how far the server has come as a primary or as a replica. It needs no privilege. Auto-commit is on. */
    default Standing standing(Connection raw, boolean primary) throws SQLException {
        return Standing.unknown("cpool reads one only from PostgreSQL, MariaDB and MySQL");
    }

    /** Says whether a replica can run a serializable transaction. */
    default boolean hasSerializableReplicas() {
        return true;
    }

    // Every dialect is asked about every error, since a failed login has no product name. So each test must be exact.

    default boolean isFatal(SQLException error) {
        return false;
    }

    default boolean isRefusedWrite(SQLException error) {
        return false;
    }

    /** Says whether the server refused the user or the password, or knows no such database. */
    default boolean isRefusedLogin(SQLException error) {
        return false;
    }

    /** Says whether a login that fails with this may succeed in a moment, whatever errors come with it. */
    default boolean isPassingRefusal(SQLException error) {
        return false;
    }

    /** Says whether this is one of the database's drivers. */
    default boolean isDriver(String className) {
        return false;
    }

    /**
     * Returns the URL to connect to in place of the user's.
     *
     * @throws IllegalArgumentException if the driver would misread it
     */
    default String adaptUrl(String url) {
        return url;
    }

    /**
     * Makes a silent server end the handshake, since an interrupt does not end a socket read. Returns true if that took
     * a read timeout, which {@link #limitReads} has to lift afterwards.
     */
    default boolean limitHandshake(Handshake handshake) {
        return false;
    }

    /** Sets the time that one read may take. 0 lifts the limit. */
    default void limitReads(Connection raw, int millis) throws SQLException, IOException {
        raw.setNetworkTimeout(Runnable::run, millis);
    }

    /** Returns the socket of a driver whose {@code abort} does not end a hung read. */
    default @Nullable Socket socket(Connection raw) {
        return null;
    }

    /** Says whether connections to this URL share a database that ends with the last of them. */
    default boolean endsWithLastConnection(String url) {
        return false;
    }
}
