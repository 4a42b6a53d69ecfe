package io.cpool.benchmarks.sizing;

import io.cpool.benchmarks.sizing.Script.Phase;
import io.cpool.benchmarks.workloads.Paired;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** An adaptive pool through a script of loads, second by second, and what fixed sizes reach in each phase of it. */
record Timeline(List<Load> loads, List<Second> adaptive, List<Fixed> fixed, int fixedSeconds) {
    private static final List<Integer> SIZES = List.of(4, 10, 100);
    private static final int SECONDS = 20;

    /** A fixed pool has nothing to learn, so a shorter phase shows its level. */
    private static final int FIXED_SECONDS = 10;

    /** A size, and its median borrows a second in each phase. */
    record Fixed(int size, List<Double> rates) {}

    /** Runs these loads, and then the first again. */
    static Timeline measure(Bench bench, List<Load> chosen) throws SQLException, InterruptedException {
        var loads = new ArrayList<>(chosen);
        loads.add(chosen.get(0));
        int length = bench.scaled(FIXED_SECONDS);
        var fixed = new ArrayList<Fixed>();
        for (int size : SIZES) {
            List<Second> seconds = run(bench, bench.fixed(size), loads, FIXED_SECONDS);
            fixed.add(new Fixed(
                    size,
                    IntStream.range(0, loads.size())
                            .mapToObj(phase -> medianRate(seconds.subList(phase * length, (phase + 1) * length)))
                            .toList()));
        }
        try (Pools adaptive = bench.adaptive(1)) {
            return new Timeline(loads, run(bench, adaptive, loads, SECONDS), fixed, length);
        }
    }

    private static List<Second> run(Bench bench, Pools pools, List<Load> loads, int seconds)
            throws SQLException, InterruptedException {
        bench.compactTables();
        List<Phase> phases =
                loads.stream().map(load -> bench.phase(load, seconds)).toList();
        return bench.run(pools, Bench.CLIENTS, phases);
    }

    private static double medianRate(List<Second> seconds) {
        return Paired.median(seconds.stream().mapToDouble(Second::rate).sorted().toArray());
    }
}
