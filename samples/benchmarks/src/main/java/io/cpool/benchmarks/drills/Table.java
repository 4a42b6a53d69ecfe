package io.cpool.benchmarks.drills;

import io.cpool.benchmarks.report.Markdown;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The results, with a verdict on each of cpool's targets. */
final class Table {
    /** Repeated runs of one pool differ by about this share, so a smaller gap to the best peer decides nothing. */
    private static final double NOISE = 0.05;

    private static final String MISSED = "**missed**";

    private final List<Contender> contenders;
    private final Map<Measure, Map<Contender, Double>> rows = new EnumMap<>(Measure.class);

    Table(List<Contender> contenders) {
        this.contenders = contenders;
    }

    void add(Measure measure, Contender contender, double value) {
        rows.computeIfAbsent(measure, unused -> new EnumMap<>(Contender.class)).merge(contender, value, Math::max);
    }

    boolean hasMiss() {
        return rows.entrySet().stream()
                .anyMatch(row -> verdict(row.getKey(), row.getValue()).equals(MISSED));
    }

    /** Returns the figures beside cpool's targets and verdicts. */
    String withTargets() {
        return markdown(List.of("Drill", "Target", "Verdict"), (measure, values) -> {
            String target = Double.isNaN(measure.limit) ? "best peer" : measure.format(measure.limit);
            return List.of(measure.label, "≤ " + target, verdict(measure, values));
        });
    }

    /** Returns the figures alone, as the manual shows them. */
    String figures() {
        return markdown(List.of("Drill"), (measure, values) -> List.of(measure.label));
    }

    private String markdown(
            List<String> firstColumns, BiFunction<Measure, Map<Contender, Double>, List<String>> firstCells) {
        List<String> header = new ArrayList<>(firstColumns);
        contenders.forEach(contender -> header.add(contender.label));
        Markdown table = new Markdown(header);
        rows.forEach((measure, values) -> {
            List<String> cells = new ArrayList<>(firstCells.apply(measure, values));
            for (Contender contender : contenders) {
                Double value = values.get(contender);
                cells.add(value == null ? "" : measure.format(value));
            }
            table.line(cells);
        });
        return table.toString();
    }

    private static String verdict(Measure measure, Map<Contender, Double> values) {
        Double cpool = values.get(Contender.CPOOL);
        if (cpool == null) {
            return "";
        }
        if (!Double.isNaN(measure.limit)) {
            return cpool <= measure.limit ? "met" : MISSED;
        }
        return values.entrySet().stream()
                .filter(value -> value.getKey() != Contender.CPOOL)
                .map(Map.Entry::getValue)
                .min(Double::compare)
                .map(best -> cpool <= best ? "met" : cpool <= best * (1 + NOISE) ? "within 5%" : MISSED)
                .orElse("");
    }
}
