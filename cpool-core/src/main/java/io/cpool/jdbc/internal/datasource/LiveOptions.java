package io.cpool.jdbc.internal.datasource;

import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A DataSource's JDBC options, which reach a running pool whole or not at all. The DataSource's lock guards them. */
public final class LiveOptions<T> {
    private final UnaryOperator<T> copy;
    private final BiPredicate<T, T> same;
    private T current;
    private @Nullable Consumer<T> follower;
    private boolean inBatch;

    public LiveOptions(T first, UnaryOperator<T> copy, BiPredicate<T, T> same) {
        this.copy = copy;
        this.same = same;
        current = first;
    }

    public T get() {
        return current;
    }

    /** Gives each later change to the follower, which refuses it by throwing. */
    public void onChange(Consumer<T> follower) {
        this.follower = follower;
    }

    public void change(Consumer<T> change) {
        batch(() -> change.accept(current));
    }

    public void batch(Runnable changes) {
        if (inBatch) {
            changes.run();
            return;
        }
        T before = current;
        current = copy.apply(before);
        inBatch = true;
        try {
            changes.run();
            if (follower != null && !same.test(current, before)) {
                follower.accept(current);
            }
        } catch (RuntimeException | Error e) {
            current = before;
            throw e;
        } finally {
            inBatch = false;
        }
    }
}
