package io.cpool.adapter.jedis.internal;

/**
 * What has been done to a connection since it was last as new. Like Jedis itself, it is for one thread at a time. A
 * subscriber does send from other threads, but only after its own has marked the connection as out of step.
 */
final class Changes {
    private int unread;
    private boolean selected;
    private boolean inMulti;
    private boolean watching;
    private boolean usedTransaction;
    private boolean lasting;
    private boolean outOfStep;

    void sent(Effect effect) {
        unread++;
        switch (effect) {
            case SELECT -> selected = true;
            case MULTI -> {
                inMulti = true;
                usedTransaction = true;
            }
            case WATCH -> {
                watching = true;
                usedTransaction = true;
            }
            case END_MULTI -> {
                watching &= !inMulti; // Without a MULTI it is refused, and the keys stay watched.
                inMulti = false;
            }
            case UNWATCH -> watching &= inMulti; // Inside a MULTI it is only queued.
            case LASTING -> lasting = true;
            case OUT_OF_STEP -> outOfStep = true;
            default -> {}
        }
    }

    void read() {
        unread--;
    }

    /** The command that an ACL refused may be the one that was to end the transaction. */
    void denied() {
        lasting |= usedTransaction;
    }

    void clear() {
        unread = 0;
        selected = false;
        inMulti = false;
        watching = false;
        usedTransaction = false;
        lasting = false;
        outOfStep = false;
    }

    boolean isClean() {
        return unread == 0 && !(selected || inMulti || watching || lasting || outOfStep);
    }

    boolean isUnfinished() {
        return inMulti || watching || (unread > 0 && !outOfStep);
    }

    int unread() {
        return unread;
    }

    boolean selected() {
        return selected;
    }

    boolean inMulti() {
        return inMulti;
    }

    boolean usedTransaction() {
        return usedTransaction;
    }

    boolean watching() {
        return watching;
    }

    boolean lasting() {
        return lasting;
    }

    boolean outOfStep() {
        return outOfStep;
    }
}
