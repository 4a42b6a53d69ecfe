package io.cpool.boot.internal.metrics;

import io.cpool.ManagedPool;
import io.cpool.PoolListener;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;

/** HikariCP's meters. The descriptions are its own too, since a scrape has one for each name, whichever pool reports. */
public final class HikariMeters {

    private HikariMeters() {}

    public static void bind(ManagedPool pool, String name, MeterRegistry registry) {
        MeterSet.bind(pool, registry, "hikaricp.connections", Tag.of("pool", name), meters -> define(pool, meters));
    }

    private static PoolListener define(ManagedPool pool, MeterSet meters) {
        meters.gauge("", "Total connections", pool, p -> p.stats().total());
        meters.gauge(".active", "Active connections", pool, p -> p.stats().active());
        meters.gauge(".idle", "Idle connections", pool, p -> p.stats().idle());
        meters.gauge(".pending", "Pending threads", pool, p -> p.stats().waiting());
        meters.gauge(".max", "Max connections", pool, MeterSet::maximum);
        meters.gauge(".min", "Min connections", pool, MeterSet::minimum);
        // HikariCP times the borrows that time out and the connects that fail too. Alerts on latency rely on that.
        return new Recorder(
                meters.timer(".acquire", "Connection acquire time"),
                meters.timer(".usage", "Connection usage time"),
                meters.timer(".creation", "Connection creation time"),
                meters.counter(".timeout", "Connection timeout total count")) {
            @Override
            public void onTimeout(long waitedNanos) {
                onBorrow(waitedNanos);
                super.onTimeout(waitedNanos);
            }

            @Override
            public void onCreateFailure(long tookNanos) {
                onCreate(tookNanos);
            }
        };
    }
}
