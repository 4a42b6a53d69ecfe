package io.cpool.internal.observe;

import io.cpool.PoolException;
import io.cpool.PoolListener;
import io.cpool.RetireReason;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.text.Texts;
import java.util.concurrent.atomic.AtomicLong;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Tells listeners, the log and Flight Recorder what happened. Never called under the pool's lock. */
public final class Events {
    private static final Logger LOG = LoggerFactory.getLogger("io.cpool.ConnectionPool");

    /** A run-time image that was made with jlink may lack the module. */
    private static final boolean HAS_RECORDER = ModuleLayer.boot()
            .findModule("jdk.jfr")
            .filter(Events.class.getModule()::canRead)
            .isPresent();

    private static final long BETWEEN_EXHAUSTIONS = 60 * Clock.SECOND;

    private final String pool;
    private final AtomicLong timeouts = new AtomicLong();
    private final AtomicLong leaks = new AtomicLong();
    private final Listeners listeners;

    /** All keys share it, or a keyed pool would log a line for each. */
    private final AtomicLong exhaustionLoggedAt;

    public Events(String pool) {
        this(pool, new Listeners(pool), new AtomicLong(-Clock.NEVER));
    }

    private Events(String pool, Listeners listeners, AtomicLong exhaustionLoggedAt) {
        this.exhaustionLoggedAt = exhaustionLoggedAt;
        this.pool = pool;
        this.listeners = listeners;
    }

    /** For one key of this pool: the same listeners, but its own name and counts. */
    public Events forKey(String key) {
        return new Events(pool + "[" + key + "]", listeners, exhaustionLoggedAt);
    }

    public String poolName() {
        return pool;
    }

    public Listeners listeners() {
        return listeners;
    }

    public long timeouts() {
        return timeouts.get();
    }

    public long leaks() {
        return leaks.get();
    }

    public void waited(long nanos, PoolException.@Nullable Reason refusal, boolean timedOut) {
        if (timedOut) {
            timeouts.incrementAndGet();
            listeners.tell(listener -> listener.onTimeout(nanos));
        }
        if (isRecording()) {
            new FlightEvents.BorrowWait(pool, nanos, refusal == null ? "SERVED" : refusal.name()).commit();
        }
    }

    public void created(long id, long nanos, @Nullable String failure) {
        if (failure == null) {
            LOG.debug("Pool '{}' opened connection {} in {} ms", pool, id, nanos / Clock.MILLISECOND);
            listeners.tell(listener -> listener.onCreate(nanos));
        } else {
            listeners.tell(listener -> listener.onCreateFailure(nanos));
        }
        if (isRecording()) {
            new FlightEvents.Create(pool, id, nanos, failure).commit();
        }
    }

    public void probeFailed(long id, String problem) {
        LOG.debug("Connection {} of pool '{}' failed its probe: {}", id, pool, problem);
        if (isRecording()) {
            new FlightEvents.ProbeFailed(pool, id, problem).commit();
        }
    }

    public void retired(long id, RetireReason reason, long age, long borrows) {
        LOG.debug("Pool '{}' retires connection {}: {}", pool, id, reason);
        listeners.tell(listener -> listener.onRetire(reason));
        if (isRecording()) {
            new FlightEvents.Retire(pool, id, reason.name(), age, borrows).commit();
        }
    }

    void leaked(long id, String holder, long held, Throwable origin) {
        leaks.incrementAndGet();
        LOG.warn(
                "Possible leak: thread '{}' has held connection {} of pool '{}' for {} ms",
                holder,
                id,
                pool,
                held / Clock.MILLISECOND,
                origin);
        listeners.tell(PoolListener::onLeak);
        if (isRecording()) {
            new FlightEvents.Leak(pool, id, holder, held).commit();
        }
    }

    void leakReturned(long id, long held) {
        LOG.info(
                "Connection {} of pool '{}', reported as a possible leak, came back after {} ms",
                id,
                pool,
                held / Clock.MILLISECOND);
    }

    /** Says yes to one caller a minute, which then calls {@link #exhausted}. */
    public boolean mayLogExhaustion(long now) {
        long last = exhaustionLoggedAt.get();
        return now - last >= BETWEEN_EXHAUSTIONS && exhaustionLoggedAt.compareAndSet(last, now);
    }

    public void exhausted(String error) {
        LOG.warn("{}. This is logged once a minute at most", error);
    }

    public void cannotConnect(String failure, long attempts, boolean loud) {
        log(loud, "Pool '{}' cannot connect (failed attempts: {}): {}", pool, attempts, failure);
    }

    public void connectedAgain(long attempts) {
        LOG.info("Pool '{}' connected again (failed attempts: {})", pool, attempts);
    }

    public void writtenOff(String method, long id, long nanos, int hanging, boolean loud) {
        log(
                loud,
                "Pool '{}' wrote off a call to {} for connection {} after {} ms (calls that still hang: {})",
                pool,
                method,
                id,
                nanos / Clock.MILLISECOND,
                hanging);
    }

    public void adapterThrew(String method, long id, Throwable thrown) {
        LOG.debug("The {} of connection {} of pool '{}' threw {}", method, id, pool, Texts.describe(thrown));
    }

    /** For a call on a borrower's thread, which keeps its interrupt. */
    public void adapterThrewOnCaller(String method, long id, Throwable thrown) {
        if (thrown instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        adapterThrew(method, id, thrown);
    }

    public void adapterNotClosed(Throwable thrown) {
        LOG.warn("Closing the adapter of a key of pool '{}' threw {}", pool, Texts.describe(thrown));
    }

    public void threadNotStarted(Throwable failure) {
        LOG.error("Pool '{}' could not start a thread, and tries again", pool, failure);
    }

    public void abortedAtClose(String holders) {
        LOG.warn("Pool '{}' is closing and aborts the connections that are still held, by {}", pool, holders);
    }

    /** Loading an event class starts much of Flight Recorder, which takes longer than a deadline may be missed by. */
    private static boolean isRecording() {
        return HAS_RECORDER && FlightRecorder.isInitialized();
    }

    /** Logs a warning, or a repeat of one at debug level. */
    private static void log(boolean loud, String format, Object... arguments) {
        LOG.atLevel(loud ? Level.WARN : Level.DEBUG).log(format, arguments);
    }
}
