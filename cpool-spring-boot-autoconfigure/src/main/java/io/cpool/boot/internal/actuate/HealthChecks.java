package io.cpool.boot.internal.actuate;

import io.cpool.ConnectionPool;
import io.cpool.PoolStats;
import io.cpool.boot.internal.registry.Registration;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The checks behind all of cpool's indicators. Actuator asks indicators one after another, so a silent server would
 * cost the time limit once for {@code cpool} and again for each part of {@code db}. Hence a running check is shared,
 * and a failure stands for as long again as it took to find. A success is never used twice.
 *
 * <p>A connect that is still within its own limit decides nothing. The pool then keeps its last status until it ends.
 */
public final class HealthChecks {
    static final Duration TIMEOUT = Duration.ofMillis(1500);

    /** How long one pool's check runs alone. A healthy request then probes no pool that it does not ask about. */
    private static final long HEAD_START_MILLIS = 100;

    private final Supplier<List<Registration>> pools;
    private final Map<ConnectionPool<?>, CompletableFuture<Result>> checks = new HashMap<>();

    // Guarded by this.
    private final Map<ConnectionPool<?>, @Nullable String> lastFailures = new WeakHashMap<>();
    private final Set<ConnectionPool<?>> connecting = new HashSet<>();

    private record Result(@Nullable String failure, long expiresAt) {}

    public HealthChecks(Supplier<List<Registration>> pools) {
        this.pools = pools;
    }

    /** Checks all pools at once, and returns why each failed, or null for one that did not. */
    Map<Registration, @Nullable String> failures() {
        Map<Registration, CompletableFuture<Result>> running = new LinkedHashMap<>();
        pools.get().forEach(managed -> running.put(managed, check(managed)));
        Map<Registration, @Nullable String> failures = new LinkedHashMap<>();
        running.forEach((managed, check) -> failures.put(managed, check.join().failure()));
        return failures;
    }

    /** Returns why the pool's check failed, or null. If it is slow the others start too, for the indicators to come. */
    @Nullable
    String failure(ConnectionPool<?> pool) {
        CompletableFuture<Result> check = check(pool);
        if (!check.thenApply(result -> true)
                .completeOnTimeout(false, HEAD_START_MILLIS, TimeUnit.MILLISECONDS)
                .join()) {
            for (Registration other : pools.get()) {
                if (other.plain() != pool) {
                    var unused = check(other);
                }
            }
        }
        return check.join().failure();
    }

    /** Whether the pool's failure may turn health DOWN. */
    boolean isRequired(ConnectionPool<?> pool) {
        return pools.get().stream().noneMatch(managed -> managed.plain() == pool && !managed.healthRequired());
    }

    /** A keyed pool has no one server to ask, and never fails as a whole. */
    private CompletableFuture<Result> check(Registration managed) {
        ConnectionPool<?> pool = managed.plain();
        return pool == null ? CompletableFuture.completedFuture(new Result(null, 0)) : check(pool);
    }

    private synchronized CompletableFuture<Result> check(ConnectionPool<?> pool) {
        checks.values()
                .removeIf(check ->
                        check.isDone() && System.nanoTime() - check.join().expiresAt() >= 0);
        return checks.computeIfAbsent(pool, this::begin);
    }

    private CompletableFuture<Result> begin(ConnectionPool<?> pool) {
        long start = System.nanoTime();
        return pool.check(TIMEOUT).handle((answered, e) -> {
            long now = System.nanoTime();
            boolean undecided = e != null && now - start >= TIMEOUT.toNanos() && isOnlyConnecting(pool.stats());
            String failure = undecided ? awaitConnect(pool) : remember(pool, e);
            return new Result(failure, e == null ? start : now + (now - start));
        });
    }

    /** An idle connection would be one whose probe has no answer. */
    private static boolean isOnlyConnecting(PoolStats stats) {
        return stats.opening() > 0 && stats.idle() == 0;
    }

    /** Goes on checking in the background, and returns the last failure meanwhile. */
    private synchronized @Nullable String awaitConnect(ConnectionPool<?> pool) {
        if (connecting.add(pool)) {
            var unused = pool.check(pool.policy().createTimeout()).whenComplete((answered, e) -> {
                synchronized (this) {
                    connecting.remove(pool);
                    remember(pool, e);
                }
            });
        }
        return lastFailures.get(pool);
    }

    private synchronized @Nullable String remember(ConnectionPool<?> pool, @Nullable Throwable e) {
        // The pool's own message has the cause with credentials masked; the driver's might not.
        Throwable cause = e instanceof CompletionException && e.getCause() != null ? e.getCause() : e;
        String failure = cause == null ? null : String.valueOf(cause.getMessage());
        lastFailures.put(pool, failure);
        return failure;
    }
}
