package io.cpool.boot.internal.actuate;

import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionPool;
import io.cpool.ManagedPool;
import io.cpool.PoolPolicy;
import io.cpool.Sizing;
import io.cpool.boot.internal.registry.PoolRegistry;
import io.cpool.boot.internal.registry.Registration;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.convert.DurationStyle;

/** {@code /actuator/cpool}. It knows nothing of adapters, so it cannot show their secrets. */
@Endpoint(id = "cpool", defaultAccess = Access.READ_ONLY)
public final class CpoolEndpoint {
    private final PoolRegistry pools;

    public CpoolEndpoint(PoolRegistry pools) {
        this.pools = pools;
    }

    @ReadOperation
    public Map<String, Object> pools() {
        Map<String, Object> byName = new LinkedHashMap<>();
        pools.all().forEach(managed -> byName.put(managed.name(), describe(managed.pool())));
        return Map.of("pools", byName);
    }

    @ReadOperation
    public @Nullable Map<String, Object> pool(@Selector String name) {
        Registration managed = pools.find(name);
        if (managed == null) {
            return null;
        }
        Map<String, Object> view = describe(managed.pool());
        if (managed.pool() instanceof KeyedConnectionPool<?, ?> keyed) {
            Map<String, Object> byKey = new LinkedHashMap<>();
            keyed.snapshot().forEach((key, connections) -> byKey.put(key, PoolViews.of(connections)));
            view.put("failures", keyed.failures());
            view.put("connections", byKey);
        } else if (managed.pool() instanceof ConnectionPool<?> plain) {
            view.put("connections", PoolViews.of(plain.snapshot()));
        }
        return view;
    }

    /** Synchronized, or two changes would each write back the other's old value. */
    @WriteOperation
    public synchronized WebEndpointResponse<Map<String, Object>> reconfigure(
            @Selector String name,
            @Nullable Integer maximumPoolSize,
            @Nullable Integer minimumIdle,
            @Nullable String leakTimeout,
            @Nullable String sizing) {
        if (maximumPoolSize == null && minimumIdle == null && leakTimeout == null && sizing == null) {
            return refusal("Give any of maximumPoolSize, minimumIdle, leakTimeout and sizing");
        }
        return change(name, pool -> {
            PoolPolicy now = pool.policy();
            pool.reconfigure(now.toBuilder()
                    .maximumPoolSize(maximumPoolSize == null ? now.maximumPoolSize() : maximumPoolSize)
                    .minimumIdle(minimumIdle == null ? now.minimumIdle() : minimumIdle)
                    .leakTimeout(leakTimeout == null ? now.leakTimeout() : parseLeakTimeout(leakTimeout.strip()))
                    .sizing(sizing == null ? now.sizing() : parseSizing(sizing.strip()))
                    .build());
        });
    }

    private static Sizing parseSizing(String text) {
        try {
            return Sizing.valueOf(text.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("sizing must be fixed or adaptive", e);
        }
    }

    /** As with the properties, a bare number is refused: some would mean seconds, and others milliseconds. */
    private static Duration parseLeakTimeout(String text) {
        String form = "leakTimeout must be a whole number and a unit (ms, s, m, h or d), such as 30s, or 0 for off";
        if (text.matches("(?!0$)[+-]?\\d+")) {
            throw new IllegalArgumentException(form);
        }
        try {
            return DurationStyle.detectAndParse(text.replaceFirst("^(\\d+)\\s+(?=\\p{L})", "$1"));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(form, e);
        }
    }

    /** Actuator makes paths from selectors alone, so the word "rotate" is one. */
    @WriteOperation
    public WebEndpointResponse<Map<String, Object>> rotate(@Selector String name, @Selector String action) {
        return action.equals("rotate") ? change(name, ManagedPool::rotate) : refusal("The only action is rotate");
    }

    private WebEndpointResponse<Map<String, Object>> change(String name, Consumer<ManagedPool> change) {
        Registration managed = pools.find(name);
        if (managed == null) {
            return refusal("No pool has that name");
        }
        try {
            change.accept(managed.pool());
        } catch (IllegalArgumentException e) {
            return refusal(String.valueOf(e.getMessage()));
        }
        return new WebEndpointResponse<>(describe(managed.pool()));
    }

    private static Map<String, Object> describe(ManagedPool pool) {
        Map<String, Object> view = new LinkedHashMap<>();
        view.put("holders", pool.describeHolders());
        view.put("policy", PoolViews.of(pool.policy()));
        view.put("stats", PoolViews.of(pool.stats()));
        if (pool instanceof KeyedConnectionPool<?, ?> keyed) {
            view.put("keys", keyed.keyCount());
        }
        return view;
    }

    /** Not an exception, whose reason Boot leaves out of the response by default. */
    private static WebEndpointResponse<Map<String, Object>> refusal(String reason) {
        return new WebEndpointResponse<>(Map.of("error", reason), WebEndpointResponse.STATUS_BAD_REQUEST);
    }
}
