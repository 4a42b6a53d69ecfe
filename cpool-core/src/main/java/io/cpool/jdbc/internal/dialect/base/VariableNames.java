package io.cpool.jdbc.internal.dialect.base;

import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * The variables that borrowers have set, on any of a factory's connections. Servers do not list them, so a baseline asks
 * for their first values by name.
 */
public final class VariableNames {
    private static final int MOST = 256;

    private final Set<String> names = ConcurrentHashMap.newKeySet();

    /** Says whether a baseline knows the first values of all these, and sees to it that the next one will. */
    public boolean learnUnknown(Set<String> settings, Predicate<String> isKnown) {
        boolean all = true;
        for (String name : settings) {
            if (!isKnown.test(name)) {
                all = false;
                if (names.size() < MOST) {
                    names.add(name);
                }
            }
        }
        return all;
    }

    /** Returns a view that cannot change them. */
    public Set<String> all() {
        return Collections.unmodifiableSet(names);
    }

    public void forget() {
        names.clear();
    }
}
