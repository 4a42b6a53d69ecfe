package io.cpool.benchmarks.report;

import io.cpool.benchmarks.pools.Contender;
import io.cpool.benchmarks.rows.Results;
import io.cpool.benchmarks.rows.Row;
import io.cpool.benchmarks.rows.Target;
import io.cpool.benchmarks.workloads.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** The benchmark's own output: cpool's targets, and every figure of a run. */
public final class Tables {
    private static final List<Contender> POOLS =
            Stream.of(Contender.values()).filter(each -> !each.isReference()).toList();

    private Tables() {}

    public static String targets(Results results) {
        var table = new Markdown(List.of("Work", "Target for cpool", "Measured", "Verdict", "cpool's rounds"));
        for (Row row : results.rows()) {
            String title = row.title();
            for (Target target : row.targets()) {
                OptionalDouble measured = target.measured(results, row);
                if (measured.isPresent()) {
                    Metric metric = target.metric();
                    String bound = (metric.higherIsBetter() ? " ≥ " : " ≤ ") + target.format(target.factor());
                    table.line(List.of(
                            title,
                            (metric.label + bound + " " + target.of()).strip(),
                            target.format(measured.getAsDouble()),
                            target.isMetBy(measured.getAsDouble()) ? "met" : "**missed**",
                            results.range(row, Contender.CPOOL, metric)));
                    title = "";
                }
            }
        }
        return table.toString();
    }

    public static String figures(Results results) {
        var table = new Markdown(List.of(
                "Work", "Median", "cpool", "HikariCP", "Agroal", "commons-pool2 or DBCP", "Stormpot", "Reference"));
        for (Row row : results.rows()) {
            String title = row.title();
            for (Metric metric : results.metrics(row)) {
                var cells = new ArrayList<>(List.of(title, metric.label));
                POOLS.forEach(pool -> cells.add(cell(results, row, pool, metric)));
                cells.add(row.contenders().stream()
                        .filter(each -> each.isReference()
                                && results.median(row.id(), each, metric).isPresent())
                        .map(each -> cell(results, row, each, metric)
                                + (metric == results.metrics(row).get(0) ? " (" + each.label + ")" : ""))
                        .findAny()
                        .orElse(""));
                table.line(cells);
                title = "";
            }
        }
        return table + failures(results);
    }

    static String failures(Results results) {
        var text = new StringBuilder();
        for (Results.Failure failure : results.failures()) {
            text.append("\nA round failed and is left out: %s, %s.\n"
                    .formatted(failure.row().title(), failure.row().label(failure.contender())));
        }
        return text.toString();
    }

    /** Returns a median, in bold if no pool did better. */
    static String cell(Results results, Row row, Contender contender, Metric metric) {
        OptionalDouble median = results.median(row.id(), contender, metric);
        if (median.isEmpty()) {
            return "";
        }
        String text = metric.format(median.getAsDouble());
        double[] pools = POOLS.stream()
                .flatMapToDouble(pool -> results.median(row.id(), pool, metric).stream())
                .sorted()
                .toArray();
        // Under overload somebody has to wait, so a low count of waiters is no win.
        boolean best = pools.length > 1
                && !contender.isReference()
                && metric != Metric.WAITING
                && metric != Metric.STARVED
                && text.equals(metric.format(pools[metric.higherIsBetter() ? pools.length - 1 : 0]));
        return best ? "**" + text + "**" : text;
    }
}
