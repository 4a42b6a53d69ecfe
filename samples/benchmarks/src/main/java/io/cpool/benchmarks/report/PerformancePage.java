package io.cpool.benchmarks.report;

import static io.cpool.benchmarks.workloads.Metric.BYTES;
import static io.cpool.benchmarks.workloads.Metric.CPU;
import static io.cpool.benchmarks.workloads.Metric.P50;
import static io.cpool.benchmarks.workloads.Metric.P999;
import static io.cpool.benchmarks.workloads.Metric.RATE;
import static io.cpool.benchmarks.workloads.Metric.RELATIVE_RATE;
import static io.cpool.benchmarks.workloads.Metric.STARVED;
import static io.cpool.benchmarks.workloads.Metric.TIME;
import static java.util.stream.Collectors.joining;

import io.cpool.benchmarks.pools.Contender;
import io.cpool.benchmarks.rows.Results;
import io.cpool.benchmarks.rows.Row;
import io.cpool.benchmarks.workloads.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The tables of {@code docs/performance.md}: the part of a run that helps in choosing a pool. */
public final class PerformancePage {
    private final Results results;

    private PerformancePage(Results results) {
        this.results = results;
    }

    /** Returns the page's blocks by name. {@code run} says where and how the results were measured. */
    public static Map<String, String> blocks(Results results, String run) {
        var page = new PerformancePage(results);
        return Map.of(
                "run", run + "\n" + Tables.failures(results),
                "borrow", page.table(List.of("jdbc", "statement", "micrometer", "cycle-1", "cycle-2"), TIME),
                "server", page.table(List.of("postgres-8", "postgres-200"), RATE, RELATIVE_RATE, P50, P999),
                "overload", page.table(List.of("overload", "virtual-10k", "no-hold"), RATE, P50, P999, STARVED, CPU),
                "size",
                        page.table(
                                List.of(
                                        "search-100",
                                        "search-1k",
                                        "memory-borrow",
                                        "memory-idle",
                                        "memory-idle-jdbc",
                                        "memory-waiter"),
                                TIME,
                                BYTES));
    }

    /** The rows' repeats on a second JDK follow them. A contender that ran none of the rows gets no column. */
    private String table(List<String> ids, Metric... metrics) {
        List<Row> rows = results.rows().stream()
                .filter(row -> ids.contains(row.id().replaceFirst("@.*", "")))
                .toList();
        List<Contender> columns = Stream.of(Contender.values())
                .filter(each -> rows.stream().anyMatch(row -> row.contenders().contains(each)))
                .toList();
        var header = new ArrayList<>(List.of("Work", "Figure"));
        columns.forEach(each ->
                header.add(rows.stream().map(row -> row.label(each)).distinct().collect(joining(" or "))));
        var table = new Markdown(header);
        for (Row row : rows) {
            String title = row.title();
            for (Metric metric : metrics) {
                if (results.metrics(row).contains(metric)) {
                    var cells = new ArrayList<>(List.of(title, metric.label));
                    columns.forEach(each -> cells.add(cell(row, each, metric)));
                    table.line(cells);
                    title = "";
                }
            }
        }
        return table.toString();
    }

    /** A ratio near 1 cannot be read without its spread. */
    private String cell(Row row, Contender contender, Metric metric) {
        String range =
                metric == RELATIVE_RATE && contender != Contender.CPOOL ? results.range(row, contender, metric) : "";
        return Tables.cell(results, row, contender, metric) + (range.isEmpty() ? "" : " (" + range + ")");
    }
}
