package io.cpool.internal.borrow;

import io.cpool.ConnectionPool;
import io.cpool.internal.slot.Borrow;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs a function on a connection that is borrowed without blocking. No stage of the caller's can lose the borrow. */
public final class AsyncCalls<T> {
    private final AsyncBorrowing<T> borrowing;
    private final Returning<T> returning;
    private final Continuations continuations;

    public AsyncCalls(AsyncBorrowing<T> borrowing, Returning<T> returning, Continuations continuations) {
        this.borrowing = borrowing;
        this.returning = returning;
        this.continuations = continuations;
    }

    public <R extends @Nullable Object> CompletableFuture<R> call(
            ConnectionPool.Function<? super T, ? extends R, ?> function) {
        CompletableFuture<R> result = new CompletableFuture<>();
        CompletableFuture<Borrow<T>> pending = borrowing.borrow(Borrow::new);
        Thread caller = Thread.currentThread();
        CompletableFuture<?> unused = pending.whenComplete((borrow, failure) -> {
            if (borrow == null) {
                result.completeExceptionally(failure);
            } else if (Thread.currentThread() == caller) { // A connection was ready, but the function may block.
                continuations.withConnection(() -> run(borrow, function, result));
            } else {
                run(borrow, function, result);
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
    private <R extends @Nullable Object> void run(
            Borrow<T> borrow,
            ConnectionPool.Function<? super T, ? extends R, ?> function,
            CompletableFuture<R> result) {
        if (result.isDone()) {
            returning.release(borrow.slot, borrow.ticket);
            return;
        }
        try {
            R value = returning.applyAndRelease(borrow.slot, borrow.ticket, function);
            continuations.afterRelease(() -> result.complete(value));
        } catch (Throwable e) {
            continuations.afterRelease(() -> result.completeExceptionally(e));
        }
    }
}
