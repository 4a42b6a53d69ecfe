package io.cpool.benchmarks.workloads;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.NumberFormat;
import java.util.Locale;

/** What a run can measure. Times are kept in nanoseconds. */
public enum Metric {
    TIME("time"),
    RATE("borrows a second"),
    /** The median, over the turns of a {@link Paired} run, of a pool's rate over cpool's. */
    RELATIVE_RATE("relative throughput"),
    P50("median wait"),
    P999("p99.9 wait"),
    MAX("longest wait"),
    CPU("CPU per borrow"),
    WAITING("waiting at the end"),
    STARVED("never served"),
    BYTES("bytes");

    public final String label;

    Metric(String label) {
        this.label = label;
    }

    public boolean higherIsBetter() {
        return this == RATE || this == RELATIVE_RATE;
    }

    public String format(double value) {
        return switch (this) {
            case WAITING, STARVED, BYTES -> String.format(Locale.ROOT, "%,d", Math.round(value));
            case RELATIVE_RATE -> String.format(Locale.ROOT, "%.2f", value);
            case RATE -> value < 1e6 ? digits(value) : digits(value / 1e6) + " M";
            case TIME, P50, P999, MAX, CPU ->
                value < 1e3
                        ? digits(value) + " ns"
                        : value < 1e6 ? digits(value / 1e3) + " µs" : digits(value / 1e6) + " ms";
        };
    }

    /** Rounds to three significant digits. */
    public static String digits(double value) {
        NumberFormat format = NumberFormat.getInstance(Locale.US);
        format.setMaximumFractionDigits(6);
        return Double.isFinite(value) ? format.format(BigDecimal.valueOf(value).round(new MathContext(3))) : "∞";
    }
}
