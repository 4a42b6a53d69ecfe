package io.cpool.benchmarks.workloads;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** One pool's rate over another's, across the turns of a {@link Paired} run. */
public record Quartiles(double low, double median, double high) {

    public static Quartiles of(List<Window> subject, List<Window> reference) {
        double[] ratios = IntStream.range(0, subject.size())
                .mapToDouble(
                        turn -> subject.get(turn).rate() / reference.get(turn).rate())
                .sorted()
                .toArray();
        int quarter = ratios.length / 4;
        return new Quartiles(ratios[quarter], Paired.median(ratios), ratios[ratios.length - 1 - quarter]);
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.2f (%.2f to %.2f)", median, low, high);
    }
}
