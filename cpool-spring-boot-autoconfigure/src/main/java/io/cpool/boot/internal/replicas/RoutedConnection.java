package io.cpool.boot.internal.replicas;

import static io.cpool.boot.internal.replicas.Setters.AUTO_COMMIT;
import static io.cpool.boot.internal.replicas.Setters.ISOLATION;
import static io.cpool.boot.internal.replicas.Setters.READ_ONLY;

import io.cpool.jdbc.CpoolDataSource;
import io.cpool.jdbc.internal.options.JdbcOptions;
import io.cpool.jdbc.internal.replicas.Lease;
import io.cpool.jdbc.internal.replicas.ReplicaSet;
import io.cpool.jdbc.internal.replicas.Route;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLNonTransientException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.ConnectionProxy;
import org.springframework.util.ReflectionUtils;

/**
 * A connection that picks its server when a transaction makes its first statement. One that is kept for several
 * transactions, as by open-in-view, may move from a replica to the primary between them, but never back. What it has
 * borrowed stays open until it closes, and so do the statements that were made there.
 */
final class RoutedConnection implements InvocationHandler {
    private static final Logger log = LoggerFactory.getLogger(RoutedConnection.class);

    private final CpoolDataSource primary;
    private final ReplicaSet replicas;
    private final Defaults defaults;
    private final Connection proxy = proxyFor(ConnectionProxy.class, this);
    private final Setters setters = new Setters();

    /** Another thread may close or abort them. */
    private final List<Connection> borrowed = new CopyOnWriteArrayList<>();

    private volatile boolean closed;
    private @Nullable Connection target;

    /** The target's, if that is on a replica. */
    private @Nullable Lease replica;

    /** The present transaction has its server. On a replica in auto-commit, each statement is a read of its own. */
    private boolean routed;

    /** Read-only was set for the present transaction alone, and nobody else will unset it. */
    private boolean readOnlyUntilEnd;

    RoutedConnection(CpoolDataSource primary, ReplicaSet replicas, Defaults defaults) {
        this.primary = primary;
        this.replicas = replicas;
        this.defaults = defaults;
    }

    Connection proxy() {
        return proxy;
    }

