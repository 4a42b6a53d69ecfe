package io.cpool.internal.plan;

import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.adapter.Backoff;
import io.cpool.internal.adapter.CallKind;
import io.cpool.internal.adapter.Opener;
import io.cpool.internal.adapter.ServerStatus;
import io.cpool.internal.concurrent.Alarm;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.Sharing;

/** Decides how many connections to open at once, given the room and what is known of the server. Needs the pool's lock. */
public final class OpenPlanner {
    enum Result {
        STARTED,
        /** For a create in flight, the end of a pause, the end of a shrink, or a place under the total. */
        WAITING,
        NO_ROOM,
        /** The last attempt failed in a way that waiting will not cure. */
        PERMANENT_FAILURE
    }

    private final Ceiling ceiling;
    private final Opener<?> opener;
    private final AdapterCalls calls;
    private final ServerStatus server;
    private final Backoff backoff;
    private final Alarm alarm;
    private final Sharing sharing;

    public OpenPlanner(
            Ceiling ceiling,
            Opener<?> opener,
            AdapterCalls calls,
            ServerStatus server,
            Backoff backoff,
            Alarm alarm,
            Sharing sharing) {
        this.ceiling = ceiling;
        this.opener = opener;
        this.calls = calls;
        this.server = server;
        this.backoff = backoff;
        this.alarm = alarm;
        this.sharing = sharing;
    }

    Result open(int missing, long now) {
        int slow = calls.countOlder(CallKind.CREATE, server.slowCreateAfter(), now, alarm);
        int notYetSlow = calls.count(CallKind.CREATE) - slow;
        if (now < backoff.retryAt()) {
            alarm.setFor(backoff.retryAt(), now);
            return notYetSlow == 0 && backoff.isPermanent() ? Result.PERMANENT_FAILURE : Result.WAITING;
        }
        // While the server is in doubt, one attempt at a time: a wave could hang and fill the pool. A key doubts its
        // server from the start, and starts no attempt beside a slow one, since the places are not its alone.
        boolean shared = sharing.isShared();
        boolean oneAtATime =
                server.isInDoubt() || backoff.failure() != null || slow > 0 || (shared && !server.hasEverConnected());
        int wanted = Math.min((oneAtATime ? 1 : missing) - notYetSlow - (shared ? slow : 0), ceiling.room());
        // A slow create takes no place under a working limit, or a small limit would slow the pool's recovery.
        wanted = Math.min(wanted, ceiling.limit() - ceiling.inService() - notYetSlow);
        if (wanted <= 0) {
            return notYetSlow == 0 && ceiling.room() == 0 ? Result.NO_ROOM : Result.WAITING;
        }
        int count = sharing.placesFor(wanted, now);
        if (count == 0) {
            return Result.WAITING;
        }
        for (int i = 0; i < count; i++) {
            opener.open(now);
        }
        alarm.setFor(now + server.slowCreateAfter(), now);
        return Result.STARTED;
    }

    /** Opens a connection that nobody waits for, if all is quiet. Returns whether it did. */
    public boolean openIfQuiet(long now) {
        boolean quiet = !sharing.isShared()
                && ceiling.room() > 0
                && !ceiling.isReached()
                && backoff.failure() == null
                && calls.count(CallKind.CREATE) == 0;
        if (quiet) {
            opener.open(now);
        }
        return quiet;
    }
}
