package io.cpool.jdbc;

import static io.cpool.jdbc.internal.handle.Handles.raw;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cpool.jdbc.internal.handle.Handles;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Walks every method of every wrapped interface, inherited and default ones too. */
class ForwardingTest {
    private interface Path {
        Object from(Connection connection) throws SQLException;
    }

    private static final Map<Class<?>, Path> WRAPPED = Map.ofEntries(
            path(Connection.class, c -> c),
            path(Statement.class, Connection::createStatement),
            path(PreparedStatement.class, c -> c.prepareStatement("")),
            path(CallableStatement.class, c -> c.prepareCall("")),
            path(ResultSet.class, c -> c.createStatement().getResultSet()),
            path(DatabaseMetaData.class, Connection::getMetaData),
            path(Blob.class, Connection::createBlob),
            path(Clob.class, Connection::createClob),
            path(NClob.class, Connection::createNClob),
            path(Ref.class, c -> c.prepareCall("").getRef(1)));

    /** The handle answers these itself. CleanReturnTest covers the first two. */
    private static final Set<String> OWN =
            Set.of("Connection.close", "Connection.abort", "Statement.getConnection", "DatabaseMetaData.getConnection");

    /** Oracle's large objects and references use their connection, so every kind of handle is made. */
    private final FakeDriver driver = FakeDriver.of("Oracle");

    private static Map.Entry<Class<?>, Path> path(Class<?> type, Path path) {
        return Map.entry(type, path);
    }

    static Stream<Class<?>> interfaces() {
        return WRAPPED.keySet().stream();
    }

    @ParameterizedTest
    @MethodSource("interfaces")
    void everyMethodIsForwarded(Class<?> type) throws Throwable {
        try (var source = new CpoolDataSource(driver.dataSource(), Database.ONE)) {
            for (Method method : methods(type)) {
                Connection connection = source.getConnection();
                Object handle = WRAPPED.get(type).from(connection);
                Object[] arguments = arguments(method, connection);
                driver.calls.clear();
                Object result = invoke(method, handle, arguments);

                if (method.getReturnType() == Connection.class) {
                    assertThat(result).isSameAs(connection);
                } else if (!isOwn(method)) {
                    boolean asksAutoCommit = method.getName().equals("setSavepoint");
                    assertThat(driver.calls).as("%s", method).hasSize(asksAutoCommit ? 2 : 1);
                    FakeDriver.Call call = driver.calls.get(0);
                    assertThat(call.target()).as("%s", method).isSameAs(raw(handle));
                    assertThat(call.method().getName()).isEqualTo(method.getName());
                    assertThat(call.method().getParameterTypes()).isEqualTo(method.getParameterTypes());
                    assertThat(call.arguments().toArray())
                            .as("%s", method)
                            .isEqualTo(
                                    Arrays.stream(arguments).map(Handles::raw).toArray());
                    assertResult(type, method, result, call.result());
                }
                connection.close();
                if (result instanceof Closeable stream && type.getSimpleName().endsWith("lob")) {
                    assertThatThrownBy(() -> use(stream)).as("%s", method).isInstanceOf(IOException.class);
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("interfaces")
    void everyMethodIsGuardedAfterClose(Class<?> type) throws Throwable {
        try (var source = new CpoolDataSource(driver.dataSource(), Database.ONE)) {
            Connection connection = source.getConnection();
            Object handle = WRAPPED.get(type).from(connection);
            connection.close();
            try (Connection next = source.getConnection()) {
                for (Method method : methods(type)) {
                    Object[] arguments = arguments(method, next);
                    driver.calls.clear();
                    switch (method.getName()) {
                        case "close", "free", "abort" -> invoke(method, handle, arguments);
                        case "isClosed" ->
                            assertThat(invoke(method, handle, arguments)).isEqualTo(true);
                        case "isValid" ->
                            assertThat(invoke(method, handle, arguments)).isEqualTo(false);
                        case "getDriverMajorVersion", "getDriverMinorVersion" -> {
                            continue; // Constants, which JDBC does not allow to throw.
                        }
                        default ->
                            assertThatThrownBy(() -> invoke(method, handle, arguments), "%s", method)
                                    .isInstanceOfSatisfying(
                                            SQLException.class,
                                            e -> assertThat(e.getSQLState()).isEqualTo("08003"));
                    }
                    assertThat(driver.calls).as("%s", method).isEmpty();
                }
            }
            assertThat(source.pool().stats().retired()).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource("interfaces")
    void everyMethodReportsAFatalError(Class<?> type) throws Throwable {
        // The one subclass that every method may throw.
        SQLException fatal = new SQLClientInfoException("gone", "08006", Map.of());
        try (var source = new CpoolDataSource(driver.dataSource(), Database.ONE)) {
            for (Method method : methods(type)) {
                if (isOwn(method) || method.getExceptionTypes().length == 0) {
                    continue;
                }
                long retired = source.pool().stats().retired();
                try (Connection connection = source.getConnection()) {
                    Object handle = WRAPPED.get(type).from(connection);
                    Object[] arguments = arguments(method, connection);
                    driver.on(method.getName(), () -> {
                        throw fatal;
                    });
                    assertThatThrownBy(() -> invoke(method, handle, arguments), "%s", method)
                            .isSameAs(fatal);
                    driver.forget();
                }
                assertThat(source.pool().stats().retired()).as("%s", method).isEqualTo(retired + 1);
            }
        }
    }

    private static void assertResult(Class<?> type, Method method, Object result, Object drivers) {
        if (WRAPPED.containsKey(method.getReturnType())) {
            assertThat(result).as("%s", method).isNotSameAs(raw(result));
            if (!method.getName().equals("getStatement")) {
                assertThat(raw(result)).as("%s", method).isSameAs(drivers);
            }
        } else if (method.getReturnType() != void.class
                && !(result instanceof Closeable && type.getSimpleName().endsWith("lob"))) {
            assertThat(result).as("%s", method).isEqualTo(drivers);
        }
    }

    private static void use(Closeable stream) throws IOException {
        if (stream instanceof InputStream in) {
            in.readAllBytes();
        } else if (stream instanceof Reader in) {
            in.transferTo(Writer.nullWriter());
        } else if (stream instanceof OutputStream out) {
            out.write(1);
        } else {
            ((Writer) stream).write(1);
        }
    }

    private static List<Method> methods(Class<?> type) {
        List<Method> methods = new ArrayList<>(List.of(type.getMethods()));
        methods.removeIf(method -> Modifier.isStatic(method.getModifiers()));
        return methods;
    }

    private static boolean isOwn(Method method) {
        return OWN.contains(method.getDeclaringClass().getSimpleName() + "." + method.getName());
    }

    /** Where JDBC takes one of its own objects, this passes a wrapped one, which the driver must get unwrapped. */
    private Object[] arguments(Method method, Connection connection) throws SQLException {
        Class<?>[] types = method.getParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            Path path = WRAPPED.get(types[i] == Object.class ? Blob.class : types[i]);
            arguments[i] = path != null ? path.from(connection) : driver.sample(types[i], i + 1);
        }
        return arguments;
    }

    private static Object invoke(Method method, Object target, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
