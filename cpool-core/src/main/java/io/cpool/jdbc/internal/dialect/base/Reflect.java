package io.cpool.jdbc.internal.dialect.base;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reaches what JDBC has no call for. Where a driver is not as expected, each caller has a slower way that is right. */
public final class Reflect {
    private Reflect() {}

    /** Returns the connection as the driver's type, through any wrapper, or null if it is another driver's. */
    public static @Nullable Object unwrap(Connection raw, String name) throws SQLException {
        for (ClassLoader loader : new ClassLoader[] {raw.getClass().getClassLoader(), Reflect.class.getClassLoader()}) {
            try {
                Class<?> type = Class.forName(name, false, loader);
                if (type.isInstance(raw)) {
                    return raw;
                }
                Object inner = raw.isWrapperFor(type) ? raw.unwrap(type) : null;
                return type.isInstance(inner) ? inner : null;
            } catch (ClassNotFoundException notHere) {
                // A wrapper's loader need not see the driver.
            }
        }
        return null;
    }

    public static Class<?> type(Object neighbour, String name) throws ClassNotFoundException {
        return Class.forName(name, false, neighbour.getClass().getClassLoader());
    }

    public static Object call(Object target, String method) throws SQLException, ReflectiveOperationException {
        return invoke(target.getClass().getMethod(method), target);
    }

    public static Object invoke(Method method, Object target, @Nullable Object... arguments)
            throws SQLException, ReflectiveOperationException {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof SQLException error ? error : new SQLException(e.getCause());
        }
    }

    public static Field field(Object target, String name) throws ReflectiveOperationException {
        for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
            try {
                Field field = type.getDeclaredField(name);
                if (field.trySetAccessible()) {
                    return field;
                }
            } catch (NoSuchFieldException inherited) {
                // A superclass may have it.
            }
        }
        throw new NoSuchFieldException(name);
    }
}
