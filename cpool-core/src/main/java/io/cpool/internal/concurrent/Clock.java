package io.cpool.internal.concurrent;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** Monotonic time in nanoseconds. It starts near 0, so times compare with {@code <}. Tests override it. */
public class Clock {
    public static final Clock SYSTEM = new Clock();

    /** About 73 years: beyond any real time, yet a sum of three does not overflow. */
    public static final long NEVER = Long.MAX_VALUE / 4;

    public static final long MILLISECOND = 1_000_000;
    public static final long SECOND = 1_000 * MILLISECOND;

    private static final long ORIGIN = System.nanoTime();
    private static final Duration LONGEST = Duration.ofNanos(NEVER);

    public long now() {
        return System.nanoTime() - ORIGIN;
    }

    /** The time of day, which machines have in common. It may jump, so it only keeps pools in step, and times nothing. */
    public long commonTime() {
        return System.currentTimeMillis() * MILLISECOND;
    }

    /** Blocks until the deadline, an unpark or an interrupt, or for no reason. */
    public void parkUntil(long deadline) {
        LockSupport.parkNanos(this, deadline - now());
    }

    public void unpark(Thread thread) {
        LockSupport.unpark(thread);
    }

    /** Draws a number from 0 to 1, to spread times with. */
    public double jitter() {
        return ThreadLocalRandom.current().nextDouble();
    }

    /** Converts a time that must not be negative, saturating at {@link #NEVER}. */
    public static long nanos(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("timeout is " + time + ", but must be 0 or more");
        }
        return time.compareTo(LONGEST) > 0 ? NEVER : time.toNanos();
    }
}
