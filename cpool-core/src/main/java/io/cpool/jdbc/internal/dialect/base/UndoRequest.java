package io.cpool.jdbc.internal.dialect.base;

import io.cpool.jdbc.internal.sql.Change;
import java.util.Set;

/**
 * What a baseline is asked to undo.
 *
 * @param changes bits of {@link Change#SESSION}
 * @param settings the settings that were changed by name
 * @param looksForLocks whether it is worth a query to learn that a lock was still held
 * @param lockFound is told if one was
 */
public record UndoRequest(int changes, Set<String> settings, boolean looksForLocks, Runnable lockFound) {
    public boolean has(int change) {
        return (changes & change) != 0;
    }
}
