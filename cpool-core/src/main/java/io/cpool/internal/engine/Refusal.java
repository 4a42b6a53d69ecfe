package io.cpool.internal.engine;

import io.cpool.PoolException;
import io.cpool.internal.concurrent.Clock;
import org.jspecify.annotations.Nullable;

/** Why a borrow fails, as judged under the lock. The borrower makes the exception, so that it has its stack. */
record Refusal(
        PoolException.Reason reason,
        String pool,
        String explanation,
        @Nullable Throwable cause,
        boolean keyRefused) {

    PoolException toException(long waitedNanos) {
        String message = "Pool '" + pool + "' gave no connection after " + waitedNanos / Clock.MILLISECOND + " ms: "
                + explanation;
        return new PoolException(reason, message, cause, keyRefused);
    }
}
