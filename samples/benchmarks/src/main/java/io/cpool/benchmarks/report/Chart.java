package io.cpool.benchmarks.report;

import io.cpool.benchmarks.pools.Contender;
import io.cpool.benchmarks.rows.Results;
import io.cpool.benchmarks.rows.Row;
import io.cpool.benchmarks.workloads.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws a run's results as SVG: a panel of bars for each of the main figures. */
public final class Chart {
    private static final int PANEL_WIDTH = 450;
    private static final int LABEL_WIDTH = 130;
    private static final int LONGEST_BAR = 240;
    private static final int LINE = 20;
    private static final int MARGIN = 20;

    private static final List<Map.Entry<String, Metric>> SHOWN = List.of(
            Map.entry("jdbc", Metric.TIME),
            Map.entry("cycle-1", Metric.TIME),
            Map.entry("postgres-8", Metric.RELATIVE_RATE),
            Map.entry("postgres-200", Metric.RELATIVE_RATE),
            Map.entry("overload", Metric.P999),
            Map.entry("overload", Metric.P50),
            Map.entry("overload", Metric.RATE),
            Map.entry("no-hold", Metric.RATE));

    private record Panel(Row row, Metric metric, List<Contender> contenders) {}

    private final Results results;
    private final StringBuilder body = new StringBuilder();

    private Chart(Results results) {
        this.results = results;
    }

    public static String svg(Results results, String caption) {
        return new Chart(results).draw(caption);
    }

    private String draw(String caption) {
        text(MARGIN, 32, "font-size='18' font-weight='bold'", "cpool beside other pools");
        text(MARGIN, 52, "fill='#555'", caption);
        List<Panel> panels = panels();
        int top = 90;
        for (int i = 0; i < panels.size(); i += 2) {
            int left = draw(panels.get(i), MARGIN, top);
            int right = i + 1 < panels.size() ? draw(panels.get(i + 1), MARGIN + PANEL_WIDTH, top) : 0;
            top = Math.max(left, right) + 36;
        }
        return Svg.image(2 * PANEL_WIDTH + MARGIN, top - MARGIN, "cpool beside other pools", body);
    }

    private List<Panel> panels() {
        var panels = new ArrayList<Panel>();
        for (Map.Entry<String, Metric> shown : SHOWN) {
            Metric metric = shown.getValue();
            for (Row row : results.rows()) {
                List<Contender> measured = row.contenders().stream()
                        .filter(each -> results.median(row.id(), each, metric).isPresent())
                        .toList();
                if (row.id().equals(shown.getKey()) && !measured.isEmpty()) {
                    panels.add(new Panel(row, metric, measured));
                }
            }
        }
        return panels;
    }

    /** Returns where the panel ends. */
    private int draw(Panel panel, int x, int top) {
        Metric metric = panel.metric();
        text(x, top, "font-size='13' font-weight='bold'", panel.row().title());
        text(
                x,
                top + 16,
                "fill='#555'",
                metric.label + (metric.higherIsBetter() ? ", longer is better" : ", shorter is better"));
        double most = panel.contenders().stream()
                .mapToDouble(each -> value(panel, each))
                .max()
                .orElseThrow();
        int y = top + 26;
        for (Contender contender : panel.contenders()) {
            double value = value(panel, contender);
            int width = (int) Math.max(2, Math.round(value / most * LONGEST_BAR));
            boolean own = contender == Contender.CPOOL;
            String paint =
                    own ? "fill='#1668c7'" : contender.isReference() ? "fill='#fff' stroke='#777'" : "fill='#a9b0b8'";
            String weight = own ? "font-weight='bold'" : "font-weight='normal'";
            text(
                    x + LABEL_WIDTH - 8,
                    y + 11,
                    weight + " text-anchor='end'",
                    panel.row().label(contender));
            body.append(String.format(
                    Locale.ROOT,
                    "<rect x='%d' y='%d' width='%d' height='14' %s/>\n",
                    x + LABEL_WIDTH,
                    y,
                    width,
                    paint));
            text(x + LABEL_WIDTH + width + 6, y + 11, weight, metric.format(value));
            y += LINE;
        }
        return y;
    }

    private double value(Panel panel, Contender contender) {
        return results.median(panel.row().id(), contender, panel.metric()).orElseThrow();
    }

    private void text(int x, int y, String attributes, String text) {
        body.append(Svg.text(x, y, attributes, text));
    }
}
