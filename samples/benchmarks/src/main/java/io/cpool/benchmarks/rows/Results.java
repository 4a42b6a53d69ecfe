package io.cpool.benchmarks.rows;

import io.cpool.benchmarks.pools.Contender;
import io.cpool.benchmarks.workloads.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Every figure of a run: one for each row, contender, metric and round. */
public final class Results {
    private record Figure(Row row, Contender contender, Metric metric, int round, double value) {}

    /** A measurement whose JVM failed. */
    public record Failure(Row row, Contender contender) {}

    private final List<Figure> figures = new ArrayList<>();
    private final List<Failure> failed = new ArrayList<>();

    public void add(Row row, Contender contender, int round, Map<Metric, Double> measured) {
        measured.forEach((metric, value) -> figures.add(new Figure(row, contender, metric, round, value)));
    }

    public void addFailure(Row row, Contender contender) {
        failed.add(new Failure(row, contender));
    }

    public List<Failure> failures() {
        return failed;
    }

    public List<Row> rows() {
        return figures.stream().map(Figure::row).distinct().toList();
    }

    public List<Metric> metrics(Row row) {
        return figures.stream()
                .filter(figure -> figure.row().equals(row))
                .map(Figure::metric)
                .distinct()
                .sorted()
                .toList();
    }

    public OptionalDouble median(String rowId, Contender contender, Metric metric) {
        double[] values = sorted(rowId, contender, metric);
        int count = values.length;
        return count == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of((values[(count - 1) / 2] + values[count / 2]) / 2);
    }

    /** Returns the lowest and highest of the rounds, or nothing if there was only one. */
    public String range(Row row, Contender contender, Metric metric) {
        double[] values = sorted(row.id(), contender, metric);
        return values.length < 2 ? "" : metric.format(values[0]) + " to " + metric.format(values[values.length - 1]);
    }

    /** Returns the best median among the row's other pools, if all of them were measured. */
    OptionalDouble bestPeer(Row row, Metric metric) {
        List<OptionalDouble> medians = row.contenders().stream()
                .filter(contender -> contender != Contender.CPOOL && !contender.isReference())
                .map(contender -> median(row.id(), contender, metric))
                .toList();
        if (medians.contains(OptionalDouble.empty())) {
            return OptionalDouble.empty();
        }
        DoubleStream values = medians.stream().mapToDouble(OptionalDouble::getAsDouble);
        return metric.higherIsBetter() ? values.max() : values.min();
    }

    public List<String> csv() {
        return Stream.concat(
                        Stream.of("row,contender,metric,round,value"),
                        figures.stream()
                                .map(f -> String.join(
                                        ",",
                                        f.row().id(),
                                        f.contender().id(),
                                        f.metric().name(),
                                        "" + f.round(),
                                        "" + f.value())))
                .toList();
    }

    private double[] sorted(String rowId, Contender contender, Metric metric) {
        return figures.stream()
                .filter(f -> f.row().id().equals(rowId) && f.contender() == contender && f.metric() == metric)
                .mapToDouble(Figure::value)
                .sorted()
                .toArray();
    }
}
