package io.cpool.jdbc.internal.dialect.mysql;

import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.dialect.base.Standing;
import io.cpool.jdbc.internal.dialect.base.Standing.Position;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Reads the global transaction ids that a MySQL or MariaDB server has committed or replayed. */
final class Gtids {
    private static final String MYSQL =
            "SELECT @@hostname, @@port, @@global.server_id, @@server_uuid, @@global.gtid_executed, @@global.gtid_mode,"
                    + " @@innodb_read_only LIMIT 1";

    /** Not gtid_current_pos, which a promoted replica's own writes move on. */
    private static final String MARIADB =
            "SELECT @@hostname, @@port, @@global.server_id, @@log_bin, @@gtid_binlog_pos, @@gtid_slave_pos LIMIT 1";

    private Gtids() {}

    static Standing read(Connection raw, boolean primary) throws SQLException {
        boolean mariadb = raw.getMetaData().getDatabaseProductVersion().contains("MariaDB");
        try (Statement statement = raw.createStatement();
                ResultSet row = statement.executeQuery(mariadb ? MARIADB : MYSQL)) {
            row.next();
            String server = row.getString(1) + ":" + row.getString(2) + ":" + row.getString(3);
            return mariadb ? ofMariaDb(server, row, raw, primary) : ofMySql(server, row);
        }
    }

    /** The UUID alone would not do: a server that was made by copying another's files has that one's. */
    private static Standing ofMySql(String server, ResultSet row) throws SQLException {
        if (row.getBoolean(7)) {
            return Standing.unknown("it has innodb_read_only on, and so replays no log of its own");
        } else if (!row.getString(6).equals("ON")) {
            return Standing.unknown("its gtid_mode is not ON. Set that on the primary and on each replica");
        }
        return new Standing(server + ":" + row.getString(4), "MySQL", Executed.parse(row.getString(5)), true, "");
    }

    private static Standing ofMariaDb(String server, ResultSet row, Connection raw, boolean primary)
            throws SQLException {
        String ids = row.getString(primary ? 5 : 6);
        if (primary && !row.getBoolean(4)) {
            return Standing.unknown("it keeps no binary log. Set log_bin on it");
        } else if (!primary
                && ids.isEmpty()
                && Sql.pairs(raw, "SHOW GLOBAL VARIABLES LIKE 'wsrep_on'").containsValue("ON")) {
            return Standing.unknown("it is a node of a Galera cluster");
        }
        return new Standing(server, "MariaDB", Domains.parse(ids), true, "");
    }

    /** MySQL's form, {@code uuid:1-5:7:tag:1-3, uuid:1}: for each source and tag, the ranges from first to last. */
    record Executed(Map<String, NavigableMap<Long, Long>> ranges) implements Position {
        static Executed parse(String text) {
            Map<String, NavigableMap<Long, Long>> ranges = new HashMap<>();
            for (String source : text.split(",", -1)) {
                String[] parts = source.strip().split(":", -1);
                String key = parts[0];
                for (int i = 1; i < parts.length; i++) {
                    if (Character.isDigit(parts[i].charAt(0))) {
                        String[] ends = parts[i].split("-", -1);
                        ranges.computeIfAbsent(key, unused -> new TreeMap<>())
                                .put(Long.valueOf(ends[0]), Long.valueOf(ends[ends.length - 1]));
                    } else {
                        key = parts[0] + ":" + parts[i];
                    }
                }
            }
            return new Executed(ranges);
        }

        @Override
        public boolean includes(Position other) {
            return other instanceof Executed executed
                    && executed.ranges.entrySet().stream()
                            .allMatch(source -> source.getValue().entrySet().stream()
                                    .allMatch(range -> has(source.getKey(), range.getKey(), range.getValue())));
        }

        /** The server joins adjacent ranges, so one range has all of these or some are missing. */
        private boolean has(String source, long first, long last) {
            NavigableMap<Long, Long> own = ranges.get(source);
            Map.Entry<Long, Long> range = own == null ? null : own.floorEntry(first);
            return range != null && range.getValue() >= last;
        }

        /** An id is never used twice, so more of them cannot pass for the ones that are missing. */
        @Override
        public boolean isAheadOf(Position other) {
            return false;
        }

        /** What was written on the replica itself has a source of its own. */
        @Override
        public long amountOf(Position other) {
            return ranges.entrySet().stream()
                    .filter(source ->
                            other instanceof Executed executed && executed.ranges.containsKey(source.getKey()))
                    .flatMap(source -> source.getValue().entrySet().stream())
                    .mapToLong(range -> range.getValue() - range.getKey() + 1)
                    .sum();
        }
    }

    /** MariaDB's form, {@code domain-server-number,...}: the last transaction of each domain. */
    record Domains(Map<String, Last> last) implements Position {
        record Last(String server, long number) {
            boolean isAtOrAfter(Last other) {
                return equals(other) || Long.compareUnsigned(number, other.number) > 0;
            }
        }

        static Domains parse(String text) {
            Map<String, Last> last = new HashMap<>();
            for (String id : text.isBlank() ? new String[0] : text.split(",", -1)) {
                String[] parts = id.strip().split("-", -1);
                last.put(parts[0], new Last(parts[1], Long.parseUnsignedLong(parts[2])));
            }
            return new Domains(last);
        }

        @Override
        public boolean includes(Position other) {
            return other instanceof Domains domains
                    && domains.last.entrySet().stream().allMatch(domain -> {
                        Last own = last.get(domain.getKey());
                        return own != null && own.isAtOrAfter(domain.getValue());
                    });
        }

        @Override
        public boolean isAheadOf(Position other) {
            return other instanceof Domains domains
                    && domains.last.entrySet().stream().anyMatch(domain -> {
                        Last own = last.get(domain.getKey());
                        return own != null && !domain.getValue().isAtOrAfter(own);
                    });
        }

        @Override
        public long amountOf(Position other) {
            return last.values().stream().mapToLong(Last::number).sum();
        }
    }
}
