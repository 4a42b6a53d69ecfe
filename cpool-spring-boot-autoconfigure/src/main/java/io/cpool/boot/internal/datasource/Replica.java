package io.cpool.boot.internal.datasource;

import io.cpool.PoolStats;
import io.cpool.jdbc.CpoolDataSource;
import java.sql.SQLException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One replica's pool, and what a read needs to know before it asks that pool. */
final class Replica {
    private static final long FIRST_CONNECT_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final CpoolDataSource source;
    private volatile boolean known;

    // Guarded by this.
    private @Nullable Future<?> firstContact;
    private long patienceEnds;

    Replica(CpoolDataSource source) {
        this.source = source;
    }

    CpoolDataSource source() {
        return source;
    }

    /** Whether a borrower would have to wait for another to finish. */
    boolean isFull() {
        return isFull(source.pool().stats());
    }

    /** An adaptive pool may be trying a size below its limit. Only a queue for which it opens nothing shows that. */
    static boolean isFull(PoolStats stats) {
        return stats.active() >= stats.limit() || (stats.waiting() > 0 && stats.opening() == 0);
    }

    /**
     * Whether a connect has ever ended, well or badly. Until then the pool cannot tell a silent server from a slow one,
     * and would keep each read for its whole deadline. So reads wait for the first second only.
     */
    boolean awaitFirstConnect() throws SQLException {
        if (hasConnectEnded()) {
            return true;
        }
        Future<?> contact;
        long patience;
        synchronized (this) {
            if (firstContact == null) {
                patienceEnds = System.nanoTime() + FIRST_CONNECT_NANOS;
            }
            if (firstContact == null || firstContact.isDone()) {
                firstContact = source.pool().check(source.getPolicy().connectionTimeout());
            }
            contact = firstContact;
            patience = patienceEnds - System.nanoTime();
        }
        try {
            contact.get(patience, TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException | TimeoutException noAnswer) {
            return hasConnectEnded();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("Interrupted while waiting for " + source, "HY008", e);
        }
    }

    private boolean hasConnectEnded() {
        if (!known) {
            PoolStats stats = source.pool().stats();
            if (stats.created() + stats.createFailures() > 0) {
                known = true;
            }
        }
        return known;
    }
}
