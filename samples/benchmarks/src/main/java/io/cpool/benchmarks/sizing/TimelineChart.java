package io.cpool.benchmarks.sizing;

import io.cpool.benchmarks.report.Svg;
import io.cpool.benchmarks.workloads.Metric;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** Draws a {@link Timeline} as SVG: the limit above, and the throughput below. */
final class TimelineChart {
    private static final String TITLE = "An adaptive size as the load changes";
    private static final int WIDTH = 920;
    private static final int HEIGHT = 690;
    private static final int MARGIN = 20;
    private static final int LEFT = 70;
    private static final int RIGHT = WIDTH - 30;
    private static final int LIMIT_TOP = 160;
    private static final int LIMIT_BOTTOM = 320;
    private static final int RATE_TOP = 364;
    private static final int RATE_BOTTOM = 634;

    private static final String ADAPTIVE = "stroke='#1668c7' stroke-width='2.5'";

    /** The dashes differ too, for readers who cannot tell the colours apart. */
    private static final List<String> FIXED = List.of(
            "stroke='#1a8a5a' stroke-width='1.8' stroke-dasharray='2 3'",
            "stroke='#555' stroke-width='1.8' stroke-dasharray='9 4'",
            "stroke='#d2691e' stroke-width='1.8' stroke-dasharray='9 3 2 3'");

    private final Timeline timeline;
    private final int phaseSeconds;
    private final StringBuilder body = new StringBuilder();

    private TimelineChart(Timeline timeline) {
        this.timeline = timeline;
        this.phaseSeconds = timeline.adaptive().size() / timeline.loads().size();
    }

    static String svg(Timeline timeline, String machine) {
        return new TimelineChart(timeline).draw(machine);
    }

    private String draw(String machine) {
        text(MARGIN, 32, "font-size='18' font-weight='bold'", TITLE);
        text(
                MARGIN,
                52,
                "fill='#555'",
                "%d clients on PostgreSQL, and a ceiling of %d. %s".formatted(Bench.CLIENTS, Pools.CEILING, machine));
        legend();
        phases();
        limits();
        rates();
        text(
                MARGIN,
                HEIGHT - 14,
                "fill='#555'",
                "The pools ran one after another. A fixed size ran each load for %d s, and its line is the median of those seconds."
                        .formatted(timeline.fixedSeconds()));
        return Svg.image(WIDTH, HEIGHT, TITLE, body);
    }

    private void legend() {
        line(MARGIN, MARGIN + 34, 74, ADAPTIVE);
        text(MARGIN + 40, 78, "font-weight='bold'", "adaptive");
        for (int i = 0; i < timeline.fixed().size(); i++) {
            int x = MARGIN + 125 * (i + 1);
            line(x, x + 34, 74, FIXED.get(i));
            text(x + 40, 78, "", "fixed " + timeline.fixed().get(i).size());
        }
    }

    private void phases() {
        List<Load> loads = timeline.loads();
        for (int i = 0; i < loads.size(); i++) {
            double left = x(i * phaseSeconds);
            double right = x((i + 1) * phaseSeconds);
            if (i % 2 == 0) {
                body.append(String.format(
                        Locale.ROOT,
                        "<rect x='%.1f' y='94' width='%.1f' height='%d' fill='#f2f4f6'/>\n",
                        left,
                        right - left,
                        RATE_BOTTOM - 94));
            }
            text(
                    (left + right) / 2,
                    110,
                    "text-anchor='middle' font-size='13' font-weight='bold'",
                    loads.get(i).id());
            text((left + right) / 2, 126, "text-anchor='middle' fill='#555'", loads.get(i).summary);
        }
        for (int second = 0; second <= timeline.adaptive().size(); second += phaseSeconds) {
            text(x(second), RATE_BOTTOM + 17, "text-anchor='middle' fill='#555'", second + " s");
        }
    }

    private void limits() {
        text(MARGIN, LIMIT_TOP - 12, "font-size='13' font-weight='bold'", "Limit (log scale)");
        DoubleUnaryOperator y =
                limit -> LIMIT_BOTTOM - (LIMIT_BOTTOM - LIMIT_TOP) * Math.log(limit) / Math.log(Pools.CEILING);
        grid(1, y);
        Bench.SIZES.forEach(size -> grid(size, y));
        for (int i = 0; i < timeline.fixed().size(); i++) {
            int size = timeline.fixed().get(i).size();
            levels(phase -> y.applyAsDouble(size), FIXED.get(i));
        }
        curve(second -> y.applyAsDouble(second.pool().limit()), 1);
    }

    private void rates() {
        text(MARGIN, RATE_TOP - 12, "font-size='13' font-weight='bold'", "Borrows a second");
        double most = DoubleStream.concat(
                        timeline.adaptive().stream().mapToDouble(Second::rate),
                        timeline.fixed().stream()
                                .flatMap(fixed -> fixed.rates().stream())
                                .mapToDouble(Double::doubleValue))
                .max()
                .orElseThrow();
        double step = roundStep(most / 7);
        int steps = (int) Math.ceil(most / step);
        DoubleUnaryOperator y = rate -> RATE_BOTTOM - (RATE_BOTTOM - RATE_TOP) * rate / (steps * step);
        for (int i = 0; i <= steps; i++) {
            grid(i * step, y);
        }
        for (int i = 0; i < timeline.fixed().size(); i++) {
            List<Double> rates = timeline.fixed().get(i).rates();
            levels(phase -> y.applyAsDouble(rates.get(phase)), FIXED.get(i));
        }
        curve(second -> y.applyAsDouble(second.rate()), 0.5);
    }

    /** Rounds up to 1, 2 or 5 times a power of ten. */
    private static double roundStep(double least) {
        double power = Math.pow(10, Math.floor(Math.log10(least)));
        return DoubleStream.of(1, 2, 5)
                .map(digit -> digit * power)
                .filter(step -> step >= least)
                .findFirst()
                .orElse(10 * power);
    }

    private void grid(double value, DoubleUnaryOperator y) {
        line(LEFT, RIGHT, y.applyAsDouble(value), "stroke='#d9dde2'");
        text(LEFT - 8, y.applyAsDouble(value) + 4, "text-anchor='end' fill='#555'", Metric.digits(value));
    }

    private void levels(IntToDoubleFunction y, String stroke) {
        for (int phase = 0; phase < timeline.loads().size(); phase++) {
            line(x(phase * phaseSeconds), x((phase + 1) * phaseSeconds), y.applyAsDouble(phase), stroke);
        }
    }

    /** {@code within} places each point in its second: a limit is read at the end, and a rate stands for all of it. */
    private void curve(ToDoubleFunction<Second> y, double within) {
        var points = new StringBuilder();
        for (int i = 0; i < timeline.adaptive().size(); i++) {
            points.append(String.format(
                    Locale.ROOT,
                    "%.1f,%.1f ",
                    x(i + within),
                    y.applyAsDouble(timeline.adaptive().get(i))));
        }
        body.append(String.format(
                Locale.ROOT,
                "<polyline points='%s' fill='none' stroke-linejoin='round' %s/>\n",
                points.toString().strip(),
                ADAPTIVE));
    }

    private double x(double second) {
        return LEFT + (RIGHT - LEFT) * second / timeline.adaptive().size();
    }

    private void line(double from, double to, double y, String stroke) {
        body.append(String.format(Locale.ROOT, "<path d='M%.1f %.1fH%.1f' %s/>\n", from, y, to, stroke));
    }

    private void text(double x, double y, String attributes, String text) {
        body.append(Svg.text(x, y, attributes, text));
    }
}
