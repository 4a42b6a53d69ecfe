package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.Undo;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the clean-ups of one factory's sessions, and logs the first of those that deserve it. */
final class UndoReport {
    private static final Logger LOG = LoggerFactory.getLogger("io.cpool.jdbc");

    private final String address;
    private final Map<Undo, LongAdder> counts = new EnumMap<>(Undo.class);
    private final AtomicBoolean lockReported = new AtomicBoolean();
    private final AtomicBoolean replacementReported = new AtomicBoolean();

    /** The address names the database in the log, so it must hold no secret. */
    UndoReport(String address, @Nullable UndoReport earlier) {
        this.address = address;
        for (Undo kind : Undo.values()) {
            counts.put(kind, earlier == null ? new LongAdder() : Objects.requireNonNull(earlier.counts.get(kind)));
        }
    }

    long count(Undo kind) {
        return Objects.requireNonNull(counts.get(kind)).sum();
    }

    void add(Undo kind) {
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
        add(Undo.REPLACEMENT);
        if (replacementReported.compareAndSet(false, true)) {
            LOG.info("A connection to {} is replaced, because {}. This is logged once", address, reason);
        }
    }
}
