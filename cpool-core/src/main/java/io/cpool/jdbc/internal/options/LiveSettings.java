package io.cpool.jdbc.internal.options;

import io.cpool.ManagedPool;
import io.cpool.PoolPolicy;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A DataSource's options, policy and drain timeout, which may change while its pool runs. It knows which of them the
 * application chose, so that the Spring Boot starter can fill in the rest.
 */
public final class LiveSettings {
    /** The DataSource. Its monitor guards all of this, so that its own setters can be part of an update. */
    private final Object lock;

    private JdbcOptions options;

    /** The options as the last whole update left them, for readers who take no lock. */
    private volatile JdbcOptions settled;

    private boolean inUpdate;
    private PoolPolicy policy = PoolPolicy.defaults();
    private boolean policyGiven;
    private int loginTimeout;
    private Duration drainTimeout = Duration.ZERO;
    private boolean drainTimeoutGiven;
    private @Nullable ManagedPool pool;
    private Consumer<JdbcOptions> adapter = unused -> {};

    public LiveSettings(Object lock, JdbcOptions options) {
        this.lock = lock;
        this.options = options;
        settled = options;
    }

    /** Passes later changes on to the pool, and to its adapter, which refuses one by throwing. */
    public void started(ManagedPool pool, Consumer<JdbcOptions> adapter) {
        synchronized (lock) {
            this.pool = pool;
            this.adapter = adapter;
        }
    }

    public JdbcOptions options() {
        synchronized (lock) {
            return options;
        }
    }

    public JdbcOptions settledOptions() {
        return settled;
    }

    public void change(UnaryOperator<JdbcOptions> change) {
        update(() -> options = change.apply(options));
    }

    /** The changes that this makes reach a running pool whole or not at all. */
    public void update(Runnable changes) {
        synchronized (lock) {
            if (inUpdate) {
                changes.run();
                return;
            }
            JdbcOptions before = options;
            inUpdate = true;
            try {
                changes.run();
                if (pool != null && !options.equals(before)) {
                    // Race: in this order, a connect that read the old options is one that the rotation retires.
                    adapter.accept(options);
                    pool.rotate();
                }
            } catch (RuntimeException | Error e) {
                options = before;
                throw e;
            } finally {
                inUpdate = false;
                settled = options;
            }
        }
    }

    public PoolPolicy policy() {
        synchronized (lock) {
            return pool != null ? pool.policy() : policy;
        }
    }

    public void setPolicy(PoolPolicy given) {
        synchronized (lock) {
            apply(given);
            policyGiven = true;
        }
    }

    /** It counts as one option alone, and not as a policy. */
    public void setLoginTimeout(int seconds) {
        synchronized (lock) {
            policyGiven = isPolicyGiven();
            apply(withLoginTimeout(policy(), seconds));
            loginTimeout = seconds;
        }
    }

    /** Returns the policy with this {@code connectionTimeout}, and at least that long to log in. 0 means the default. */
    public static PoolPolicy withLoginTimeout(PoolPolicy policy, int seconds) {
        Duration limit = Duration.ofSeconds(seconds);
        return policy.toBuilder()
                .connectionTimeout(seconds == 0 ? PoolPolicy.defaults().connectionTimeout() : limit)
                .createTimeout(limit.compareTo(policy.createTimeout()) > 0 ? limit : policy.createTimeout())
                .build();
    }

    public Duration drainTimeout() {
        synchronized (lock) {
            return drainTimeout;
        }
    }

    public void setDrainTimeout(Duration given) {
        if (given.isNegative()) {
            throw new IllegalArgumentException("drainTimeout is " + given + ", but must be 0 or more");
        }
        synchronized (lock) {
            drainTimeout = given;
            drainTimeoutGiven = true;
        }
    }

    /** Fills in what the application has not set, and says whether the policy was taken. */
    public boolean useDefaults(PoolPolicy offered, Duration offeredDrainTimeout) {
        synchronized (lock) {
            drainTimeout = drainTimeoutGiven ? drainTimeout : offeredDrainTimeout;
            if (isPolicyGiven()) {
                return false;
            }
            apply(loginTimeout == 0 ? offered : withLoginTimeout(offered, loginTimeout));
            return true;
        }
    }

    private boolean isPolicyGiven() {
        return policyGiven || !policy().equals(policy); // The pool itself may have been given another.
    }

    private void apply(PoolPolicy next) {
        policy = next;
        if (pool != null) {
            pool.reconfigure(next);
        }
    }
}
