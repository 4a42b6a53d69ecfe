package io.cpool.jdbc.internal.dialect.base;

import org.jspecify.annotations.Nullable;

/**
 * How far one server has come in replication.
 *
 * @param server tells this server from others behind the same URL
 * @param lineage is equal for servers whose positions can be compared
 * @param position what a primary has committed, or a replica has replayed. Null if the server does not tell
 * @param follows false if the server is known to replay nothing
 * @param remark for the operator: why there is no position and what to set, or why replay stands still. It may be empty
 */
public record Standing(
        String server, String lineage, @Nullable Position position, boolean follows, String remark) {

    /** A set of committed transactions. The other position always has the same lineage. */
    public interface Position {
        boolean includes(Position other);

        /** Says whether this goes beyond the other, where that shows that the two histories have parted. */
        boolean isAheadOf(Position other);

        /** Measures how much this holds, for ranking replicas. It counts only the sources that the other has. */
        long amountOf(Position other);
    }

    public static Standing unknown(String why) {
        return new Standing("", "", null, true, why);
    }
}
