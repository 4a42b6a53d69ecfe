package io.cpool.jdbc;

import io.cpool.jdbc.internal.dialect.Dialects;
import java.sql.SQLException;

/** Says what an exception from the driver means for the connection. The borrower gets the exception in any case. */
@FunctionalInterface
public interface ErrorClassifier {

    /** What an exception means for the connection. */
    enum Verdict {
        /** The connection is still good, unless the driver has closed it. */
        HARMLESS,
        /** The connection is retired on return, and the others become suspect. */
        FATAL,
        /** The server refused a write. Unless the borrower asked for read-only, that is taken for a failover. */
        READ_ONLY
    }

    /** Classifies one exception. It runs on the borrower's thread. If it throws, the verdict is {@code FATAL}. */
    Verdict classify(SQLException error);

    /** Returns the default classifier, for a custom one to fall back on. */
    static ErrorClassifier standard() {
        return error -> {
            if (Dialects.isFatal(error)) {
                return Verdict.FATAL;
            }
            return Dialects.isRefusedWrite(error) ? Verdict.READ_ONLY : Verdict.HARMLESS;
        };
    }
}
