package io.cpool.jdbc.internal.datasource;

import io.cpool.PoolException;
import io.cpool.jdbc.internal.dialect.Dialects;
import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientConnectionException;
import java.sql.SQLTransientException;
import java.util.Objects;
import java.util.concurrent.TimeoutException;

/** The pool's exceptions in JDBC's terms. */
final class BorrowErrors {

    private BorrowErrors() {}

    /** Like {@link #translate}, but an unknown key is not worth a retry. A lookup that was slow or says so itself is. */
    static SQLException translateKeyed(PoolException failure) {
        Throwable cause = failure.getCause();
        boolean unknownKey = failure.isKeyRefused()
                && !(cause instanceof TimeoutException || cause instanceof SQLTransientException);
        return unknownKey
                ? new SQLNonTransientConnectionException(failure.getMessage(), "08004", cause)
                : translate(failure);
    }

    /** Translates a failed borrow, keeping the driver's SQLState, vendor code and exception. */
    static SQLException translate(PoolException failure) {
        String message = failure.getMessage();
        Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
        String state = failure.reason() == PoolException.Reason.UNAVAILABLE ? "08001" : null;
        int code = 0;
        if (cause instanceof SQLException driver) {
            state = driver.getSQLState() == null ? state : driver.getSQLState();
            code = driver.getErrorCode();
        }
        return switch (failure.reason()) {
            case CLOSED -> new SQLNonTransientConnectionException(message, "08003", cause);
            case INTERRUPTED -> new SQLException(message, "HY008", cause);
            case EXHAUSTED, QUEUE_FULL -> new SQLTransientConnectionException(message, state, code, cause);
            case UNAVAILABLE -> {
                if (!Dialects.isRefusedLogin(cause)) {
                    yield new SQLTransientConnectionException(message, state, code, cause);
                }
                yield state != null && state.startsWith("28")
                        ? new SQLInvalidAuthorizationSpecException(message, state, code, cause)
                        : new SQLNonTransientConnectionException(message, state, code, cause);
            }
        };
    }
}
