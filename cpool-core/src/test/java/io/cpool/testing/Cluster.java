package io.cpool.testing;

import static org.awaitility.Awaitility.await;

import io.cpool.testing.TestServer.Kind;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A primary and its replicas, with real asynchronous replication. It has a table {@code note (id, n)}, and a user who may
 * do nothing but read and change its rows.
 */
public final class Cluster implements AutoCloseable {
    public static final String USER = "shop";
    public static final String PASSWORD = TestServer.PASSWORD;

    private final Kind kind;
    private final boolean positions;
    private final TestServer primary;
    private final List<TestServer> replicas = new ArrayList<>();

    private Cluster(Kind kind, int count, boolean positions) throws SQLException {
        this.kind = kind;
        this.positions = positions;
        String options = kind == Kind.POSTGRESQL
                ? "-c wal_keep_size=256MB"
                : kind == Kind.MARIADB
                        ? "--log-bin=binlog"
                        : "--performance-schema=OFF --enforce-gtid-consistency=ON --gtid-mode="
                                + (positions ? "ON" : "OFF");
        primary = TestServer.launchInstalled(kind, 0, options);
        String replicaOptions =
                kind == Kind.POSTGRESQL ? "" : options + " --read-only --relay-log=relay --relay-log-recovery";
        for (int i = 0; i < count; i++) {
            replicas.add(TestServer.launchInstalled(kind, primary.port(), replicaOptions));
            follow(replicas.get(i));
        }
        primary.execute(
                "CREATE TABLE note (id bigint PRIMARY KEY, n bigint)",
                "CREATE USER %s %s '%s'"
                        .formatted(USER, kind == Kind.POSTGRESQL ? "PASSWORD" : "IDENTIFIED BY", PASSWORD),
                "GRANT SELECT, INSERT, UPDATE, DELETE ON note TO " + USER);
        for (TestServer replica : replicas) {
            await().ignoreExceptions()
                    .pollInterval(Duration.ofMillis(20))
                    .atMost(Duration.ofSeconds(30))
                    .until(() -> notesOn(replica) == 0);
        }
    }

    public static Cluster launch(Kind kind, int replicas) throws SQLException {
        return new Cluster(kind, replicas, true);
    }

    /** Starts MySQL servers that replicate by file and offset, as before global transaction ids. */
    public static Cluster launchWithoutGtids(int replicas) throws SQLException {
        return new Cluster(Kind.MYSQL, replicas, false);
    }

    private void follow(TestServer replica) throws SQLException {
        if (kind == Kind.MARIADB) {
            replica.execute(
                    ("CHANGE MASTER TO MASTER_HOST='%s', MASTER_PORT=%d, MASTER_USER='%s', MASTER_PASSWORD='%s',"
                                    + " MASTER_USE_GTID=slave_pos, MASTER_CONNECT_RETRY=1")
                            .formatted(TestServer.HOST, primary.port(), TestServer.USER, PASSWORD));
        } else if (kind == Kind.MYSQL) {
            // The password may have at most 32 characters, so replication has a user of its own.
            primary.execute(
                    "CREATE USER IF NOT EXISTS follower IDENTIFIED BY 'follower'",
                    "GRANT REPLICATION SLAVE ON *.* TO follower");
            replica.execute(("CHANGE REPLICATION SOURCE TO SOURCE_HOST='%s', SOURCE_PORT=%d, SOURCE_USER='follower',"
                            + " SOURCE_PASSWORD='follower', GET_SOURCE_PUBLIC_KEY=1, SOURCE_CONNECT_RETRY=1,"
                            + " SOURCE_AUTO_POSITION=%d")
                    .formatted(TestServer.HOST, primary.port(), positions ? 1 : 0));
        }
        if (kind != Kind.POSTGRESQL) {
            replica.execute("START REPLICA");
        }
    }

    public TestServer primary() {
        return primary;
    }

    /** Counts from 1, as the pools' names do. */
    public TestServer replica(int number) {
        return replicas.get(number - 1);
    }

    public String replicaUrls() {
        return replicas.stream().map(TestServer::jdbcUrl).collect(Collectors.joining(","));
    }

    /** Returns an expression for the port of the server that runs it. */
    public String portSql() {
        return kind == Kind.POSTGRESQL ? "inet_server_port()" : "@@port";
    }

    /** Counts the rows that a server shows to the user. */
    public long notesOn(TestServer server) throws SQLException {
        try (Connection connection = DriverManager.getConnection(server.jdbcUrl(), USER, PASSWORD);
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT count(*) FROM note")) {
            row.next();
            return row.getLong(1);
        }
    }

    /** The replica goes on receiving, but replays nothing. */
    public void pauseReplay(TestServer replica) throws SQLException {
        replica.execute(kind == Kind.POSTGRESQL ? "SELECT pg_wal_replay_pause()" : "STOP REPLICA SQL_THREAD");
    }

    public void resumeReplay(TestServer replica) throws SQLException {
        replica.execute(kind == Kind.POSTGRESQL ? "SELECT pg_wal_replay_resume()" : "START REPLICA");
    }

    public void promote(TestServer replica) throws SQLException {
        if (kind == Kind.POSTGRESQL) {
            replica.execute("SELECT pg_promote()");
        } else {
            replica.execute("STOP REPLICA", "RESET REPLICA ALL", "SET GLOBAL read_only = OFF");
        }
    }

    @Override
    public void close() {
        replicas.forEach(TestServer::close);
        primary.close();
    }
}
