package io.cpool.benchmarks.adapters;

import io.cpool.benchmarks.workloads.Paired;
import io.cpool.benchmarks.workloads.Quartiles;
import io.cpool.benchmarks.workloads.Window;
import java.util.List;

/** The quartiles of cpool's rate over its rival's, and the median rate and longest recorded wait of each. */
record Comparison(Quartiles ratio, double rate, double rivalRate, double longestWait, double rivalLongestWait) {
    private static final int WARM_UP_PAIRS = 8;
    private static final int PAIRS = 31;

    /** Runs the two in paired windows, on this many threads. */
    static Comparison of(Paired.Request cpool, Paired.Request rival, int threads) throws InterruptedException {
        List<List<Window>> windows = Paired.run(List.of(cpool, rival), threads, WARM_UP_PAIRS, PAIRS);
        return new Comparison(
                Quartiles.of(windows.get(0), windows.get(1)),
                Paired.medianRate(windows.get(0)),
                Paired.medianRate(windows.get(1)),
                (double) Paired.waits(windows.get(0)).getMaxValue(),
                (double) Paired.waits(windows.get(1)).getMaxValue());
    }
}
