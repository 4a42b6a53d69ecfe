package io.cpool.jdbc.internal.dialect.base;

import io.cpool.jdbc.internal.sql.Grammar;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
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

    /**
     * Runs the init SQL on a new connection, and records the state in which each borrower is to find it. Auto-commit is
     * on, and the configured setters have been called.
     *
     * @throws SQLException if the set-up fails or the connection is lost
     */
    default Baseline open(Connection raw, ConnectionSetUp setUp) throws SQLException {
        setUp.init().run(false);
        try {
            return recordBaseline(raw);
        } catch (SQLException e) {
            Sql.rethrowIfLost(raw, e);
            return emptyBaseline(raw); // A version of the database that cannot tell its state.
        }
    }

    /** Records the state of a connection whose init SQL has run. To look before that too, override {@link #open}. */
    default Baseline recordBaseline(Connection raw) throws SQLException {
        return emptyBaseline(raw);
    }

    /** Returns a baseline that can undo nothing, so that a connection whose session SQL changed is replaced. */
    default Baseline emptyBaseline(Connection raw) {
        return new Baseline(raw, grammar(), this::rollBack);
    }

    /** Rolls back a transaction that the driver may not know of. It may leave auto-commit off. */
    default void rollBack(Connection raw) throws SQLException {
        raw.setAutoCommit(false); // Only switching it on commits.
        raw.rollback();
    }

    /** Says whether a large object, reference or stream goes on using the connection, and so must end with the borrow. */
    default boolean usesConnection(Object value) {
        return false;
    }

    /** Says whether a statement's query timeout stays in the session. */
    default boolean keepsQueryTimeout() {
        return false;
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
