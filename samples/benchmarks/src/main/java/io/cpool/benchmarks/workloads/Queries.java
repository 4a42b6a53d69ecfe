package io.cpool.benchmarks.workloads;

import io.cpool.benchmarks.pools.Contender;
import io.cpool.benchmarks.pools.Pool;
import io.cpool.benchmarks.pools.Setup;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Clients that run {@code SELECT 1} on a real server, through each contender in {@link Paired} windows. */
public final class Queries {
    private Queries() {}

    /** Each contender gets {@code warmUp} and then {@code measured} in all, to the nearest window. */
    public static Map<Contender, Map<Metric, Double>> compare(
            List<Contender> contenders, Setup setup, int clients, Duration warmUp, Duration measured) throws Exception {
        var requests = new ArrayList<Paired.Request>();
        for (Contender contender : contenders) {
            Pool pool = contender.open(setup);
            requests.add((number, window) -> query(pool, window));
        }
        List<List<Window>> windows = Paired.run(requests, clients, turns(warmUp), turns(measured));
        int cpool = contenders.indexOf(Contender.CPOOL);
        var all = new EnumMap<Contender, Map<Metric, Double>>(Contender.class);
        for (int i = 0; i < contenders.size(); i++) {
            Map<Metric, Double> figures = figures(windows.get(i));
            if (cpool >= 0) {
                figures.put(
                        Metric.RELATIVE_RATE,
                        Quartiles.of(windows.get(i), windows.get(cpool)).median());
            }
            all.put(contenders.get(i), figures);
        }
        return all;
    }

    private static int turns(Duration time) {
        return Math.max(1, Math.round((float) time.toMillis() / (float) Window.USUAL_LENGTH.toMillis()));
    }

    private static void query(Pool pool, Window window) throws Exception {
        long asked = System.nanoTime();
        Object borrowed = pool.borrow();
        window.waitedSince(asked);
        try (PreparedStatement statement = pool.connection(borrowed).prepareStatement("SELECT 1");
                ResultSet rows = statement.executeQuery()) {
            if (!rows.next() || rows.getInt(1) != 1) {
                throw new SQLException("wrong answer to SELECT 1");
            }
        }
        pool.release(borrowed);
    }

    private static Map<Metric, Double> figures(List<Window> windows) {
        Histogram waits = Paired.waits(windows);
        double[] cpu =
                windows.stream().mapToDouble(Window::cpuPerBorrow).sorted().toArray();
        return new EnumMap<>(Map.of(
                Metric.RATE,
                Paired.medianRate(windows),
                Metric.CPU,
                Paired.median(cpu),
                Metric.P50,
                (double) waits.getValueAtPercentile(50),
                Metric.P999,
                (double) waits.getValueAtPercentile(99.9)));
    }
}
