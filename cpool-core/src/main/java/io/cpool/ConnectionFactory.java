package io.cpool;

import io.cpool.internal.text.Outages;
import org.jspecify.annotations.Nullable;

/**
 * The adapter that tells a pool what it pools. Write {@link #create}, {@link #validate} and {@link #close}.
 *
 * <p>Those three and {@link #abort} run on the pool's own threads, several at once, each under a time limit. They may
 * block and may throw anything. A call that passes its limit is interrupted.
 *
 * @param <T> the type of connection
 */
public interface ConnectionFactory<T> {

    /** Opens a new connection, ready for use. Returning null counts as a failure. */
    T create() throws Exception;

    /** Probes a connection that nobody holds. False, or anything thrown, means that it is dead. */
    boolean validate(T connection) throws Exception;

    /** Closes a connection, which may be dead already. */
    void close(T connection) throws Exception;

    /**
     * Says whether the holder has found the connection dead. It is asked on every return, before {@link #reset}, so it
     * must be local and cheap. True, or anything thrown, retires the connection and makes the others suspect.
     */
    default boolean isBroken(T connection) {
        return false;
    }

    /**
     * Says whether {@link #isBroken} is true of every connection that has died in use. Otherwise the pool probes each
     * busy connection every two seconds, between its borrows. It is asked once.
     */
    default boolean reportsBreakage() {
        return false;
    }

    /**
     * Says, locally, whether the connection holds work that would be lost with it, such as an open transaction. Only
     * {@link SingleConnection} asks. Override {@link #isBroken} too, since such a connection is not probed.
     */
    default boolean hasUnfinishedWork(T connection) {
        return false;
    }

    /**
     * Says, locally, whether data would be lost with this adapter, as with a database in memory. A keyed pool then does not
     * forget the key until it is removed. It is asked after each {@link #create}, and one yes is final.
     */
    default boolean keepsData() {
        return false;
    }

    /**
     * Says in a few words what the holder of a connection is doing with it, such as {@code "running GET"}, or returns null.
     * An exhausted pool groups its holders by this text and shows it in errors and logs, so leave out users' data. It is
     * called on another thread while the holder works, and must neither block nor use the connection.
     */
    default @Nullable String describe(T connection) {
        return null;
    }

    /**
     * Readies a connection for the borrower who is about to get it. It runs on that thread, or on a worker for an
     * asynchronous borrow, and the pool puts no time limit on it. If it throws, the connection is dropped and the borrower
     * gets another; if that one was opened during the borrow, the borrow fails.
     */
    default void beforeBorrow(T connection) throws Exception {}

    /**
     * Undoes what a borrower left behind. It runs on the thread that releases, which may be interrupted, and the pool
     * puts no time limit on it. If it throws, the connection is retired and the others become suspect.
     *
     * @throws NotReusableException to have a healthy connection replaced, with no suspicion on the others
     */
    default void reset(T connection) throws Exception {}

    /**
     * Ends a connection while another thread hangs in a call on it, in place of {@link #close}. It should not wait for
     * that call or for the server: closing the socket is right.
     */
    default void abort(T connection) throws Exception {
        close(connection);
    }

    /**
     * Says whether waiting cannot cure this failure of {@link #create}, as with a wrong password. Then borrowers with
     * no other prospect fail at once, and the pool tries again at most once a second.
     */
    default boolean isPermanent(Throwable createFailure) {
        return false;
    }

    /**
     * Says whether this failure of {@link #create}, which is not permanent, shows a server that is away or starting. The
     * pool then tries again three times a second. Any other may be a refused login, so its pauses grow to 3 s.
     *
     * <p>By default it is one if the network has failed, or if the message speaks of such a server and not of a login.
     */
    default boolean isOutage(Throwable createFailure) {
        return Outages.looksLikeOne(createFailure);
    }

    /**
     * Receives the pool's policy when the pool is built and at each {@link ConnectionPool#reconfigure}, so that the
     * adapter can pass time limits on to its driver. It must not block. What it throws reaches the caller.
     */
    default void configure(PoolPolicy policy) {}
}
