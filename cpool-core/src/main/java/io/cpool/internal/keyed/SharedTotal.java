package io.cpool.internal.keyed;

import io.cpool.internal.concurrent.Alarm;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.engine.Ceiling;
import io.cpool.internal.engine.MedianTime;
import io.cpool.internal.engine.Occupancy;
import io.cpool.internal.engine.Sharing;
import io.cpool.internal.keyed.Line.Claim;
import io.cpool.internal.keyed.Line.Risk;
import io.cpool.internal.observe.Diagnosis;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Shares out the places under a keyed pool's total. A free place goes to the first key in the {@link Line}. Moving one from
 * another key costs a connect, so a connection is closed for that only if it lies unused, if its key has two more, or if
 * the first key has none.
 */
final class SharedTotal {
    /** A close that has taken this long, and twice the usual, is no longer counted on, and another connection makes room. */
    private static final long SLOW_CLOSE = 250 * Clock.MILLISECOND;

    /** A connection must lie unused, or have had its turn, for so many connects' time. Moves then waste a fifth at most. */
    private static final int CONNECTS_IN_A_TURN = 4;

    private static final int NOBODY = Integer.MAX_VALUE;
    private static final int KEYS_NAMED = 5;
    private static final long NAMES_KEPT = 250 * Clock.MILLISECOND;

    final Diagnosis diagnosis;

    private final PoolLock lock;

    // Guarded by the lock, as is each share.
    private final Ceiling total;
    private final Line<Share> line;
    private final Alarm alarm;
    private final Set<Share> withPlaces = new LinkedHashSet<>();
    private final Set<Share> closing = new LinkedHashSet<>();
    private final MedianTime closeTime = new MedianTime();

    /** The labels of the latest keys that were answered and then forgotten. They need not queue behind silent keys. */
    private final Set<String> answered = new LinkedHashSet<>();

    /** The first claim for which no close is under way. */
    private @Nullable Claim<Share> next;

    /** The claim for which all keys have been searched in vain. Since then, only those in the set can have changed. */
    private @Nullable Claim<Share> searchedFor;

    private final Set<Share> toSearch = new LinkedHashSet<>();

    private boolean balancing;
    private boolean changed;
    private long shares;
    private String holders = "";
    private long holdersNamedAt = -Clock.NEVER;

    SharedTotal(Ceiling total, PoolLock lock, Clock clock) {
        this.total = total;
        this.lock = lock;
        diagnosis = new Diagnosis(
                clock,
                () -> lock.read(() -> withPlaces.stream()
                        .flatMap(share -> Objects.requireNonNull(share.occupancy).holders().stream())
                        .toList()));
        line = new Line<>(total.maximum());
        alarm = new Alarm(lock.reconciledBy(() -> {
            toSearch.addAll(withPlaces);
            balance(clock.now());
        }));
    }

    /** The key's own steps are given the engine's reconciling, and run it. */
    Share newShare(String label, Consumer<Runnable> keysOwnSteps) {
        return new Share(label, keysOwnSteps);
    }

    /** Acts until nothing changes. Each key that it acts on reconciles, and so comes back here. */
    private void balance(long now) {
        assert lock.isHeld();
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
        boolean noRoom = total.room() <= 0;
        Claim<Share> claim = line.isEmpty() ? null : line.after(noRoom ? closesUnderWay(now) : 0, noRoom);
        next = noRoom ? claim : null;
        if (claim == null) {
            watchFor(null);
        } else if (next == null) {
            claim.key().occupancy().reconcile();
        } else {
            makeRoomFor(claim, now);
        }
    }

    private int closesUnderWay(long now) {
        int coming = total.room();
        for (Share share : closing) {
            coming += share.occupancy().closesYoungerThan(Math.max(SLOW_CLOSE, 2 * closeTime.nanos()), now);
        }
        return Math.max(0, coming);
    }

    private void makeRoomFor(Claim<Share> claim, long now) {
        boolean searched = searchedFor != null
                && searchedFor.held() == claim.held()
                && (claim.held() > 0 || searchedFor.since() == claim.since());
        Share victim = leastRecentlyUsed(searched ? toSearch : withPlaces, claim, now);
        if (victim != null) {
            victim.occupancy().evictLeastRecentlyUsed();
            victim.occupancy().reconcile();
        } else if (searched) {
            toSearch.clear();
        } else {
            // Race: a releaser makes its slot idle, then asks its gate. We update the gates, then search again.
            watchFor(claim);
            changed = true;
        }
    }

