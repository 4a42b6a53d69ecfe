package io.cpool.internal.observe;

import io.cpool.PoolListener;
import io.cpool.internal.text.Texts;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** A pool's listeners. What one throws is logged, and reaches nobody else. Never called under the pool's lock. */
public final class Listeners {
    private final String pool;
    private final AtomicBoolean listenerThrew = new AtomicBoolean();
    private volatile PoolListener[] listeners = {};
    private volatile PoolListener[] borrowListeners = {};

    // Guarded by this.
    private boolean closed;

    Listeners(String pool) {
        this.pool = pool;
    }

    public void add(PoolListener listener) {
        boolean ignoresBorrows = false;
        try {
            ignoresBorrows = listener.ignoresBorrows();
        } catch (Throwable e) {
            listenerThrew(e);
        }
        boolean late;
        synchronized (this) { // Race: either closed() finds the listener, or this finds the pool closed.
            listeners = with(listeners, listener);
            borrowListeners = ignoresBorrows ? borrowListeners : with(borrowListeners, listener);
            late = closed;
        }
        if (late) {
            tell(new PoolListener[] {listener}, PoolListener::onClose);
        }
    }

    public synchronized void remove(PoolListener listener) {
        listeners = without(listeners, listener);
        borrowListeners = without(borrowListeners, listener);
    }

    private static PoolListener[] with(PoolListener[] others, PoolListener listener) {
        return Stream.concat(Arrays.stream(others), Stream.of(listener)).toArray(PoolListener[]::new);
    }

    private static PoolListener[] without(PoolListener[] all, PoolListener listener) {
        return Arrays.stream(all).filter(other -> !other.equals(listener)).toArray(PoolListener[]::new);
    }

    public boolean hasBorrowListeners() {
        return borrowListeners.length > 0;
    }

    // These two run on every borrow, so they spell out tell() and allocate no lambda.

    public void borrowed(long waited) {
        for (PoolListener listener : borrowListeners) {
            try {
                listener.onBorrow(waited);
            } catch (Throwable e) {
                listenerThrew(e);
            }
        }
    }

    public void returned(long held) {
        for (PoolListener listener : borrowListeners) {
            try {
                listener.onReturn(held);
            } catch (Throwable e) {
                listenerThrew(e);
            }
        }
    }

    void tell(Consumer<PoolListener> event) {
        tell(listeners, event);
    }

    private void tell(PoolListener[] audience, Consumer<PoolListener> event) {
        for (PoolListener listener : audience) {
            try {
                event.accept(listener);
            } catch (Throwable e) {
                listenerThrew(e);
            }
        }
    }

    private void listenerThrew(Throwable thrown) {
        LoggerFactory.getLogger("io.cpool.ConnectionPool")
                .atLevel(listenerThrew.getAndSet(true) ? Level.DEBUG : Level.WARN)
                .log("A listener of pool '{}' threw {}", pool, Texts.describe(thrown));
    }

    /** Returns what to tell of the wait's end, which throws nothing, or null if no listener wants to know. */
    public PoolListener.@Nullable Wait waitBegins() {
        PoolListener.Wait all = null;
        for (PoolListener listener : listeners) {
            try {
                PoolListener.Wait wait = listener.onWait();
                if (wait != null) {
                    all = chain(all, wait);
                }
            } catch (Throwable e) {
                listenerThrew(e);
            }
        }
        return all;
    }

    private PoolListener.Wait chain(PoolListener.@Nullable Wait earlier, PoolListener.Wait wait) {
        return failure -> {
            try {
                wait.end(failure);
            } catch (Throwable e) {
                listenerThrew(e);
            }
            if (earlier != null) {
                earlier.end(failure);
            }
        };
    }

    public void closed() {
        PoolListener[] audience;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            audience = listeners;
        }
        tell(audience, PoolListener::onClose);
    }
}
