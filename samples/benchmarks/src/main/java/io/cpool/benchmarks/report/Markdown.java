package io.cpool.benchmarks.report;

import java.util.List;

/** Builds a Markdown table. */
public final class Markdown {
    private final StringBuilder text = new StringBuilder();

    public Markdown(List<String> header) {
        line(header);
        text.append("|---".repeat(header.size())).append("|\n");
    }

    public void line(List<String> cells) {
        text.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
