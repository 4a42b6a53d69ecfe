package io.cpool.internal;

import io.cpool.ConnectionFactory;
import io.cpool.PoolPolicy;
import io.cpool.PoolScheduler;
import io.cpool.internal.concurrent.Clock;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * What a pool is built from.
 *
 * @param resets false for a holder who keeps its session from one borrow to the next
 * @param timer a test's stand-in for the pool's own timer thread
 */
public record Blueprint<T>(
        String name,
        ConnectionFactory<T> adapter,
        PoolPolicy policy,
        boolean resets,
        @Nullable PoolScheduler scheduler,
        @Nullable ThreadFactory threadFactory,
        Clock clock,
        @Nullable PoolScheduler timer) {}
