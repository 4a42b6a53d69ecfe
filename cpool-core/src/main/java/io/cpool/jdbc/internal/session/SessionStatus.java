package io.cpool.jdbc.internal.session;

import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What stands between a session and its next borrower: calls that still run, statements left open, and reasons
 * to end the connection. Any thread may report these. It is a superclass, not a field, because every return reads it.
 */
public abstract class SessionStatus {
    private static final AtomicIntegerFieldUpdater<SessionStatus> CALLS =
            AtomicIntegerFieldUpdater.newUpdater(SessionStatus.class, "calls");

    /** Written under this session's lock. A close that lost a race may add to it during a later borrow. */
    private volatile List<UnfinishedBorrow> unfinished = List.of();

    /** Counts the running calls that their handles do not. */
    private volatile int calls;

    /** One thread has closed what another borrowed. The pool's hand-over orders this field. */
    private boolean changedHands;

    /** Why the connection is useless. */
    private volatile @Nullable String broken;

    /** Why it is to be replaced, although it works. */
    private volatile @Nullable String unwanted;

    private volatile boolean endsByAbort;

    SessionStatus() {}

    public final void countCall(int change) {
        CALLS.addAndGet(this, change);
    }

    public final boolean isInCall() {
        return calls != 0;
    }

    public final void markChangedHands() {
        changedHands = true;
    }

    public final boolean hasChangedHands() {
        return changedHands;
    }

    public final synchronized void addUnfinished(UnfinishedBorrow borrow) {
        unfinished = Stream.concat(unfinished.stream(), Stream.of(borrow)).toList();
    }

    final synchronized List<UnfinishedBorrow> takeUnfinished() {
        List<UnfinishedBorrow> all = unfinished;
        unfinished = List.of();
        return all;
    }

    /** Race: the calls first. One that has ended has also reported what it left open. */
    final boolean isUnfinished() {
        return calls != 0 || !unfinished.isEmpty();
    }

    public final void markBroken(String why) {
        broken = why;
    }

    public final void endByAbort() {
        endsByAbort = true;
    }

    final List<UnfinishedBorrow> unfinished() {
        return unfinished;
    }

    final boolean endsByAbort() {
        return endsByAbort;
    }

    public final boolean isBroken() {
        return broken != null;
    }

    final @Nullable String whyBroken() {
        return broken;
    }

    final void markUnwanted(String why) {
        unwanted = why;
    }

    final @Nullable String whyUnwanted() {
        return unwanted;
    }
}
