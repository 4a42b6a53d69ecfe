package io.cpool.boot.internal.metrics;

import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionPool;
import io.cpool.LimitReason;
import io.cpool.ManagedPool;
import io.cpool.PoolListener;
import io.cpool.RetireReason;
import io.cpool.jdbc.JdbcConnectionFactory;
import io.cpool.jdbc.Pin;
import io.cpool.jdbc.Undo;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The {@code cpool.connections*} meters. */
public final class CpoolMeters {

    private CpoolMeters() {}

    public static void bind(ManagedPool pool, String name, MeterRegistry registry) {
        MeterSet.bind(pool, registry, "cpool.connections", Tag.of("pool", name), meters -> define(pool, meters));
    }

    private static PoolListener define(ManagedPool pool, MeterSet meters) {
        meters.gauge("", "Connections in the pool", pool, p -> p.stats().total());
        meters.gauge(
                ".active", "Connections that are borrowed", pool, p -> p.stats().active());
        meters.gauge(
                ".idle", "Connections that nobody holds", pool, p -> p.stats().idle());
        meters.gauge(".pending", "Borrowers in the queue", pool, p -> p.stats().waiting());
        meters.gauge(".max", "Ceiling on connections", pool, MeterSet::maximum);
        meters.gauge(".min", "Connections kept warm", pool, MeterSet::minimum);
        if (pool instanceof KeyedConnectionPool<?, ?> keyed) {
            meters.gauge(".keys", "Keys that the pool knows", keyed, KeyedConnectionPool::keyCount);
        } else {
            defineLimit(pool, meters);
        }
        if (pool instanceof ConnectionPool<?> plain && plain.factory() instanceof JdbcConnectionFactory jdbc) {
            for (Undo kind : Undo.values()) {
                meters.total(
                        ".undo",
                        "Clean-ups between JDBC borrowers",
                        jdbc,
                        factory -> (double) factory.undoCount(kind),
                        "kind",
                        tagOf(kind));
            }
            for (Pin reason : Pin.values()) {
                meters.total(
                        ".pins",
                        "Borrowers that kept their connection in spite of share-idle",
                        jdbc,
                        factory -> (double) factory.pinCount(reason),
                        "reason",
                        tagOf(reason));
            }
        }
        Map<RetireReason, Counter> retired = new EnumMap<>(RetireReason.class);
        for (RetireReason reason : RetireReason.values()) {
            retired.put(reason, meters.counter(".retired", "Connections retired", "reason", tagOf(reason)));
        }
        Counter leaks = meters.counter(".leaks", "Borrows held past the leak timeout");
        return new Recorder(
                meters.timer(".acquire", "Time that successful borrows waited"),
                meters.timer(".usage", "Time from borrow to return"),
                meters.timer(".creation", "Time to open a connection"),
                meters.counter(".timeout", "Borrows that reached their deadline")) {
            @Override
            public void onLeak() {
                leaks.increment();
            }

            @Override
            public void onRetire(RetireReason reason) {
                Objects.requireNonNull(retired.get(reason)).increment();
            }
        };
    }

    /** Also for a fixed size, which a running pool can leave. Not for a keyed pool, whose totals hide its keys' limits. */
    private static void defineLimit(ManagedPool pool, MeterSet meters) {
        meters.gauge(
                ".limit",
                "Connections that the pool lends at once",
                pool,
                p -> p.stats().limit());
        for (LimitReason reason : LimitReason.values()) {
            meters.gauge(
                    ".limit.reason",
                    "1 for the reason why the limit last moved, and 0 for the others",
                    pool,
                    p -> p.stats().limitReason() == reason ? 1 : 0,
                    "reason",
                    tagOf(reason));
        }
    }

    static String tagOf(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
