package io.cpool.internal.engine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pool's connections. Borrowers search it without a lock; it is changed under the pool's lock. */
final class SlotTable<T> {
    private static final int STRIPES = 64;
    private static final int ROW = 16;
    private final Ceiling ceiling;

    /** The slot that each stripe of thread ids last returned. Read and written racily: it is only a hint. */
    private final @Nullable Slot<T>[] hints = newArray(STRIPES);

    private volatile @Nullable Slot<T>[] slots = newArray(0);

    /**
     * The rows in which a search found nothing idle, and which it skips until something comes back. The first row is
     * always searched. Race: a return may be overwritten. Its slot is then found by the slow path.
     */
    private volatile boolean[] busyRows = new boolean[0];

    /** Goes up when a connection is found dead. A slot that last answered in another generation is suspect. */
    private volatile long generation;

    private final BitSet taken = new BitSet();
    private int size;
    private long added;
    private long addedAt;
    private long borrowsOfRemoved;

    SlotTable(Ceiling ceiling) {
        this.ceiling = ceiling;
    }

    /** Returns the slot that this thread should try first, if any. */
    @Nullable
    Slot<T> hintFor(Thread thread) {
        return hints[stripe(thread)];
    }

    void setHint(Slot<T> slot, Thread thread) {
        int stripe = stripe(thread);
        if (hints[stripe] != slot) { // leaves the cache line shared
            hints[stripe] = slot;
        }
    }

    private static int stripe(Thread thread) {
        return (int) thread.getId() & (STRIPES - 1);
    }

    /** Lends the slot if it is idle and needs neither a probe nor retiring. Returns the ticket. */
    long tryLend(Slot<T> slot, Thread thread, long now, long freshFor) {
        // Race: the fields may change after the word is read, but then so has the word, or they only became fresher.
        long word = slot.word();
        return Slot.isLendable(word) && now - slot.touchedAt() < freshFor && now < slot.expiresAt() && !isSuspect(slot)
                ? slot.lend(word, thread, now)
                : Slot.NO_TICKET;
    }

    /** Lends the lowest slot that is ready, if there is one. */
    @Nullable
    Borrow<T> lendLowest(Thread thread, long now, long freshFor) {
        @Nullable Slot<T>[] all = slots;
        boolean[] busy = busyRows;
        for (int row = 0; row < all.length / ROW; row++) {
            if (busy[row]) {
                continue;
            }
            boolean anyIdle = row == 0;
            for (int i = row * ROW; i < (row + 1) * ROW; i++) {
                Slot<T> slot = all[i];
                if (slot != null && Slot.isLendable(slot.word())) {
                    anyIdle = true;
                    long ticket = tryLend(slot, thread, now, freshFor);
                    if (ticket != Slot.NO_TICKET) {
                        return new Borrow<>(slot, ticket);
                    }
                }
            }
            if (!anyIdle) {
                busy[row] = true;
            }
        }
        return null;
    }

    void becameIdle(Slot<T> slot) {
        int index = slot.index();
        if (index >= ROW && busyRows[index / ROW]) {
            busyRows[index / ROW] = false;
        }
    }

    /** Takes an idle or claimed slot out of service. Race: a newcomer may borrow it first, and then nothing changes. */
    void setAside(Slot<T> slot, long seen) {
        if (slot.setAside(seen)) {
            ceiling.take(Ceiling.Place.RESERVED);
        }
    }

    void reinstate(Slot<T> slot) {
        slot.reinstate();
        ceiling.free(Ceiling.Place.RESERVED);
        becameIdle(slot);
    }

    /** The lowest idle slot, or null. */
    @Nullable
    Slot<T> firstIdle() {
        return idleFrom(0);
    }

    /** The idle slot next above this one, or null. Ask before retiring it. */
    @Nullable
    Slot<T> nextIdle(Slot<T> slot) {
        return idleFrom(slot.index() + 1);
    }

    private @Nullable Slot<T> idleFrom(int index) {
        @Nullable Slot<T>[] all = slots;
        for (int i = index; i < all.length; i++) {
            Slot<T> slot = all[i];
            if (slot != null && Slot.isIdle(slot.word())) {
                return slot;
            }
        }
        return null;
    }

