package io.cpool.internal.text;

import java.time.Duration;

/** Puts a time limit in the form that sockets and drivers take. */
public final class Timeouts {
    private static final Duration LONGEST = Duration.ofMillis(Integer.MAX_VALUE);

    private Timeouts() {}

    /** Rounds up, since 0 means no limit. */
    public static int millis(Duration limit) {
        return limit.compareTo(LONGEST) >= 0
                ? Integer.MAX_VALUE
                : (int) limit.plusNanos(999_999).toMillis();
    }
}
