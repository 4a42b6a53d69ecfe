package io.cpool.benchmarks.sizing;

import io.cpool.benchmarks.report.Markdown;
import io.cpool.benchmarks.workloads.Metric;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A new adaptive pool on one load, against the best fixed size. */
final class Steady {
    private static final int SECONDS = 20;
    private static final int TURNS = 9;

    /** For how many seconds in a row a pool must keep near its later rate to count as up to speed. */
    private static final int STAY = 5;

    private Steady() {}

    static Findings measure(Bench bench, List<Load> loads) throws SQLException, InterruptedException {
        var header = new ArrayList<>(List.of("Borrows a second"));
        Bench.SIZES.forEach(size -> header.add("Fixed " + size));
        var sizes = new Markdown(header);
        var table = new Markdown(List.of(
                "Load",
                "Best fixed size",
                "Adaptive over it",
                "Adaptive a second",
                "Fixed a second",
                "Limit after " + bench.scaled(SECONDS) + " s",
                "Up to speed after"));
        var verdicts = new ArrayList<Verdict>();
        for (Load load : loads) {
            Bench.Search search = bench.search(load);
            sizes.line(cells(load, search));
            try (Pools adaptive = bench.adaptive(1)) {
                List<Second> cold = bench.run(adaptive, Bench.CLIENTS, List.of(bench.phase(load, SECONDS)));
                Bench.Comparison found = bench.compare(adaptive, search.best(), load, Bench.CLIENTS, TURNS);
                table.line(List.of(
                        load.cell(),
                        Integer.toString(search.best()),
                        found.ratio(),
                        Metric.RATE.format(found.rate()),
                        Metric.RATE.format(found.fixedRate()),
                        Second.last(cold).limits(),
                        upToSpeed(cold, Bench.TARGET * found.rate(), bench.scaled(STAY))));
                verdicts.add(found.verdict(load.id()));
            }
        }
        return new Findings(sizes + "\n" + table, verdicts);
    }

    private static List<String> cells(Load load, Bench.Search search) {
        var cells = new ArrayList<>(List.of(load.cell()));
        for (int i = 0; i < Bench.SIZES.size(); i++) {
            String rate = Metric.RATE.format(search.rates().get(i));
            cells.add(Bench.SIZES.get(i) == search.best() ? "**" + rate + "**" : rate);
        }
        return cells;
    }

    /** Returns when the first second ended of the first stretch that kept this rate. */
    private static String upToSpeed(List<Second> seconds, double rate, int stay) {
        int starts = seconds.size() - stay + 1;
        for (int i = 0; i < starts; i++) {
            if (seconds.subList(i, i + stay).stream().allMatch(second -> second.rate() >= rate)) {
                return (i + 1) + " s";
            }
        }
        return "over " + starts + " s";
    }
}
