package io.cpool.jdbc.internal.session;

import java.util.List;

/** A borrow that ended with statements open, or during a call. */
public interface UnfinishedBorrow {
    /** Says whether a call that the session has not counted is still running. */
    boolean isInCall();

    /** Returns the driver's statements and results that are open, and forgets them. */
    List<AutoCloseable> takeOpenObjects();
}