    /** A key that closes slowly comes last. */
    @SuppressWarnings("ReferenceEquality")
    private @Nullable Share leastRecentlyUsed(Collection<Share> candidates, Claim<Share> claim, long now) {
        Share found = null;
        long oldest = Long.MAX_VALUE;
        long soonest = Clock.NEVER;
        for (Share share : candidates) {
            Occupancy<?> occupancy = share.occupancy();
            long usedAt = share == claim.key() ? Clock.NEVER : occupancy.idleLongestSince();
            if (usedAt != Clock.NEVER) {
                long from = share.sparesIdleFrom(usedAt, claim);
                long rank = usedAt + (occupancy.isClosing(now - SLOW_CLOSE) ? Clock.NEVER : 0);
                soonest = Math.min(soonest, from);
                if (from <= now && rank < oldest) {
                    oldest = rank;
                    found = share;
                }
            }
        }
        if (found == null) {
            alarm.setFor(soonest, now);
        }
        return found;
    }

    /** Has the keys report their returns, and closes the gates of those that may have to give one up. */
    private void watchFor(@Nullable Claim<Share> claim) {
        int before = yieldingFrom();
        searchedFor = claim;
        if (claim != null) {
            toSearch.addAll(withPlaces);
        } else if (before != NOBODY) {
            toSearch.clear();
            alarm.cancel();
        }
        if (before != yieldingFrom()) {
            withPlaces.forEach(share -> share.occupancy().updateGate());
        }
    }

    /** With so many connections, a key may have to give up one that its own borrowers want. */
    private int yieldingFrom() {
        return searchedFor == null ? NOBODY : searchedFor.held() == 0 ? 1 : searchedFor.held() + 2;
    }

    /** It is reused for a moment, so that a flood of timeouts does not look at every key for each. */
    private String nameHolders(long now) {
        if (now - holdersNamedAt >= NAMES_KEPT) {
            holdersNamedAt = now;
            String more = withPlaces.size() > KEYS_NAMED ? ", and " + (withPlaces.size() - KEYS_NAMED) + " more" : "";
            holders = withPlaces.stream()
                    .sorted(Comparator.comparingInt(share -> -share.occupancy().places()))
                    .limit(KEYS_NAMED)
                    .map(share -> share.label + " (" + share.occupancy().describePlaces() + ")")
                    .collect(Collectors.joining(", ", "", more));
        }
        return holders;
    }

    private static void file(Set<Share> set, Share share, boolean belongs) {
        boolean unused = belongs ? set.add(share) : set.remove(share);
    }

    /** One key's part in this. */
    final class Share implements Sharing {
        private final String label;
        private final Consumer<Runnable> keysOwnSteps;
        private @Nullable Occupancy<?> occupancy;
        private Supplier<@Nullable String> whyNoAdapter = () -> null;
        private long serial;
        private boolean mayOpen;
        private long requestedAt = Clock.NEVER;
        private boolean wasDenied;
        private boolean wasAnswered;
        private long closingSince;
        private @Nullable Claim<Share> claim;

        // As the line has counted them.
        private int connects;
        private Risk firstRisk = Risk.UNKNOWN;

        private Share(String label, Consumer<Runnable> keysOwnSteps) {
            this.label = label;
            this.keysOwnSteps = keysOwnSteps;
        }

        private Occupancy<?> occupancy() {
            return Objects.requireNonNull(occupancy);
        }

        void join(Occupancy<?> occupancy, Supplier<@Nullable String> whyNoAdapter) {
            this.occupancy = occupancy;
            this.whyNoAdapter = whyNoAdapter;
            serial = ++shares;
            wasAnswered = answered.remove(label);
        }

        /** A key may not open a connection before it has an adapter, or when nobody has wanted one for long. */
        void allowOpening(boolean allowed) {
            mayOpen = allowed;
            requestedAt = allowed ? requestedAt : Clock.NEVER;
        }

        /** The key is about to work out anew what it lacks. */
        void beforeReconcile() {
            if (claim != null) {
                line.remove(claim);
                claim = null;
            }
            wasDenied = false;
        }