    /** Takes the word of a transaction manager, which may have told the connection nothing. */
    void beginRead(@Nullable Integer isolation) throws SQLException {
        if (target != null && replica == null) {
            if (!isReadOnly()) {
                countHeld();
            }
            return;
        }
        if (!isReadOnly()) {
            proxy.setReadOnly(true);
            readOnlyUntilEnd = true;
        }
        // Spring sets no level that is the primary's default, but a replica may have another.
        if (isolation != null && !isolation.equals(setters.valueOf(ISOLATION))) {
            proxy.setTransactionIsolation(isolation);
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Object invoke(Object self, Method method, @Nullable Object @Nullable [] given)
            throws SQLException {
        @Nullable Object[] arguments = given == null ? new Object[0] : given;
        String name = method.getName();
        switch (name) {
            case "equals" -> {
                return self == arguments[0];
            }
            case "hashCode" -> {
                return System.identityHashCode(self);
            }
            case "toString" -> {
                return "A connection of " + primary + " or of a replica";
            }
            case "close", "abort" -> {
                closed = true;
                endAll(0, method, arguments);
                return null;
            }
            case "isClosed" -> {
                return closed || (target != null && target.isClosed());
            }
            case "unwrap", "isWrapperFor" -> {
                Class<?> type = (Class<?>) Objects.requireNonNull(arguments[0]);
                if (type.isInstance(self) || type == RoutedConnection.class) {
                    return name.equals("isWrapperFor") ? true : type.isInstance(self) ? self : this;
                }
            }
            default -> {}
        }
        if (closed && name.equals("isValid")) {
            return false;
        }
        requireOpen();
        if (Setters.includes(name)) {
            set(new Setters.Call(method, arguments));
            return null;
        } else if (arguments.length == 0 && (name.equals("commit") || name.equals("rollback"))) {
            endTransaction(method, arguments);
            return null;
        }
        return target == null ? beforeBorrowing(method, arguments) : call(method, arguments);
    }

    /** Answers what needs no server. */
    private @Nullable Object beforeBorrowing(Method method, @Nullable Object[] arguments) throws SQLException {
        String name = method.getName();
        if (name.equals("getWarnings") || name.equals("clearWarnings")) {
            return null;
        } else if (name.equals("getMetaData")) {
            return proxyFor(DatabaseMetaData.class, this::metaData);
        } else if (Defaults.knows(name)) {
            String setter = "s" + name.substring(1);
            if (setters.has(setter)) {
                return setters.valueOf(setter);
            } else if (!setters.has("setCatalog") || !name.equals("getSchema")) { // Each catalog has its own.
                return defaults.get(name);
            }
        }
        return call(method, arguments);
    }

    private @Nullable Object call(Method method, @Nullable Object[] arguments) throws SQLException {
        String name = method.getName();
        if (name.equals("isReadOnly") && (target == null || replica != null)) {
            return setters.has(READ_ONLY)
                    ? isReadOnly()
                    : Boolean.TRUE.equals(primary.settings().settledOptions().get(JdbcOptions.READ_ONLY));
        } else if (name.equals("getTransactionIsolation") && replica != null) {
            return setters.has(ISOLATION) ? setters.valueOf(ISOLATION) : forward(server(false), method, arguments);
        } else if (name.equals("getTargetConnection")) {
            return server(true);
        }
        boolean work = name.startsWith("prepare")
                || name.startsWith("create")
                || name.equals("setSavepoint")
                || name.equals("unwrap");
        return forward(server(work), method, arguments);
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable Object metaData(Object self, Method method, @Nullable Object @Nullable [] arguments)
            throws SQLException {
        String name = method.getName();
        return switch (name) {
            case "equals" -> self == Objects.requireNonNull(arguments)[0];
            case "hashCode" -> System.identityHashCode(self);
            case "toString" -> "The metadata of " + primary + " or of a replica";
            case "getConnection" -> proxy;
            default -> {
                requireOpen();
                yield target == null && Defaults.knows(name)
                        ? defaults.get(name)
                        : forward(server(false).getMetaData(), method, arguments);
            }
        };
    }

    private void set(Setters.Call call) throws SQLException {
        String name = call.name();
        boolean routesAgain = false;
        if (target != null) {
            boolean autoCommit = target.getAutoCommit();
            routesAgain = name.equals(AUTO_COMMIT)
                    ? !Boolean.valueOf(autoCommit).equals(call.value())
                    : autoCommit && (name.equals(READ_ONLY) || name.equals(ISOLATION));
            if (call.suits(replica != null)) {
                forward(target, call.method(), call.arguments());
            }
        }
        setters.add(call);
        routed &= !routesAgain;
    }

    private void endTransaction(Method method, @Nullable Object[] arguments) throws SQLException {
        routed = false;
        try {
            // A rollback that fails on a lost connection would hide the error that led to it.
            if (target != null && !(method.getName().equals("rollback") && target.isClosed())) {
                forward(target, method, arguments);
            }
        } finally {
            if (readOnlyUntilEnd && !proxy.isClosed()) {
                readOnlyUntilEnd = false;
                proxy.setReadOnly(false);
            }
        }
    }

    private boolean isReadOnly() {
        return Boolean.TRUE.equals(setters.valueOf(READ_ONLY));
    }

    /** Returns the connection for a call. Work may begin a transaction, which then needs its server chosen. */
    private Connection server(boolean work) throws SQLException {
        Connection chosen = target == null || (work && !routed) ? route() : target;
        routed |= work && (replica == null || !chosen.getAutoCommit());
        return chosen;
    }

    private Connection route() throws SQLException {
        boolean read = isReadOnly();
        if (target != null && replica == null) {
            if (read) {
                countHeld();
            }
            return target;
        } else if (read && !Integer.valueOf(Connection.TRANSACTION_SERIALIZABLE).equals(setters.valueOf(ISOLATION))) {
            Lease lease = replicas.read(replica);
            return lease.equals(replica)
                    ? lease.connection()
                    : moveTo(lease.connection(), lease.isOnReplica() ? lease : null);
        }
        Connection connection = moveTo(primary.getConnection(), null);
        if (read) {
            replicas.countOnPrimary(Route.SERIALIZABLE);
        }
        return connection;
    }

    private Connection moveTo(Connection next, @Nullable Lease onReplica) throws SQLException {
        try {
            if (replica != null && replica.hasOwnState()) {
                throw new SQLNonTransientException(
                        "This connection has to leave its replica, where its SQL has made a setting or a temporary object"
                                + " that would be lost. Take a connection for each transaction, as with"
                                + " spring.jpa.open-in-view=false",
                        "0A000");
            }
            setters.repeatOn(next, onReplica != null);
            borrowed.add(next);
            requireOpen(); // Race: another thread's abort may have looked before it was in the list.
        } catch (SQLException | RuntimeException | Error e) {
            try (next) {
                throw e;
            }
        }
        target = next;
        replica = onReplica;
        routed = onReplica == null;
        return next;
    }

    private void countHeld() {
        if (replicas.countOnPrimary(Route.HELD)) {
            log.warn(
                    "A read-only transaction stays on {}, because its connection was already in use there. Open-in-view"
                            + " causes that, and so does a wrapper that runs SQL on each connection that it gets",
                    primary);
        }
    }

    private void endAll(int from, Method method, @Nullable Object[] arguments) throws SQLException {
        if (from < borrowed.size()) {
            try {
                forward(borrowed.get(from), method, arguments);
            } finally {
                endAll(from + 1, method, arguments);
            }
        }
    }

    private void requireOpen() throws SQLException {
        if (closed) {
            throw new SQLNonTransientConnectionException("The connection is closed: it went back to the pool", "08003");
        }
    }

    static @Nullable Object forward(Object to, Method method, @Nullable Object @Nullable [] arguments)
            throws SQLException {
        try {
            return method.invoke(to, arguments);
        } catch (ReflectiveOperationException e) {
            if (e.getCause() instanceof SQLException error) {
                throw error;
            }
            ReflectionUtils.handleReflectionException(e);
            throw new IllegalStateException(e);
        }
    }

    private static <T> T proxyFor(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(ConnectionProxy.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
