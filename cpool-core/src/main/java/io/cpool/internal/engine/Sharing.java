package io.cpool.internal.engine;

import io.cpool.internal.observe.Diagnosis;
import org.jspecify.annotations.Nullable;

/** What a pool needs to know when it is one key among others, under one total. The pool asks under its lock. */
public interface Sharing {
    /** For a pool that stands alone. */
    Sharing NONE = new Sharing() {};

    /** Runs the engine's reconciling, with the key's own steps around it. */
    default void aroundReconcile(Runnable engineStep) {
        engineStep.run();
    }

    default boolean isShared() {
        return false;
    }

    /** Returns how many of these connections may be opened now. Room is made for the rest, if borrowers wait for them. */
    default int placesFor(int connections, long now) {
        return connections;
    }

    /** Asks for a place on behalf of a borrower who has left. The request stands until a connect starts. */
    default void requestOne(long now) {}

    default boolean isOneRequested() {
        return false;
    }

    /** Says what keeps the key from its adapter, if anything does. */
    default @Nullable String whyNoAdapter() {
        return null;
    }

    /** Says which keys hold the places, if borrowers of this key wait for one. */
    default @Nullable String whyNoPlace(long now) {
        return null;
    }

    /** Returns the diagnosis of all keys' holders. */
    default @Nullable Diagnosis diagnosis() {
        return null;
    }

    /** Whether some key waits for a connection to become idle. */
    default boolean wantsReturns() {
        return false;
    }

    /** Whether this key may have to give up the next connection that comes back. */
    default boolean isContended() {
        return false;
    }

    /** Whether a free connection must be closed for another key, although a borrower waits for it. Ask once for each. */
    default boolean mustYield(long openedAt, long waitingSince, long now) {
        return false;
    }
}
