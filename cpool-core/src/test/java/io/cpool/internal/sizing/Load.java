package io.cpool.internal.sizing;

import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** A simulated server under one kind of work: what it gets done in a second with so many calls in flight. */
@SuppressWarnings("ImmutableEnumChecker") // the array never leaves the class
enum Load {
    /** Two cores, and each waiter for a row lock slows the holder. */
    HOT_ROWS(n -> n <= 4 ? 8_300 * Math.pow(n / 4.0, 0.45) : 8_300 / (1 + 0.036 * (n - 4))),
    SLOW_CALLS(n -> n / 0.005),
    VERY_SLOW_CALLS(n -> n / 0.04),
    LONG_CALLS(n -> n / 0.25),
    TWO_CORES(n -> 2_000 * Math.min(1, n / 2.5) / (1 + 0.003 * n)),
    SIXTEEN_CORES(n -> 8_000 * Math.min(1, n / 16.0) / (1 + 0.003 * n)),
    /** Mostly waiting, until the processor is full at about 25 calls. */
    MIX(n -> 30_000 * (1 - erlangLoss(n, 25)) / (1 + 0.003 * n));

    private final double[] rates;

    Load(IntToDoubleFunction rate) {
        rates = IntStream.range(0, 2_000).mapToDouble(rate).toArray();
    }

    double rate(int inFlight) {
        return rates[inFlight];
    }

    /** What the best fixed size up to this one gets done. */
    double best(int most) {
        return IntStream.rangeClosed(1, most).mapToDouble(this::rate).max().orElseThrow();
    }

    private static double erlangLoss(int places, double traffic) {
        double loss = 1;
        for (int i = 1; i <= places; i++) {
            loss = traffic * loss / (i + traffic * loss);
        }
        return loss;
    }
}
