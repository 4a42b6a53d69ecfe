package io.cpool.benchmarks.speed;

import static java.util.stream.Collectors.joining;

import io.cpool.benchmarks.pools.Contender;
import io.cpool.benchmarks.report.Chart;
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
import java.util.stream.Stream;
import org.openjdk.jmh.runner.RunnerException;

/** Runs the speed comparison, prints its tables, and writes them with a chart to {@code target/speed}. */
public final class Speed {
    private static final String BEGIN = "<!-- results: begin -->\n";
    private static final String END = "<!-- results: end -->";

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
        String machine = "%d cores (%s), %s, %s"
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        processor(),
                        System.getProperty("os.name"),
                        options.jvm);
        String medians = options.rounds == 1 ? "One JVM for each figure" : "Medians of " + options.rounds + " JVMs";
        String extras = (options.alsoJvm == null ? "" : "; where marked, " + options.alsoJvm)
                + (options.stretch == 1 ? "" : "; windows stretched " + options.stretch + " times")
                + (options.jvmFlags.isEmpty() ? "" : "; flags `" + String.join(" ", options.jvmFlags) + "`");
        String markdown = """
                %s on %s%s. The run took %d min %d s.

                ![Bar charts of cpool and its peers for each workload](performance.svg)

                ### Targets

                %s
                ### All figures

                The best pool in each line is in bold.

                %s""".formatted(
                medians, machine, extras, seconds / 60, seconds % 60, Tables.targets(results), Tables.figures(results));
        String svg = Chart.svg(results, medians + " on " + machine + ". Each panel has its own linear scale.");

        Path target = Path.of(System.getProperty("cpool.benchmarks.target", "target"));
        Path out = Files.createDirectories(target.resolve("speed"));
        Files.writeString(out.resolve("performance.md"), markdown);
        Files.writeString(out.resolve("performance.svg"), svg);
        Files.write(out.resolve("rounds.csv"), results.csv());
        System.out.println("\n" + markdown);
        System.err.println("Written to " + out);
        if (options.publish) {
            publish(target.resolve("../../../docs").normalize(), markdown, svg);
        }
    }

    private static void publish(Path docs, String markdown, String svg) throws IOException {
        Path page = docs.resolve("performance.md");
        String text = Files.readString(page);
        int begin = text.indexOf(BEGIN);
        int end = text.indexOf(END);
        if (begin < 0 || end < begin) {
            throw new IOException(page + " lacks the lines " + BEGIN.strip() + " and " + END);
        }
        Files.writeString(page, text.substring(0, begin) + BEGIN + markdown + text.substring(end));
        Files.writeString(docs.resolve("performance.svg"), svg);
    }

    /** Only Linux tells the model. */
    private static String processor() throws IOException {
        Path info = Path.of("/proc/cpuinfo");
        try (Stream<String> lines = Files.exists(info) ? Files.lines(info) : Stream.empty()) {
            return lines.filter(line -> line.startsWith("model name"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst()
                    .orElse(System.getProperty("os.arch"));
        }
    }
}
