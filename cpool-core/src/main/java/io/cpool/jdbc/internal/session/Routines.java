package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.sql.Effects;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Knows which names are users' routines. Text cannot tell one from a built-in or an alias, so the server is asked. */
final class Routines {
    private static final int MOST_REMEMBERED = 10_000;

    private final Set<String> harmless;
    private final boolean allHarmless;
    private final Map<String, Boolean> isUsers = new ConcurrentHashMap<>();

    Routines(Set<String> harmless) {
        this.harmless = harmless;
        allHarmless = harmless.contains("*");
    }

    boolean isHarmless(String name) {
        return !harmless.isEmpty()
                && !name.equals(Effects.BLOCK)
                && (allHarmless || harmless.contains(name) || harmless.contains(Effects.unqualified(name)));
    }

    /** Says whether a call of this function counts as a change. Null means that the server has to be asked. */
    @Nullable
    Boolean counts(String function) {
        return isHarmless(function) ? Boolean.FALSE : isUsers.get(function);
    }

    /**
     * Asks the server whether any of these functions is a user's.
     *
     * @param ranWell whether the calls succeeded. If not, a function that is missing may be about to be created
     */
    boolean anyCounts(Set<String> functions, Baseline baseline, boolean ranWell) throws SQLException {
        Set<String> found = baseline.usersFunctions(functions);
        if (isUsers.size() > MOST_REMEMBERED) {
            forget();
        }
        for (String function : functions) {
            boolean users = found.contains(function);
            if (users || ranWell) {
                isUsers.put(function, users);
            }
        }
        return !found.isEmpty();
    }

    void forget() {
        isUsers.clear();
    }
}
