package io.cpool;

/** What a borrower does while the pool knows that it cannot connect. */
public enum WhenUnavailable {
    /** Waits until its deadline, so that a shorter outage costs no request. */
    WAIT,
    /** Fails at once, to try another server. The pool goes on connecting in the background. */
    FAIL
}
