package io.cpool.benchmarks.speed;

import static java.util.stream.Collectors.joining;

import io.cpool.benchmarks.pools.Contender;
import io.cpool.benchmarks.rows.Row;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The command line of {@link Speed}. */
final class Options {
    private static final List<Contender> CONTENDERS = List.of(Contender.values());

    static final String USAGE = """
            usage: run speed [options]
              --quick            short for --rounds 1 --stretch 0.6
              --rounds N         JVMs for each contender in each row
              --stretch X        multiply every warm-up and window by X
              --rows A,B         only these rows; "cycle" stands for every cycle-*
              --only A,B         only these contenders
              --jvm HOME         measure on this JDK (default: the one that runs this command)
              --also-jvm HOME    repeat the cycle, jdbc and statement rows on this JDK
              --jvm-flag FLAG    pass a flag to the measured JVMs; may be repeated
              --verbose          show the measured JVMs' output
              --publish          update the tables in docs/performance.md, and the chart
            rows: %s
            contenders: %s
            """.formatted(names(Row.ALL, Row::id), names(CONTENDERS, Contender::id));

    int rounds = 3;
    double stretch = 1;
    List<Row> rows = Row.ALL;
    List<Contender> contenders = CONTENDERS;
    Jvm jvm = Jvm.at(System.getProperty("java.home"));

    @Nullable
    Jvm alsoJvm;

    final List<String> jvmFlags = new ArrayList<>();
    boolean verbose;
    boolean publish;

    Options(String... args) {
        var rest = new ArrayDeque<>(List.of(args));
        while (!rest.isEmpty()) {
            String option = rest.remove();
            switch (option) {
                case "--quick" -> {
                    rounds = 1;
                    stretch = 0.6;
                }
                case "--rounds" ->
                    rounds = Integer.parseInt(value(option, rest, "[1-9]\\d{0,3}", "a whole number from 1"));
                case "--stretch" ->
                    stretch = Double.parseDouble(
                            value(option, rest, "[1-9]\\d?(\\.\\d+)?|0\\.[1-9]\\d*", "a number from 0.1 to 99"));
                case "--rows" -> rows = choose(option, rest, Row.ALL, Row::id);
                case "--only" -> contenders = choose(option, rest, CONTENDERS, Contender::id);
                case "--jvm" -> jvm = Jvm.at(value(option, rest, ".+", "a JDK's home"));
                case "--also-jvm" -> alsoJvm = Jvm.at(value(option, rest, ".+", "a JDK's home"));
                case "--jvm-flag" -> jvmFlags.add(value(option, rest, "-.+", "a JVM flag"));
                case "--verbose" -> verbose = true;
                case "--publish" -> publish = true;
                default -> throw new IllegalArgumentException("unknown option " + option);
            }
        }
        if (publish && !(rows.equals(Row.ALL) && contenders.equals(CONTENDERS))) {
            throw new IllegalArgumentException("--publish needs every row and every contender");
        }
        if (forks().isEmpty()) {
            throw new IllegalArgumentException("none of these contenders runs these rows on " + jvm);
        }
    }

    long stretch(int millis) {
        return Math.round(millis * stretch);
    }

    /** Returns one round's forks, a list for each row. */
    List<List<Fork>> forks() {
        var forks = new ArrayList<List<Fork>>();
        rows.forEach(row -> forks.add(forks(row, jvm)));
        for (Row row : rows) {
            if (alsoJvm != null && Row.PORTABLE.contains(row.id())) {
                forks.add(forks(row.on(alsoJvm.release()), alsoJvm));
            }
        }
        forks.removeIf(List::isEmpty);
        return forks;
    }

    private List<Fork> forks(Row row, Jvm on) {
        List<Contender> chosen = row.contenders().stream()
                .filter(contender -> contenders.contains(contender) && on.canRun(row, contender))
                .toList();
        return row.work().isPaired() && !chosen.isEmpty()
                ? List.of(new Fork(row, chosen, on))
                : chosen.stream().map(each -> new Fork(row, List.of(each), on)).toList();
    }

    private static String value(String option, Queue<String> rest, String pattern, String what) {
        String value = rest.poll();
        if (value == null || !value.matches(pattern)) {
            throw new IllegalArgumentException(option + " needs " + what + (value == null ? "" : ", not " + value));
        }
        return value;
    }

    private static <T> List<T> choose(String option, Queue<String> rest, List<T> all, Function<T, String> id) {
        var chosen = new ArrayList<T>();
        for (String name : value(option, rest, ".+", "a list of names").strip().split("\\s*,\\s*", -1)) {
            if (!chosen.addAll(all.stream()
                    .filter(each -> (id.apply(each) + "-").startsWith(name + "-"))
                    .toList())) {
                throw new IllegalArgumentException(option + " does not know \"" + name + "\"");
            }
        }
        return all.stream().filter(chosen::contains).toList();
    }

    private static <T> String names(List<T> all, Function<T, String> id) {
        return all.stream().map(id).collect(joining(" "));
    }
}
