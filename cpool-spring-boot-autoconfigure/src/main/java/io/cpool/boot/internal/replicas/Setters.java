package io.cpool.boot.internal.replicas;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The setters that a borrower has called on a {@link RoutedConnection}, to be repeated on each server that it goes to. */
final class Setters {
    static final String READ_ONLY = "setReadOnly";
    static final String ISOLATION = "setTransactionIsolation";
    static final String AUTO_COMMIT = "setAutoCommit";

    /** In the order of repeating: those first that a transaction forbids, since some others begin one. */
    private static final List<String> ALL = List.of(
            "setNetworkTimeout",
            READ_ONLY,
            ISOLATION,
            "setCatalog",
            "setSchema",
            "setHoldability",
            "setTypeMap",
            "setClientInfo",
            AUTO_COMMIT);

    private final Map<String, Call> calls = new LinkedHashMap<>(8);

    /** The last argument is the value. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Call(Method method, @Nullable Object[] arguments) {
        String name() {
            return method.getName();
        }

        @Nullable
        Object value() {
            return arguments[arguments.length - 1];
        }

        /** A replica's connections stay read-only, and a serializable transaction does not run there. */
        boolean suits(boolean replica) {
            boolean serializable = name().equals(ISOLATION)
                    && Integer.valueOf(Connection.TRANSACTION_SERIALIZABLE).equals(value());
            return !replica || !(serializable || name().equals(READ_ONLY));
        }
    }

    static boolean includes(String method) {
        return ALL.contains(method);
    }

    void add(Call call) {
        boolean byName = call.name().equals("setClientInfo") && call.arguments.length == 2;
        String key = byName ? call.name() + " " + call.arguments[0] : call.name();
        calls.remove(key);
        calls.put(key, call);
    }

    boolean has(String setter) {
        return calls.containsKey(setter);
    }

    /** Returns what was last set, or null. */
    @Nullable
    Object valueOf(String setter) {
        Call call = calls.get(setter);
        return call == null ? null : call.value();
    }

    void repeatOn(Connection connection, boolean replica) throws SQLException {
        List<Call> ordered = new ArrayList<>(calls.values());
        ordered.sort(Comparator.comparingInt(call -> ALL.indexOf(call.name())));
        for (Call call : ordered) {
            // Some drivers send it even when it changes nothing.
            boolean needless = call.name().equals(AUTO_COMMIT)
                    && Boolean.valueOf(connection.getAutoCommit()).equals(call.value());
            if (call.suits(replica) && !needless) {
                RoutedConnection.forward(connection, call.method, call.arguments);
            }
        }
    }
}
