package io.cpool.jdbc.internal.dialect.base;

import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The variables that borrowers have set, on any of a factory's connections. Servers do not list them, so a baseline asks
 * for their first values by name.
 */
public final class VariableNames {
    private static final int MOST = 256;

    private final Set<String> names = ConcurrentHashMap.newKeySet();

    public void learn(String name) {
        if (names.size() < MOST) {
            names.add(name);
        }
    }

    public boolean contains(String name) {
        return names.contains(name);
    }

    /** Returns a view that cannot change them. */
    public Set<String> all() {
        return Collections.unmodifiableSet(names);
    }

    public void forget() {
        names.clear();
    }
}
