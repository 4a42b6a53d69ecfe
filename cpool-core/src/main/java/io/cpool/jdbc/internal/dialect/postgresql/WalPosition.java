package io.cpool.jdbc.internal.dialect.postgresql;

import io.cpool.jdbc.internal.dialect.base.Standing;
import io.cpool.jdbc.internal.dialect.base.Standing.Position;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * A place in PostgreSQL's log. Neither of the log's two ends will do alone. A commit with {@code synchronous_commit = off}
 * lies beyond what is flushed. What is inserted may end in a page header or in records that commit nothing, and a replica
 * gets those only with later writes. So the ids of finished transactions decide about the stretch between the two.
 *
 * @param flushed the end of what can be sent. On a replica, of what is replayed
 * @param inserted the end of the log. On a replica, likewise of what is replayed
 * @param xmin every transaction below this has finished
 * @param xmax none from this on has
 */
record WalPosition(long flushed, long inserted, long xmin, long xmax) implements Position {
    /** The primary's functions fail during recovery. A promoted server keeps its last replayed position. */
    private static final String QUERY = """
            SELECT system_identifier, EXTRACT(epoch FROM pg_catalog.pg_postmaster_start_time()),
            pg_catalog.txid_current_snapshot(),
            CASE WHEN pg_catalog.pg_is_in_recovery() THEN pg_catalog.pg_is_wal_replay_paused() END,
            %s, %s FROM pg_catalog.pg_control_system()""";

    private static final String REPLAYED = "pg_catalog.pg_last_wal_replay_lsn()";
    private static final String OF_REPLICA = QUERY.formatted(REPLAYED, REPLAYED);
    private static final String OF_PRIMARY = QUERY.formatted(unlessReplaying("flush"), unlessReplaying("insert"));

    private static String unlessReplaying(String end) {
        return "CASE WHEN pg_catalog.pg_is_in_recovery() THEN %s ELSE pg_catalog.pg_current_wal_%s_lsn() END"
                .formatted(REPLAYED, end);
    }

    static Standing read(Connection raw, boolean primary) throws SQLException {
        try (PreparedStatement statement = raw.prepareStatement(primary ? OF_PRIMARY : OF_REPLICA);
                ResultSet row = statement.executeQuery()) {
            row.next();
            String[] snapshot = row.getString(3).split(":", -1);
            boolean paused = row.getBoolean(4);
            boolean replaying = !row.wasNull();
            var position =
                    new WalPosition(lsn(row, 5), lsn(row, 6), Long.parseLong(snapshot[0]), Long.parseLong(snapshot[1]));
            return new Standing(
                    row.getString(2), row.getString(1), position, replaying, paused ? "its replay is paused" : "");
        }
    }

    private static long lsn(ResultSet row, int column) throws SQLException {
        String text = row.getString(column);
        if (text == null) {
            return 0;
        }
        int slash = text.indexOf('/');
        return (Long.parseLong(text, 0, slash, 16) << 32) | Long.parseLong(text, slash + 1, text.length(), 16);
    }

    @Override
    public boolean includes(Position other) {
        return other instanceof WalPosition wal
                && flushed >= wal.flushed
                && (inserted >= wal.inserted || xmin >= wal.xmax);
    }

    @Override
    public boolean isAheadOf(Position other) {
        return other instanceof WalPosition wal && inserted > wal.inserted;
    }

    @Override
    public long amountOf(Position other) {
        return inserted;
    }
}
