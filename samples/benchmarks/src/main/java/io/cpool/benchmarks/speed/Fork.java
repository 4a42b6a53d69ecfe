package io.cpool.benchmarks.speed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.cpool.benchmarks.pools.Contender;
import io.cpool.benchmarks.pools.Pool;
import io.cpool.benchmarks.pools.Setup;
import io.cpool.benchmarks.rows.Row;
import io.cpool.benchmarks.rows.Row.Work;
import io.cpool.benchmarks.workloads.Cycles;
import io.cpool.benchmarks.workloads.Load;
import io.cpool.benchmarks.workloads.Memory;
import io.cpool.benchmarks.workloads.Metric;
import io.cpool.benchmarks.workloads.Queries;
import io.cpool.benchmarks.workloads.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Measures one row in a new JVM: for one contender or, if the row is paired, for all of them. */
record Fork(Row row, List<Contender> contenders, Jvm jvm) {
    private static final String RESULT = "result ";
    private static final int JMH_ITERATION_MILLIS = 200;

    Map<Contender, Map<Metric, Double>> run(Options options, String postgresUrl)
            throws IOException, InterruptedException, RunnerException {
        return switch (row.work()) {
            case CYCLE -> jmh(contenders.get(0) == Contender.LIMIT ? "limit" : "cycle", options);
            case CONTENDED -> jmh("cycle", options);
            case STATEMENT -> jmh("statement", options);
            case MOSTLY_BUSY -> jmh("mostlyBusy", options);
            case SCATTERED -> jmh("scattered", options);
            case QUERY -> harness(options, postgresUrl);
            case HOLD, TIME_OUT, ALLOCATION, IDLE_MEMORY, WAITER_MEMORY ->
                harness(options, row.setup().url());
        };
    }

    private List<String> flags(Options options) {
        // Touching the heap first keeps page faults from being charged to the pools that allocate.
        String heap = row.threads() > 1_000 ? "1g" : "256m";
        var flags = new ArrayList<>(
                row.work().isMemory()
                        ? Memory.JVM_FLAGS
                        : List.of("-Xms" + heap, "-Xmx" + heap, "-XX:+UseG1GC", "-XX:+AlwaysPreTouch"));
        if (jvm.release() >= 23) {
            flags.add("--sun-misc-unsafe-memory-access=allow"); // or JMH causes a warning in every fork
        }
        flags.addAll(options.jvmFlags);
        return flags;
    }

    private Map<Contender, Map<Metric, Double>> jmh(String benchmark, Options options) throws RunnerException {
        Contender contender = contenders.get(0);
        Work work = row.work();
        Setup setup = row.setup();
        // With more threads than cores, short iterations would end before each thread had its turn.
        boolean contended = work == Work.CONTENDED;
        int warmUps = contended ? 1 : work.warmUpMillis / JMH_ITERATION_MILLIS;
        int iterations = contended ? 1 : work.windowMillis / JMH_ITERATION_MILLIS;
        var jmh = new OptionsBuilder()
                .include(Cycles.class.getName() + "." + benchmark + "$")
                .param("contender", contender.name())
                .param("size", String.valueOf(setup.size()))
                .param("url", setup.url())
                .param("metered", String.valueOf(setup.metered()))
                .threads(row.threads())
                .mode(contended ? Mode.Throughput : Mode.AverageTime)
                .timeUnit(contended ? TimeUnit.SECONDS : TimeUnit.NANOSECONDS)
                .warmupIterations(warmUps)
                .warmupTime(TimeValue.milliseconds(options.stretch(work.warmUpMillis) / warmUps))
                .measurementIterations(iterations)
                .measurementTime(TimeValue.milliseconds(options.stretch(work.windowMillis) / iterations))
                .forks(1)
                .jvm(jvm.java())
                .jvmArgs(flags(options).toArray(String[]::new))
                .shouldFailOnError(true)
                .verbosity(options.verbose ? VerboseMode.NORMAL : VerboseMode.SILENT);
        double median = new Runner(jmh.build())
                .runSingle()
                .getPrimaryResult()
                .getStatistics()
                .getPercentile(50);
        return Map.of(contender, Map.of(contended ? Metric.RATE : Metric.TIME, median));
    }

    private Map<Contender, Map<Metric, Double>> harness(Options options, String url)
            throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(jvm.java(), "-cp", System.getProperty("java.class.path")));
        command.addAll(flags(options));
        command.addAll(List.of(
                Fork.class.getName(),
                row.id(),
                contenders.stream().map(Contender::name).collect(joining(",")),
                url,
                String.valueOf(options.stretch(row.work().warmUpMillis)),
                String.valueOf(options.stretch(row.work().windowMillis))));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(output);
        }
        if (options.verbose) {
            System.err.print(output);
        }
        var figures = new EnumMap<Contender, Map<Metric, Double>>(Contender.class);
        output.lines()
                .filter(line -> line.startsWith(RESULT))
                .map(line -> line.split(" ", 4))
                .forEach(words -> figures.computeIfAbsent(
                                Contender.valueOf(words[1]), unused -> new EnumMap<>(Metric.class))
                        .put(Metric.valueOf(words[2]), Double.valueOf(words[3])));
        return figures;
    }

    /** The forked side of {@link #harness}. */
    public static void main(String[] args) throws Exception {
        Row row = Row.ALL.stream()
                .filter(each -> each.id().equals(args[0]))
                .findAny()
                .orElseThrow();
        List<Contender> contenders =
                Stream.of(args[1].split(",")).map(Contender::valueOf).toList();
        var setup = new Setup(
                row.setup().size(), args[2], row.setup().virtual(), row.setup().metered());
        Duration warmUp = Duration.ofMillis(Long.parseLong(args[3]));
        Duration window = Duration.ofMillis(Long.parseLong(args[4]));
        Thread measuring = Threads.start(Thread::new, () -> {
            Map<Contender, Map<Metric, Double>> all = row.work().isPaired()
                    ? Queries.compare(contenders, setup, row.threads(), warmUp, window)
                    : Map.of(contenders.get(0), measureAlone(row, contenders.get(0), setup, warmUp, window));
            all.forEach((contender, figures) -> figures.forEach(
                    (metric, value) -> System.out.println(RESULT + contender + " " + metric + " " + value)));
        });
        // Paired windows also wait for the clients to change pools.
        long shares = row.work().isPaired() ? 2L * contenders.size() : 1;
        measuring.join(warmUp.plus(window).multipliedBy(shares).plusMinutes(1).toMillis());
        if (measuring.isAlive()) {
            System.out.println("still running a minute after the window's end");
        }
        System.exit(measuring.isAlive() ? 1 : 0);
    }

    private static Map<Metric, Double> measureAlone(
            Row row, Contender contender, Setup setup, Duration warmUp, Duration window) throws Exception {
        Pool pool = contender.open(setup);
        var load = new Load(pool, setup, row.threads(), warmUp, window);
        return switch (row.work()) {
            case HOLD -> load.hold();
            case TIME_OUT -> load.timeOut();
            case ALLOCATION -> Map.of(Metric.BYTES, Memory.allocatedPerBorrow(pool));
            case IDLE_MEMORY -> Map.of(Metric.BYTES, Memory.perIdleConnection(pool, contender, setup));
            case WAITER_MEMORY -> Map.of(Metric.BYTES, Memory.perWaiter(pool, setup, row.threads()));
            default -> throw new IllegalArgumentException(row.id() + " runs under JMH");
        };
    }
}
