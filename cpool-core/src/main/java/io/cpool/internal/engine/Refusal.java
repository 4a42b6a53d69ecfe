package io.cpool.internal.engine;

import io.cpool.PoolException;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.observe.Diagnosis;
import org.jspecify.annotations.Nullable;

/** Why a borrow fails, as judged under the lock. The borrower makes the exception, so that it has its stack. */
record Refusal(
        PoolException.Reason reason,
        String pool,
        String explanation,
        @Nullable Throwable cause,
        boolean keyRefused,
        @Nullable Diagnosis diagnosis) {

    Refusal(
            PoolException.Reason reason,
            String pool,
            String explanation,
            @Nullable Throwable cause,
            boolean keyRefused) {
        this(reason, pool, explanation, cause, keyRefused, null);
    }

    Refusal blaming(@Nullable Diagnosis holders) {
        return new Refusal(reason, pool, explanation, cause, keyRefused, holders);
    }

    PoolException toException(long waitedNanos) {
        String message = "Pool '" + pool + "' gave no connection after " + waitedNanos / Clock.MILLISECOND + " ms: "
                + explanation;
        String holders = diagnosis == null ? "" : diagnosis.text();
        return new PoolException(reason, holders.isEmpty() ? message : message + ". " + holders, cause, keyRefused);
    }
}