        void afterReconcile(long now) {
            Occupancy<?> occupancy = occupancy();
            if (occupancy.connections() + occupancy.connects() > 0) {
                requestedAt = Clock.NEVER;
            }
            countConnects(occupancy.connects());
            Claim<Share> wish = wasDenied ? wish(now) : null;
            if (wish != null && wish.since() != Clock.NEVER) {
                claim = wish;
                line.add(wish);
            }
            file(withPlaces, this, occupancy.places() > 0);
            file(toSearch, this, searchedFor != null && occupancy.connections() > 0);
            fileAsClosing(occupancy.isClosing(Clock.NEVER), now);
            balance(now);
        }

        private void fileAsClosing(boolean isClosing, long now) {
            if (isClosing && closing.add(this)) {
                closingSince = now;
            } else if (!isClosing && closing.remove(this) && !occupancy().hasStuckCalls()) {
                closeTime.add(now - closingSince);
            }
        }

        void leave() {
            if (occupancy().lastConnectWasAnswered() && answered.add(label) && answered.size() > 2 * total.maximum()) {
                answered.remove(answered.iterator().next());
            }
        }

        private void countConnects(int inFlight) {
            tellLine(-1);
            connects = inFlight;
            boolean known = wasAnswered || occupancy().lastConnectWasAnswered();
            firstRisk = occupancy().lastConnectHung() ? Risk.HIGH : known ? Risk.LOW : Risk.UNKNOWN;
            tellLine(1);
        }

        private void tellLine(int sign) {
            line.countConnects(firstRisk, sign * Math.min(1, connects));
            line.countConnects(riskBesideAnother(), sign * Math.max(0, connects - 1));
        }

        private Risk riskBesideAnother() {
            return firstRisk == Risk.LOW ? Risk.UNKNOWN : firstRisk;
        }

        /** A connection that only warms the key comes last. */
        private Claim<Share> wish(long now) {
            Occupancy<?> occupancy = occupancy();
            long since = Math.min(connects == 0 ? requestedAt : Clock.NEVER, occupancy.arrivalOf(connects));
            int held = since == Clock.NEVER ? NOBODY : occupancy.usefulConnections(now) + connects;
            return new Claim<>(this, connects == 0 ? firstRisk : riskBesideAnother(), held, since, serial);
        }

        /** From when on the key can spare a connection that was last used then. One with none waits a little for a better one. */
        private long sparesIdleFrom(long usedAt, Claim<Share> other) {
            long connect = occupancy().costOfAMove();
            long unused = usedAt + CONNECTS_IN_A_TURN * connect;
            return hasTwoMoreThan(other) ? 0 : other.held() == 0 ? Math.min(unused, other.since() + connect) : unused;
        }

        private boolean hasTwoMoreThan(Claim<Share> other) {
            return occupancy().connections() >= other.held() + 2;
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public boolean mustYield(long openedAt, long waitingSince, long now) {
            Claim<Share> other = next;
            if (other == null || other.key() == this) {
                return false;
            }
            boolean hadItsTurn =
                    now - openedAt >= CONNECTS_IN_A_TURN * occupancy().costOfAMove();
            boolean yields = hasTwoMoreThan(other) || (other.held() == 0 && other.since() < waitingSince && hadItsTurn);
            next = yields ? null : other; // It is found anew when this key has reconciled.
            return yields;
        }

        @Override
        public void aroundReconcile(Runnable engineStep) {
            keysOwnSteps.accept(engineStep);
        }

        @Override
        public boolean isShared() {
            return true;
        }

        @Override
        public int placesFor(int connections, long now) {
            if (!mayOpen) {
                return 0;
            }
            countConnects(occupancy().connects());
            int given = 0;
            while (given < Math.min(connections, total.room()) && line.wouldBeFirst(wish(now))) {
                given++;
                countConnects(connects + 1);
            }
            wasDenied = given < connections;
            return given;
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
        public @Nullable String whyNoAdapter() {
            return whyNoAdapter.get();
        }

        @Override
        public Diagnosis diagnosis() {
            return diagnosis;
        }

        @Override
        public @Nullable String whyNoPlace(long now) {
            if (claim == null) {
                return null;
            }
            String cause = line.hasShareFor(claim.risk())
                    ? "other keys hold all the places under maximumTotal"
                    : "connects that have not been answered hold their whole share of maximumTotal";
            return cause + ". Most are held by " + nameHolders(now);
        }

        @Override
        public boolean wantsReturns() {
            return searchedFor != null;
        }

        @Override
        public boolean isContended() {
            return searchedFor != null && occupancy().connections() >= yieldingFrom();
        }
    }
}
