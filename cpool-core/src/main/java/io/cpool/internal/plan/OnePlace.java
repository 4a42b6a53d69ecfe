package io.cpool.internal.plan;

import static io.cpool.internal.adapter.CallKind.CREATE;
import static io.cpool.internal.adapter.CallKind.PROBE;

import io.cpool.internal.adapter.AdapterCalls;
import io.cpool.internal.adapter.ServerStatus;
import io.cpool.internal.concurrent.Alarm;
import io.cpool.internal.state.Sharing;

/** Keeps a key whose server is silent to one call in flight, so that it cannot take other keys' places. Needs the pool's lock. */
public final class OnePlace {
    private final Sharing sharing;
    private final AdapterCalls calls;
    private final ServerStatus server;
    private final Alarm alarm;

    public OnePlace(Sharing sharing, AdapterCalls calls, ServerStatus server, Alarm alarm) {
        this.sharing = sharing;
        this.calls = calls;
        this.server = server;
        this.alarm = alarm;
    }

    /** The oldest create keeps its whole time limit, in case the server is only slow. */
    void enforce(long now) {
        if (!sharing.isShared()) {
            return;
        }
        while (calls.count(CREATE) > 1 && calls.countOlder(CREATE, server.slowCreateAfter(), now, alarm) > 1) {
            calls.writeOffSecondOldest(CREATE);
        }
        while (calls.count(PROBE) + calls.count(CREATE) > 1
                && calls.countOlder(PROBE, server.silentProbeAfter(), now, alarm) > 0) {
            calls.writeOffOldest(PROBE);
        }
    }
}
