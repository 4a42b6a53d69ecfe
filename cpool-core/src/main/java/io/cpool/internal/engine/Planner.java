package io.cpool.internal.engine;

import io.cpool.internal.engine.AdapterCall.Kind;

/** Decides what to probe and to open for those whom no idle connection could serve, and to keep the pool warm. */
final class Planner<T> {
    private static final int MOST_EXTRA_PROBES = 32;

    private final Engine<T> engine;

    // Guarded by the pool's lock.
    private boolean oneRequested;

    /** The size that the latest top-up asked for, until it is reached. */
    private int warmSize;

    private boolean mayRepeatRefusedLogin;

    /** Connections that were used up while others waited, and whose successors have not been started. */
    private int toReplace;

    Planner(Engine<T> engine) {
        this.engine = engine;
    }

    /** Asks once for a ready connection, for a borrower who does not wait for it. */
    void requestOne() {
        oneRequested = true;
    }

    boolean isOneRequested() {
        return oneRequested;
    }

    /** A connection was retired as it came back from a borrower. */
    void noteUsedUp() {
        toReplace++;
    }

    /** Asks for {@code minimumIdle} spare connections beside those that are borrowed now. */
    void topUp(int borrowed) {
        int minimum = engine.limits().minimumIdle;
        warmSize = minimum == 0 ? 0 : borrowed + minimum;
        mayRepeatRefusedLogin = true;
    }

    /** A step of reconciling. */
    void plan(long now, boolean anyIdle) {
        WaitQueue<T> queue = engine.queue();
        // A pool that fails fast has nobody waiting, so it tries by itself. Not a refused login: servers lock accounts.
        boolean retries =
                failsFast(now) && engine.isRunning() && !engine.server().refusesForGood();
        boolean waitedFor = !queue.isEmpty() || engine.health().wantsAnswer();
        boolean wantsOne = waitedFor || oneRequested || retries || engine.sharing.isOneRequested();
        oneRequested = false;
        toReplace = queue.isEmpty() ? 0 : Math.min(toReplace, engine.ceiling().maximum());
        int demand = Math.max(queue.size(), wantsOne ? 1 : 0);
        int missing = Math.max(demand == 0 ? 0 : probeFor(demand, anyIdle, now), missingToBeWarm());
        if (missing > 0) {
            open(missing, waitedFor, now);
        }
        if (!queue.isEmpty() && failsFast(now)) { // Last, so that those who are refused have set an attempt going.
            queue.refuseAll(engine.refusals().unavailable());
            engine.sharing.requestOne(now); // Or, with the total reached, the key would never try again.
        }
    }

    private boolean failsFast(long now) {
        return engine.limits().failsWhenUnavailable && engine.health().isKnownDown(now);
    }

    /** Probes idle connections for the demand, and returns how much of it no probe is likely to meet. */
    private int probeFor(int demand, boolean anyIdle, long now) {
        Server server = engine.server();
        AdapterCalls calls = engine.calls();
        Waiter<T> first = engine.queue().first();
        long slowAfter = server.slowProbeAfter();
        int slow = calls.countOlder(Kind.PROBE, slowAfter, now);
        // Nobody is made to wait for a recheck that may take a while.
        int notCountedOn =
                Math.max(slow, server.probesMayBeNoticeable() ? engine.tasks().rechecks() : 0);
        boolean hedging = server.isInDoubt() && (slow > 0 || (first != null && now - first.since() >= slowAfter));
        // Each slow probe earns another, so a pool of dead flows is searched in a few doublings.
        int wanted = demand + (hedging ? Math.min(slow, MOST_EXTRA_PROBES) : 0);
        if (anyIdle && engine.limits().probes) {
            for (Slot<T> slot = engine.table().firstIdle();
                    slot != null && calls.count(Kind.PROBE) - notCountedOn < wanted;
                    slot = engine.table().nextIdle(slot)) {
                // Race: a slot that came back since the search needs no probe, and its releaser will dispatch it.
                long word = slot.word();
                boolean stale = first == null || engine.dispatcher().needsProbe(slot, now);
                if (!Slot.isReserved(word) && stale && slot.claim(word)) {
                    engine.tasks().probe(slot, now, ConnectionTasks.Purpose.DEMAND);
                    engine.alarm().setFor(now + slowAfter, now);
                }
            }
        } else if (anyIdle && first == null) {
            return 0; // A pool that never probes has to take its idle connections on trust.
        }
        // However long the wait has been, a connection that has just answered is likely to do so again.
        int likely = slow > 0 ? 0 : engine.tasks().repeats();
        return demand - (hedging ? likely : calls.count(Kind.PROBE) - notCountedOn);
    }

