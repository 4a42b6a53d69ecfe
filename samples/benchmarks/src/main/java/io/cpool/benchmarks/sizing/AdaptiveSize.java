package io.cpool.benchmarks.sizing;

import io.cpool.benchmarks.report.Machine;
import io.cpool.benchmarks.report.Manual;
import io.cpool.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The command that compares an adaptive size with fixed ones. */
public final class AdaptiveSize {
    private static final String PAGE = "performance.md";
    private static final String USAGE = """
            usage: run sizing [steady] [changes] [churn] [instances] [chart] [hot] [slow] [cpu] [mix] [options]
            With no part it runs all, and with no load each part runs its usual ones. changes needs two loads or more.
              --trace    print the limit, its reason and the throughput each second
              --quick    a fifth of the time, to see that it runs
              --publish  replace the figures of steady in the manual; not with loads or --quick""";

    private enum Part {
        STEADY,
        CHANGES,
        CHURN,
        INSTANCES,
        CHART;

        String id() {
            return name().toLowerCase(Locale.ROOT);
        }

        String block() {
            return "sizing-" + id();
        }

        List<Load> usualLoads() {
            return switch (this) {
                case CHURN -> List.of(Load.MIX, Load.HOT);
                case INSTANCES -> List.of(Load.HOT, Load.CPU);
                case STEADY, CHANGES, CHART -> List.of(Load.values());
            };
        }
    }

    private final Bench bench;
    private final boolean publish;
    private final String machine;

    private AdaptiveSize(Bench bench, boolean publish) throws IOException {
        this.bench = bench;
        this.publish = publish;
        this.machine = Machine.measuredOn();
    }

    /** Takes the names of parts and loads, and options. A missed target does not change the exit status. */
    public static void main(String[] args) throws Exception {
        var words = new ArrayList<>(List.of(args));
        boolean trace = words.remove("--trace");
        boolean quick = words.remove("--quick");
        boolean publish = words.remove("--publish");
        List<Part> named = Stream.of(Part.values())
                .filter(part -> words.contains(part.id()))
                .toList();
        List<Load> loads = Stream.of(Load.values())
                .filter(load -> words.contains(load.id()))
                .toList();
        List<Part> parts = named.isEmpty() ? List.of(Part.values()) : named;
        if (named.size() + loads.size() != words.size()
                || (publish && (quick || !loads.isEmpty()))
                || (loads.size() == 1 && parts.contains(Part.CHANGES))) {
            System.err.println(USAGE);
            System.exit(2);
        }
        if (publish) {
            Manual.requireBlock(PAGE, Part.STEADY.block());
        }
        try (TestServer server = TestServer.launch(TestServer.Kind.POSTGRESQL);
                var bench = new Bench(server, trace, quick)) {
            bench.warmUp();
            var command = new AdaptiveSize(bench, publish);
            for (Part part : parts) {
                long start = System.nanoTime();
                command.run(part, loads.isEmpty() ? part.usualLoads() : loads);
                System.out.printf(
                        "%s took %d s%n%n", part.id(), TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start));
            }
        }
    }

    private void run(Part part, List<Load> loads) throws IOException, SQLException, InterruptedException {
        switch (part) {
            case STEADY -> report(part, Steady.measure(bench, loads));
            case CHANGES -> report(part, Changes.measure(bench, loads));
            case CHURN -> report(part, Churn.measure(bench, loads));
            case INSTANCES -> report(part, Instances.measure(bench, loads));
            case CHART -> draw(Timeline.measure(bench, loads));
        }
    }

    private void report(Part part, Findings findings) throws IOException {
        String text = findings.tables() + "\n" + machine + "\n";
        System.out.println(text);
        findings.verdicts().forEach(verdict -> System.out.println(part.id() + ", " + verdict.line()));
        if (publish && part == Part.STEADY) {
            Manual.publish(PAGE, Map.of(part.block(), text));
        }
    }

    private void draw(Timeline timeline) throws IOException {
        Path file = Manual.target().resolve("sizing.svg");
        Files.writeString(file, TimelineChart.svg(timeline, machine));
        System.out.println("The chart is in " + file);
    }
}
