package io.cpool.internal.adapter;

/** What a call into the adapter does. */
public enum CallKind {
    CREATE("create"),
    PROBE("validate"),
    CLOSE("close"),
    ABORT("abort");

    /** The adapter's method, for logs. */
    final String method;

    CallKind(String method) {
        this.method = method;
    }

    /** A connection that is probed is still in the pool, and has its place there. */
    boolean takesPlace() {
        return this != PROBE;
    }
}
