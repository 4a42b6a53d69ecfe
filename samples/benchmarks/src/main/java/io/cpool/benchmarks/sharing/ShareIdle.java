package io.cpool.benchmarks.sharing;

import io.cpool.benchmarks.report.Machine;
import io.cpool.benchmarks.report.Manual;
import io.cpool.benchmarks.report.Markdown;
import io.cpool.benchmarks.workloads.Metric;
import io.cpool.benchmarks.workloads.Paired;
import io.cpool.benchmarks.workloads.Quartiles;
import io.cpool.benchmarks.workloads.Window;
import io.cpool.testing.TestServer;
import io.cpool.testing.TestServer.Kind;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The command that compares {@code share-idle} with HikariCP, with open-in-view on and off. */
public final class ShareIdle {
    private static final Duration LEAKING = Duration.ofSeconds(10);

    /** The target is a floor for the throughput over HikariCP's. Without idle time, the p99 must be no worse either. */
    private record Row(String label, String path, int clients, int millis, int turns, double target) {}

    /** Twenty statements come first, since they warm the code up soonest. */
    private static final List<Row> ROWS = List.of(
            new Row("20 look-ups", "/twenty", 8, 500, 16, 0.95),
            new Row("20 look-ups", "/twenty", 200, 2_000, 6, 0.95),
            new Row("A look-up, a 100 ms call, a look-up", "/call", 100, 2_000, 4, 8),
            new Row("The same with a write first", "/write-and-call", 100, 2_000, 4, 8));

    private ShareIdle() {}

    /** {@code --publish} updates the manual. */
    public static void main(String[] args) throws Exception {
        boolean publish = List.of(args).equals(List.of("--publish"));
        if (args.length > 0 && !publish) {
            System.err.println("usage: run sharing [--publish]");
            System.exit(2);
        }
        System.setProperty("http.maxConnections", "200"); // Or the clients would keep only five alive.
        String text;
        try (TestServer server = TestServer.launch(Kind.POSTGRESQL);
                var cpool = new WebShop(
                        server,
                        "spring.datasource.type=io.cpool.jdbc.CpoolDataSource",
                        "cpool.pools.data-source.jdbc.share-idle=true");
                var hikari = new WebShop(server);
                var withoutView = new WebShop(server, "spring.jpa.open-in-view=false")) {
            text = compare(List.of(cpool, hikari, withoutView)) + "\n" + leak(cpool);
        }
        text += "\n" + Machine.measuredOn() + "\n";
        System.out.print(text);
        if (publish) {
            Manual.publish("performance.md", Map.of("sharing", text));
        }
    }

    private static Markdown compare(List<WebShop> shops) throws InterruptedException {
        var table = new Markdown(List.of(
                "Each request",
                "Clients",
                "Over HikariCP",
                "Over HikariCP without open-in-view",
                "HikariCP a second",
                "p99 of the three, in ms",
                "Target"));
        Paired.run(requests(shops, "/twenty"), 8, 40, 0);
        for (Row row : ROWS) {
            List<List<Window>> windows = Paired.run(
                    requests(shops, row.path),
                    row.clients,
                    1,
                    row.turns,
                    Duration.ofMillis(row.millis),
                    (window, shop) -> {});
            Quartiles ratio = Quartiles.of(windows.get(0), windows.get(1));
            long[] p99 = windows.stream()
                    .mapToLong(each -> Paired.waits(each).getValueAtPercentile(99))
                    .toArray();
            boolean met = ratio.median() >= row.target && p99[0] <= p99[1];
            table.line(List.of(
                    row.label,
                    String.valueOf(row.clients),
                    ratio.toString(),
                    Quartiles.of(windows.get(0), windows.get(2)).toString(),
                    Metric.RATE.format(Paired.medianRate(windows.get(1))),
                    String.format(Locale.ROOT, "%,.0f; %,.0f; %,.0f", p99[0] / 1e6, p99[1] / 1e6, p99[2] / 1e6),
                    row.target + (met ? ", met" : ", **missed**")));
        }
        return table;
    }

    private static List<Paired.Request> requests(List<WebShop> shops, String path) {
        List<Paired.Request> requests = new ArrayList<>();
        for (WebShop shop : shops) {
            requests.add((number, window) -> {
                long asked = System.nanoTime();
                shop.get(path);
                window.waitedSince(asked);
            });
        }
        return requests;
    }

    /** A request that fails ends the run. */
    private static String leak(WebShop shop) throws InterruptedException {
        List<Paired.Request> leaky = List.of((number, window) -> shop.get("/leaky"));
        double requests = 0;
        List<String> heaps = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            requests += Paired.medianRate(Paired.run(leaky, 8, 0, 1, LEAKING, (window, pool) -> {})
                            .get(0))
                    * (double) LEAKING.toSeconds();
            System.gc();
            long used = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            heaps.add(String.format(Locale.ROOT, "%.1f", used / 1e6));
        }
        return "With one request in 100 leaking its connection after a query, cpool served all of %s requests. The live heap\nafter each third of them was %s MB.\n"
                .formatted(Metric.RATE.format(requests), String.join(", ", heaps));
    }
}
