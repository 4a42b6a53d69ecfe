package io.cpool.benchmarks.sizing;

import io.cpool.benchmarks.report.Markdown;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;

/** One adaptive pool through every change from one load to another. */
final class Changes {
    private static final int SECONDS = 20;
    private static final int TURNS = 5;

    private Changes() {}

    static Findings measure(Bench bench, List<Load> loads) throws SQLException, InterruptedException {
        // Up front, so that the adaptive pool does not sit idle through a search.
        for (Load load : loads) {
            bench.search(load);
        }
        List<Load> tour = tour(loads);
        var cells = new HashMap<List<Load>, String>();
        var verdicts = new ArrayList<Verdict>();
        try (Pools adaptive = bench.adaptive(1)) {
            for (int i = 1; i < tour.size(); i++) {
                Load from = tour.get(i - 1);
                Load to = tour.get(i);
                // A second of the old load makes the change come while the pool is busy, not after another's window.
                List<Script.Phase> phases = List.of(bench.phase(from, i == 1 ? SECONDS : 1), bench.phase(to, SECONDS));
                String limit =
                        Second.last(bench.run(adaptive, Bench.CLIENTS, phases)).limits();
                Bench.Comparison found =
                        bench.compare(adaptive, bench.search(to).best(), to, Bench.CLIENTS, TURNS);
                cells.put(
                        List.of(from, to),
                        String.format(
                                Locale.ROOT,
                                "%.2f, limit %s%s",
                                found.quartiles().median(),
                                limit,
                                found.failures()));
                verdicts.add(found.verdict(from.id() + " to " + to.id()));
            }
        }
        var header = new ArrayList<>(List.of("From"));
        for (Load to : loads) {
            header.add("To " + to.cell() + ", over fixed " + bench.search(to).best());
        }
        var table = new Markdown(header);
        for (Load from : loads) {
            var line = new ArrayList<>(List.of(from.cell()));
            loads.forEach(to -> line.add(cells.getOrDefault(List.of(from, to), "")));
            table.line(line);
        }
        return new Findings(table.toString(), verdicts);
    }

    /** Returns a round trip from the first load in which each load follows each other one exactly once. */
    private static List<Load> tour(List<Load> loads) {
        Load first = loads.get(0);
        var tour = new ArrayList<>(List.of(first));
        for (int i = 1; i < loads.size(); i++) {
            tour.addAll(i == 1 ? tour(loads.subList(1, loads.size())) : List.of(loads.get(i)));
            tour.add(first);
        }
        return tour;
    }
}
