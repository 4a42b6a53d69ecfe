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

/** Writes a run's results as Markdown. */
public final class Tables {
    private static final List<Contender> POOLS =
            Stream.of(Contender.values()).filter(each -> !each.isReference()).toList();

    private Tables() {}

    public static String targets(Results results) {
        var table = header("Work", "Target for cpool", "Measured", "Verdict", "cpool's rounds");
        for (Row row : results.rows()) {
            String title = row.title();
            for (Target target : row.targets()) {
                OptionalDouble measured = target.measured(results, row);
                if (measured.isPresent()) {
                    Metric metric = target.metric();
                    String bound = (metric.higherIsBetter() ? " ≥ " : " ≤ ") + target.format(target.factor());
                    line(
                            table,
                            List.of(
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
        var table = header(
                "Work", "Median", "cpool", "HikariCP", "Agroal", "commons-pool2 or DBCP", "Stormpot", "Reference");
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
                line(table, cells);
                title = "";
            }
        }
        for (Results.Failure failure : results.failures()) {
            table.append("\nA round failed and is left out: %s, %s.\n"
                    .formatted(failure.row().title(), failure.row().label(failure.contender())));
        }
        return table.toString();
    }

    private static String cell(Results results, Row row, Contender contender, Metric metric) {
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

    private static StringBuilder header(String... names) {
        var table = new StringBuilder();
        line(table, List.of(names));
        return table.append("|---".repeat(names.length)).append("|\n");
    }

    private static void line(StringBuilder table, List<String> cells) {
        table.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }
}
