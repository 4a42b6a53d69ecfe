package io.cpool.internal.engine;

import io.cpool.BorrowAware;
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
    static final long NO_TICKET = 0;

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

    /** A borrow whose thread ran out of stack inside the pool. See {@link Returning#anyLost}. */
    volatile long lostTicket = NO_TICKET;

    private final long id;
    private final T resource;
    private final SlotTimes times;

    /** Kept, since a failed test for an interface is slow. */
    private final boolean borrowAware;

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
    Slot(long id, T resource, long now, double jitter) {
        this.id = id;
        this.resource = resource;
        times = new SlotTimes(now, jitter);
        touchedAt = now;
        borrowAware = resource instanceof BorrowAware<?>;
    }

    long word() {
        return word;
    }

    static boolean isIdle(long word) {
        return (word & STATE) == IDLE;
    }

    static boolean isLendable(long word) {
        return (word & (STATE | TO_RETIRE | RESERVED)) == IDLE;
    }

    static boolean isReserved(long word) {
        return (word & RESERVED) != 0;
    }

    /** A connection counts as borrowed until its return is complete. */
    static boolean isBorrowed(long word) {
        return (word & STATE) == BORROWED || (word & STATE) == RETURNING;
    }

    static long borrows(long word) {
        return word / ONE_BORROW;
    }

    public boolean isBorrowedWith(long ticket) {
        return (word & ~MARKS) == ticket;
    }

    /** Idle or claimed to borrowed, if the word is still as seen. Returns the ticket. */
    long lend(long seen, Thread borrower, long now) {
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
    boolean returnAtOnce(long ticket) {
        return WORD.compareAndSet(this, ticket, ticket - BORROWED + IDLE);
    }

    /** Borrowed to returning. Of several threads that release one entry, exactly one succeeds. */
    boolean beginReturn(long ticket) {
        // Race: a mark may be set at any time, but none is cleared during a borrow, so this takes at most three rounds.
        for (long seen = ticket; (seen & ~MARKS) == ticket; seen = word) {
            if (WORD.compareAndSet(this, seen, seen - BORROWED + RETURNING)) {
                return true;
            }
        }
        return false;
    }

    /** Returning to idle. Fails if the slot is marked or was claimed by force. */
    boolean endReturn(long ticket) {
        return WORD.compareAndSet(this, ticket - BORROWED + RETURNING, ticket - BORROWED + IDLE);
    }

    /** Idle to claimed, if the word is still as seen. */
    boolean claim(long seen) {
        return isIdle(seen) && WORD.compareAndSet(this, seen, seen | CLAIMED);
    }

    /** Any state to claimed. A holder's ticket goes stale. */
    void claimByForce() {
        long unused = (long) WORD.getAndBitwiseOr(this, CLAIMED);
        unused = (long) WORD.getAndBitwiseAnd(this, ~TO_RECHECK);
    }

    /** Claimed to idle. */
    void unclaim() {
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
    boolean markToRecheck(long seen) {
        return isBorrowed(seen) && WORD.compareAndSet(this, seen, seen | TO_RECHECK);
    }

    /** Keeps the slot from being lent again, and makes its return take the slow path. The first reason stands. */
    void markToRetire(RetireReason reason) {
        if (retireReason == null) {
            retireReason = reason;
            long unused = (long) WORD.getAndBitwiseOr(this, TO_RETIRE);
        }
    }

    /** Why the slot is marked to retire, if it is. */
    @Nullable
    RetireReason retireReason() {
        return retireReason;
    }

    /** From now on, nobody calls the adapter for this connection. */
    void abandon() {
        abandoned = true;
        markToRetire(RetireReason.CLOSED);
    }

    boolean isAbandoned() {
        return abandoned;
    }

    /** Has the connection probed before it is next lent. */
    void suspect() {
        generation = NO_GENERATION;
    }

    void trustIn(long generation) {
        this.generation = generation;
    }

    long generation() {
        return generation;
    }

    /** When it was last lent, or probed for a borrower. */
    long touchedAt() {
        return touchedAt;
    }

    void touch(long now) {
        touchedAt = now;
    }

    long expiresAt() {
        return expiresAt;
    }

    void expireAt(long time) {
        expiresAt = time;
    }

    boolean isInPool() {
        return index >= 0;
    }

    int index() {
        return index;
    }

    void placeAt(int index) {
        this.index = index;
    }

    /** For a borrow that one thread has made for another. */
    void handTo(Thread worker) {
        holder = worker;
    }

    /** The thread of the latest borrow. */
    @Nullable
    Thread holder() {
        return holder;
    }

    @Nullable
    LeakWatch watch() {
        return watch;
    }

    void watchWith(@Nullable LeakWatch watch) {
        this.watch = watch;
    }

    void cancelWatch() {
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

    public boolean isBorrowAware() {
        return borrowAware;
    }

    SlotTimes times() {
        return times;
    }

    ConnectionInfo describe(ConnectionInfo.State state, long now, ConnectionInfo.@Nullable Holder heldBy) {
        return new ConnectionInfo(id, state, Duration.ofNanos(now - times.createdAt()), borrows(word), heldBy);
    }
}
