package io.cpool.boot.internal.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.cpool.PoolListener;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;

/** Feeds the meters that every set of names has. It is on the hot path, so it looks up and allocates nothing. */
class Recorder implements PoolListener {
    private final Timer acquire;
    private final Timer usage;
    private final Timer creation;
    private final Counter timeouts;

    Recorder(Timer acquire, Timer usage, Timer creation, Counter timeouts) {
        this.acquire = acquire;
        this.usage = usage;
        this.creation = creation;
        this.timeouts = timeouts;
    }

    @Override
    public final void onBorrow(long waitedNanos) {
        acquire.record(waitedNanos, NANOSECONDS);
    }

    @Override
    public final void onReturn(long heldNanos) {
        usage.record(heldNanos, NANOSECONDS);
    }

    @Override
    public final void onCreate(long tookNanos) {
        creation.record(tookNanos, NANOSECONDS);
    }

    @Override
    public void onTimeout(long waitedNanos) {
        timeouts.increment();
    }
}
