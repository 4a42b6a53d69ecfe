package io.cpool.benchmarks.sizing;

import io.cpool.PoolStats;
import java.util.List;
import java.util.stream.Collectors;

/** The borrows a second in one second or window of a load, and the state of each pool at its end. */
record Second(Load load, double rate, List<PoolStats> stats) {
    /** Returns the state of the only pool. */
    PoolStats pool() {
        return stats.get(0);
    }

    String limits() {
        return stats.stream().map(each -> Integer.toString(each.limit())).collect(Collectors.joining(", "));
    }

    static Second last(List<Second> seconds) {
        return seconds.get(seconds.size() - 1);
    }
}
