package io.cpool.jdbc.internal.dialect.postgresql;

import io.cpool.jdbc.internal.dialect.base.Reflect;
import io.cpool.jdbc.internal.dialect.base.TrafficDetector;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What PostgreSQL's driver knows without asking the server. */
final class PgJdbc implements TrafficDetector {
    static final String CONNECTION = "org.postgresql.core.BaseConnection";

    private static final List<String> OPTIONS =
            List.of("PrepareThreshold", "DefaultFetchSize", "Autosave", "AdaptiveFetch", "QueryTimeout");

    /** Each look-up makes a copy, so all connections of a driver share one. */
    private static final ClassValue<List<Option>> OPTIONS_OF = new ClassValue<>() {
        @Override
        protected List<Option> computeValue(Class<?> type) {
            List<Option> found = new ArrayList<>();
            for (String name : OPTIONS) {
                try {
                    Method getter = type.getMethod("get" + name);
                    found.add(new Option(getter, type.getMethod("set" + name, getter.getReturnType())));
                } catch (NoSuchMethodException olderDriver) {
                    // Then no borrower can set it either.
                }
            }
            return List.copyOf(found);
        }
    };

    private record Option(Method getter, Method setter) {}

    private final Object connection;

    /** A proxy gives the driver one of its own making. */
    final String backendPid;

    private final Object executor;
    private final Method transactionState;
    private final Method takeNotifications;
    private final Field copyInProgress;

    /** The driver's estimate of the answers that it is waiting for. It sets it to 0 after each round trip. */
    private final Field awaitedBytes;

    private final List<Object> options = new ArrayList<>();

    private PgJdbc(Object connection) throws SQLException, ReflectiveOperationException {
        this.connection = connection;
        backendPid = String.valueOf(Reflect.call(connection, "getBackendPID"));
        executor = Reflect.call(connection, "getQueryExecutor");
        transactionState = connection.getClass().getMethod("getTransactionState");
        takeNotifications = executor.getClass().getMethod("getNotifications");
        copyInProgress = Reflect.field(executor, "lockedFor");
        awaitedBytes = Reflect.field(executor, "estimatedReceiveBufferBytes");
        awaitedBytes.setInt(executor, 0);
        for (Option option : OPTIONS_OF.get(connection.getClass())) {
            options.add(Reflect.invoke(option.getter, connection));
        }
    }

    /** Returns null for another driver, or a version that is built differently. */
    static @Nullable PgJdbc of(Connection raw) throws SQLException {
        Object connection = Reflect.unwrap(raw, CONNECTION);
        try {
            return connection == null ? null : new PgJdbc(connection);
        } catch (ReflectiveOperationException | IllegalArgumentException unknown) {
            return null;
        }
    }

    /** Says whether this is the driver's own connection, with no wrapper around it. */
    @SuppressWarnings("ReferenceEquality")
    boolean is(Connection raw) {
        return connection == raw;
    }

    /** Empties the driver's queue of notifications. */
    void dropNotifications() throws SQLException {
        try {
            Reflect.invoke(takeNotifications, executor);
        } catch (ReflectiveOperationException e) {
            throw new SQLException("The driver's notifications cannot be reached", e);
        }
    }

    /** The same for whichever session a wrapper is on. */
    static void dropNotifications(Connection raw) throws SQLException {
        Object connection = Reflect.unwrap(raw, CONNECTION);
        try {
            if (connection != null) {
                // The connection's method of this name would also wait a millisecond on the socket.
                Reflect.call(Reflect.call(connection, "getQueryExecutor"), "getNotifications");
            }
        } catch (ReflectiveOperationException e) {
            throw new SQLException("The driver's notifications cannot be reached", e);
        }
    }

    @Override
    public void clear() {
        try {
            awaitedBytes.setInt(executor, 1);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public boolean sawTraffic() {
        try {
            return awaitedBytes.getInt(executor) != 1 || isCopying();
        } catch (IllegalAccessException e) {
            return true;
        }
    }

    /** Any statement would wait for ever behind a COPY. */
    boolean isCopying() {
        try {
            return copyInProgress.get(executor) != null;
        } catch (IllegalAccessException e) {
            return true;
        }
    }

    boolean inTransaction() {
        try {
            return !((Enum<?>) transactionState.invoke(connection)).name().equals("IDLE");
        } catch (ReflectiveOperationException e) {
            return true;
        }
    }

    void restoreOptions() throws SQLException {
        List<Option> all = OPTIONS_OF.get(connection.getClass());
        try {
            for (int i = 0; i < all.size(); i++) {
                if (!Objects.equals(Reflect.invoke(all.get(i).getter, connection), options.get(i))) {
                    Reflect.invoke(all.get(i).setter, connection, options.get(i));
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new SQLException("The driver's options cannot be put back", e);
        }
    }
}
