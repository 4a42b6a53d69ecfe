package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one borrower did that may need undoing. Its session's lock guards it. Most borrowers need none of these. */
final class SessionChanges {
    /** Beyond this many names, one reset is cheaper. */
    static final int MOST_NAMES = 64;

    /** Bits of {@link Change}. */
    int sql;

    Set<String> settings = Set.of();

    /** The functions called of which it is not known yet whether they are users'. */
    Set<String> unknownFunctions = Set.of();

    /** A function ran that is known to be a user's. */
    boolean calledFunction;

    /** Counts the statements with calls after which the server did not report that the session was unchanged. */
    int unconfirmedCalls;

    /** The borrower has held one of the driver's own objects. */
    boolean unwrapped;

    /** ... and has sent something through it. */
    boolean bypassed;

    /** A server session other than the first, to which a wrapper sent a change. */
    @Nullable
    Object elsewhere;

    /** A sharding key was set, or changes went to sessions that cannot be reached again. */
    boolean unreachable;

    void note(Effects effects, Routines routines, boolean watchesRoutines) {
        sql = Change.then(sql, effects.changes());
        settings = union(settings, effects.settings());
        if (watchesRoutines) {
            noteCalls(effects, routines);
        }
        if (settings.size() > MOST_NAMES || unknownFunctions.size() > MOST_NAMES) {
            sql |= Change.ANYTHING;
            settings = retainSetters(settings);
            unknownFunctions = Set.of();
        }
    }

    private void noteCalls(Effects effects, Routines routines) {
        for (String procedure : effects.procedures()) {
            // It can return with a transaction open.
            sql |= routines.isHarmless(procedure) ? 0 : Change.ANYTHING | Change.PREPARED | Change.TRANSACTION;
        }
        unconfirmedCalls += effects.functions().isEmpty() ? 0 : 1;
        for (String function : effects.functions()) {
            Boolean counts = routines.counts(function);
            if (counts == null) {
                unknownFunctions = union(unknownFunctions, Set.of(function));
            } else {
                calledFunction |= counts;
            }
        }
    }

    boolean has(int change) {
        return (sql & change) != 0;
    }

    /** Says whether nothing but settings with known names was changed. */
    boolean isOnlySettings() {
        return !has(~(Change.ASKS_READ_ONLY | Change.ENDS))
                && !calledFunction
                && unknownFunctions.isEmpty()
                && !unwrapped
                && !unreachable
                && elsewhere == null;
    }

    /** Copies only if it must: a borrower that sets its tenant adds one set to an empty one. */
    static Set<String> union(Set<String> a, Set<String> b) {
        if (b.isEmpty() || a.containsAll(b)) {
            return a;
        } else if (a.isEmpty()) {
            return b;
        }
        Set<String> both = new HashSet<>(a);
        both.addAll(b);
        return both;
    }

    private static Set<String> retainSetters(Set<String> settings) {
        return settings.contains(Baseline.CATALOG) ? Set.of(Baseline.CATALOG) : Set.of();
    }
}
