package io.cpool.internal.concurrent;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The future of something that its receiver has to close. A plain future skips the function of a stage that was cancelled
 * or timed out, and so loses the value. Here the caller gets a copy of each stage. When it has ended all of them, this future
 * fails too, unless it already has its value, which the functions then get.
 */
public final class HandOver<E> extends CompletableFuture<E> {
    private final AtomicInteger openStages = new AtomicInteger();

    private <U extends @Nullable Object> CompletableFuture<U> guard(CompletableFuture<U> stage) {
        CompletableFuture<U> copy = stage.copy();
        openStages.incrementAndGet();
        CompletableFuture<?> unused = copy.whenComplete((value, failure) -> {
            if (openStages.decrementAndGet() == 0 && !isDone()) {
                boolean unusedEnded = failure == null ? cancel(false) : completeExceptionally(failure);
            }
        });
        return copy;
    }

    @Override
    public <U> CompletableFuture<U> thenApply(Function<? super E, ? extends U> fn) {
        return guard(super.thenApply(fn));
    }

    @Override
    public <U> CompletableFuture<U> thenApplyAsync(Function<? super E, ? extends U> fn) {
        return guard(super.thenApplyAsync(fn));
    }

    @Override
    public <U> CompletableFuture<U> thenApplyAsync(Function<? super E, ? extends U> fn, Executor executor) {
        return guard(super.thenApplyAsync(fn, executor));
    }

    @Override
    public CompletableFuture<Void> thenAccept(Consumer<? super E> fn) {
        return guard(super.thenAccept(fn));
    }

    @Override
    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super E> fn) {
        return guard(super.thenAcceptAsync(fn));
    }

    @Override
    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super E> fn, Executor executor) {
        return guard(super.thenAcceptAsync(fn, executor));
    }

    @Override
    public <U> CompletableFuture<U> thenCompose(Function<? super E, ? extends CompletionStage<U>> fn) {
        return guard(super.thenCompose(fn));
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(Function<? super E, ? extends CompletionStage<U>> fn) {
        return guard(super.thenComposeAsync(fn));
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(
            Function<? super E, ? extends CompletionStage<U>> fn, Executor executor) {
        return guard(super.thenComposeAsync(fn, executor));
    }

    @Override
    public <U> CompletableFuture<U> handle(BiFunction<? super E, Throwable, ? extends U> fn) {
        return guard(super.handle(fn));
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(BiFunction<? super E, Throwable, ? extends U> fn) {
        return guard(super.handleAsync(fn));
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(BiFunction<? super E, Throwable, ? extends U> fn, Executor executor) {
        return guard(super.handleAsync(fn, executor));
    }

    @Override
    public CompletableFuture<E> whenComplete(BiConsumer<? super E, ? super Throwable> fn) {
        return guard(super.whenComplete(fn));
    }

    @Override
    public CompletableFuture<E> whenCompleteAsync(BiConsumer<? super E, ? super Throwable> fn) {
        return guard(super.whenCompleteAsync(fn));
    }

    @Override
    public CompletableFuture<E> whenCompleteAsync(BiConsumer<? super E, ? super Throwable> fn, Executor executor) {
        return guard(super.whenCompleteAsync(fn, executor));
    }

    /** Runs the action at the end, without counting as a stage that waits for the value. */
    public void onEnd(BiConsumer<? super E, ? super Throwable> action) {
        CompletableFuture<?> unused = super.whenComplete(action);
    }
}
