package io.cpool.internal;

import io.cpool.ConnectionFactory;
import io.cpool.PoolPolicy;
import io.cpool.internal.observe.Events;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.Limits;
import io.cpool.internal.state.Sharing;
import java.util.function.UnaryOperator;

/**
 * What a pool, or one key's part of a keyed pool, is built from.
 *
 * @param owner what an entry must have been lent by, to be given back through it
 * @param resets false for a holder who keeps its session from one borrow to the next
 * @param aroundReconcile adds a key's own steps to the one that ends each change
 */
public record Blueprint<T>(
        Object owner,
        ConnectionFactory<T> adapter,
        boolean resets,
        Limits limits,
        Ceiling ceiling,
        Events events,
        Foundation foundation,
        Sharing sharing,
        UnaryOperator<Runnable> aroundReconcile) {

    /** For a pool that stands alone. */
    public static <T> Blueprint<T> alone(
            Object owner, ConnectionFactory<T> adapter, boolean resets, PoolPolicy policy, Foundation.Options options) {
        var ceiling = new Ceiling(policy.maximumPoolSize());
        var events = new Events(options.name());
        return new Blueprint<>(
                owner,
                adapter,
                resets,
                new Limits(policy),
                ceiling,
                events,
                Foundation.of(options, ceiling, events),
                Sharing.NONE,
                UnaryOperator.identity());
    }
}
