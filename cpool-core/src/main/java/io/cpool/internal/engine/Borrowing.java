package io.cpool.internal.engine;

import io.cpool.PoolException;
import io.cpool.PoolListener;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.StackRoom;
import io.cpool.internal.observe.LeakWatch;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A borrow, as the caller's thread runs it. With a connection ready and no queue, it takes no lock. */
public final class Borrowing<T> {
    private final Engine<T> engine;

    // The pool's, of which the fast path uses only what needs no lock.
    private final Clock clock;
    private final SlotTable<T> table;
    private final Dispatcher<T> dispatcher;
    private final Returning<T> returning;

    private volatile boolean callsBeforeBorrow;

    Borrowing(Engine<T> engine, SlotTable<T> table, Dispatcher<T> dispatcher, Returning<T> returning) {
        this.engine = engine;
        this.table = table;
        this.dispatcher = dispatcher;
        this.returning = returning;
        clock = engine.clock;
    }

    void callBeforeBorrow(boolean wanted) {
        callsBeforeBorrow = wanted;
    }

    /** The result is wrapped here, so that the fast path makes one object and not two. */
    public <E> E borrow(long timeout, Borrow.Wrapper<T, E> wrapper) {
        return callsBeforeBorrow ? takeUntilPrepared(timeout, false, wrapper) : take(timeout, wrapper);
    }

    private <E> E take(long timeout, Borrow.Wrapper<T, E> wrapper) {
        Thread thread = Thread.currentThread();
        // Loads that come before the clock read overlap with it.
        Slot<T> slot = thread.isInterrupted() ? null : table.hintFor(thread);
        long hintLife = engine.limits().hintLife;
        long mustQueueFrom = dispatcher.mustQueueFrom();
        long now = clock.now();
        long ticket = slot != null && now < mustQueueFrom ? table.tryLend(slot, thread, now, hintLife) : Slot.NO_TICKET;
        if (slot == null || ticket == Slot.NO_TICKET) {
            // Taken apart and made anew, so that the result has one origin and the compiler can leave it off the heap.
            Borrow<T> found = searchOrWait(thread, now, timeout, false);
            slot = found.slot;
            ticket = found.ticket;
        } else if (returning.isObserved()) {
            announce(slot, ticket, 0, newWatch());
        }
        return wrapper.wrap(returning, slot, ticket);
    }

    private Borrow<T> searchOrWait(Thread thread, long now, long timeout, boolean resuming) {
        if (thread.isInterrupted()) {
            throw engine.lock.read(() -> engine.refusals().interrupted()).toException(0);
        }
        Borrow<T> borrow = search(thread, now);
        if (borrow != null) {
            return borrow;
        }
        var waiter = new Waiter<T>(clock, Waiter.Mode.BLOCKING, now, now + timeout);
        if (resuming) {
            waiter.markResuming();
        }
        return await(waiter);
    }

    /** Borrows for work that has begun, which queues ahead of new work. */
    public <E> E resume(long timeout, Borrow.Wrapper<T, E> wrapper) {
        return takeUntilPrepared(timeout, true, wrapper);
    }

    /** Takes a connection that is ready and needs no call to the adapter, or returns null. It takes no lock. */
    public @Nullable Borrow<T> takeIfReady(Thread thread, long now) {
        return callsBeforeBorrow ? null : search(thread, now);
    }

    /** Takes the lowest ready connection, unless that would jump the queue. */
    private @Nullable Borrow<T> search(Thread thread, long now) {
        Borrow<T> borrow =
                now < dispatcher.mustQueueFrom() ? table.lendLowest(thread, now, engine.limits().freshFor) : null;
        if (borrow != null && returning.isObserved()) {
            announce(borrow.slot, borrow.ticket, 0, newWatch());
        }
        return borrow;
    }

    /** Joins the queue, and sleeps until it is served or refused. A parked borrower keeps its own deadline. */
    private Borrow<T> await(Waiter<T> waiter) {
        StackRoom.require(); // Once for the whole wait, so that a waiter can always leave the queue again.
        PoolListener.Wait wait = engine.events.listeners().waitBegins();
        try {
            engine.lock.changeWithStackChecked(() -> engine.queue().join(waiter));
            while (!waiter.isSettled()) {
                if (waiter.isWokenToCompete()) {
                    // The reconciling lends it the connection that came back, if that is still idle.
                    engine.lock.changeWithStackChecked(() -> waiter.setWokenToCompete(false));
                } else if (waiter.thread().isInterrupted()) {
                    engine.lock.changeWithStackChecked(() -> engine.queue().leave(waiter, false));
                } else if (clock.now() < waiter.deadline()) {
                    clock.parkUntil(waiter.deadline());
                } else {
                    engine.lock.changeWithStackChecked(() -> engine.queue().timeOut(waiter));
                }
            }
            return outcomeOf(waiter, newWatch(), wait);
        } catch (Error e) {
            walkAway(waiter);
            throw e;
        }
    }

    /** For a thread that is out of memory, say. It allocates nothing, and leaves the rest to the next reconciling. */
    private void walkAway(Waiter<T> waiter) {
        waiter.markGone();
        Borrow<T> served = waiter.borrow(); // Race: either we see its borrow, or the dispatcher sees the mark.
        if (served != null) {
            returning.lose(served.slot, served.ticket);
        }
        returning.anyLost = true;
    }

