package io.cpool.internal.keyed;

import io.cpool.internal.Engine;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.control.Occupancy;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.Sharing;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Shares out the places under a keyed pool's total. A free place goes to the key whose waiter came first. If there is
 * none, the least recently used idle connection makes room, or else the next one that comes back. Needs the pool's lock.
 */
final class SharedTotal {
    /** A close that has taken this long is no longer counted on, and another connection makes room. */
    private static final long SLOW_CLOSE = 250 * Clock.MILLISECOND;

    /** If no other can, a close that has taken this long is written off. */
    private static final long SILENT_CLOSE = Clock.SECOND;

    private final Ceiling total;

    /** The keys that lack a place, in order of their waiters' arrival. */
    private final NavigableSet<Share> lacking = new TreeSet<>(Share::compareTo);

    private final Set<Share> withConnections = new LinkedHashSet<>();
    private final Set<Share> closing = new LinkedHashSet<>();

    /** While contended, the only keys that may have an idle connection. */
    private final Set<Share> toSearch = new LinkedHashSet<>();

    /** The first key in {@link #lacking} for which no close is under way. */
    private @Nullable Share next;

    private boolean contended;
    private boolean balancing;
    private boolean changed;
    private long shares;

    SharedTotal(Ceiling total) {
        this.total = total;
    }

    Share newShare() {
        return new Share();
    }

    /** Acts until nothing changes. Each key that it acts on reconciles, and so comes back here. */
    private void balance(long now) {
        changed = true;
        if (balancing) {
            return;
        }
        balancing = true;
        try {
            while (changed) {
                changed = false;
                takeOneStep(now);
            }
        } finally {
            balancing = false;
        }
    }

    private void takeOneStep(long now) {
        if (!lacking.isEmpty() && total.room() > 0) {
            lacking.first().key().reconcile();
            return;
        }
        next = firstWithoutAClose(now);
        if (next == null) {
            setContended(false);
            return;
        }
        Share victim = leastRecentlyUsed(contended ? toSearch : withConnections, now);
        if (victim != null) {
            victim.key().occupancy.evictLeastRecentlyUsed();
            victim.key().reconcile();
        } else if (!contended) {
            // Race: a releaser makes its slot idle, then asks its gate. We close the gates, then search again.
            setContended(true);
            toSearch.addAll(withConnections);
            changed = true;
        } else {
            toSearch.clear();
            writeOffSilentClose(now);
        }
    }

    private @Nullable Share firstWithoutAClose(long now) {
        if (lacking.isEmpty()) {
            return null;
        }
        int coming = total.room();
        for (Share share : closing) {
            coming += share.key().occupancy.closesYoungerThan(SLOW_CLOSE, now);
        }
        for (Share share : lacking) {
            coming -= share.lacks;
            if (coming < 0) {
                return share;
            }
        }
        return null;
    }

    /** A key that closes slowly comes last. */
    private static @Nullable Share leastRecentlyUsed(Collection<Share> candidates, long now) {
        Share found = null;
        long oldest = Long.MAX_VALUE;
        for (Share share : candidates) {
            Occupancy<?> occupancy = share.key().occupancy;
            Slot<?> slot = occupancy.leastRecentlyUsed();
            long rank = slot == null
                    ? Long.MAX_VALUE
                    : slot.touchedAt() + (occupancy.isClosing(now - SLOW_CLOSE) ? Clock.NEVER : 0);
            if (rank < oldest) {
                oldest = rank;
                found = share;
            }
        }
        return found;
    }

    private void writeOffSilentClose(long now) {
        for (Share share : closing) {
            if (share.key().occupancy.writeOffCloseOlderThan(SILENT_CLOSE, now)) {
                share.key().reconcile();
                return;
            }
        }
    }

    private void setContended(boolean contended) {
        if (this.contended != contended) {
            this.contended = contended;
            toSearch.clear();
            withConnections.forEach(share -> share.key().updateGate());
        }
    }

    private static void file(Set<Share> set, Share share, boolean belongs) {
        boolean unused = belongs ? set.add(share) : set.remove(share);
    }

    /** One key's part in this. */
    final class Share implements Sharing {
        private @Nullable Engine<?> key;
        private long serial;
        private boolean mayOpen;
        private int lacks;
        private long since;
        private long requestedAt = Clock.NEVER;

        private Engine<?> key() {
            return Objects.requireNonNull(key);
        }

        void join(Engine<?> engine) {
            key = engine;
            serial = ++shares;
        }

        /** A key may not open a connection before it has an adapter, or when nobody has wanted one for long. */
        void allowOpening(boolean allowed) {
            mayOpen = allowed;
            requestedAt = allowed ? requestedAt : Clock.NEVER;
        }

        /** The key is about to work out anew what it lacks. */
        void beforeReconcile() {
            if (lacks > 0) {
                lacking.remove(this);
                lacks = 0;
            }
        }

        void afterReconcile(long now) {
            Occupancy<?> occupancy = key().occupancy;
            if (occupancy.hasConnections() || occupancy.isOpeningOrProbing(Clock.NEVER)) {
                requestedAt = Clock.NEVER;
            }
            lacks = Math.min(lacks, Math.max(occupancy.unprovidedWaiters(), isOneRequested() ? 1 : 0));
            if (lacks > 0) {
                since = wantedSince();
                lacking.add(this);
            }
            file(withConnections, this, occupancy.hasConnections());
            file(toSearch, this, contended && occupancy.hasConnections());
            file(closing, this, occupancy.isClosing(Clock.NEVER));
            balance(now);
        }

        private long wantedSince() {
            return Math.min(requestedAt, key().occupancy.unprovidedSince());
        }

        private int compareTo(Share other) {
            return since != other.since ? Long.compare(since, other.since) : Long.compare(serial, other.serial);
        }

        @Override
        public boolean isShared() {
            return true;
        }

        @Override
        public int placesFor(int connections) {
            if (!mayOpen) {
                return 0;
            }
            since = wantedSince();
            // One at a time while others lack a place, since this key's next waiter may have come after theirs.
            int turn = lacking.isEmpty() ? connections : compareTo(lacking.first()) < 0 ? 1 : 0;
            int allowed = Math.max(0, Math.min(turn, total.room()));
            lacks = connections - allowed;
            return allowed;
        }

        @Override
        public void requestOne(long now) {
            requestedAt = Math.min(requestedAt, now);
        }

        @Override
        public boolean isOneRequested() {
            return requestedAt != Clock.NEVER;
        }

        @Override
        public boolean lacksPlace() {
            return lacks > 0;
        }

        @Override
        public boolean isContended() {
            return contended;
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public boolean mustYield(long waitingSince) {
            boolean yields = contended && next != null && next != this && next.since < waitingSince;
            if (yields) {
                next = null; // It is found anew when this key has reconciled.
            }
            return yields;
        }
    }
}
