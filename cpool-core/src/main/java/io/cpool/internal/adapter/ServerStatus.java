package io.cpool.internal.adapter;

import io.cpool.internal.concurrent.Clock;

/** What creates and probes have shown of the server: whether it answers, and what counts as slow for it. Needs the pool's lock. */
public final class ServerStatus {
    private static final long SLOW_PROBE = 50 * Clock.MILLISECOND;
    private static final long SILENT_PROBE = 500 * Clock.MILLISECOND;

    /** A probe that takes longer than this would be felt by a borrower who has to wait for it. */
    private static final long NOTICEABLE = Clock.MILLISECOND;

    /**
     * At this pace the attempts of one default createTimeout fit in a default pool, so there is always room for a fresh
     * one when the network heals.
     */
    private static final long SLOW_CREATE = 1_250 * Clock.MILLISECOND;

    private final MedianTime createTime = new MedianTime();
    private final MedianTime probeTime = new MedianTime();
    private boolean inDoubt;
    private boolean lastCreateHung;

    /** Whether the server has not answered since it was last asked, or since a connection broke. */
    public boolean isInDoubt() {
        return inDoubt;
    }

    void doubt() {
        inDoubt = true;
    }

    public void answered() {
        inDoubt = false;
    }

    void createTook(long nanos) {
        createTime.add(nanos);
        lastCreateHung = false;
    }

    void createFailedAfter(long nanos) {
        lastCreateHung = nanos >= slowCreateAfter();
    }

    public boolean lastCreateHung() {
        return lastCreateHung;
    }

    void probeTook(long nanos) {
        probeTime.add(nanos);
    }

    public long createTime() {
        return createTime.nanos();
    }

    /** After this long, other probes start beside one. */
    public long slowProbeAfter() {
        return Math.max(SLOW_PROBE, 2 * probeTime.nanos());
    }

    /** After this long, a probe may be aborted to make room. */
    public long silentProbeAfter() {
        return Math.max(SILENT_PROBE, Math.max(createTime.nanos(), 2 * probeTime.nanos()));
    }

    /** After this long, another create starts beside one. */
    public long slowCreateAfter() {
        return Math.max(SLOW_CREATE, createTime.nanos() * 3 / 2);
    }

    public boolean probesAreNoticeable() {
        return probeTime.nanos() > NOTICEABLE;
    }

    public boolean probesMayBeNoticeable() {
        return !probeTime.isKnown() || probesAreNoticeable();
    }

    public boolean hasEverConnected() {
        return createTime.isKnown();
    }
}
