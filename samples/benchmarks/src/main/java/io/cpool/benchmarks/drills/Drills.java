package io.cpool.benchmarks.drills;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.cpool.benchmarks.report.Machine;
import io.cpool.benchmarks.report.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Runs the outage drills and prints the table. Arguments name the drills and contenders to run; the default is all.
 * The argument {@code --publish} runs everything and updates the manual.
 *
 * <p>Each contender has a {@link Runner} JVM of its own, because pools set JVM-wide driver options.
 */
public final class Drills {
    /** These two only wait, and for the longest, so they overlap. */
    private static final Set<Drill> OVERLAPPING = EnumSet.of(Drill.DROPPED, Drill.SWALLOWED);

    private final Map<Contender, Process> runners = new EnumMap<>(Contender.class);
    private final Table table;

    private Drills(List<Contender> contenders) {
        table = new Table(contenders);
    }

    /** Exits with 1 if cpool missed a target, and with 2 on a bad argument. */
    public static void main(String[] args) throws Exception {
        boolean publish = List.of(args).equals(List.of("--publish"));
        List<String> words = new ArrayList<>(publish ? List.of() : List.of(args));
        words.replaceAll(word -> word.toLowerCase(Locale.ROOT));
        List<Drill> drills = pick(Drill.values(), words);
        List<Contender> contenders = pick(Contender.values(), words);
        if (!words.isEmpty()) {
            System.err.printf(
                    "Unknown: %s%nDrills: %s%nContenders: %s%nOr --publish, with no other argument%n",
                    words, words(Drill.values()), words(Contender.values()));
            System.exit(2);
        }

        long start = System.nanoTime();
        Table table = new Drills(contenders).run(drills, contenders);
        String run = "\nMeasured on %s, JDK %d. The run took %d s.\n"
                .formatted(
                        Machine.describe(), Runtime.version().feature(), (System.nanoTime() - start) / 1_000_000_000);
        String text = table.withTargets() + run;
        Path file = Manual.target().resolve("drills.md");
        Files.writeString(file, text);
        System.out.writeBytes(text.getBytes(UTF_8));
        System.out.flush();
        System.err.println("Written to " + file);
        if (publish) {
            Manual.publish("reliability.md", Map.of("drills", table.figures() + run));
        }
        System.exit(table.hasMiss() ? 1 : 0);
    }

    private Table run(List<Drill> drills, List<Contender> contenders) throws IOException, InterruptedException {
        try {
            for (Contender contender : contenders) {
                runners.put(contender, Runner.spawn(contender));
            }
            awaitTurnEnd(contenders);
            List<Drill> pending = new ArrayList<>(drills);
            while (!pending.isEmpty()) {
                Drill next = pending.get(0);
                List<Drill> phase = pending.stream()
                        .filter(drill -> drill == next || OVERLAPPING.containsAll(List.of(drill, next)))
                        .toList();
                pending.removeAll(phase);
                System.err.println("Running " + words(phase.toArray(Drill[]::new)));
                for (List<Contender> heat : heats(next.company, contenders)) {
                    tell(heat, phase.stream().map(Drill::name).collect(joining(" ")));
                    tell(heat, "measure"); // nobody measures while another still sets up
                }
            }
        } finally {
            for (Process runner : runners.values()) {
                runner.getOutputStream().close();
            }
        }
        for (Process runner : runners.values()) {
            runner.waitFor();
        }
        return table;
    }

    private static Collection<List<Contender>> heats(Drill.Company company, List<Contender> contenders) {
        return contenders.stream()
                .collect(groupingBy(
                        contender -> switch (company) {
                            case EVERYONE -> 0;
                            case ALIKE -> contender.retriesPerBorrow() ? 1 : 0;
                            case SPINNERS_APART -> contender.spins() ? 1 : 0;
                            case NO_SPINNER -> contender.spins() ? contenders.indexOf(contender) : -1;
                            case NOBODY -> contenders.indexOf(contender);
                        },
                        TreeMap::new,
                        toList()))
                .values();
    }

    private void tell(List<Contender> heat, String command) throws IOException {
        for (Map.Entry<Contender, Process> runner : runners.entrySet()) {
            if (heat.contains(runner.getKey())) {
                runner.getValue().outputWriter().append(command).append('\n').flush();
            }
        }
        awaitTurnEnd(heat);
    }

    private void awaitTurnEnd(List<Contender> heat) throws IOException {
        for (Map.Entry<Contender, Process> runner : runners.entrySet()) {
            while (heat.contains(runner.getKey())) {
                String line = runner.getValue().inputReader().readLine();
                if (line == null) {
                    throw new IOException("The JVM for " + runner.getKey().label + " ended early");
                }
                if (line.equals(Runner.TURN_END)) {
                    break;
                }
                String[] result = line.split(" ", 2);
                Measure measure = Measure.valueOf(result[0]);
                double value = Double.parseDouble(result[1]);
                table.add(measure, runner.getKey(), value);
                if (measure == Measure.LATENESS && runner.getKey() == Contender.CPOOL && value > 0) {
                    System.err.println("  cpool's latest borrow in one trial: " + measure.format(value) + " late");
                }
            }
        }
    }

    /** Takes the words that name a value out of the list. None named means all. */
    private static <E extends Enum<E>> List<E> pick(E[] values, List<String> words) {
        List<E> named = Stream.of(values)
                .filter(value -> words.removeIf(word(value)::equals))
                .toList();
        return named.isEmpty() ? List.of(values) : named;
    }

    private static String words(Enum<?>[] values) {
        return Stream.of(values).map(Drills::word).collect(joining(" "));
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
