package io.cpool.jdbc.internal.replicas;

import io.cpool.internal.concurrent.Clock;
import io.cpool.jdbc.internal.options.WriteListener;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** When the primary's connections last may have committed. A write leaves only this mark, and costs no round trip. */
final class Writes implements WriteListener {
    private final Clock clock;
    private final AtomicLong last = new AtomicLong(Picture.NO_TIME);
    private final AtomicInteger unseen = new AtomicInteger();
    private final Set<String> newServers = ConcurrentHashMap.newKeySet();
    private volatile long answeredAt = Picture.NO_TIME;

    Writes(Clock clock) {
        this.clock = clock;
    }

    @Override
    public void connected(String server) {
        newServers.add(server);
    }

    @Override
    public void mayHaveCommitted(boolean answered) {
        long now = clock.now();
        if (answered) {
            answeredAt = now;
        }
        last.accumulateAndGet(now, Math::max);
    }

    @Override
    public void countUnseen(int change) {
        unseen.addAndGet(change);
    }

    /** Returns a time by which all writes so far were committed. Race: the count first, since it falls after the mark. */
    long last(long now) {
        return unseen.get() > 0 ? now : last.get();
    }

    long answeredAt() {
        return answeredAt;
    }

    /** Says whether a connection has been opened to any other server than this, since the last call. */
    boolean reachedOtherThan(String server) {
        boolean other = false;
        for (var servers = newServers.iterator(); servers.hasNext(); servers.remove()) {
            other |= !servers.next().equals(server);
        }
        return other;
    }
}
