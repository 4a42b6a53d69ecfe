package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.internal.dialect.base.Baseline;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The settings that earlier borrowers left, and that nobody outside the session can see. They are put back before the
 * first call that could see them, unless that borrower has overwritten them by then.
 */
final class DeferredSettings {
    private static final int MOST_PROVEN = 256;

    /** Race: held through an overwrite, so that another thread's call neither sees the old value nor undoes the new. */
    private final ReentrantLock lock = new ReentrantLock();

    private volatile Set<String> settings = Set.of();
    private Set<String> proven = Set.of();

    Set<String> settings() {
        return settings;
    }

    /** Notes that the server has put these back. Only such settings may wait, or a refusal would hit a later borrower. */
    void proven(Set<String> restored) {
        if (proven.size() < MOST_PROVEN) {
            proven = SessionChanges.union(proven, restored);
        }
    }

    /** Returns whether they may wait. Borrowers that only ever overwrite other names must not pile them up. */
    boolean add(Set<String> more) {
        boolean accepted = proven.containsAll(more) && settings.size() <= SessionChanges.MOST_NAMES;
        if (accepted) {
            settings = SessionChanges.union(settings, more);
        }
        return accepted;
    }

    Set<String> take() {
        Set<String> all = settings;
        settings = Set.of();
        return all;
    }

    /** Returns whether there was anything to put back. If it throws, they stay, and the next call is refused alike. */
    boolean restore(Baseline baseline) throws SQLException {
        lock.lock();
        try {
            if (settings.isEmpty()) {
                return false;
            }
            baseline.restoreDeferred(settings);
            settings = Set.of();
            return true;
        } finally {
            lock.unlock();
        }
    }

    void beginOverwrite() {
        lock.lock();
    }

    /** Notes that a call has succeeded. Returns whether that spared an undo. */
    boolean overwritten(Set<String> names) {
        if (!lock.isHeldByCurrentThread()) {
            return false;
        }
        int before = settings.size();
        if (names.containsAll(settings)) {
            settings = Set.of();
        } else {
            Set<String> rest = new HashSet<>(settings);
            rest.removeAll(names);
            settings = Collections.unmodifiableSet(rest);
        }
        return settings.size() < before;
    }

    void endOverwrite() {
        if (lock.isHeldByCurrentThread()) {
            lock.unlock();
        }
    }
}
