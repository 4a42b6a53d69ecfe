package io.cpool;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One connection in a {@link ConnectionPool#snapshot()}.
 *
 * @param id the number that the pool gave it, as logs and errors show it
 * @param state what it is doing
 * @param age time since it was opened, or since opening began
 * @param uses how often it was borrowed
 * @param holder who has it, while it is {@link State#BORROWED}
 */
public record ConnectionInfo(
        long id,
        State state,
        Duration age,
        long uses,
        @Nullable Holder holder) {

    /** What a connection is doing. */
    public enum State {
        OPENING,
        IDLE,
        PROBING,
        BORROWED,
        CLOSING
    }

    /**
     * The thread that borrowed a connection.
     *
     * @param thread its name, or {@code #} and its id if it has none
     * @param threadState its state now
     * @param held time since the borrow
     * @param stack what it is doing now
     * @param borrowedAt the stack that borrowed; empty unless {@link PoolPolicy#leakTimeout()} is on
     */
    public record Holder(
            String thread,
            Thread.State threadState,
            Duration held,
            List<StackTraceElement> stack,
            List<StackTraceElement> borrowedAt) {}

    // A record's own three methods would leave one of our classes in a cache of the JDK, and so keep its loader alive.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ConnectionInfo info && parts().equals(info.parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    @Override
    public String toString() {
        return "ConnectionInfo[id=%s, state=%s, age=%s, uses=%s, holder=%s]".formatted(parts().toArray());
    }

    private List<@Nullable Object> parts() {
        return Arrays.asList(id, state, age, uses, holder);
    }
}
