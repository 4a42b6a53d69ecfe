package io.cpool.benchmarks.drills;

import java.util.Locale;

/** A row of the table. Lower is better, and of several trials the highest counts. */
enum Measure {
    LATENESS("Any drill: longest that a borrow overran its deadline", Unit.SECONDS, 0.05),
    RESTART_FAILURES("The server restarts while the pool is idle: failed requests", Unit.COUNT, 0),
    RESTART_RECONNECTS("… reconnects", Unit.COUNT, 1),
    DROPPED_1("Idle connections go silent: time to the first success, pool of 1", Unit.SECONDS, 1),
    DROPPED_10("… pool of 10", Unit.SECONDS, 1),
    DROPPED_100("… pool of 100", Unit.SECONDS, 1),
    DROPPED_FAILURES("… failed requests before it", Unit.COUNT, 0),
    SWALLOWED_RECOVERY("All traffic is lost for 7, 12 or 60 s: time to recover", Unit.SECONDS, 2),
    SWALLOWED_EMPTY("… the same from an empty pool, with a burst of 50 (7 s)", Unit.SECONDS, 2),
    SWALLOWED_THREADS("… most threads in the driver", Unit.COUNT, 64 + 4 * 10),
    SWALLOWED_SOCKETS("… most open sockets", Unit.COUNT, 64 + 3 * 10),
    REFUSED_RECOVERY("Connects are refused for 7 or 22 s, with 50 borrowers: time to recover", Unit.SECONDS, 1),
    REFUSED_RATE("… attempts a second", Unit.RATE, 4),
    REFUSED_LOG("… log lines", Unit.COUNT, 5),
    RESET_FAILURES("All connections are reset under load: failed requests", Unit.COUNT, 10),
    RESET_AVOIDABLE("… of them begun after the first failure", Unit.COUNT, 0),
    KILLED_LAST_FAILURE(
            "A busy connection dies, and the adapter has no `isBroken`: time to the last failure", Unit.SECONDS, 3),
    PASSWORD_FAILURE("Wrong password: time to the server's message", Unit.SECONDS, 1),
    PASSWORD_RATE("… logins a second", Unit.RATE, 1),
    SLOW_FAILURES("A slow but healthy server: failed requests", Unit.COUNT, 0),
    SLOW_DISCARDS("… connections thrown away", Unit.COUNT, 0),
    COLD_SHORT("50 borrowers meet a new pool: time to serve all, if each holds for 2 ms", Unit.SECONDS, Double.NaN),
    COLD_LONG("… if each holds for 50 ms", Unit.SECONDS, Double.NaN),
    CEILING("1,000 borrowers on a pool of 10: most connections open", Unit.COUNT, 10);

    /** The value of a recovery that did not come while the drill watched. */
    static final double NEVER = Double.POSITIVE_INFINITY;

    enum Unit {
        SECONDS,
        RATE,
        COUNT
    }

    final String label;
    /** The most that cpool may score; NaN where that is the best peer's score. */
    final double limit;

    private final Unit unit;

    Measure(String label, Unit unit, double limit) {
        this.label = label;
        this.unit = unit;
        this.limit = limit;
    }

    /** Returns how long a drill waits for a success. */
    int watchSeconds() {
        return switch (this) {
            case DROPPED_1, DROPPED_10, DROPPED_100 -> 60;
            case SWALLOWED_RECOVERY -> 32;
            case SWALLOWED_EMPTY, KILLED_LAST_FAILURE -> 5;
            default -> 10;
        };
    }

    String format(double value) {
        if (value == NEVER) {
            return "> " + watchSeconds() + " s";
        }
        return switch (unit) {
            case SECONDS ->
                value < 1
                        ? String.format(Locale.ROOT, "%.0f ms", value * 1000)
                        : String.format(Locale.ROOT, "%.1f s", value);
            case RATE -> String.format(Locale.ROOT, value < 10 ? "%.1f" : "%,.0f", value);
            case COUNT -> String.format(Locale.ROOT, "%,.0f", value);
        };
    }
}
