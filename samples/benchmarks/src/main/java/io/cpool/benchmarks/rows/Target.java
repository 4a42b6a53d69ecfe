package io.cpool.benchmarks.rows;

import io.cpool.benchmarks.pools.Contender;
import io.cpool.benchmarks.workloads.Metric;
import java.util.OptionalDouble;
import java.util.function.BiFunction;

/**
 * A bound on one of cpool's medians, as a multiple of another median from the same run: a floor for a rate, and
 * otherwise a ceiling.
 *
 * @param of the words for the base, or empty if the bound is absolute
 * @param base finds the base, if it was measured
 */
public record Target(Metric metric, double factor, String of, BiFunction<Results, Row, OptionalDouble> base) {

    static Target times(Metric metric, double factor, Contender other) {
        return new Target(metric, factor, other.label, (results, row) -> results.median(row.id(), other, metric));
    }

    static Target timesBestPeer(Metric metric, double factor) {
        return new Target(metric, factor, "the best peer", (results, row) -> results.bestPeer(row, metric));
    }

    static Target timesOwn(Metric metric, double factor, String smallerRow) {
        return new Target(
                metric,
                factor,
                "its own at the smaller size",
                (results, row) -> results.median(smallerRow, Contender.CPOOL, metric));
    }

    static Target bytes(int most) {
        return new Target(Metric.BYTES, most, "", (results, row) -> OptionalDouble.of(1));
    }

    /** Returns cpool's median as a multiple of the base, if both were measured. */
    public OptionalDouble measured(Results results, Row row) {
        OptionalDouble own = results.median(row.id(), Contender.CPOOL, metric);
        OptionalDouble other = base.apply(results, row);
        return own.isPresent() && other.isPresent()
                ? OptionalDouble.of(own.getAsDouble() / other.getAsDouble())
                : OptionalDouble.empty();
    }

    public boolean isMetBy(double measured) {
        return metric.higherIsBetter() ? measured >= factor : measured <= factor;
    }

    public String format(double multiple) {
        return of.isEmpty() ? metric.format(multiple) : Metric.digits(multiple) + "×";
    }
}
