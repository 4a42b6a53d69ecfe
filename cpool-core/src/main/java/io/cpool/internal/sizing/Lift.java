package io.cpool.internal.sizing;

import io.cpool.LimitReason;
import io.cpool.internal.concurrent.Clock;

/**
 * Raises the limit at once, for borrowers who cannot wait for the {@link Search}, and afterwards judges what that brought.
 * The cause may be a pause that passes, so it stays only if borrows took no longer, or if the need comes straight back.
 */
final class Lift {
    private static final long LINGER = 500 * Clock.MILLISECOND;
    private static final long SHORTEST_MEASUREMENT = 200 * Clock.MILLISECOND;
    private static final int LONGEST_CAUTION = 32;
    private static final double NO_SLOWER = 1.25;
    private static final double SLOWER = 1.5;

    private final Search search;
    private final Pace pace;
    private final Usual usual;

    /** What the limit is lifted to, or 0. */
    private int size;

    private LimitReason reason = LimitReason.STALLED;
    private long end = -Clock.NEVER;
    private boolean neededAgain;
    private boolean stillLate;
    private Tally work = Tally.EMPTY;

    /** Rounds without a trial of fewer connections. It doubles each time that too few have needed a lift. */
    private int caution;

    private long cautiousUntil = -Clock.NEVER;

    Lift(Search search, Pace pace, Usual usual) {
        this.usual = usual;
        this.search = search;
        this.pace = pace;
    }

    boolean isOn() {
        return size > 0;
    }

    boolean lingers(long now) {
        return isOn() && now < end;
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

    void beCautious(long now) {
        if (!isCautious(now)) {
            caution = now - cautiousUntil < 8 * pace.round() ? Math.min(LONGEST_CAUTION, 2 * caution) : 2;
            cautiousUntil = now + caution * pace.round();
        }
    }

    void raiseTo(int newSize, LimitReason why, long now) {
        if (!isOn()) {
            usual.assume(pace.hold());
            boolean forced = why != LimitReason.MORE_THROUGHPUT;
            neededAgain = forced && now - end < pace.round();
            if (neededAgain || (forced && search.trial() < search.size())) {
                beCautious(now);
            }
        }
        if (newSize > size) {
            size = newSize;
            reason = why;
            restart(now);
        } else if (why == LimitReason.DEADLINE && work.time() > 0) {
            stillLate = true;
        }
    }

    /** The trouble goes on, or the connections are not there yet. */
    void restart(long now) {
        if (isOn()) {
            end = now + LINGER;
            work = Tally.EMPTY;
            stillLate = false;
        }
    }

    /** Takes work that was done at the lifted size. */
    void add(Tally more) {
        work = work.plus(more);
    }

    void endIfDue(Sample sample) {
        long now = sample.now();
        boolean measured = work.isPlenty() && work.time() >= Math.max(SHORTEST_MEASUREMENT, pace.hold());
        boolean needless = !sample.waitedFor() && sample.inUse() <= search.size();
        if (!isOn() || now < end || !(measured || needless)) {
            return;
        }
        if (measured) {
            judge(sample.keptLong(), now);
        } else if (neededAgain) {
            keep(size);
        }
        search.resume();
        size = 0;
        end = now;
    }

    private void judge(int keptLong, long now) {
        double growth = Math.max(1, (keptLong + work.meanWorking()) / search.size());
        if (work.hold() > 2 * growth * growth * usual.hold()) { // No server slows down that much: this is other work.
            usual.changeTo(work.hold(), now);
        }
        double slowdown = Math.max(1, work.hold() / usual.hold());
        // So many connections would have done the same work if borrows had taken no longer than before.
        double useful = keptLong + work.meanWorking() / slowdown;
        double gain = useful / search.size();
        boolean harmful = stillLate && gain < 0.75 && slowdown > SLOWER;
        if (slowdown > SLOWER) {
            usual.serverIsFull();
            if (harmful) {
                usual.liftDidHarm(now);
            } else if (reason == LimitReason.MORE_THROUGHPUT) {
                usual.leapFailed(now);
            }
        }
        if (stillLate ? !harmful : neededAgain && (reason == LimitReason.STALLED || gain > 0.9)) {
            keep(size);
        } else if (slowdown < NO_SLOWER && gain > 1.2) { // With longer holds, the gain may be another pool's loss.
            keep((int) Math.ceil(Round.RUNG * useful));
        }
    }

    private void keep(int connections) {
        search.moveTo(Math.max(search.size(), Math.min(size, connections)), reason);
    }

    void keepBelow(int highest) {
        size = Math.min(size, highest);
    }
}
