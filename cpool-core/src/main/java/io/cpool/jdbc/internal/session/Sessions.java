package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.dialect.base.VariableNames;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the sessions of one factory share: their options, what they have learnt, and the report of their clean-ups. */
public final class Sessions {
    private static final Logger LOG = LoggerFactory.getLogger("io.cpool.jdbc");

    final SessionOptions options;
    final Routines routines;
    final Failovers failovers;
    final VariableNames variables = new VariableNames();

    private final String address;
    private final Map<Undo, LongAdder> counts = new EnumMap<>(Undo.class);
    private final AtomicBoolean lockReported = new AtomicBoolean();
    private final AtomicBoolean replacementReported = new AtomicBoolean();

    /** The address names the database in the log, so it must hold no secret. */
    public Sessions(SessionOptions options, String address, LongSupplier nanoClock) {
        this.options = options;
        this.address = address;
        routines = new Routines(options.harmlessRoutines());
        failovers = new Failovers(nanoClock);
        for (Undo kind : Undo.values()) {
            counts.put(kind, new LongAdder());
        }
    }

    /** Call it before connecting: a failover that is seen meanwhile outdates the new connection too. */
    public int connecting() {
        return failovers.connecting();
    }

    public long count(Undo kind) {
        return Objects.requireNonNull(counts.get(kind)).sum();
    }

    void did(Undo kind) {
        Objects.requireNonNull(counts.get(kind)).increment();
    }

    boolean hasReportedLock() {
        return lockReported.get();
    }

    void lockFound() {
        if (lockReported.compareAndSet(false, true)) {
            LOG.warn(
                    "A connection to {} came back to its pool holding a session lock, which the pool released."
                            + " To hold such a lock, keep the connection. This is logged once",
                    address);
        }
    }

    void replaced(String reason) {
        did(Undo.REPLACEMENT);
        if (replacementReported.compareAndSet(false, true)) {
            LOG.info("A connection to {} is replaced, because {}. This is logged once", address, reason);
        }
    }
}
