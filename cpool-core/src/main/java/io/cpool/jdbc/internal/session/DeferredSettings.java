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
    /** Race: held through an overwrite, so that another thread's call neither sees the old value nor undoes the new. */
    private final ReentrantLock lock = new ReentrantLock();

    private volatile Set<String> settings = Set.of();

    Set<String> settings() {
        return settings;
    }

    void add(Set<String> more) {
        settings = SessionChanges.union(settings, more);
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
            baseline.restoreSettings(settings);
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
