package io.cpool.benchmarks.adapters;

import io.cpool.benchmarks.report.Machine;
import io.cpool.benchmarks.report.Manual;
import io.cpool.benchmarks.report.Markdown;
import io.cpool.benchmarks.workloads.Metric;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;

/** The command that measures the ready adapters. */
public final class Adapters {
    private static final List<Case> CASES = List.of(
            new Case("redis", "A Redis `GET`, 8 threads", "JedisPool", 0.95, () -> RedisCase.measure(8)),
            new Case(
                    "redis-64",
                    "A Redis `GET`, 64 threads",
                    "JedisPool",
                    0.85,
                    OptionalDouble.of(0.2),
                    () -> RedisCase.measure(64)),
            new Case("mail", "A short message, 4 threads, 5 ms to the server", "unpooled", 1.8, MailCase::measure));

    /** The targets are multiples of the rival's: a floor for throughput and, where borrowers queue, a ceiling for the longest wait. */
    private record Case(
            String id,
            String label,
            String rival,
            double target,
            OptionalDouble waitTarget,
            Callable<Comparison> measure) {
        Case(String id, String label, String rival, double target, Callable<Comparison> measure) {
            this(id, label, rival, target, OptionalDouble.empty(), measure);
        }
    }

    private Adapters() {}

    /** Takes the names of the cases to run, or none for all. {@code --publish} runs all and updates the manual. */
    public static void main(String[] args) throws Exception {
        List<String> known = CASES.stream().map(Case::id).toList();
        boolean publish = List.of(args).equals(List.of("--publish"));
        List<String> wanted = publish || args.length == 0 ? known : List.of(args);
        if (!known.containsAll(wanted)) {
            System.err.println(
                    "usage: run adapters [" + String.join("] [", known) + "]\n       run adapters --publish");
            System.exit(2);
        }
        var table = new Markdown(
                List.of("Work", "Against", "cpool over it", "cpool a second", "The other a second", "Longest waits"));
        var targets = new StringBuilder();
        for (Case each : CASES) {
            if (wanted.contains(each.id())) {
                Comparison found = each.measure().call();
                table.line(cells(each, found));
                targets.append(verdict(
                        each,
                        "throughput",
                        found.ratio().median(),
                        "at least",
                        each.target(),
                        found.ratio().median() >= each.target()));
                double wait = found.longestWait() / found.rivalLongestWait();
                each.waitTarget()
                        .ifPresent(most ->
                                targets.append(verdict(each, "longest wait", wait, "at most", most, wait <= most)));
            }
        }
        String text = table + "\n" + Machine.measuredOn() + "\n";
        System.out.print(text + "\n" + targets);
        if (publish) {
            Manual.publish("performance.md", Map.of("adapters", text));
        }
    }

    private static String verdict(Case each, String figure, double found, String bound, double target, boolean met) {
        return String.format(
                Locale.ROOT,
                "%s: %s %.2f, target %s %.2f, %s%n",
                each.id(),
                figure,
                found,
                bound,
                target,
                met ? "met" : "MISSED");
    }

    private static List<String> cells(Case each, Comparison found) {
        return List.of(
                each.label(),
                each.rival(),
                found.ratio().toString(),
                Metric.RATE.format(found.rate()),
                Metric.RATE.format(found.rivalRate()),
                each.waitTarget().isPresent()
                        ? Metric.MAX.format(found.longestWait()) + " against "
                                + Metric.MAX.format(found.rivalLongestWait())
                        : "");
    }
}
