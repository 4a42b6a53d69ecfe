package io.cpool.benchmarks.replicas;

import io.cpool.benchmarks.report.Machine;
import io.cpool.benchmarks.report.Manual;
import io.cpool.benchmarks.report.Markdown;
import io.cpool.benchmarks.workloads.Metric;
import io.cpool.benchmarks.workloads.Paired;
import io.cpool.benchmarks.workloads.Quartiles;
import io.cpool.benchmarks.workloads.Window;
import io.cpool.testing.Cluster;
import io.cpool.testing.FaultProxy;
import io.cpool.testing.TestServer.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The command that compares {@code replica-reads: current} with {@code any}. */
public final class Replicas {
    private static final Map<Kind, String> SERVERS =
            Map.of(Kind.POSTGRESQL, "PostgreSQL", Kind.MARIADB, "MariaDB", Kind.MYSQL, "MySQL");
    private static final int WARM_UP_TURNS = 10;
    private static final int TURNS = 30;
    private static final int COUNTED = 2_000;

    /** The targets are floors, for the throughput over that of {@code any} and for the share of reads on replicas. */
    private record Mix(String label, double writes, int clients, double throughput, double share) {}

    private static final List<Mix> MIXES = List.of(
            new Mix("No writes", 0, 8, 0.97, 0),
            new Mix("One in ten writes", 0.1, 8, 0.8, 0.8),
            new Mix("One in ten writes", 0.1, 32, 0.8, 0.8));

    private final Markdown speed = new Markdown(List.of(
            "Server",
            "Transactions",
            "Clients",
            "`current` over `any`",
            "`any` a second",
            "Reads on replicas",
            "Target"));
    private final Markdown trips = new Markdown(List.of("Server", "A read, with no writes", "A write"));

    private Replicas() {}

    /** Takes the names of the servers to run on, or none for all. {@code --publish} runs all and updates the manual. */
    public static void main(String[] args) throws Exception {
        List<String> known = List.of("postgresql", "mariadb", "mysql");
        boolean publish = List.of(args).equals(List.of("--publish"));
        List<String> wanted = publish || args.length == 0 ? known : List.of(args);
        if (!known.containsAll(wanted)) {
            System.err.println("usage: run replicas [postgresql] [mariadb] [mysql]\n       run replicas --publish");
            System.exit(2);
        }
        var run = new Replicas();
        for (String server : wanted) {
            Kind kind = Kind.valueOf(server.toUpperCase(Locale.ROOT));
            try (Cluster cluster = Cluster.launch(kind, 2)) {
                cluster.primary()
                        .execute(IntStream.range(0, Shop.ROWS)
                                .mapToObj(id -> "(" + id + ", 0)")
                                .collect(Collectors.joining(",", "INSERT INTO note VALUES ", "")));
                run.countTrips(cluster, SERVERS.getOrDefault(kind, server));
                run.measure(cluster, SERVERS.getOrDefault(kind, server));
            }
        }
        String text = run.speed + "\nRound trips for each transaction, with `current` and with `any`:\n\n" + run.trips
                + "\n" + Machine.measuredOn() + "\n";
        System.out.print(text);
        if (publish) {
            Manual.publish("performance.md", Map.of("replicas", text));
        }
    }

    private void measure(Cluster cluster, String server) throws InterruptedException {
        String primary = cluster.primary().jdbcUrl();
        try (Shop current = new Shop(cluster, primary, cluster.replicaUrls(), "current");
                Shop any = new Shop(cluster, primary, cluster.replicaUrls(), "any")) {
            for (Mix mix : MIXES) {
                List<Paired.Request> both = List.of(
                        (number, window) -> current.serve(mix.writes), (number, window) -> any.serve(mix.writes));
                Paired.run(both, mix.clients, WARM_UP_TURNS, 0);
                current.takeShareOnReplicas();
                List<List<Window>> windows = Paired.run(both, mix.clients, 0, TURNS);
                Quartiles ratio = Quartiles.of(windows.get(0), windows.get(1));
                double share = current.takeShareOnReplicas();
                speed.line(List.of(
                        server,
                        mix.label,
                        String.valueOf(mix.clients),
                        ratio.toString(),
                        Metric.RATE.format(Paired.medianRate(windows.get(1))),
                        String.format(Locale.ROOT, "%.2f", share),
                        ratio.median() >= mix.throughput && share >= mix.share ? "met" : "**missed**"));
            }
        }
    }

    /** Counts on the wire to all three servers, so the regular questions for positions are in the figure. */
    private void countTrips(Cluster cluster, String server) {
        try (FaultProxy primary = cluster.primary().proxy();
                FaultProxy first = cluster.replica(1).proxy();
                FaultProxy second = cluster.replica(2).proxy()) {
            String replicas = cluster.replica(1).jdbcUrl(first.port()) + ","
                    + cluster.replica(2).jdbcUrl(second.port());
            List<Double> means = new ArrayList<>();
            for (double writes : new double[] {0, 1}) {
                for (String mode : List.of("current", "any")) {
                    try (Shop shop = new Shop(cluster, cluster.primary().jdbcUrl(primary.port()), replicas, mode)) {
                        IntStream.range(0, COUNTED).forEach(i -> shop.serve(writes));
                        long before = primary.requests() + first.requests() + second.requests();
                        IntStream.range(0, COUNTED).forEach(i -> shop.serve(writes));
                        means.add((primary.requests() + first.requests() + second.requests() - before)
                                / (double) COUNTED);
                    }
                }
            }
            trips.line(List.of(
                    server,
                    String.format(Locale.ROOT, "%.2f and %.2f", means.get(0), means.get(1)),
                    String.format(Locale.ROOT, "%.2f and %.2f", means.get(2), means.get(3))));
        }
    }
}
