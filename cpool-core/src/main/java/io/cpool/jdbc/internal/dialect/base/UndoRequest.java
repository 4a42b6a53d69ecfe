package io.cpool.jdbc.internal.dialect.base;

import io.cpool.jdbc.internal.sql.Change;
import java.util.Set;

/**
 * What a baseline is asked to undo.
 *
 * @param changes bits of {@link Change#SESSION}
 * @param settings the settings that were changed by name
 */
public record UndoRequest(int changes, Set<String> settings) {
    public boolean has(int change) {
        return (changes & change) != 0;
    }
}
