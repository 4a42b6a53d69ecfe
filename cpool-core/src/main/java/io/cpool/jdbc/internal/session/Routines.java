package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.sql.Effects;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Knows which routines are harmless: those that the user named, and functions that the dialect has vouched for. */
final class Routines {
    private static final int MOST_REMEMBERED = 10_000;

    private final Set<String> named;
    private final boolean allNamed;
    private final Map<String, Boolean> verdicts = new ConcurrentHashMap<>();

    Routines(Set<String> named) {
        this.named = named;
        allNamed = named.contains("*");
    }

    boolean isNamed(String routine) {
        return !named.isEmpty()
                && !routine.equals(Effects.BLOCK)
                && (allNamed || named.contains(routine) || named.contains(Effects.unqualified(routine)));
    }

    /** Null means that the dialect has to be asked. */
    @Nullable
    Boolean isHarmless(String function) {
        return isNamed(function) ? Boolean.TRUE : verdicts.get(function);
    }

    boolean areKnownHarmless(Set<String> functions) {
        for (String function : functions) {
            if (!Boolean.TRUE.equals(isHarmless(function))) {
                return false;
            }
        }
        return true;
    }

    /**
     * Asks whether all these functions are harmless.
     *
     * @param ranWell whether the calls succeeded. If not, a function that is missing may be about to be created
     */
    boolean proveHarmless(Set<String> functions, Dialect dialect, Connection raw, boolean ranWell) throws SQLException {
        Set<String> harmless = dialect.harmlessAmong(functions, raw);
        if (verdicts.size() > MOST_REMEMBERED) {
            forget();
        }
        if (ranWell) {
            functions.forEach(function -> verdicts.put(function, harmless.contains(function)));
        }
        return harmless.containsAll(functions);
    }

    void forget() {
        verdicts.clear();
    }
}
