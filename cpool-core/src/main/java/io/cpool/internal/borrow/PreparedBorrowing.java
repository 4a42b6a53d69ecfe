package io.cpool.internal.borrow;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.slot.Borrow;
import org.jspecify.annotations.Nullable;

/** Borrowing from an adapter that has {@code beforeBorrow}: it goes on until a connection passes that. */
public final class PreparedBorrowing<T> {
    private final Clock clock;
    private final Borrowing<T> borrowing;
    private final Preparation<T> preparation;

    public PreparedBorrowing(Clock clock, Borrowing<T> borrowing, Preparation<T> preparation) {
        this.clock = clock;
        this.borrowing = borrowing;
        this.preparation = preparation;
    }

    public <E> E borrow(long timeout, Borrowing.Wrapper<T, E> wrapper) {
        long since = clock.now();
        for (long left = timeout; ; left = Math.max(0, since + timeout - clock.now())) {
            Borrow<T> borrow = borrowing.borrow(left, Borrow::new);
            if (preparation.prepare(borrow, since, clock.now())) {
                return wrapper.wrap(borrow.slot, borrow.ticket);
            }
        }
    }

    public @Nullable Borrow<T> tryBorrow() {
        long since = clock.now();
        Borrow<T> borrow = borrowing.tryBorrow();
        while (borrow != null && !preparation.prepare(borrow, since, clock.now())) {
            borrow = borrowing.tryBorrow();
        }
        return borrow;
    }
}
