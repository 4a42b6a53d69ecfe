package io.cpool.jdbc.internal.session;

import io.cpool.internal.text.Texts;
import io.cpool.jdbc.Undo;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the clean-ups of one factory's sessions, and logs the first of those that deserve it. */
final class UndoReport {
    private static final Logger LOG = LoggerFactory.getLogger("io.cpool.jdbc");

    /** Listing locks is dear on a busy server. So after the first few routines, only this share is checked for one. */
    private static final int LOCK_CHECK_ONE_IN = 1000;

    private static final int LOCK_CHECK_FIRST_RESETS = 20;

    private final String address;
    private final Map<Undo, LongAdder> counts = new EnumMap<>(Undo.class);
    private final Set<String> callersWithLocks = ConcurrentHashMap.newKeySet();
    private final Set<String> reasons = ConcurrentHashMap.newKeySet();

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

    /** Says whether it is worth a query to learn that a routine left a lock. */
    boolean samplesRoutine() {
        return count(Undo.SESSION) + count(Undo.REPLACEMENT) < LOCK_CHECK_FIRST_RESETS
                || ThreadLocalRandom.current().nextInt(LOCK_CHECK_ONE_IN) == 0;
    }

    boolean hasWarnedOf(LockSuspect suspect) {
        return callersWithLocks.contains(suspect.caller());
    }

    void lockFound(LockSuspect suspect) {
        if (callersWithLocks.add(suspect.caller())) {
            LOG.warn(
                    "A connection to {} came back to its pool holding a session lock, which the pool released. The last"
                            + " statement that could take one was \"{}\", run by {}. To hold such a lock, keep the"
                            + " connection. This is logged once for each caller",
                    address,
                    Texts.oneLine(suspect.statement().masked()),
                    suspect.caller());
        }
    }

    void replaced(String reason) {
        add(Undo.REPLACEMENT);
        if (reasons.add(reason)) {
            LOG.info("A connection to {} is replaced, because {}. This is logged once", address, reason);
        }
    }
}
