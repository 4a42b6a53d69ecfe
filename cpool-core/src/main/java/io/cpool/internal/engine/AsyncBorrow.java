package io.cpool.internal.engine;

import io.cpool.PoolException;
import io.cpool.PoolListener;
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
    private final Engine<T> pool;
    private final Borrow.Wrapper<T, E> wrapper;
    private final long askedAt;
    private final CompletableFuture<E> result;
    private final @Nullable LeakWatch watch;
    private final PoolListener.@Nullable Wait wait;
    private final AtomicBoolean delivering = new AtomicBoolean();
    private volatile @Nullable Future<?> timer;

    /** Work that is given a borrow, and releases it whatever happens. */
    @FunctionalInterface
    public interface Work<T, R extends @Nullable Object> {
        R applyAndRelease(Returning<T> returning, Slot<T> slot, long ticket) throws Exception;
    }

    private AsyncBorrow(Engine<T> pool, Borrow.Wrapper<T, E> wrapper, long askedAt, CompletableFuture<E> result) {
        super(pool.clock, Mode.ASYNC, pool.clock.now(), askedAt + pool.limits().connectionTimeout);
        this.pool = pool;
        this.wrapper = wrapper;
        this.askedAt = askedAt;
        this.result = result;
        watch = pool.borrowing.newWatch();
        wait = pool.events.listeners().waitBegins();
    }

    /** The borrow is wrapped here and not in a later stage, so that cancelling the caller's future leaves the queue. */
    public static <T, E> CompletableFuture<E> borrow(Engine<T> pool, Borrow.Wrapper<T, E> wrapper) {
        long now = pool.clock.now();
        Borrow<T> ready = pool.borrowing.takeIfReady(Thread.currentThread(), now);
        if (ready != null) {
            return CompletableFuture.completedFuture(wrapper.wrap(pool.returning, ready.slot, ready.ticket));
        }
        var result = new CompletableFuture<E>();
        new AsyncBorrow<>(pool, wrapper, now, result).join();
        return result;
    }

    /** Borrows, and runs the work on a worker. No stage of the caller's can lose the borrow. */
    public static <T, R extends @Nullable Object> CompletableFuture<R> call(Engine<T> pool, Work<T, R> work) {
        CompletableFuture<R> result = new CompletableFuture<>();
        CompletableFuture<Borrow<T>> pending = borrow(pool, Borrow::of);
        Thread caller = Thread.currentThread();
        CompletableFuture<?> unused = pending.whenComplete((borrow, failure) -> {
            if (borrow == null) {
                result.completeExceptionally(failure);
            } else if (Thread.currentThread() == caller) { // A connection was ready, but the work may block.
                pool.foundation.withConnection().execute(() -> apply(pool, borrow, work, result));
            } else {
                apply(pool, borrow, work, result);
            }
        });
        unused = result.whenComplete((value, failure) -> {
            if (!pending.isDone()) {
                pending.completeExceptionally(failure != null ? failure : new CancellationException());
            }
        });
        return result;
    }

    /** Releases first and changes lanes, so that stages which block keep no connection from anybody. */
    private static <T, R extends @Nullable Object> void apply(
            Engine<T> pool, Borrow<T> borrow, Work<T, R> work, CompletableFuture<R> result) {
        if (result.isDone()) {
            pool.returning.release(borrow.slot, borrow.ticket);
            return;
        }
        try {
            R value = work.applyAndRelease(pool.returning, borrow.slot, borrow.ticket);
            pool.foundation.afterRelease().execute(() -> result.complete(value));
        } catch (Throwable e) {
            pool.foundation.afterRelease().execute(() -> result.completeExceptionally(e));
        }
    }

    private void join() {
        pool.lock.change(() -> pool.queue().join(this));
        timer = pool.lock.changeAfter(
                Math.max(0, deadline() - pool.clock.now()), () -> pool.queue().timeOut(this));
        if (isSettled()) { // Race: it was served before there was a timer to cancel.
            Timers.cancel(timer);
        }
        // The caller may end the future itself, with cancel or orTimeout.
        CompletableFuture<?> unused = result.whenComplete((entry, failure) -> {
            if (!isSettled()) {
                pool.lock.change(() -> pool.queue().leave(this, failure instanceof TimeoutException));
            }
            if (borrow() != null && !delivering.get()) {
                // Its turn in the lane may be far off, and it has a connection.
                pool.foundation.workers().execute(this::deliver);
            }
        });
    }

    /** The wake-up. */
    @Override
    public void run() {
        Timers.cancel(timer);
        (borrow() != null ? pool.foundation.withConnection() : pool.foundation.afterRefusal()).execute(this::deliver);
    }

    private void deliver() {
        if (delivering.getAndSet(true)) {
            return;
        }
        if (borrow() == null && result.isDone()) {
            if (wait != null) {
                wait.end(Objects.requireNonNull(refusal()).toException(pool.clock.now() - since()));
            }
            return;
        }
        try {
            Borrow<T> served = pool.borrowing.outcomeOf(this, watch, wait);
            if (!pool.borrowing.prepare(served, askedAt)) {
                new AsyncBorrow<>(pool, wrapper, askedAt, result).join();
            } else if (!result.complete(wrapper.wrap(pool.returning, served.slot, served.ticket))) {
                pool.returning.release(served.slot, served.ticket); // Race: the caller gave up during the hand-off.
            }
        } catch (PoolException e) {
            result.completeExceptionally(e);
        }
    }
}
