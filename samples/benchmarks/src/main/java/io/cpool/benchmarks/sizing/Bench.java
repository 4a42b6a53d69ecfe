package io.cpool.benchmarks.sizing;

import io.cpool.benchmarks.sizing.Script.Phase;
import io.cpool.benchmarks.workloads.Paired;
import io.cpool.benchmarks.workloads.Quartiles;
import io.cpool.benchmarks.workloads.Window;
import io.cpool.testing.TestServer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the parts of a run share: the server, the fixed pools, and which of those is best for each load. */
final class Bench implements AutoCloseable {
    static final int CLIENTS = 200;
    static final List<Integer> SIZES = List.of(2, 4, 10, 30, 100);

    /** The least that an adaptive pool should reach of the best fixed size's throughput. */
    static final double TARGET = 0.85;

    /** An adaptive pool tries limits above and below its own in rounds of 2.2 s, so a window must hold one. */
    private static final Duration WHOLE_ROUND = Duration.ofMillis(2_200);

    private static final int SEARCH_WARM_UP_TURNS = 2;
    private static final int SEARCH_TURNS = 9;

    private final TestServer server;
    private final boolean trace;
    private final boolean quick;
    private final Map<Integer, Pools> fixed = new HashMap<>();
    private final Map<Load, Search> searches = new EnumMap<>(Load.class);

    /** The best fixed size for a load, and the median borrows a second of each of {@link #SIZES}. */
    record Search(int best, List<Double> rates) {}

    /** The quartiles of the adaptive side's rate over the best fixed size's, the median rate of each, and both sides' timeouts. */
    record Comparison(Quartiles quartiles, double rate, double fixedRate, long timeouts) {
        String ratio() {
            return quartiles + failures();
        }

        String failures() {
            return timeouts == 0 ? "" : ", with " + timeouts + " timeouts";
        }

        Verdict verdict(String what) {
            return new Verdict(
                    String.format(Locale.ROOT, "%s: %s of the best fixed size, target %.2f", what, ratio(), TARGET),
                    quartiles.median() >= TARGET && timeouts == 0);
        }
    }

    Bench(TestServer server, boolean trace, boolean quick) throws SQLException {
        this.server = server;
        this.trace = trace;
        this.quick = quick;
        Load.createTables(server);
    }

    /** Returns a number of seconds or turns, which a quick run cuts to a fifth. */
    int scaled(int full) {
        return quick ? Math.max(1, full / 5) : full;
    }

    Phase phase(Load load, int seconds) {
        return new Phase(load, scaled(seconds));
    }

    /** Returns new pools, which the caller closes. */
    Pools adaptive(int count) {
        return Pools.adaptive(server, count);
    }

    Pools fixed(int size) throws SQLException {
        Pools pools = fixed.get(size);
        if (pools == null) {
            pools = Pools.fixed(server, size);
            fixed.put(size, pools);
        }
        return pools;
    }

    void compactTables() throws SQLException {
        Load.compactTables(server);
    }

    /** Has the JVM compile every load, or the first pools to be measured, which are fixed ones, would pay for that. */
    void warmUp() throws SQLException, InterruptedException {
        List<Phase> phases =
                Stream.of(Load.values()).map(load -> phase(load, 2)).toList();
        Script.run(fixed(10), CLIENTS, phases, (second, number) -> {});
    }

    /** Compares the fixed sizes, once for each load. */
    Search search(Load load) throws SQLException, InterruptedException {
        Search search = searches.get(load);
        if (search == null) {
            var sides = new ArrayList<Pools>();
            for (int size : SIZES) {
                sides.add(fixed(size));
            }
            List<List<Window>> windows = paired(
                    sides, load, CLIENTS, scaled(SEARCH_WARM_UP_TURNS), scaled(SEARCH_TURNS), Window.USUAL_LENGTH);
            List<Double> rates = windows.stream().map(Paired::medianRate).toList();
            search = new Search(SIZES.get(rates.indexOf(Collections.max(rates))), rates);
            searches.put(load, search);
            System.err.println(load.id() + ": the best fixed size is " + search.best());
        }
        return search;
    }

    List<Second> run(Pools pools, int clients, List<Phase> phases) throws InterruptedException {
        return Script.run(pools, clients, phases, (second, number) -> trace(number + " s", pools, second));
    }

    /** Runs the adaptive side and one fixed pool in paired windows. */
    Comparison compare(Pools adaptive, int size, Load load, int clients, int turns)
            throws SQLException, InterruptedException {
        List<List<Window>> windows =
                paired(List.of(adaptive, fixed(size)), load, clients, 0, scaled(turns), WHOLE_ROUND);
        return new Comparison(
                Quartiles.of(windows.get(0), windows.get(1)),
                Paired.medianRate(windows.get(0)),
                Paired.medianRate(windows.get(1)),
                adaptive.timeouts() + fixed(size).timeouts());
    }

    private List<List<Window>> paired(
            List<Pools> sides, Load load, int clients, int warmUpTurns, int turns, Duration length)
            throws InterruptedException {
        List<Paired.Request> requests = sides.stream()
                .<Paired.Request>map(side -> (number, window) -> side.serve(load))
                .toList();
        return Paired.run(requests, clients, warmUpTurns, turns, length, (window, index) -> {
            Pools side = sides.get(index);
            trace("window", side, new Second(load, window.rate(), side.stats()));
        });
    }

    private void trace(String when, Pools pools, Second second) {
        if (trace) {
            System.out.printf(
                    Locale.ROOT,
                    "%6s  %-4s  %-9s  %,7.0f a second  %s%n",
                    when,
                    second.load().id(),
                    pools.name(),
                    second.rate(),
                    second.stats().stream()
                            .map(each -> "limit %d (%s), opened %d"
                                    .formatted(each.limit(), each.limitReason(), each.created()))
                            .collect(Collectors.joining("; ")));
        }
    }

    @Override
    public void close() {
        fixed.values().forEach(Pools::close);
    }
}
