package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.internal.dialect.base.DriverExtras;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects;
import io.cpool.jdbc.internal.sql.Tokens;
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

    /** The functions called of which it is not known yet whether they are harmless. */
    private Set<String> unknownFunctions = Set.of();

    /** The driver may have prepared statements whose names mean something else to the next borrower. */
    boolean outdatedStatements;

    /** The last statement that took a lock, or else the last sampled call of a routine. Null spares the look for one. */
    @Nullable
    LockSuspect lockSuspect;

    /** The borrower has held one of the driver's own objects. */
    boolean unwrapped;

    /** ... and has sent something through it. */
    boolean bypassed;

    /** A server session other than the first, to which a wrapper sent a change. */
    @Nullable
    Object otherServerSession;

    /** A sharding key was set, or changes went to sessions that cannot be reached again. */
    boolean unreachable;

    void note(Effects effects, Routines routines) {
        kinds = Change.then(kinds, effects.changes());
        settings = union(settings, effects.settings());
        for (String procedure : effects.procedures()) {
            // It can return with a transaction open.
            kinds |= routines.isNamed(procedure) ? 0 : Change.ANYTHING | Change.PREPARED | Change.TRANSACTION;
        }
        for (String function : effects.functions()) {
            Boolean harmless = routines.isHarmless(function);
            if (harmless == null && unknownFunctions.size() < MOST_NAMES) {
                unknownFunctions = union(unknownFunctions, Set.of(function));
            } else if (!Boolean.TRUE.equals(harmless)) {
                kinds |= Change.ANYTHING;
            }
        }
        if (settings.size() > MOST_NAMES) {
            kinds |= Change.ANYTHING;
            settings = Set.of();
        }
    }

    /** Adds bits of {@link Change} that no statement's text has shown. */
    void add(int more) {
        kinds |= more;
    }

    void undone(int kind) {
        kinds &= ~kind;
    }

    void addSetting(String name) {
        settings = union(settings, Set.of(name));
    }

    void functionsJudged(boolean harmless) {
        unknownFunctions = Set.of();
        kinds |= harmless ? 0 : Change.ANYTHING;
    }

    void noteOutdatedStatements() {
        outdatedStatements = true;
    }

    /** A loop that repeats one statement pays for one look at the stack. */
    void suspect(Tokens statement) {
        if (lockSuspect == null || !lockSuspect.statement().equals(statement)) {
            lockSuspect = LockSuspect.calledNow(statement);
        }
    }

    void noteUnwrapped() {
        unwrapped = true;
    }

    void noteUnreachable() {
        unreachable = true;
    }

    /** Looks whether something has been sent through an unwrapped object. */
    void checkBypass(DriverExtras driver) {
        if (unwrapped && !bypassed && driver.traffic().sawTraffic()) {
            bypassed = true;
        }
    }

    /** Notes which server session a wrapping driver has just used. */
    @SuppressWarnings("ReferenceEquality")
    void noteServerSession(DriverExtras driver, Object firstServerSession) {
        try {
            Object serverSession = driver.serverSession();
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

    /** Says whether a routine may have taken a lock, while no statement is known to have. */
    boolean mayHideLock() {
        return !has(Change.LOCKS) && (has(Change.ANYTHING) || !unknownFunctions.isEmpty());
    }

    /** Says whether nothing but settings with known names was changed. */
    boolean isOnlySettings() {
        return !has(~(Change.ASKS_READ_ONLY | Change.ENDS))
                && !outdatedStatements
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
}
