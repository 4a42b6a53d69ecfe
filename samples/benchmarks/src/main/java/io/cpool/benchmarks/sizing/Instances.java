package io.cpool.benchmarks.sizing;

import io.cpool.benchmarks.report.Markdown;
import io.cpool.benchmarks.workloads.Metric;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Four adaptive pools that share the server and know nothing of each other, against one pool of the best fixed size. */
final class Instances {
    private static final int POOLS = 4;
    private static final int SECONDS = 30;
    private static final int TURNS = 5;

    private Instances() {}

    static Findings measure(Bench bench, List<Load> loads) throws SQLException, InterruptedException {
        var table = new Markdown(List.of(
                "Load",
                "Clients of each pool",
                "Limits after " + bench.scaled(SECONDS) + " s",
                "Best fixed size",
                "The four over it",
                "The four a second",
                "Fixed a second"));
        var verdicts = new ArrayList<Verdict>();
        for (Load load : loads) {
            int best = bench.search(load).best();
            for (int each : List.of(Bench.CLIENTS / POOLS, Bench.CLIENTS)) {
                try (Pools adaptive = bench.adaptive(POOLS)) {
                    List<Second> cold = bench.run(adaptive, POOLS * each, List.of(bench.phase(load, SECONDS)));
                    Bench.Comparison found = bench.compare(adaptive, best, load, POOLS * each, TURNS);
                    table.line(List.of(
                            load.cell(),
                            Integer.toString(each),
                            Second.last(cold).limits(),
                            Integer.toString(best),
                            found.ratio(),
                            Metric.RATE.format(found.rate()),
                            Metric.RATE.format(found.fixedRate())));
                    verdicts.add(found.verdict(load.id() + ", " + each + " clients each"));
                }
            }
        }
        return new Findings(table.toString(), verdicts);
    }
}
