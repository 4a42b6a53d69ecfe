package io.cpool.jdbc.internal.connect;

import io.cpool.NotReusableException;
import io.cpool.internal.concurrent.Workers;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts a time limit on calls to the driver, by making them on another thread. It serves where a network timeout does
 * not: H2 ignores that, and it covers neither a wait for the driver's lock nor a result that keeps streaming. The other
 * thread also keeps a borrower's interrupt away from the driver, where it can close a database file.
 */
public final class TimeLimit {
    private static final Logger LOG = LoggerFactory.getLogger("io.cpool.jdbc");

    /** Guarded by this. Threads exist only while a connection does. */
    private int users;

    private volatile Workers workers = newWorkers();

    private static Workers newWorkers() {
        return new Workers("jdbc-cleanup", null, e -> LOG.error("A clean-up thread could not be started", e));
    }

    public synchronized void retain() {
        if (users++ == 0) {
            workers = newWorkers();
        }
    }

    public synchronized void release() {
        if (--users == 0) {
            workers.stop();
        }
    }

    public void run(Step work, int timeoutMillis) throws SQLException {
        call(
                () -> {
                    work.run();
                    return true;
                },
                timeoutMillis);
    }

    /** Waits through interrupts, and keeps the flag. */
    <R> R call(Callable<R> work, int timeoutMillis) throws SQLException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
        FutureTask<R> result = new FutureTask<>(work);
        workers.execute(result);
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return result.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof NotReusableException planned) {
                throw planned;
            }
            throw e.getCause() instanceof SQLException error ? error : new SQLException(e.getCause());
        } catch (TimeoutException e) {
            throw new SQLTimeoutException("The driver did not answer within " + timeoutMillis + " ms", "HYT00", e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Work on a connection. */
    @FunctionalInterface
    public interface Step {
        void run() throws SQLException;
    }
}
