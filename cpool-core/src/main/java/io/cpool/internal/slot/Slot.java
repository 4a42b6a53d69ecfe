package io.cpool.internal.slot;

import io.cpool.ConnectionInfo;
import io.cpool.RetireReason;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.observe.LeakWatch;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One connection and its state machine, with one method per transition.
 *
 * <p>One atomic word holds the state, three marks and the number of borrows. The word's value at the start of a borrow is
 * that borrow's ticket. No later borrow has the same one, so a stale entry can change nothing.
 */
public final class Slot<T> extends Padding {
    /** Not a ticket: the attempt to lend lost a race. */
    public static final long NO_TICKET = 0;

    private static final long NO_GENERATION = -1;

    private static final long IDLE = 0;
    private static final long BORROWED = 1;
    private static final long RETURNING = 2;

    /** The pool itself has the connection, to probe or close it. */
    private static final long CLAIMED = 3;

    private static final long STATE = 3;
    private static final long TO_RETIRE = 4;
    private static final long TO_RECHECK = 8;
    private static final long MARKS = TO_RETIRE | TO_RECHECK;
    /** Set aside by an adaptive pool. Never on a borrowed slot, and changed only under the pool's lock. */
    private static final long RESERVED = 16;

    private static final long ONE_BORROW = 32;
    private static final VarHandle WORD;

    static {
        try {
            WORD = MethodHandles.lookup().findVarHandle(Slot.class, "word", long.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    /** A borrow whose thread got an error inside the pool. That thread sets it, and may have no stack for a call. */
    public volatile long orphanedTicket = NO_TICKET;

    private final long id;
    private final T resource;
    private final SlotTimes times;

    private volatile long word = CLAIMED;
    private volatile long expiresAt = Clock.NEVER;
    private volatile boolean abandoned;
    private volatile @Nullable LeakWatch watch;

    // Written by whoever has the slot, and published by the next change of the word.
    private long touchedAt;
    private long generation;
    private @Nullable Thread holder;

    // Guarded by the pool's lock.
    private int index = -1;
    private @Nullable RetireReason retireReason;

    /** A new slot starts claimed by the pool. */
    public Slot(long id, T resource, long now, double jitter) {
        this.id = id;
        this.resource = resource;
        times = new SlotTimes(now, jitter);
        touchedAt = now;
    }

    public long word() {
        return word;
    }

    public static boolean isIdle(long word) {
        return (word & STATE) == IDLE;
    }

    static boolean isLendable(long word) {
        return (word & (STATE | TO_RETIRE | RESERVED)) == IDLE;
    }

    public static boolean isReserved(long word) {
        return (word & RESERVED) != 0;
    }

    /** A connection counts as borrowed until its return is complete. */
    public static boolean isBorrowed(long word) {
        return (word & STATE) == BORROWED || (word & STATE) == RETURNING;
    }

    public static long borrows(long word) {
        return word / ONE_BORROW;
    }

    public boolean isBorrowedWith(long ticket) {
        return (word & ~MARKS) == ticket;
    }

    /** Idle or claimed to borrowed, if the word is still as seen. Returns the ticket. */
    public long lend(long seen, Thread borrower, long now) {
        long ticket = (seen & ~STATE) + ONE_BORROW + BORROWED;
        if (!WORD.compareAndSet(this, seen, ticket)) {
            return NO_TICKET;
        }
        touchedAt = now;
        if (holder != borrower) { // a reference store costs a GC barrier
            holder = borrower;
        }
        return ticket;
    }

    /** Borrowed to idle. Fails if the ticket is stale or the slot is marked. */
    public boolean returnAtOnce(long ticket) {
        return WORD.compareAndSet(this, ticket, ticket - BORROWED + IDLE);
    }

    /** Borrowed to returning. Of several threads that release one entry, exactly one succeeds. */
    public boolean beginReturn(long ticket) {
        // Race: a mark may be set at any time, but none is cleared during a borrow, so this takes at most three rounds.
        for (long seen = ticket; (seen & ~MARKS) == ticket; seen = word) {
            if (WORD.compareAndSet(this, seen, seen - BORROWED + RETURNING)) {
                return true;
            }
        }
        return false;
    }

    /** Returning to idle. Fails if the slot is marked or was claimed by force. */
    public boolean endReturn(long ticket) {
        return WORD.compareAndSet(this, ticket - BORROWED + RETURNING, ticket - BORROWED + IDLE);
    }

    /** Idle to claimed, if the word is still as seen. */
    public boolean claim(long seen) {
        return isIdle(seen) && WORD.compareAndSet(this, seen, seen | CLAIMED);
    }

    /** Any state to claimed. A holder's ticket goes stale. */
    public void claimByForce() {
        long unused = (long) WORD.getAndBitwiseOr(this, CLAIMED);
        unused = (long) WORD.getAndBitwiseAnd(this, ~TO_RECHECK);
    }

    /** Claimed to idle. */
    public void unclaim() {
        long unused = (long) WORD.getAndBitwiseAnd(this, ~STATE);
    }

    /** Keeps an idle or claimed slot from being lent, if the word is still as seen. */
    boolean setAside(long seen) {
        return !isReserved(seen) && WORD.compareAndSet(this, seen, seen | RESERVED);
    }

    void reinstate() {
        long unused = (long) WORD.getAndBitwiseAnd(this, ~RESERVED);
    }

    /** Makes a borrowed slot's return take the slow path, if the word is still as seen. */
    public boolean markToRecheck(long seen) {
        return isBorrowed(seen) && WORD.compareAndSet(this, seen, seen | TO_RECHECK);
    }

    /** Keeps the slot from being lent again, and makes its return take the slow path. The first reason stands. */
    public void markToRetire(RetireReason reason) {
        if (retireReason == null) {
            retireReason = reason;
            long unused = (long) WORD.getAndBitwiseOr(this, TO_RETIRE);
        }
    }

    /** Why the slot is marked to retire, if it is. */
    public @Nullable RetireReason retireReason() {
        return retireReason;
    }

    /** From now on, nobody calls the adapter for this connection. */
    public void abandon() {
        abandoned = true;
        markToRetire(RetireReason.CLOSED);
    }

    public boolean isAbandoned() {
        return abandoned;
    }

    /** Has the connection probed before it is next lent. */
    public void suspect() {
        generation = NO_GENERATION;
    }

    void trustIn(long generation) {
        this.generation = generation;
    }

    long generation() {
        return generation;
    }

    /** When it was last lent, or probed for a borrower. */
    public long touchedAt() {
        return touchedAt;
    }

    public void touch(long now) {
        touchedAt = now;
    }

    public long expiresAt() {
        return expiresAt;
    }

    public void expireAt(long time) {
        expiresAt = time;
    }

    public boolean isInPool() {
        return index >= 0;
    }

    int index() {
        return index;
    }

    void placeAt(int index) {
        this.index = index;
    }

    /** The thread of the latest borrow. */
    public @Nullable Thread holder() {
        return holder;
    }

    public @Nullable LeakWatch watch() {
        return watch;
    }

    public void watchWith(@Nullable LeakWatch watch) {
        this.watch = watch;
    }

    public void cancelWatch() {
        LeakWatch current = watch;
        if (current != null) {
            current.cancel();
        }
    }

    public long id() {
        return id;
    }

    public T resource() {
        return resource;
    }

    public SlotTimes times() {
        return times;
    }

    public ConnectionInfo describe(ConnectionInfo.State state, long now, ConnectionInfo.@Nullable Holder heldBy) {
        return new ConnectionInfo(id, state, Duration.ofNanos(now - times.createdAt()), borrows(word), heldBy);
    }
}
