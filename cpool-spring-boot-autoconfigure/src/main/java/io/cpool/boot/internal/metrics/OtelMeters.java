package io.cpool.boot.internal.metrics;

import io.cpool.ManagedPool;
import io.cpool.PoolListener;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import java.time.Duration;
import java.util.stream.LongStream;

/** The connection pool metrics of OpenTelemetry's semantic conventions for database clients. */
public final class OtelMeters {
    private static final String STATE = "db.client.connection.state";

    /** The conventions ask for histograms, and a timer without buckets is exported as a summary. */
    private static final Duration[] BUCKETS = LongStream.of(1, 5, 10, 50, 100, 500, 1_000, 5_000, 10_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private OtelMeters() {}

    public static void bind(ManagedPool pool, String name, MeterRegistry registry) {
        MeterSet.bind(
                pool,
                registry,
                "db.client.connection",
                Tag.of("db.client.connection.pool.name", name),
                meters -> define(pool, meters));
    }

    private static PoolListener define(ManagedPool pool, MeterSet meters) {
        meters.gauge(".count", "Connections in each state", pool, p -> p.stats().idle(), STATE, "idle");
        meters.gauge(".count", "Connections in each state", pool, p -> p.stats().active(), STATE, "used");
        meters.gauge(
                ".pending_requests",
                "Borrowers in the queue",
                pool,
                p -> p.stats().waiting());
        meters.gauge(".max", "Ceiling on connections", pool, MeterSet::maximum);
        meters.gauge(".idle.max", "Ceiling on idle connections", pool, MeterSet::maximum);
        meters.gauge(".idle.min", "Connections kept warm", pool, MeterSet::minimum);
        return new Recorder(
                meters.timer(".wait_time", "Time that successful borrows waited", BUCKETS),
                meters.timer(".use_time", "Time from borrow to return", BUCKETS),
                meters.timer(".create_time", "Time to open a connection", BUCKETS),
                meters.counter(".timeouts", "Borrows that reached their deadline"));
    }
}
