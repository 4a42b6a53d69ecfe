package io.cpool.internal.keyed;

import io.cpool.ConnectionFactory;
import io.cpool.PoolPolicy;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Stands in for a key's adapter, which arrives after the key's first borrower. Nothing is opened until then. */
final class LateAdapter<T> implements ConnectionFactory<T> {
    private final Lock configuring = new ReentrantLock();
    private volatile @Nullable ConnectionFactory<T> real;
    private volatile PoolPolicy policy;
    private volatile boolean closing;

    // Kept, since they are asked for under the pool's lock.
    private volatile boolean reportsBreakage;
    private volatile boolean keepsData;

    LateAdapter(PoolPolicy policy) {
        this.policy = policy;
    }

    /** Gives the adapter the policy, which may throw, and uses it from then on. */
    void set(ConnectionFactory<T> adapter) {
        configuring.lock();
        try {
            adapter.configure(policy);
            reportsBreakage = adapter.reportsBreakage();
            real = adapter;
        } finally {
            configuring.unlock();
        }
    }

    @Override
    public void configure(PoolPolicy policy) {
        configuring.lock();
        try {
            this.policy = policy;
            if (real != null && !closing) {
                real.configure(policy);
            }
        } finally {
            configuring.unlock();
        }
    }

    /** Comes before the adapter is closed. Race: a new policy may be on its way to a key that has ended meanwhile. */
    void stopConfiguring() {
        configuring.lock();
        try {
            closing = true;
        } finally {
            configuring.unlock();
        }
    }

    private ConnectionFactory<T> real() {
        return Objects.requireNonNull(real);
    }

    @Override
    public T create() throws Exception {
        T connection = real().create();
        try {
            if (real().keepsData()) { // Race: never back to false, which a slower create could bring.
                keepsData = true;
            }
        } catch (Throwable e) {
            real().close(connection); // The pool never gets it.
            throw e;
        }
        return connection;
    }

    @Override
    public boolean keepsData() {
        return keepsData;
    }

    @Override
    public boolean validate(T connection) throws Exception {
        return real().validate(connection);
    }

    @Override
    public void close(T connection) throws Exception {
        real().close(connection);
    }

    @Override
    public boolean isBroken(T connection) {
        return real().isBroken(connection);
    }

    @Override
    public boolean reportsBreakage() {
        return reportsBreakage;
    }

    @Override
    public @Nullable String describe(T connection) {
        return real().describe(connection);
    }

    @Override
    public void beforeBorrow(T connection) throws Exception {
        real().beforeBorrow(connection);
    }

    @Override
    public void reset(T connection) throws Exception {
        real().reset(connection);
    }

    @Override
    public void abort(T connection) throws Exception {
        real().abort(connection);
    }

    @Override
    public boolean isOutage(Throwable createFailure) {
        return real != null && real.isOutage(createFailure);
    }

    @Override
    public boolean isPermanent(Throwable createFailure) {
        return real != null && real.isPermanent(createFailure);
    }
}
