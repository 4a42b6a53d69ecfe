package io.cpool.internal.sizing;

import io.cpool.LimitReason;
import io.cpool.internal.concurrent.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Sets the working limit from samples of a pool. The limit starts at the ceiling, comes down only where a trial shows that
 * fewer connections get as much done, and goes back on any sign of harm. It has no thread, lock or clock of its own.
 *
 * <p>A round begins with a trial of half as many connections, and has one of twice as many in its middle. Each is compared
 * with the time before it. No pool that is below its ceiling leaves out the second, or the others would gain at its cost.
 */
public final class Controller {
    /** With no queue and fewer connections in use than this, the server has little to gain from a trial. */
    public static final int FEWEST_TO_CROWD = 10;

    /** The factor of a trial where nobody waits so far. If it fails, borrows take so much longer for a moment. */
    private static final double CAREFUL = 1.4;

    /** Twice the connections are worth having if they get a tenth more done. */
    private static final double WORTH = Math.log(1.1);

    /** One trial shows that much if nothing holds the server back. A smaller gain has to show itself again. */
    private static final double CONVINCING = Math.log(1.4);

    /** A trial of fewer ends early if it gets less than this share done. */
    private static final double HARMFUL = 0.75;

    /** The most ticks between trials that keep failing. Where borrowers queue anyway, a trial costs them less. */
    private static final int SELDOM_WITH_A_QUEUE = 32;

    private static final int SELDOM = 128;
    private static final long SHORTEST_STALL = 100 * Clock.MILLISECOND;
    private static final int RETURNS_IN_A_STALL = 32;
    private static final long UNUSED_LIMIT_KEPT = 10 * Clock.SECOND;

    private final Pace pace = new Pace();
    private int lowest = 1;
    private int highest = Integer.MAX_VALUE;
    private int size = Integer.MAX_VALUE;
    private LimitReason reason = LimitReason.POLICY;

    /** The size that is being tried, or 0. */
    private int trial;

    /** What the latest trials of more have gained beyond their worth, added up. */
    private double forMore;

    /** The size that the limit last gave way from, or 0. The cause may pass, so it is tried first. */
    private int former;

    /** The least number of ticks between trials of fewer. It doubles with each that fails. */
    private int pause = 1;

    private double knownHold;

    private @Nullable Sample previous;
    private long tick;
    private long trialEndsAt;
    private long settledAt;
    private long queuedAt;
    private Tally thisStep = Tally.EMPTY;

    /** The last step at the size that had enough to measure. */
    private Tally atSize = Tally.EMPTY;

    private Tally whileQueued = Tally.EMPTY;

    /** More borrowers than this are a load that no trial has seen. */
    private int mostBorrowers;

    /** Borrowers have timed out at the ceiling too, and have been late ever since. Then only throughput counts. */
    private boolean overloaded;

    private long lateAt;

    public void keepWithin(int lowest, int highest) {
        int kept = size == this.highest ? highest : Math.max(lowest, Math.min(highest, size));
        this.lowest = lowest;
        this.highest = highest;
        trial = 0;
        former = 0;
        moveTo(kept, LimitReason.POLICY);
    }

    /** The limit as users see it, without the trials. */
    public int limit() {
        return size;
    }

    public LimitReason reason() {
        return reason;
    }

    /** How many connections may be lent now. */
    public int allowed() {
        return trial > 0 ? trial : size;
    }

    public long round() {
        return pace.round() * Pace.TICK;
    }

    public void observe(Sample sample) {
        long now = sample.now();
        Sample last = previous;
        previous = sample;
        if (now - queuedAt > UNUSED_LIMIT_KEPT && size < highest) {
            giveWay(LimitReason.POLICY);
        }
        queuedAt = sample.waiting() > 0 ? now : queuedAt;
        // Not if the pool was at rest, or this very process was paused.
        if (last != null && now - last.now() <= Sample.INTERVAL + SHORTEST_STALL) {
            measure(last, sample);
        }
        if (expectedWait(sample) > sample.patience() / 4) {
            late(now);
        }
        overloaded &= now - lateAt < round();
        long before = tick;
        tick = Math.floorDiv(sample.commonTime(), Pace.TICK);
        if (trial > 0 && (tick >= trialEndsAt || tick < before || isCostingThroughput())) {
            judge(thisStep);
        } else if (trial == 0 && tick != before && tick % (pace.round() / 2) == 0) {
            endStep(sample, tick == before + 1);
        }
    }

    /** At the best size, half as many connections get half as much done. That need not last a whole step to be seen. */
    private boolean isCostingThroughput() {
        return trial < size
                && thisStep.time() >= Math.max(SHORTEST_STALL, 2 * atSize.hold())
                && thisStep.isEnough()
                && thisStep.rate() * (1 + chance(atSize, thisStep)) < HARMFUL * atSize.rate();
    }

    private long expectedWait(Sample sample) {
        return Math.max(sample.waited(), atSize.isEnough() ? (long) (sample.waiting() / atSize.rate()) : 0);
    }

    private void measure(Sample before, Sample sample) {
        Tally work = Tally.between(before, sample);
        if (before.now() >= settledAt) { // The borrows that end now began at this same size.
            thisStep = thisStep.plus(work);
            if (trial == 0 && before.working() > 0 && sample.working() > 0) {
                pace.add(work);
            }
        }
        if (work.queued() > 0 && allowed() < highest) {
            watchForAStall(work);
        }
    }

