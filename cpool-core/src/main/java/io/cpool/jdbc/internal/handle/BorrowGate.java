package io.cpool.jdbc.internal.handle;

import io.cpool.jdbc.internal.session.Session;
import io.cpool.jdbc.internal.session.UnfinishedBorrow;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Admits calls while a borrow lasts, and knows which calls and statements are unfinished when it ends.
 *
 * <p>Race: a call marks itself and then checks the borrow, while a close ends the borrow and then looks for marks. So either
 * the call is refused, or the clean-up waits for it. That takes a fence on both sides, which would double the cost of a
 * statement. So the borrowing thread marks its calls without one, since it cannot race with its own close, and only
 * other threads pay.
 */
abstract class BorrowGate implements UnfinishedBorrow {
    static final int CLOSED = -1;

    private static final VarHandle BORROW;
    private static final VarHandle BORROWERS_CALLS;

    static {
        try {
            BORROW = MethodHandles.lookup().findVarHandle(BorrowGate.class, "borrow", int.class);
            BORROWERS_CALLS = MethodHandles.lookup().findVarHandle(BorrowGate.class, "borrowersCalls", int.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    public final Session session;

    /** Null if every thread counts its calls in the session, with a fence. */
    private final @Nullable Thread borrower;

    /** Numbers the borrows, so that the objects of an earlier one are dead. */
    private int borrow;

    @SuppressWarnings("UnusedVariable") // It is read through its VarHandle.
    private int borrowersCalls;

    private boolean closedElsewhere;

    // One open statement at a time is the rule, and costs no lock. If two threads race for this slot, the loser's
    // statement still dies with the borrow, but the driver frees it only with the connection.
    private @Nullable JdbcObjectHandle<? extends AutoCloseable> firstOpen;

    /** Guarded by this. */
    private @Nullable Set<JdbcObjectHandle<? extends AutoCloseable>> moreOpen;

    BorrowGate(Session session, @Nullable Thread borrower) {
        this.session = session;
        this.borrower = borrower;
    }

    static SQLException closedError() {
        return new SQLNonTransientConnectionException("The connection is closed: it went back to the pool", "08003");
    }

    final int borrowNumber() {
        return borrow;
    }

    final boolean isLive(int number) {
        return number == borrow && number != CLOSED;
    }

    /** Starts a call that may reach the server. {@link #leave} must follow. */
    final void enter(int number) throws SQLException {
        if (borrower == Thread.currentThread()) {
            borrowersCalls++;
            if (number != (int) BORROW.getOpaque(this) || number == CLOSED) {
                borrowersCalls--;
                throw closedError();
            }
        } else {
            enterFromElsewhere(number);
        }
        session.callStarted();
    }

    private void enterFromElsewhere(int number) throws SQLException {
        session.countCall(1);
        if (number != (int) BORROW.getVolatile(this) || number == CLOSED) {
            session.countCall(-1);
            throw closedError();
        }
    }

    final void leave() {
        try {
            session.callEnding();
        } finally {
            if (borrower == Thread.currentThread()) {
                borrowersCalls--;
            } else {
                leaveFromElsewhere();
            }
        }
    }

    private void leaveFromElsewhere() {
        if (borrow == CLOSED) {
            session.addUnfinished(this); // The close could not see the statement that this call may have made.
        }
        session.countCall(-1);
    }

    /** Ends the only borrow of a DataSource's handle. The release that follows is the fence. */
    final void endOnlyBorrow() {
        BORROW.setOpaque(this, CLOSED);
        if (borrower != null && borrower != Thread.currentThread()) {
            closedElsewhere = true;
            session.markChangedHands(); // This is slow, so this connection's later borrowers bring their own fence.
            fenceOn(borrower);
        }
        if (isInCall() || firstOpen != null || moreOpen != null) {
            session.addUnfinished(this);
        }
    }

    /** To read a thread's stack, the JVM stops it, which is a fence on its behalf. */
    private static void fenceOn(Thread other) {
        VarHandle.fullFence();
        StackTraceElement[] unused = other.getStackTrace();
    }

    /** Ends a borrow of the handle that serves many. */
    final void endBorrow(boolean forGood) {
        BORROW.setVolatile(this, forGood || borrow == CLOSED ? CLOSED : (borrow + 1) & Integer.MAX_VALUE);
        if (session.isInCall() || firstOpen != null || moreOpen != null) {
            session.addUnfinished(this);
        }
    }

    @Override
    public final boolean isInCall() {
        boolean inCall = (int) BORROWERS_CALLS.getAcquire(this) != 0;
        if (!inCall && closedElsewhere && borrower != null) {
            fenceOn(borrower); // Race: the end of its call may have come into view before what the call noted.
        }
        return inCall;
    }

    final <C extends JdbcObjectHandle<? extends AutoCloseable>> C track(C object) {
        if (firstOpen == null) {
            firstOpen = object;
        } else {
            trackAnother(object);
        }
        return object;
    }

    private synchronized void trackAnother(JdbcObjectHandle<? extends AutoCloseable> object) {
        if (moreOpen == null) {
            moreOpen = new HashSet<>();
        }
        moreOpen.add(object);
    }

    final void untrack(JdbcObjectHandle<?> object) {
        if (firstOpen == object) {
            firstOpen = null;
        } else {
            untrackAnother(object);
        }
    }

    private synchronized void untrackAnother(JdbcObjectHandle<?> object) {
        if (moreOpen != null && moreOpen.remove(object) && moreOpen.isEmpty()) {
            moreOpen = null;
        }
    }

    @Override
    public final synchronized List<AutoCloseable> takeOpenObjects() {
        List<AutoCloseable> open = new ArrayList<>();
        JdbcObjectHandle<? extends AutoCloseable> first = firstOpen;
        if (first != null) {
            open.add(first.raw);
            firstOpen = null;
        }
        if (moreOpen != null) {
            moreOpen.forEach(object -> open.add(object.raw));
            moreOpen = null;
        }
        return open;
    }
}
