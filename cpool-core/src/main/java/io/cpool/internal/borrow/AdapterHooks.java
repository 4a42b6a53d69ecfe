package io.cpool.internal.borrow;

import io.cpool.ConnectionFactory;
import io.cpool.NotReusableException;
import io.cpool.RetireReason;
import io.cpool.internal.observe.Events;
import io.cpool.internal.slot.Slot;
import org.jspecify.annotations.Nullable;

/** The adapter's optional methods that run on a borrower's thread: which it has, and the calls on return. */
public final class AdapterHooks<T> {
    private final ConnectionFactory<T> adapter;
    private final Events events;
    private final boolean mayReset;
    private volatile boolean resets;
    private volatile boolean asksIfBroken;
    private volatile boolean prepares;
    private volatile boolean reportsBreakage;

    public AdapterHooks(ConnectionFactory<T> adapter, Events events, boolean mayReset) {
        this.adapter = adapter;
        this.events = events;
        this.mayReset = mayReset;
        inspect(adapter, adapter.reportsBreakage());
    }

    /** Finds out which hooks need calling. A key's real adapter arrives late, but before its first connection. */
    public void inspect(ConnectionFactory<?> real, boolean reportsBreakage) {
        resets = mayReset && overrides(real, "reset");
        asksIfBroken = overrides(real, "isBroken");
        prepares = overrides(real, "beforeBorrow");
        this.reportsBreakage = reportsBreakage;
    }

    public boolean prepares() {
        return prepares;
    }

    /** It only spares the call of a default that does nothing. A proxy overrides all, and gets every call. */
    private static boolean overrides(ConnectionFactory<?> adapter, String method) {
        try {
            return adapter.getClass().getMethod(method, Object.class).getDeclaringClass() != ConnectionFactory.class;
        } catch (NoSuchMethodException | LinkageError e) {
            return true; // calling it is always right, only slower
        }
    }

    public boolean reportsBreakage() {
        return reportsBreakage;
    }

    boolean isEmpty() {
        return !resets && !asksIfBroken;
    }

    /** Readies a returning slot for its next borrow. Returns why it must be retired instead, or null. */
    @Nullable
    RetireReason checkAndReset(Slot<T> slot) {
        boolean resetting = false;
        try {
            if (asksIfBroken && adapter.isBroken(slot.resource())) {
                return RetireReason.DEAD;
            }
            resetting = true;
            if (resets) {
                adapter.reset(slot.resource());
            }
            return null;
        } catch (Throwable e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            events.adapterThrew(resetting ? "reset" : "isBroken", slot.id(), e);
            return !resetting
                    ? RetireReason.DEAD
                    : e instanceof NotReusableException ? RetireReason.NOT_REUSABLE : RetireReason.RESET_FAILED;
        }
    }
}