    private int missingToBeWarm() {
        int wanted = Math.min(
                Math.max(warmSize, engine.limits().minimumIdle),
                engine.ceiling().limit());
        int missing = wanted - engine.table().size();
        if (missing <= 0) {
            warmSize = 0;
        }
        // With nobody waiting, a refused login is repeated only once a sweep.
        boolean refused = engine.server().refusesForGood()
                && !mayRepeatRefusedLogin
                && !engine.health().wantsWarmth();
        return engine.isRunning() && !refused ? missing : 0;
    }

    /** Opens as many of the missing connections as the room and what is known of the server allow. */
    private void open(int missing, boolean waitedFor, long now) {
        Server server = engine.server();
        Ceiling ceiling = engine.ceiling();
        int slow = engine.calls().countOlder(Kind.CREATE, server.slowCreateAfter(), now);
        int notYetSlow = engine.calls().count(Kind.CREATE) - slow;
        if (now < server.retryAt()) {
            engine.alarm().setFor(server.retryAt(), now);
            if (notYetSlow == 0 && server.refusesForGood()) {
                refuseThoseWithNoProspect();
            }
            return;
        }
        // While the server is in doubt, one attempt at a time: a wave could hang and fill the pool. A key doubts its
        // server from the start, and starts no attempt beside a slow one, since the places are not its alone.
        boolean shared = engine.sharing.isShared();
        boolean oneAtATime =
                server.isInDoubt() || server.failure() != null || slow > 0 || (shared && !server.hasEverConnected());
        int wanted = Math.min((oneAtATime ? 1 : missing) - notYetSlow - (shared ? slow : 0), ceiling.room());
        // A slow create takes no place under a working limit, or a small limit would slow the pool's recovery. Nor
        // does a successor, or connections that are used up quickly would drain the reserve, and then the pool.
        wanted = Math.min(wanted, Math.max(toReplace, ceiling.limit() - ceiling.inService() - notYetSlow));
        int count = wanted > 0 ? engine.sharing.placesFor(wanted, now) : 0;
        if (count > 0) {
            for (int i = 0; i < count; i++) {
                engine.tasks().open(now);
            }
            engine.alarm().setFor(now + server.slowCreateAfter(), now);
            mayRepeatRefusedLogin = false;
            toReplace = Math.max(0, toReplace - count);
        } else if (waitedFor && notYetSlow == 0 && ceiling.room() == 0) {
            abortSilentProbe(now);
        }
    }

    private void refuseThoseWithNoProspect() {
        Refusal refusal = engine.refusals().cannotConnect();
        engine.health().refusedForGood(refusal);
        if (engine.table().size() == 0) {
            engine.queue().refuseAll(refusal);
        }
    }

    /** Makes room for a create, one place at a time. */
    private void abortSilentProbe(long now) {
        AdapterCalls calls = engine.calls();
        if (calls.count(Kind.ABORT) == 0
                && calls.countOlder(Kind.PROBE, engine.server().silentProbeAfter(), now) > 0) {
            calls.writeOffOldest(Kind.PROBE);
        }
    }
}
