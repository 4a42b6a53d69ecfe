package io.cpool.boot.internal.replicas;

import io.cpool.jdbc.CpoolDataSource;
import io.cpool.jdbc.internal.options.JdbcOptions;
import io.cpool.jdbc.internal.replicas.Lease;
import io.cpool.jdbc.internal.replicas.ReplicaSet;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The answers that every connection gives at the start of a borrow. Transaction managers and SQL loggers ask for them before
 * it is known whether a read follows, so asking must not tie a connection to the primary.
 */
final class Defaults {
    /** By the name of the method, of a connection or of its metadata. */
    private static final Map<String, Question> QUESTIONS = Map.of(
            "getAutoCommit", Connection::getAutoCommit,
            "getTransactionIsolation", Connection::getTransactionIsolation,
            "getCatalog", Connection::getCatalog,
            "getSchema", Connection::getSchema,
            "getHoldability", Connection::getHoldability,
            "getNetworkTimeout", Connection::getNetworkTimeout,
            "getURL", connection -> connection.getMetaData().getURL(),
            "getUserName", connection -> connection.getMetaData().getUserName(),
            "getDatabaseProductName", connection -> connection.getMetaData().getDatabaseProductName(),
            "getDriverName", connection -> connection.getMetaData().getDriverName());

    private final CpoolDataSource primary;
    private final ReplicaSet replicas;
    private final Map<String, Answer> answers = new ConcurrentHashMap<>();

    private interface Question {
        @Nullable
        Object ask(Connection connection) throws SQLException;
    }

    private record Answer(JdbcOptions options, @Nullable Object value) {}

    Defaults(CpoolDataSource primary, ReplicaSet replicas) {
        this.primary = primary;
        this.replicas = replicas;
    }

    static boolean knows(String method) {
        return QUESTIONS.containsKey(method);
    }

    /** Asks the primary once for each set of its options. While it is down, a replica answers each time. */
    @SuppressWarnings("ReferenceEquality") // Options are replaced when they change.
    @Nullable
    Object get(String method) throws SQLException {
        JdbcOptions options = primary.settings().settledOptions();
        Answer known = answers.get(method);
        if (known != null && known.options == options) {
            return known.value;
        }
        Lease lease = replicas.anyServer();
        try (Connection connection = lease.connection()) {
            Object value =
                    Optional.ofNullable(QUESTIONS.get(method)).orElseThrow().ask(connection);
            if (!lease.isOnReplica()) {
                answers.put(method, new Answer(options, value));
            }
            return value;
        }
    }
}
