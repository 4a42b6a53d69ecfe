package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.internal.options.WriteListener;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Tells a {@link WriteListener} of each moment at which one session may have committed. The text of a statement cannot
 * rule that out: a query may call a routine through a view, and DDL or a procedure may commit inside a transaction.
 */
final class WriteMarks {
    private final WriteListener listener;
    private final AtomicBoolean unseen = new AtomicBoolean();

    /** The running call may commit. */
    private boolean inCall;

    /** There is work whose commit may still be ahead. */
    private boolean pending;

    WriteMarks(WriteListener listener) {
        this.listener = listener;
    }

    void workBegins() {
        inCall = true;
        pending = true;
    }

    void commitBegins() {
        inCall |= pending;
    }

    void transactionEnded() {
        inCall |= pending; // What was written to a table without transactions outlasts a rollback.
        pending = false;
    }

    /** Race: another thread's cancel ends while the statement still runs, so only the last call clears the flag. */
    void callEnding(boolean last, boolean answered) {
        if (inCall) {
            inCall = !last;
            listener.mayHaveCommitted(answered);
        }
    }

    /** In auto-commit, a statement that streams its results may commit only after its last row. */
    void statementClosed() {
        if (pending) {
            listener.mayHaveCommitted(false);
        }
    }

    void unwrapped() {
        if (!unseen.getAndSet(true)) {
            listener.countUnseen(1);
        }
    }

    /** A return and an abort may both get here. */
    void borrowEnded() {
        if (pending || unseen.get()) {
            listener.mayHaveCommitted(false); // Race: before the count falls, so that a read sees one or the other.
        }
        inCall = false;
        pending = false;
        if (unseen.getAndSet(false)) {
            listener.countUnseen(-1);
        }
    }
}