    /** Returns a settled waiter's borrow, or throws its refusal. */
    Borrow<T> outcomeOf(Waiter<T> waiter, @Nullable LeakWatch watch, PoolListener.@Nullable Wait wait) {
        long waited = clock.now() - waiter.since();
        Refusal refusal = waiter.refusal();
        engine.events.waited(waited, refusal == null ? null : refusal.reason(), waiter.hasTimedOut());
        PoolException failure = refusal == null ? null : refusal.toException(waited);
        if (wait != null) {
            wait.end(failure);
        }
        if (failure != null) {
            // A borrower that would not wait at all expects to fail.
            if (failure.reason() == PoolException.Reason.EXHAUSTED
                    && waiter.deadline() > waiter.since()
                    && engine.events.mayLogExhaustion(clock.now())) {
                String error = String.valueOf(failure.getMessage());
                engine.lock.withoutReconciling(() -> engine.lock.log(() -> engine.events.exhausted(error)));
            }
            throw failure;
        }
        Borrow<T> borrow = Objects.requireNonNull(waiter.borrow());
        announce(borrow.slot, borrow.ticket, waited, watch);
        return borrow;
    }

    /** Returns null if no connection is ready. */
    public @Nullable Borrow<T> tryBorrow() {
        long since = clock.now();
        Borrow<T> borrow = tryTake(since);
        while (borrow != null && !prepare(borrow, since)) {
            borrow = tryTake(clock.now());
        }
        return borrow;
    }

    private @Nullable Borrow<T> tryTake(long now) {
        Borrow<T> borrow = search(Thread.currentThread(), now);
        if (borrow != null) {
            return borrow;
        }
        Waiter<T> waiter = new Waiter<>(clock, Waiter.Mode.TRYING, now, now);
        try {
            engine.lock.changeAndReconcile(() -> engine.queue().joinAndLeave(waiter));
        } catch (Error e) {
            walkAway(waiter);
            throw e;
        }
        Refusal refusal = waiter.refusal();
        if (refusal != null) {
            throw refusal.toException(0);
        }
        borrow = waiter.borrow();
        if (borrow != null) {
            announce(borrow.slot, borrow.ticket, 0, newWatch());
        }
        return borrow;
    }

    private <E> E takeUntilPrepared(long timeout, boolean resuming, Borrow.Wrapper<T, E> wrapper) {
        long since = clock.now();
        for (long left = timeout; ; left = Math.max(0, since + timeout - clock.now())) {
            Borrow<T> borrow =
                    resuming ? searchOrWait(Thread.currentThread(), clock.now(), left, true) : take(left, Borrow::of);
            if (prepare(borrow, since)) {
                return wrapper.wrap(returning, borrow.slot, borrow.ticket);
            }
        }
    }

    /**
     * Runs the adapter's {@code beforeBorrow}. Returns false if the connection was dropped, and another must be found.
     *
     * @throws PoolException if it was opened since the borrow began, so that another would fare no better
     */
    boolean prepare(Borrow<T> borrow, long since) {
        Slot<T> slot = borrow.slot;
        try {
            if (callsBeforeBorrow) {
                engine.adapter.beforeBorrow(slot.resource());
            }
            return true;
        } catch (Throwable e) {
            try {
                returning.drop(slot, borrow.ticket);
            } catch (Error overflow) {
                slot.lostTicket = borrow.ticket;
                returning.anyLost = true;
                throw overflow;
            }
            engine.events.adapterThrewOnCaller("beforeBorrow", slot.id(), e);
            if (slot.times().createdAt() < since) {
                return false;
            }
            CreateFailure failure = CreateFailure.of(e, engine.adapter);
            String text = "the adapter could not ready a new connection: " + failure.text();
            throw new Refusal(PoolException.Reason.UNAVAILABLE, engine.events.poolName(), text, failure.cause(), false)
                    .toException(clock.now() - since);
        }
    }

    /** Captures the calling thread and its stack, if leaks are watched for. */
    @Nullable
    LeakWatch newWatch() {
        return engine.limits().leakTimeout == Clock.NEVER ? null : new LeakWatch(engine.events);
    }

    /** Tells the listeners and the leak watch that a borrow has begun. */
    private void announce(Slot<T> slot, long ticket, long waited, @Nullable LeakWatch watch) {
        try {
            if (watch != null) {
                watchForLeak(watch, slot, ticket);
            }
            engine.events.listeners().borrowed(waited);
        } catch (Error e) {
            slot.lostTicket = ticket;
            returning.anyLost = true;
            throw e;
        }
    }

    private void watchForLeak(LeakWatch watch, Slot<T> slot, long ticket) {
        StackRoom.require(); // The timer has a lock.
        Runnable report = () -> {
            long held = clock.now() - slot.touchedAt();
            if (slot.isBorrowedWith(ticket)) {
                watch.report(slot.id(), held);
            }
        };
        Duration limit = Duration.ofNanos(engine.limits().leakTimeout);
        watch.start(engine.foundation.timer.schedule(() -> engine.foundation.workers.execute(report), limit));
        slot.watchWith(watch);
        if (slot.isAbandoned() || engine.isClosed()) { // Race: they may have looked before the watch was there.
            watch.cancel();
        }
    }
}
