package io.cpool.internal.borrow;

import io.cpool.PoolException;
import io.cpool.PoolListener;
import io.cpool.PoolScheduler;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.Timers;
import io.cpool.internal.observe.LeakWatch;
import io.cpool.internal.queue.Waiter;
import io.cpool.internal.slot.Borrow;
import io.cpool.internal.state.PoolState;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A borrow with no thread parked for it. A timer keeps its deadline, and a worker completes its future. */
public final class AsyncBorrowing<T> {
    private final Clock clock;
    private final PoolScheduler timer;
    private final PoolState state;
    private final Borrowing<T> borrowing;
    private final Queueing<T> queueing;
    private final Returning<T> returning;
    private final BorrowObserver observer;
    private final Preparation<T> preparation;
    private final Continuations continuations;

    public AsyncBorrowing(
            Clock clock,
            PoolScheduler timer,
            PoolState state,
            Borrowing<T> borrowing,
            Queueing<T> queueing,
            Returning<T> returning,
            BorrowObserver observer,
            Preparation<T> preparation,
            Continuations continuations) {
        this.clock = clock;
        this.timer = timer;
        this.state = state;
        this.borrowing = borrowing;
        this.queueing = queueing;
        this.returning = returning;
        this.observer = observer;
        this.preparation = preparation;
        this.continuations = continuations;
    }

    /** The borrow is wrapped here and not in a later stage, so that cancelling the caller's future leaves the queue. */
    public <E> CompletableFuture<E> borrow(Borrowing.Wrapper<T, E> wrapper) {
        long now = clock.now();
        // A preparation may block, so it is left to the worker that serves a waiter.
        Borrow<T> ready = preparation.isNeeded() ? null : borrowing.search(Thread.currentThread(), now);
        return ready != null
                ? CompletableFuture.completedFuture(wrapper.wrap(ready.slot, ready.ticket))
                : new AsyncWaiter<>(now, now, wrapper, observer.newWatch(), new CompletableFuture<>()).start();
    }

    private final class AsyncWaiter<E> extends Waiter<T> {
        private final Borrowing.Wrapper<T, E> wrapper;
        private final long askedAt;
        private final @Nullable LeakWatch watch;
        private final PoolListener.@Nullable Wait wait = observer.waitBegins();
        private final CompletableFuture<E> result;
        private final AtomicBoolean delivering = new AtomicBoolean();
        private volatile @Nullable Future<?> reminder;

        AsyncWaiter(
                long now,
                long askedAt,
                Borrowing.Wrapper<T, E> wrapper,
                @Nullable LeakWatch watch,
                CompletableFuture<E> result) {
            super(clock, Mode.ASYNC, now, askedAt + state.limits().connectionTimeout);
            this.askedAt = askedAt;
            this.wrapper = wrapper;
            this.watch = watch;
            this.result = result;
        }

        CompletableFuture<E> start() {
            queueing.join(this);
            keepTime();
            // The caller may end the future itself, with cancel or orTimeout.
            CompletableFuture<?> unused = result.whenComplete((entry, failure) -> {
                if (!isSettled()) {
                    queueing.leave(this, failure instanceof TimeoutException);
                }
                if (borrow != null && !delivering.get()) {
                    continuations.atOnce(
                            this::deliver); // Its turn in the lane may be far off, and it has a connection.
                }
            });
            return result;
        }

        private void keepTime() {
            Duration left = Duration.ofNanos(Math.max(0, deadline() - clock.now()));
            reminder = timer.schedule(() -> queueing.timeOut(this), left);
            if (isSettled()) { // Race: it was served before there was a timer to cancel.
                Timers.cancel(reminder);
            }
        }

        @Override
        public void run() {
            Timers.cancel(reminder);
            if (borrow != null) {
                continuations.withConnection(this::deliver);
            } else {
                continuations.afterRefusal(this::deliver);
            }
        }

        private void deliver() {
            if (delivering.getAndSet(true)) {
                return;
            }
            if (borrow == null && result.isDone()) {
                if (wait != null) {
                    wait.end(Objects.requireNonNull(refusal()).toException(clock.now() - since()));
                }
                return;
            }
            try {
                Borrow<T> served = borrowing.outcomeOf(this, watch, wait);
                if (preparation.isNeeded() && !preparation.prepare(served, askedAt, clock.now())) {
                    CompletableFuture<E> unused =
                            new AsyncWaiter<>(clock.now(), askedAt, wrapper, observer.newWatch(), result).start();
                } else if (!result.complete(wrapper.wrap(served.slot, served.ticket))) {
                    returning.release(served.slot, served.ticket); // Race: the caller gave up during the hand-off.
                }
            } catch (PoolException e) {
                result.completeExceptionally(e);
            }
        }
    }
}
