package io.cpool.jdbc.internal.handle;

/** Lets tests see behind a handle, without the pool's knowing. */
public final class Handles {
    private Handles() {}

    /** Returns the driver's object, or the argument if that is no handle. */
    public static Object raw(Object value) {
        if (value instanceof SharedConnection shared) {
            try {
                return shared.call(held -> held.session.raw);
            } catch (java.sql.SQLException e) {
                throw new AssertionError(e);
            }
        } else if (value instanceof ConnectionHandle handle) {
            return handle.session.raw;
        }
        return value instanceof JdbcObjectHandle<?> object ? object.raw : value;
    }
}
