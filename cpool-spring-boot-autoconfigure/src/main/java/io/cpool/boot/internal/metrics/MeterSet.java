package io.cpool.boot.internal.metrics;

import io.cpool.KeyedConnectionPool;
import io.cpool.ManagedPool;
import io.cpool.PoolListener;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** One pool's meters under one prefix in one registry, which they leave together. */
final class MeterSet {
    /** Whose meters each registry has under a prefix and a pool's name. Its lock also guards each set's list. */
    private static final Map<MeterRegistry, Map<Key, List<Meter>>> OWNERS = new WeakHashMap<>();

    private record Key(String prefix, Tag pool) {}

    private final MeterRegistry registry;
    private final Key key;
    private final List<Meter> meters = new ArrayList<>();

    private final ManagedPool pool;

    private MeterSet(ManagedPool pool, MeterRegistry registry, Key key) {
        this.pool = pool;
        this.registry = registry;
        this.key = key;
    }

    /** Has {@code define} register the meters and return what feeds them, and removes them when the pool closes. */
    static void bind(
            ManagedPool pool,
            MeterRegistry registry,
            String prefix,
            Tag name,
            Function<MeterSet, PoolListener> define) {
        var set = new MeterSet(pool, registry, new Key(prefix, name));
        PoolListener recorder;
        synchronized (OWNERS) {
            // Race: a pool may be rebuilt before the old one has closed. The registry would hand it the old one's
            // meters, so the newer takes the name over.
            List<Meter> older =
                    OWNERS.computeIfAbsent(registry, unused -> new HashMap<>()).put(set.key, set.meters);
            if (older != null) {
                older.forEach(registry::remove);
                older.clear();
            }
            recorder = define.apply(set);
        }
        set.listen(recorder);
    }

    /** Returns the ceiling on all of the pool's connections. */
    static int maximum(ManagedPool pool) {
        return pool instanceof KeyedConnectionPool<?, ?> keyed
                ? keyed.maximumTotal()
                : pool.policy().maximumPoolSize();
    }

    /** Returns how many connections the whole pool keeps warm. */
    static int minimum(ManagedPool pool) {
        long keys = pool instanceof KeyedConnectionPool<?, ?> keyed ? keyed.keyCount() : 1;
        return (int) Math.min(maximum(pool), keys * pool.policy().minimumIdle());
    }

    private void listen(PoolListener recorder) {
        pool.addListener(recorder);
        pool.addListener(new PoolListener() {
            @Override
            public boolean ignoresBorrows() {
                return true;
            }

            @Override
            public void onClose() {
                remove();
            }
        });
    }

    private void remove() {
        synchronized (OWNERS) {
            if (!meters.isEmpty()) {
                Objects.requireNonNull(OWNERS.get(registry)).remove(key);
                meters.forEach(registry::remove);
                meters.clear();
            }
        }
    }

    <S> void gauge(String suffix, String description, S source, ToDoubleFunction<S> value, String... tags) {
        meters.add(Gauge.builder(key.prefix() + suffix, source, value)
                .description(description)
                .tags(tags(tags))
                .register(registry));
    }

    <S> void total(String suffix, String description, S source, ToDoubleFunction<S> value, String... tags) {
        meters.add(FunctionCounter.builder(key.prefix() + suffix, source, value)
                .description(description)
                .tags(tags(tags))
                .register(registry));
    }

    Counter counter(String suffix, String description, String... tags) {
        return keep(Counter.builder(key.prefix() + suffix)
                .description(description)
                .tags(tags(tags))
                .register(registry));
    }

    Timer timer(String suffix, String description, Duration... buckets) {
        Timer.Builder timer =
                Timer.builder(key.prefix() + suffix).description(description).tags(tags());
        if (buckets.length > 0) {
            timer.serviceLevelObjectives(buckets);
        }
        return keep(timer.register(registry));
    }

    private Tags tags(String... more) {
        return Tags.of(more).and(key.pool());
    }

    private <M extends Meter> M keep(M meter) {
        meters.add(meter);
        return meter;
    }
}
