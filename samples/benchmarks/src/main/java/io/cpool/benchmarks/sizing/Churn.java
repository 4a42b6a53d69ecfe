package io.cpool.benchmarks.sizing;

import io.cpool.benchmarks.report.Markdown;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;

/** How many connections an adaptive pool opens once it has settled, as it goes on trying other limits. */
final class Churn {
    private static final int SETTLING_SECONDS = 20;
    private static final int SECONDS = 60;

    private Churn() {}

    static Findings measure(Bench bench, List<Load> loads) throws InterruptedException {
        int settling = bench.scaled(SETTLING_SECONDS);
        int steady = bench.scaled(SECONDS);
        var table = new Markdown(List.of(
                "Load",
                "Opened in the first " + settling + " s",
                "Opened in the next " + steady + " s",
                "Limit in those " + steady + " s"));
        var verdicts = new ArrayList<Verdict>();
        for (Load load : loads) {
            try (Pools adaptive = bench.adaptive(1)) {
                List<Second> seconds =
                        bench.run(adaptive, Bench.CLIENTS, List.of(new Script.Phase(load, settling + steady)));
                long before = seconds.get(settling - 1).pool().created();
                long opened = Second.last(seconds).pool().created() - before;
                IntSummaryStatistics limits = seconds.stream()
                        .skip(settling)
                        .mapToInt(second -> second.pool().limit())
                        .summaryStatistics();
                table.line(List.of(
                        load.cell(),
                        Long.toString(before),
                        Long.toString(opened),
                        limits.getMin() + (limits.getMin() == limits.getMax() ? "" : " to " + limits.getMax())));
                verdicts.add(new Verdict(
                        "%s: %d opened in %d s, target at most %d".formatted(load.id(), opened, steady, Pools.CEILING),
                        opened <= Pools.CEILING));
            }
        }
        return new Findings(table.toString(), verdicts);
    }
}
