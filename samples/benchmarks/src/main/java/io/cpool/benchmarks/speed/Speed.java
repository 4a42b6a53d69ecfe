package io.cpool.benchmarks.speed;

import static java.util.stream.Collectors.joining;

import io.cpool.benchmarks.pools.Contender;
import io.cpool.benchmarks.report.Chart;
import io.cpool.benchmarks.report.Machine;
import io.cpool.benchmarks.report.Manual;
import io.cpool.benchmarks.report.PerformancePage;
import io.cpool.benchmarks.report.Tables;
import io.cpool.benchmarks.rows.Results;
import io.cpool.benchmarks.rows.Row;
import io.cpool.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.runner.RunnerException;

/** Runs the speed comparison, prints its tables, and writes them with a chart to {@code target/speed}. */
public final class Speed {
    private Speed() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        if (List.of(args).contains("--help")) {
            System.out.print(Options.USAGE);
            return;
        }
        Options options;
        try {
            options = new Options(args);
        } catch (IllegalArgumentException e) {
            System.err.print(e.getMessage() + "\n" + Options.USAGE);
            System.exit(2);
            return;
        }
        long start = System.nanoTime();
        Results results = measure(options);
        write(results, options, TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start));
        System.exit(results.failures().isEmpty() ? 0 : 1);
    }

    private static Results measure(Options options) throws InterruptedException {
        String postgresUrl = "";
        if (options.rows.stream().anyMatch(row -> row.work() == Row.Work.QUERY)) {
            TestServer server = TestServer.shared(TestServer.Kind.POSTGRESQL);
            postgresUrl = server.jdbcUrl() + "?user=" + server.user() + "&password=" + server.password();
        }
        var results = new Results();
        // Machines drift. So a row's contenders run back to back, and each round starts with another of them.
        for (int round = 1; round <= options.rounds; round++) {
            for (List<Fork> row : options.forks()) {
                var forks = new ArrayList<>(row);
                Collections.rotate(forks, 1 - round);
                for (Fork fork : forks) {
                    if (round == 1 || !fork.row().work().isMemory()) {
                        measure(fork, round, options, postgresUrl, results);
                    }
                }
            }
        }
        return results;
    }

    private static void measure(Fork fork, int round, Options options, String postgresUrl, Results results)
            throws InterruptedException {
        Row row = fork.row();
        try {
            fork.run(options, postgresUrl).forEach((contender, figures) -> {
                results.add(row, contender, round, figures);
                String text = new TreeMap<>(figures)
                        .entrySet().stream()
                                .map(figure -> figure.getKey().label + " "
                                        + figure.getKey().format(figure.getValue()))
                                .collect(joining("; "));
                System.err.printf("%d/%d %-16s %-9s %s%n", round, options.rounds, row.id(), contender.id(), text);
            });
        } catch (IOException | RunnerException e) {
            for (Contender contender : fork.contenders()) {
                results.addFailure(row, contender);
                System.err.printf("%d/%d %-16s %-9s failed%n", round, options.rounds, row.id(), contender.id());
            }
            e.printStackTrace();
        }
    }

    private static void write(Results results, Options options, long seconds) throws IOException {
        String machine = Machine.describe() + ", " + options.jvm;
        String medians = options.rounds == 1 ? "One JVM for each figure" : "Medians of " + options.rounds + " JVMs";
        String extras = (options.alsoJvm == null ? "" : "; where marked, " + options.alsoJvm)
                + (options.stretch == 1 ? "" : "; windows stretched " + options.stretch + " times")
                + (options.jvmFlags.isEmpty() ? "" : "; flags `" + String.join(" ", options.jvmFlags) + "`");
        String run =
                "%s on %s%s. The run took %d min %d s.".formatted(medians, machine, extras, seconds / 60, seconds % 60);
        String markdown = """
                %s

                ![Bar charts of cpool and its peers](performance.svg)

                ### Targets

                %s
                ### All figures

                The best pool in each line is in bold.

                %s""".formatted(run, Tables.targets(results), Tables.figures(results));
        String svg = Chart.svg(results, medians + " on " + machine + ". Each panel has its own linear scale.");

        Path out = Files.createDirectories(Manual.target().resolve("speed"));
        Files.writeString(out.resolve("performance.md"), markdown);
        Files.writeString(out.resolve("performance.svg"), svg);
        Files.write(out.resolve("rounds.csv"), results.csv());
        System.out.println("\n" + markdown);
        System.err.println("Written to " + out);
        if (options.publish) {
            Manual.publish("performance.md", PerformancePage.blocks(results, run));
            Files.writeString(Manual.file("performance.svg"), svg);
        }
    }
}
