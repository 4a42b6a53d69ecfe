package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one borrower did that may need undoing. Its session's lock guards it. Most borrowers need none of these. */
final class SessionChanges {
    /** Beyond this many names, one reset is cheaper. */
    static final int MOST_NAMES = 64;

    /** Bits of {@link Change}. */
    int kinds;

    private Set<String> settings = Set.of();

    /** The functions called of which it is not known yet whether they are users'. */
    private Set<String> unknownFunctions = Set.of();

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
    Object otherServerSession;

    /** A sharding key was set, or changes went to sessions that cannot be reached again. */
    boolean unreachable;

    void note(Effects effects, Routines routines, boolean watchesRoutines) {
        kinds = Change.then(kinds, effects.changes());
        settings = union(settings, effects.settings());
        if (watchesRoutines) {
            noteCalls(effects, routines);
        }
        if (settings.size() > MOST_NAMES || unknownFunctions.size() > MOST_NAMES) {
            kinds |= Change.ANYTHING;
            settings = retainSetters(settings);
            unknownFunctions = Set.of();
        }
    }

    private void noteCalls(Effects effects, Routines routines) {
        for (String procedure : effects.procedures()) {
            // It can return with a transaction open.
            kinds |= routines.isHarmless(procedure) ? 0 : Change.ANYTHING | Change.PREPARED | Change.TRANSACTION;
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

    /** Adds bits of {@link Change} that no statement's text has shown. */
    void add(int more) {
        kinds |= more;
    }

    void addSetting(String name) {
        settings = union(settings, Set.of(name));
    }

    /** The server has reported that a statement's functions left the session alone. */
    void confirmCall() {
        unconfirmedCalls--;
    }

    void noteUnwrapped() {
        unwrapped = true;
    }

    void noteUnreachable() {
        unreachable = true;
    }

    /** Looks whether something has been sent through an unwrapped object. */
    void checkBypass(Baseline baseline) {
        if (unwrapped && !bypassed && baseline.trafficDetector().sawTraffic()) {
            bypassed = true;
        }
    }

    /** Notes which server session a wrapping driver has just used. */
    @SuppressWarnings("ReferenceEquality")
    void noteServerSession(Baseline baseline, Object firstServerSession) {
        try {
            Object serverSession = baseline.serverSession();
            if (serverSession != firstServerSession) {
                unreachable |= otherServerSession != null && otherServerSession != serverSession;
                otherServerSession = serverSession;
                bypassed |= unwrapped; // The traffic detector is on the first one.
            }
        } catch (SQLException | RuntimeException e) {
            unreachable = true;
        }
    }

    Set<String> settings() {
        return settings;
    }

    Set<String> unknownFunctions() {
        return unknownFunctions;
    }

    boolean has(int change) {
        return (kinds & change) != 0;
    }

    /** Says whether nothing but settings with known names was changed. */
    boolean isOnlySettings() {
        return !has(~(Change.ASKS_READ_ONLY | Change.ENDS))
                && !calledFunction
                && unknownFunctions.isEmpty()
                && !unwrapped
                && !unreachable
                && otherServerSession == null;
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
        return Collections.unmodifiableSet(both);
    }

    private static Set<String> retainSetters(Set<String> settings) {
        return settings.contains(Baseline.CATALOG) ? Set.of(Baseline.CATALOG) : Set.of();
    }
}
