package io.cpool.internal.concurrent;

/** Keeps a repeating warning to one line every 30 seconds. */
public final class Throttle {
    private long nextAt;

    public boolean allows(long now) {
        if (now < nextAt) {
            return false;
        }
        nextAt = now + 30 * Clock.SECOND;
        return true;
    }
}
