package io.cpool.internal.borrow;

import io.cpool.PoolException;
import io.cpool.PoolListener;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.observe.LeakWatch;
import io.cpool.internal.queue.Gate;
import io.cpool.internal.queue.Orphans;
import io.cpool.internal.queue.Refusal;
import io.cpool.internal.queue.Waiter;
import io.cpool.internal.slot.Borrow;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.PoolState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A borrow, as the caller's thread runs it. With a connection ready and no queue, it takes no lock. */
public final class Borrowing<T> {
    private final Clock clock;
    private final PoolState state;
    private final SlotTable<T> table;
    private final Gate gate;
    private final Queueing<T> queueing;
    private final BorrowObserver observer;
    private final Orphans<T> orphans;

    public Borrowing(
            Clock clock,
            PoolState state,
            SlotTable<T> table,
            Gate gate,
            Queueing<T> queueing,
            BorrowObserver observer,
            Orphans<T> orphans) {
        this.clock = clock;
        this.state = state;
        this.table = table;
        this.gate = gate;
        this.queueing = queueing;
        this.observer = observer;
        this.orphans = orphans;
    }

    /** Makes what the caller gets of a borrow. */
    @FunctionalInterface
    public interface Wrapper<T, E> {
        E wrap(Slot<T> slot, long ticket);
    }

    /** The result is wrapped here, so that the fast path makes one object and not two. */
    public <E> E borrow(long timeout, Wrapper<T, E> wrapper) {
        Thread thread = Thread.currentThread();
        // Loads that come before the clock read overlap with it.
        Slot<T> slot = thread.isInterrupted() ? null : table.hintFor(thread);
        long hintLife = state.limits().hintLife;
        long mustQueueFrom = gate.mustQueueFrom();
        long now = clock.now();
        long ticket = slot != null && now < mustQueueFrom ? table.tryLend(slot, thread, now, hintLife) : Slot.NO_TICKET;
        if (slot == null || ticket == Slot.NO_TICKET) {
            // Taken apart and made anew, so that the result has one origin and the compiler can leave it off the heap.
            Borrow<T> found = searchOrWait(thread, now, timeout);
            slot = found.slot;
            ticket = found.ticket;
        } else if (observer.isActive()) {
            observer.began(slot, ticket, 0, observer.newWatch());
        }
        return wrapper.wrap(slot, ticket);
    }

    private Borrow<T> searchOrWait(Thread thread, long now, long timeout) {
        if (thread.isInterrupted()) {
            throw queueing.interrupted().toException(0);
        }
        Borrow<T> borrow = search(thread, now);
        return borrow != null ? borrow : await(new Waiter<>(clock, Waiter.Mode.BLOCKING, now, now + timeout));
    }

    /** Takes the lowest ready connection, unless that would jump the queue. */
    public @Nullable Borrow<T> search(Thread thread, long now) {
        Borrow<T> borrow = now < gate.mustQueueFrom() ? table.lendLowest(thread, now, state.limits().freshFor) : null;
        if (borrow != null && observer.isActive()) {
            observer.began(borrow.slot, borrow.ticket, 0, observer.newWatch());
        }
        return borrow;
    }

    private Borrow<T> await(Waiter<T> waiter) {
        PoolListener.Wait wait = observer.waitBegins();
        try {
            queueing.join(waiter);
            while (!waiter.isSettled()) {
                if (waiter.isWokenToCompete()) {
                    queueing.compete(waiter);
                } else if (waiter.thread().isInterrupted()) {
                    queueing.leave(waiter, false);
                } else if (clock.now() < waiter.deadline()) {
                    clock.parkUntil(waiter.deadline());
                } else {
                    queueing.timeOut(waiter);
                }
            }
            return outcomeOf(waiter, observer.newWatch(), wait);
        } catch (Error e) {
            // After a stack overflow there may be no room for a call, so this only leaves marks for Orphans.
            waiter.orphaned = true;
            Borrow<T> borrow = waiter.borrow;
            if (borrow != null) {
                borrow.slot.orphanedTicket = borrow.ticket;
            }
            orphans.exist = true;
            throw e;
        }
    }

    /** Returns a settled waiter's borrow, or throws its refusal. */
    Borrow<T> outcomeOf(Waiter<T> waiter, @Nullable LeakWatch watch, PoolListener.@Nullable Wait wait) {
        long waited = clock.now() - waiter.since();
        observer.waited(waiter, waited);
        Borrow<T> borrow = waiter.borrow;
        if (borrow == null) {
            PoolException failure = Objects.requireNonNull(waiter.refusal()).toException(waited);
            if (wait != null) {
                wait.end(failure);
            }
            throw failure;
        }
        if (wait != null) {
            wait.end(null);
        }
        observer.began(borrow.slot, borrow.ticket, waited, watch);
        return borrow;
    }

    /** Returns null if no connection is ready. */
    public @Nullable Borrow<T> tryBorrow() {
        long now = clock.now();
        Borrow<T> borrow = search(Thread.currentThread(), now);
        if (borrow != null) {
            return borrow;
        }
        Waiter<T> waiter = new Waiter<>(clock, Waiter.Mode.TRYING, now, now);
        try {
            queueing.joinAndLeave(waiter);
            Refusal refusal = waiter.refusal();
            if (refusal != null) {
                throw refusal.toException(0);
            }
            borrow = waiter.borrow;
            if (borrow != null) {
                observer.began(borrow.slot, borrow.ticket, 0, observer.newWatch());
            }
            return borrow;
        } catch (Error e) {
            waiter.orphaned = true; // As in await.
            borrow = waiter.borrow;
            if (borrow != null) {
                borrow.slot.orphanedTicket = borrow.ticket;
            }
            orphans.exist = true;
            throw e;
        }
    }
}
