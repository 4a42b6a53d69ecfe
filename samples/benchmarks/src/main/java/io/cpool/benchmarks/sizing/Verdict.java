package io.cpool.benchmarks.sizing;

/** A figure beside its target, in words, and whether it met that. */
record Verdict(String text, boolean met) {
    String line() {
        return text + ", " + (met ? "met" : "MISSED");
    }
}