    /** A quarter of the usual returns means other work or a sick server, of which the trials have shown nothing. */
    private void watchForAStall(Tally work) {
        whileQueued = whileQueued.plus(work);
        // A moment's stall is nothing to borrowers who usually take longer than that anyway.
        double longEnough = Math.max(SHORTEST_STALL, 2 * atSize.waitAndHold());
        double expected = whileQueued.time() * atSize.rate();
        if (whileQueued.time() >= longEnough && expected >= RETURNS_IN_A_STALL) {
            boolean stalled = whileQueued.returns() < expected / 4;
            whileQueued = Tally.EMPTY;
            if (stalled && trial > 0) {
                endTrial();
            } else if (stalled) {
                giveWay(LimitReason.STALLED);
            }
        }
    }

    /** Whether the limit holds back this many borrowers, who hold a connection or wait, with no trial to justify it. */
    public boolean isUntriedWith(int borrowers) {
        return borrowers > mostBorrowers && (size < highest || trial > 0);
    }

    /** A borrower could run out of time. */
    public void late(long now) {
        lateAt = now;
        if (!overloaded) {
            giveWay(LimitReason.DEADLINE);
        }
    }

    public void timedOut(long now) {
        lateAt = now;
        overloaded |= allowed() == highest;
    }

    /** Goes back to the ceiling. */
    public void giveWay(LimitReason why) {
        endTrial();
        if (size < highest) {
            former = size;
            overloaded = false;
            moveTo(highest, why);
        }
    }

    /** Also for a pool whose samples may stop coming. */
    public void endTrial() {
        if (trial > 0) {
            pause = trial < size ? Math.min(SELDOM, Math.max(2 * pause, pace.round())) : pause;
            trial = 0;
            unsettle();
        }
    }

    private void moveTo(int newSize, LimitReason why) {
        if (newSize != size) {
            size = newSize;
            reason = why;
            forMore = 0;
            pause = 1;
            unsettle();
        }
    }

    private void unsettle() {
        settledAt = previous == null ? 0 : previous.now() + Math.max(1, pace.hold());
        thisStep = Tally.EMPTY;
        whileQueued = Tally.EMPTY;
    }

    private void endStep(Sample sample, boolean onTime) {
        Tally done = thisStep;
        thisStep = Tally.EMPTY;
        int step = pace.step();
        if (!onTime || !done.isEnough() || done.time() < step * Pace.TICK / 4 || !isBusy(done)) {
            return;
        }
        atSize = done;
        if (Math.abs(Math.log(done.hold() / knownHold)) > Math.log(CAREFUL)) {
            pause = 1; // This is other work, for which a trial may succeed.
        }
        int every = Math.max(pace.round(), done.isMostlyQueued() ? Math.min(pause, SELDOM_WITH_A_QUEUE) : pause);
        int other = tick % pace.round() != 0 ? more(sample) : tick % every == 0 ? fewer(sample) : size;
        if (other != size) {
            trial = other;
            trialEndsAt = tick + step;
            knownHold = done.hold();
            unsettle();
        }
    }

    private boolean isBusy(Tally work) {
        return work.isMostlyQueued() || (size == highest && work.meanWorking() >= FEWEST_TO_CROWD);
    }

    /** Twice as many at work. Those that are kept long do none, and doubling them too would swamp the other pools. */
    private int more(Sample sample) {
        return Math.min(highest, size + Math.max(1, size - sample.keptLong()));
    }

    /** A trial is only for a load that holds still, since any other would pile up. The first also needs time to spare. */
    private int fewer(Sample sample) {
        boolean hurried = !overloaded && expectedWait(sample) > sample.patience() / 10;
        if (!atSize.isSteady() || (size == highest && hurried)) {
            return size;
        }
        int keptLong = sample.keptLong();
        double factor = atSize.isMostlyQueued() ? 2 : CAREFUL;
        if (1 + chance(atSize, atSize) > factor) { // Among so few returns it could show nothing.
            return size;
        }
        double working = Math.min(atSize.meanWorking(), sample.working());
        int fewer = keptLong + (int) Math.min(Math.round(working) - 1.0, Math.ceil(working / factor));
        if (former > 0) {
            fewer = Math.min(fewer, former);
        }
        former = 0;
        if (size == highest) {
            mostBorrowers = (int) (1.05 * atSize.crowd()) + 1;
        }
        return fewer > keptLong ? Math.min(size, Math.max(lowest, fewer)) : size;
    }

    private void judge(Tally tried) {
        int other = trial;
        endTrial();
        if (!tried.isEnough() || (other < size && !tried.isMostlyQueued())) {
            return;
        }
        // What the larger size gained, beyond what its added connections have to be worth.
        double doublings = Math.abs(Math.log(tried.meanWorking() / atSize.meanWorking())) / Math.log(2);
        double gain = Math.log(tried.rate() / atSize.rate()) * (other > size ? 1 : -1) - WORTH * doublings;
        // After a narrow result, the best size lies between the two.
        int between = (int) Math.ceil(Math.sqrt((double) Math.min(size, atSize.crowd()) * other));
        if (other > size) {
            forMore = Math.max(0, forMore + gain);
            if (forMore <= CONVINCING) {
                return;
            }
            int larger = gain > CONVINCING / 2 ? other : between;
            moveTo(tried.isMostlyQueued() && other < highest ? larger : highest, LimitReason.MORE_THROUGHPUT);
        } else if (gain < 0 && atSize.hold() > tried.hold() * (1 + chance(atSize, tried))) {
            mostBorrowers = size == highest ? (int) (1.25 * mostBorrowers) : mostBorrowers;
            moveTo(tried.rate() >= atSize.rate() ? other : between, LimitReason.LONGER_HOLDS);
        } else {
            return;
        }
        atSize = tried;
        pace.restartWith(tried);
    }

    /** By how much, as a share, the holds of two steps can differ by chance. */
    private static double chance(Tally one, Tally other) {
        return 2.5 * Math.sqrt(1.0 / one.returns() + 1.0 / other.returns());
    }
}
