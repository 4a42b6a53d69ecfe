package io.cpool.internal.concurrent;

import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Cancels a timer that may not have been set. */
public final class Timers {
    private Timers() {}

    public static void cancel(@Nullable Future<?> timer) {
        if (timer != null) {
            timer.cancel(false);
        }
    }
}
