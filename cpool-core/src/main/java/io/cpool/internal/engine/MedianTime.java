package io.cpool.internal.engine;

import java.util.Arrays;

/** How long a call normally takes: the median of the last five, so that one outlier changes nothing. */
public final class MedianTime {
    private final long[] recent = new long[5];
    private long count;
    private long median;

    public void add(long nanos) {
        recent[(int) (count++ % recent.length)] = nanos;
        long[] sorted = Arrays.copyOf(recent, (int) Math.min(count, recent.length));
        Arrays.sort(sorted);
        median = sorted[(sorted.length - 1) / 2];
    }

    boolean isKnown() {
        return count > 0;
    }

    /** The typical time, or 0 before the first call. */
    public long nanos() {
        return median;
    }
}
