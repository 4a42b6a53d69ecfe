package io.cpool.internal.borrow;

import io.cpool.ConnectionFactory;
import io.cpool.PoolException;
import io.cpool.internal.adapter.CreateFailure;
import io.cpool.internal.observe.Events;
import io.cpool.internal.queue.Orphans;
import io.cpool.internal.queue.Refusal;
import io.cpool.internal.slot.Borrow;
import io.cpool.internal.slot.Slot;

/** Runs the adapter's {@code beforeBorrow} on a connection that has just been lent. */
public final class Preparation<T> {
    private final ConnectionFactory<T> adapter;
    private final Returning<T> returning;
    private final Orphans<T> orphans;
    private final Events events;
    private final AdapterHooks<T> hooks;

    public Preparation(
            ConnectionFactory<T> adapter,
            Returning<T> returning,
            Orphans<T> orphans,
            Events events,
            AdapterHooks<T> hooks) {
        this.adapter = adapter;
        this.returning = returning;
        this.orphans = orphans;
        this.events = events;
        this.hooks = hooks;
    }

    boolean isNeeded() {
        return hooks.prepares();
    }

    /**
     * Returns false if the connection was dropped, and the borrower must find another.
     *
     * @throws PoolException if it was opened since the borrow began, so that another would fare no better
     */
    boolean prepare(Borrow<T> borrow, long since, long now) {
        Slot<T> slot = borrow.slot;
        try {
            adapter.beforeBorrow(slot.resource());
            return true;
        } catch (Throwable e) {
            try {
                returning.drop(slot, borrow.ticket);
            } catch (Error overflow) {
                slot.orphanedTicket = borrow.ticket;
                orphans.exist = true;
                throw overflow;
            }
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            events.adapterThrew("beforeBorrow", slot.id(), e);
            if (slot.times().createdAt() < since) {
                return false;
            }
            CreateFailure failure = CreateFailure.of(e, adapter);
            String text = "the adapter could not ready a new connection: " + failure.text();
            throw new Refusal(PoolException.Reason.UNAVAILABLE, returning.poolName(), text, failure.cause())
                    .toException(now - since);
        }
    }
}
