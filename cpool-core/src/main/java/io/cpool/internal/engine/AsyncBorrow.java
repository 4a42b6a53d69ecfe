package io.cpool.internal.engine;

import io.cpool.PoolException;
import io.cpool.PoolListener;
import io.cpool.internal.concurrent.HandOver;
import io.cpool.internal.concurrent.Timers;
import io.cpool.internal.observe.LeakWatch;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A borrow with no thread parked for it. A timer keeps its deadline, and a worker completes its future. */
public final class AsyncBorrow<T, E> extends Waiter<T> {
    private final Engine<T> engine;
    private final Borrow.Wrapper<T, E> wrapper;
    private final long askedAt;
    private final HandOver<E> result;
    private final @Nullable LeakWatch watch;
    private final PoolListener.@Nullable Wait wait;
    private final AtomicBoolean delivering = new AtomicBoolean();
    private volatile @Nullable Future<?> timer;

    /** Work that is given a borrow, and releases it whatever happens. */
    @FunctionalInterface
    public interface Work<T, R extends @Nullable Object> {
        R applyAndRelease(Returning<T> returning, Slot<T> slot, long ticket) throws Exception;
    }

    private AsyncBorrow(Engine<T> engine, Borrow.Wrapper<T, E> wrapper, long askedAt, HandOver<E> result) {
        super(engine.clock, Mode.ASYNC, engine.clock.now(), askedAt + engine.limits().connectionTimeout);
        this.engine = engine;
        this.wrapper = wrapper;
        this.askedAt = askedAt;
        this.result = result;
        watch = engine.borrowing.newWatch();
        wait = engine.events.listeners().waitBegins();
    }

    /** The borrow is wrapped here and not in a later stage, so that cancelling the caller's future leaves the queue. */
    public static <T, E> HandOver<E> borrow(Engine<T> engine, Borrow.Wrapper<T, E> wrapper) {
        long now = engine.clock.now();
        Borrow<T> ready = engine.borrowing.takeIfReady(Thread.currentThread(), now);
        var result = new HandOver<E>();
        if (ready != null) {
            result.complete(wrapper.wrap(engine.returning, ready.slot, ready.ticket));
        } else {
            new AsyncBorrow<>(engine, wrapper, now, result).join();
        }
        return result;
    }

    /** Borrows, and runs the work on a worker. No stage of the caller's can lose the borrow. */
    public static <T, R extends @Nullable Object> CompletableFuture<R> call(Engine<T> engine, Work<T, R> work) {
        CompletableFuture<R> result = new CompletableFuture<>();
        HandOver<Borrow<T>> pending = borrow(engine, Borrow::of);
        Thread caller = Thread.currentThread();
        pending.onEnd((borrow, failure) -> {
            if (borrow == null) {
                result.completeExceptionally(failure);
            } else if (Thread.currentThread() == caller) { // A connection was ready, but the work may block.
                engine.foundation.withConnection.execute(() -> apply(engine, borrow, work, result));
            } else {
                apply(engine, borrow, work, result);
            }
        });
        CompletableFuture<?> unused = result.whenComplete((value, failure) -> {
            if (!pending.isDone()) {
                pending.completeExceptionally(failure != null ? failure : new CancellationException());
            }
        });
        return result;
    }

    /** Releases first and changes lanes, so that stages which block keep no connection from anybody. */
    private static <T, R extends @Nullable Object> void apply(
            Engine<T> engine, Borrow<T> borrow, Work<T, R> work, CompletableFuture<R> result) {
        if (result.isDone()) {
            engine.returning.release(borrow.slot, borrow.ticket);
            return;
        }
        borrow.slot.handTo(Thread.currentThread());
        try {
            R value = work.applyAndRelease(engine.returning, borrow.slot, borrow.ticket);
            engine.foundation.afterRelease.execute(() -> result.complete(value));
        } catch (Throwable e) {
            engine.foundation.afterRelease.execute(() -> result.completeExceptionally(e));
        }
    }

    private void join() {
        engine.lock.changeAndReconcile(() -> engine.queue().join(this));
        timer = engine.lock.changeAfter(
                Math.max(0, deadline() - engine.clock.now()),
                () -> engine.queue().timeOut(this));
        if (isSettled()) { // Race: it was served before there was a timer to cancel.
            Timers.cancel(timer);
        }
        // The caller may end the future itself, with cancel or orTimeout.
        result.onEnd((entry, failure) -> {
            if (!isSettled()) {
                engine.lock.changeAndReconcile(() -> engine.queue().leave(this, failure instanceof TimeoutException));
            }
            if (borrow() != null && !delivering.get()) {
                // Its turn in the lane may be far off, and it has a connection.
                engine.foundation.workers.execute(this::deliver);
            }
        });
    }

    /** The wake-up. */
    @Override
    public void run() {
        Timers.cancel(timer);
        (borrow() != null ? engine.foundation.withConnection : engine.foundation.afterRefusal).execute(this::deliver);
    }

    private void deliver() {
        if (delivering.getAndSet(true)) {
            return;
        }
        if (borrow() == null && result.isDone()) {
            if (wait != null) {
                wait.end(Objects.requireNonNull(refusal()).toException(engine.clock.now() - since()));
            }
            return;
        }
        try {
            Borrow<T> served = engine.borrowing.outcomeOf(this, watch, wait);
            if (!engine.borrowing.prepare(served, askedAt)) {
                new AsyncBorrow<>(engine, wrapper, askedAt, result).join();
            } else if (!result.complete(wrapper.wrap(engine.returning, served.slot, served.ticket))) {
                engine.returning.release(served.slot, served.ticket); // Race: the caller gave up during the hand-off.
            }
        } catch (PoolException e) {
            result.completeExceptionally(e);
        }
    }
}
