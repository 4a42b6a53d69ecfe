package io.cpool.benchmarks.sizing;

import java.util.List;

/** What one part found: its tables in Markdown, and a verdict for each target. */
record Findings(String tables, List<Verdict> verdicts) {}
