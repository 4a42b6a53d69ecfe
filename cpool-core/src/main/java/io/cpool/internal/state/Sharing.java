package io.cpool.internal.state;

/** What a pool needs to know when it is one key among others, under one total. Needs the pool's lock. */
public interface Sharing {
    /** For a pool that stands alone. */
    Sharing NONE = new Sharing() {};

    default boolean isShared() {
        return false;
    }

    /** Returns how many of these connections may be opened now. Room is made for the rest, if borrowers wait for them. */
    default int placesFor(int connections) {
        return connections;
    }

    /** Asks for a place on behalf of a borrower who has left. The request stands until a connect starts. */
    default void requestOne(long now) {}

    default boolean isOneRequested() {
        return false;
    }

    /** Whether borrowers of this key wait for a place under the total. */
    default boolean lacksPlace() {
        return false;
    }

    /** Whether some key waits for the next connection that any key returns. */
    default boolean isContended() {
        return false;
    }

    /** Whether a free connection must be closed for another key, whose waiter came before this time. Ask once for each. */
    default boolean mustYield(long waitingSince) {
        return false;
    }
}
