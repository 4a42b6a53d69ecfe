package io.cpool.internal.plan;

import io.cpool.internal.adapter.Backoff;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.PoolState;

/** How many connections the pool lacks to be warm. Needs the pool's lock. */
public final class MinimumIdle {
    private final PoolState state;
    private final Ceiling ceiling;
    private final SlotTable<?> table;
    private final Backoff backoff;
    private int target;
    private boolean mayRepeatRefusedLogin;

    public MinimumIdle(PoolState state, Ceiling ceiling, SlotTable<?> table, Backoff backoff) {
        this.state = state;
        this.ceiling = ceiling;
        this.table = table;
        this.backoff = backoff;
    }

    /** Asks for {@code minimumIdle} spare connections beside those that are borrowed now. */
    public void topUp(int borrowed) {
        int minimum = state.limits().minimumIdle;
        target = minimum == 0 ? 0 : borrowed + minimum;
        mayRepeatRefusedLogin = true;
    }

    int missing(boolean waitedFor) {
        int missing = Math.min(Math.max(target, state.limits().minimumIdle), ceiling.limit()) - table.size();
        if (missing <= 0) {
            target = 0;
        }
        // With nobody waiting, a refused login is repeated only once a sweep: servers lock accounts.
        boolean refused = backoff.isPermanent() && !mayRepeatRefusedLogin && !waitedFor;
        return state.isRunning() && !refused ? missing : 0;
    }

    void attempted() {
        mayRepeatRefusedLogin = false;
    }
}
