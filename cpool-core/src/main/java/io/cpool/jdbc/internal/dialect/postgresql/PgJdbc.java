package io.cpool.jdbc.internal.dialect.postgresql;

import io.cpool.NotReusableException;
import io.cpool.jdbc.internal.dialect.base.DriverExtras;
import io.cpool.jdbc.internal.dialect.base.Reflect;
import io.cpool.jdbc.internal.dialect.base.TrafficDetector;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What PostgreSQL's driver knows without asking the server. */
final class PgJdbc extends DriverExtras implements TrafficDetector {
    private static final String CONNECTION = "org.postgresql.core.BaseConnection";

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

    /** The driver prepares a statement anew if this has changed since it last did. */
    private final Field epoch;

    private final List<Object> options = new ArrayList<>();

    private PgJdbc(Connection raw, Object connection) throws SQLException, ReflectiveOperationException {
        super(raw);
        this.connection = connection;
        backendPid = String.valueOf(Reflect.call(connection, "getBackendPID"));
        executor = Reflect.call(connection, "getQueryExecutor");
        transactionState = connection.getClass().getMethod("getTransactionState");
        takeNotifications = executor.getClass().getMethod("getNotifications");
        copyInProgress = Reflect.field(executor, "lockedFor");
        awaitedBytes = Reflect.field(executor, "estimatedReceiveBufferBytes");
        awaitedBytes.setInt(executor, 0);
        epoch = Reflect.field(executor, "deallocateEpoch");
        for (Option option : OPTIONS_OF.get(connection.getClass())) {
            options.add(Reflect.invoke(option.getter, connection));
        }
    }

    /** Returns one that knows nothing for another driver, or a version that is built differently. */
    static DriverExtras of(Connection raw) throws SQLException {
        Object connection = Reflect.unwrap(raw, CONNECTION);
        try {
            if (connection != null) {
                PgJdbc driver = new PgJdbc(raw, connection);
                driver.watchWith(driver);
                return driver;
            }
        } catch (ReflectiveOperationException | IllegalArgumentException builtDifferently) {
            // As for another driver.
        }
        return new DriverExtras(raw) {
            @Override
            public Object serverSession() throws SQLException {
                return current(raw);
            }
        };
    }

    private static Object current(Connection raw) throws SQLException {
        return Objects.requireNonNullElse(Reflect.unwrap(raw, CONNECTION), raw);
    }

    @Override
    public Object serverSession() throws SQLException {
        return current(raw);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean isDirect() {
        return connection == raw;
    }

    /** The driver sends nothing if it knows that no transaction is open. */
    @Override
    public boolean tryRollBack(boolean resetFollows) {
        if (isCopying()) {
            throw new NotReusableException("a COPY was left unfinished");
        }
        return isDirect() && !inTransaction();
    }

    /**
     * The driver does this by itself only after a plain SET of the path. To send one would cost a round trip, inside a
     * borrower's transaction. A miss does no harm: the server plans anew, or refuses a statement whose columns differ.
     */
    @Override
    public boolean forgetStatements() {
        try {
            Object current = isDirect() ? executor : Reflect.call(current(raw), "getQueryExecutor");
            epoch.setShort(current, (short) (epoch.getShort(current) + 1));
        } catch (SQLException | ReflectiveOperationException | IllegalArgumentException builtDifferently) {
            // See above.
        }
        return true;
    }

    /** Empties the driver's queue of notifications, for whichever session a wrapper is on. */
    static void dropNotifications(DriverExtras driver, Connection raw) throws SQLException {
        // The connection's method of this name would also wait a millisecond on the socket.
        try {
            if (driver instanceof PgJdbc known && known.isDirect()) {
                Reflect.invoke(known.takeNotifications, known.executor);
            } else if (Reflect.unwrap(raw, CONNECTION) != null) {
                Reflect.call(Reflect.call(current(raw), "getQueryExecutor"), "getNotifications");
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
    private boolean isCopying() {
        try {
            return copyInProgress.get(executor) != null;
        } catch (IllegalAccessException e) {
            return true;
        }
    }

    @Override
    public boolean inTransaction() {
        try {
            return !((Enum<?>) transactionState.invoke(connection)).name().equals("IDLE");
        } catch (ReflectiveOperationException e) {
            return true;
        }
    }

    @Override
    public void restoreOptions() throws SQLException {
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