    /** A copy, lowest first. */
    List<Slot<T>> list() {
        List<Slot<T>> list = new ArrayList<>(size);
        for (Slot<T> slot : slots) {
            if (slot != null) {
                list.add(slot);
            }
        }
        return list;
    }

    int size() {
        return size;
    }

    int countBorrowed() {
        return countLentBefore(Long.MAX_VALUE);
    }

    /** Counts the borrows that are under way and began before this time. */
    int countLentBefore(long time) {
        int borrowed = 0;
        for (Slot<T> slot : slots) {
            if (slot != null && Slot.isBorrowed(slot.word()) && slot.touchedAt() < time) {
                borrowed++;
            }
        }
        return borrowed;
    }

    /** Whether this thread, which must be the caller, has borrowed a connection that has not come back. */
    boolean isHeldBy(Thread thread) {
        for (Slot<T> slot : slots) {
            if (slot != null && slot.holder() == thread && Slot.isBorrowed(slot.word())) {
                return true;
            }
        }
        return false;
    }

    /** When the latest connection was opened. */
    long addedAt() {
        return addedAt;
    }

    long addedSoFar() {
        return added;
    }

    long borrowsSoFar() {
        return borrowsOfRemoved
                + list().stream().mapToLong(slot -> Slot.borrows(slot.word())).sum();
    }

    long returnsSoFar() {
        long returns = borrowsOfRemoved;
        for (Slot<T> slot : slots) {
            if (slot != null) {
                long word = slot.word();
                returns += Slot.borrows(word) - (Slot.isBorrowed(word) ? 1 : 0);
            }
        }
        return returns;
    }

    long generation() {
        return generation;
    }

    boolean isSuspect(Slot<?> slot) {
        return slot.generation() != generation;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // one writer at a time, under the lock
    void suspectAll() {
        generation++;
    }

    /** Notes a claimed slot's answer to a call that began in this generation. Says whether a waiter may have it. */
    boolean answered(Slot<T> slot, long generationAtStart, long now) {
        slot.trustIn(generationAtStart);
        // Race: the answer may be older than the news that another connection is dead. Then it is asked again, but
        // only once before a waiter gets it, or a steady trickle of deaths would keep every connection from use.
        return slot.times().answered(now, Slot.borrows(slot.word()), generationAtStart == generation);
    }

    void add(Slot<T> slot) {
        int index = taken.nextClearBit(0);
        slot.placeAt(index);
        taken.set(index);
        size++;
        added++;
        addedAt = slot.times().createdAt();
        ceiling.take(Ceiling.Place.POOLED);
        @Nullable Slot<T>[] all = slots;
        if (index == all.length) {
            all = Arrays.copyOf(all, Math.max(ROW, 2 * all.length));
            busyRows = new boolean[all.length / ROW]; // before the slots, which readers look at first
        }
        // Race: a borrower may see this element before the slot's fields, with a word of 0 that reads as idle. Its
        // expiresAt then reads 0 too, or its compare-and-set meets the real word, so nothing is lent.
        all[index] = slot;
        slots = all;
    }

    /** Takes a slot out of the pool, and ends its timers. */
    void remove(Slot<T> slot) {
        slots[slot.index()] = null;
        taken.clear(slot.index());
        slot.placeAt(-1);
        size--;
        borrowsOfRemoved += Slot.borrows(slot.word());
        ceiling.free(Ceiling.Place.POOLED);
        if (Slot.isReserved(slot.word())) {
            ceiling.free(Ceiling.Place.RESERVED);
        }
        for (int i = 0; i < STRIPES; i++) {
            if (hints[i] == slot) {
                hints[i] = null;
            }
        }
        slot.times().setLifetimeTimer(null);
        slot.times().setRecheckTimer(null);
    }

    @SuppressWarnings("unchecked")
    private static <T> @Nullable Slot<T>[] newArray(int length) {
        return (Slot<T>[]) new Slot<?>[length];
    }
}
