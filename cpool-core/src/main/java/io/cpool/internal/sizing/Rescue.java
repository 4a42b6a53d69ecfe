package io.cpool.internal.sizing;

import io.cpool.LimitReason;
import io.cpool.internal.concurrent.Clock;

/**
 * Lifts the limit for borrowers who are stuck or running out of time. That teaches the {@link Search} nothing, since the
 * cause may be a pause that passes. Only if it is needed again straight afterwards does the larger size stay.
 */
final class Rescue {
    private static final long LINGER = 500 * Clock.MILLISECOND;
    private static final int LONGEST_CAUTION = 32;

    private final Search search;
    private final Pace pace;

    /** What the limit is lifted to, or 0. */
    private int size;

    private LimitReason reason = LimitReason.STALLED;
    private long end = -Clock.NEVER;
    private boolean stays;

    /** Rounds without a trial of fewer connections. It doubles each time that too few have needed a rescue. */
    private int caution;

    private long cautiousUntil = -Clock.NEVER;

    Rescue(Search search, Pace pace) {
        this.search = search;
        this.pace = pace;
    }

    boolean isOn() {
        return size > 0;
    }

    int size() {
        return size;
    }

    LimitReason reason() {
        return reason;
    }

    boolean isCautious(long now) {
        return now < cautiousUntil;
    }

    void liftTo(int newSize, LimitReason why, long now) {
        if (!isOn()) {
            stays = now - end < pace.round();
            if (stays || search.trial() < search.size()) {
                caution = now - cautiousUntil < 8 * pace.round() ? Math.min(LONGEST_CAUTION, 2 * caution) : 2;
                cautiousUntil = now + caution * pace.round();
            }
        }
        if (newSize > size) {
            size = newSize;
            reason = why;
        }
        prolong(now);
    }

    void prolong(long now) {
        if (isOn()) {
            end = now + LINGER;
        }
    }

    /** In an overload the size stays too, so that the search comes down only as far as it pays. */
    void endIfDue(long now, boolean overloaded) {
        if (isOn() && now >= end) {
            if ((stays || overloaded) && size > search.size()) {
                search.moveTo(size, reason);
            }
            search.startAfresh();
            size = 0;
        }
    }

    void keepBelow(int highest) {
        size = Math.min(size, highest);
    }
}
