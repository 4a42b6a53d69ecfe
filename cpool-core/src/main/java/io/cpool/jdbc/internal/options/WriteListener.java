package io.cpool.jdbc.internal.options;

/** Hears from a primary's connections when something may have been committed. Any thread may call it. */
public interface WriteListener {

    /** A connection has been opened to this server. */
    void connected(String server);

    /** Comes before the borrower learns of it. {@code answered} says that the server has just been heard from. */
    void mayHaveCommitted(boolean answered);

    /** Counts the borrowers who hold one of the driver's own objects, and so can commit unseen at any time. */
    void countUnseen(int change);
}
