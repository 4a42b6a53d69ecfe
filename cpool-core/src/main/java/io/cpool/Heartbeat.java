package io.cpool;

/** When a pool probes its connections with {@link ConnectionFactory#validate}. */
public enum Heartbeat {
    /** Never. */
    NONE,
    /** On borrow, unless the connection was in use within {@link PoolPolicy#aliveBypassWindow()}. */
    LAZY,
    /** While idle, every {@link PoolPolicy#keepaliveTime()}. */
    INTERVALS,
    /** On borrow and while idle. */
    BOTH
}
