package io.cpool.jdbc.internal.session;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * What stands between a session and its next borrower: calls that still run, statements left open, and reasons
 * to end the connection. Any thread may report these. It is a superclass, not a field, because every return reads it.
 */
public abstract class SessionStatus {
    private static final AtomicIntegerFieldUpdater<SessionStatus> CALLS =
            AtomicIntegerFieldUpdater.newUpdater(SessionStatus.class, "calls");
    private static final AtomicReferenceFieldUpdater<SessionStatus, @Nullable AutoCloseable> FIRST_OPEN =
            AtomicReferenceFieldUpdater.newUpdater(SessionStatus.class, AutoCloseable.class, "firstOpen");

    /** Counts the running calls. Each change of it also publishes what that call has noted. */
    private volatile int calls;

    // One open statement at a time is the rule, and costs no lock. If two threads race for this field, the loser's
    // statement still dies with the borrow, but the driver frees it only with the connection.
    private volatile @Nullable AutoCloseable firstOpen;

    /** Written under this session's lock. */
    private volatile @Nullable Set<AutoCloseable> moreOpen;

    /** Why the connection is useless. */
    private volatile @Nullable String broken;

    /** Why it is to be replaced, although it works. */
    private volatile @Nullable String unwanted;

    private volatile boolean endsByAbort;
    private volatile boolean retired;

    SessionStatus() {}

    public final void countCall(int change) {
        CALLS.addAndGet(this, change);
    }

    final boolean isInCall() {
        return calls != 0;
    }

    final boolean isOnlyCall() {
        return calls == 1;
    }

    /** Notes a statement or a result of the driver's, from within the call that made it. */
    public final void opened(AutoCloseable object) {
        if (firstOpen == null) {
            FIRST_OPEN.lazySet(this, object); // The end of the call publishes it.
        } else {
            openedAnother(object);
        }
    }

    private synchronized void openedAnother(AutoCloseable object) {
        Set<AutoCloseable> more = moreOpen != null ? moreOpen : Collections.newSetFromMap(new IdentityHashMap<>(4));
        more.add(object);
        moreOpen = more;
    }

    public final void closed(AutoCloseable object) {
        // Race: a close that another thread's release overtakes must not forget the next borrower's statement.
        if (!FIRST_OPEN.compareAndSet(this, object, null)) {
            closedAnother(object);
        }
    }

    private synchronized void closedAnother(AutoCloseable object) {
        Set<AutoCloseable> more = moreOpen;
        if (more != null && more.remove(object) && more.isEmpty()) {
            moreOpen = null;
        }
    }

    /** Returns the driver's statements and results that are open, and forgets them. */
    final synchronized List<AutoCloseable> takeOpenObjects() {
        List<AutoCloseable> open = new ArrayList<>(Objects.requireNonNullElse(moreOpen, Set.of()));
        AutoCloseable first = firstOpen;
        if (first != null) {
            open.add(0, first);
            firstOpen = null;
        }
        moreOpen = null;
        return open;
    }

    /** Race: the calls first. One that has ended has also noted what it left open. */
    final boolean hasOpenCallsOrObjects() {
        return calls != 0 || hasOpenObjects();
    }

    public final boolean hasOpenObjects() {
        return firstOpen != null || moreOpen != null;
    }

    /** Notes that the connection is about to end. */
    public final void markRetired() {
        retired = true;
    }

    public final boolean isRetired() {
        return retired;
    }

    public final void markBroken(String why) {
        broken = why;
    }

    public final void endByAbort() {
        endsByAbort = true;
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
