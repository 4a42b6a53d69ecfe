package io.cpool.internal.failover;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Decides what a refused write means. After a failover, new connections reach the new primary, so all are replaced. On
 * a replica that does not help, so it is not repeated until some connection has shown that writes can succeed.
 */
public final class Failovers {
    /** Where a name leads to a primary and a replica in turn, each refusal would otherwise replace the good ones too. */
    private static final long BETWEEN_ROTATIONS = TimeUnit.SECONDS.toNanos(1);

    private static final long BETWEEN_TRIALS = TimeUnit.SECONDS.toNanos(5);

    public enum Remedy {
        NONE,
        REPLACE_THIS,
        REPLACE_ALL
    }

    /**
     * The server that was taken for the primary when a connection began to open. A failover demotes it, which outdates all
     * those connections at once. A timestamp would not do: a failover and a connect can read the same time.
     */
    public static final class Primary {
        private volatile boolean demoted;

        private Primary() {}

        public boolean isDemoted() {
            return demoted;
        }
    }

    private final LongSupplier clock;

    private volatile boolean writesCanSucceed = true;

    // Guarded by this.
    private Primary primary = new Primary();
    private long rotatedAt;
    private long connectedAt;

    public Failovers(LongSupplier clock) {
        this.clock = clock;
        rotatedAt = clock.getAsLong() - BETWEEN_ROTATIONS;
    }

    /** Notes a connect, which is a trial whatever it was made for. */
    public synchronized Primary connecting() {
        connectedAt = clock.getAsLong();
        return primary;
    }

    public boolean needsEvidence() {
        return !writesCanSucceed;
    }

    public synchronized void provedWritable(Primary reached) {
        if (!reached.demoted) {
            writesCanSucceed = true;
        }
    }

    public synchronized Remedy refusedWrite(Primary reached) {
        long now = clock.getAsLong();
        if (reached.demoted) {
            return Remedy.NONE; // It is outdated already.
        } else if (!writesCanSucceed) {
            // A pool with spare connections does not connect to replace one, so this goes on until it does.
            return now - connectedAt >= BETWEEN_TRIALS ? Remedy.REPLACE_THIS : Remedy.NONE;
        } else if (now - rotatedAt < BETWEEN_ROTATIONS) {
            return Remedy.REPLACE_THIS;
        }
        reached.demoted = true;
        primary = new Primary();
        writesCanSucceed = false;
        rotatedAt = now;
        connectedAt = now;
        return Remedy.REPLACE_ALL;
    }
}
