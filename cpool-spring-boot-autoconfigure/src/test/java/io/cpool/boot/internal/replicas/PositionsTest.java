package io.cpool.boot.internal.replicas;

import static io.cpool.boot.internal.replicas.Reads.JDBC;
import static io.cpool.boot.internal.replicas.Reads.awaitReadsOn;
import static io.cpool.boot.internal.replicas.Reads.healthOf;
import static io.cpool.boot.internal.replicas.Reads.isInState;
import static io.cpool.boot.internal.replicas.Reads.jdbc;
import static io.cpool.boot.internal.replicas.Reads.on;
import static io.cpool.boot.internal.replicas.Reads.port;
import static io.cpool.boot.internal.replicas.Reads.sees;
import static io.cpool.boot.internal.replicas.Reads.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.testing.Cluster;
import io.cpool.testing.TestServer.Kind;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.postgresql.PGConnection;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** The writes and the positions that are peculiar to one server. */
@ExtendWith(OutputCaptureExtension.class)
class PositionsTest {

    private interface Write {
        void run(Connection connection, Statement statement, int id) throws Exception;
    }

    private static final List<Write> HIDDEN_WRITES = List.of(
            (connection, statement, id) -> statement.execute("SELECT jot(" + id + ")"),
            (connection, statement, id) -> statement.execute("SELECT * FROM jotting"),
            (connection, statement, id) -> {
                statement.execute("SET synchronous_commit = off");
                statement.execute("INSERT INTO note VALUES (" + id + ")");
            },
            (connection, statement, id) -> {
                connection.setAutoCommit(false);
                statement.execute("INSERT INTO note VALUES (" + id + "); COMMIT");
            },
            (connection, statement, id) -> connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("COPY note (id) FROM STDIN", new StringReader(id + "\n")));

    @Test
    void onPostgreSqlAWriteIsSeenHoweverItWasMade() throws Exception {
        try (Cluster cluster = Cluster.launch(Kind.POSTGRESQL, 1)) {
            cluster.primary()
                    .execute(
                            "CREATE FUNCTION jot(bigint) RETURNS bigint LANGUAGE sql"
                                    + " AS 'INSERT INTO note VALUES ($1) RETURNING id'",
                            "CREATE VIEW jotting AS SELECT jot(1)",
                            "GRANT SELECT ON jotting TO " + Cluster.USER);
            on(cluster).run(context -> {
                for (int id = 0; id < HIDDEN_WRITES.size(); id++) {
                    awaitReadsOn(context, cluster, cluster.replica(1));
                    try (Connection connection =
                                    context.getBean(DataSource.class).getConnection();
                            Statement statement = connection.createStatement()) {
                        cluster.pauseReplay(cluster.replica(1));
                        HIDDEN_WRITES.get(id).run(connection, statement, id);
                        assertThat(sees(context, id)).as("write " + id).isTrue();
                    }
                    cluster.resumeReplay(cluster.replica(1));
                }
            });
        }
    }

    @Test
    void onPostgreSqlWhatIsNeverSentHoldsNoReadBackAndAPromotionIsNamed() throws Exception {
        try (Cluster cluster = Cluster.launch(Kind.POSTGRESQL, 1)) {
            on(cluster).run(context -> {
                // The log now ends just past a page header.
                cluster.primary().execute("SELECT pg_switch_wal()");
                jdbc(context).execute("SELECT 1");
                awaitReadsOn(context, cluster, cluster.replica(1));

                try (Connection open = cluster.primary().connect();
                        Statement statement = open.createStatement()) {
                    open.setAutoCommit(false);
                    statement.execute("INSERT INTO note VALUES (1)");
                    jdbc(context).execute("SELECT 1");
                    awaitReadsOn(context, cluster, cluster.replica(1));
                }

                cluster.primary().killConnections();
                cluster.replica(1).killConnections();
                soon().ignoreExceptions().until(() -> jdbc(context).update("DELETE FROM note") == 0);
                awaitReadsOn(context, cluster, cluster.replica(1));

                cluster.promote(cluster.replica(1));
                soon().until(() -> isInState(context, 1, "detached"));
                assertThat(healthOf(context, 1).get("error")).asString().contains("it was promoted");
                assertThat(port(context, cluster)).isEqualTo(cluster.primary().port());
            });
        }
    }

    @Test
    void aPrimaryWithNoConnectionToSpareGetsTheReadsAndTheLogSaysWhy(CapturedOutput log) throws Exception {
        try (Cluster cluster = Cluster.launch(Kind.POSTGRESQL, 1)) {
            on(cluster).run(context -> {
                try (Connection held = context.getBean(DataSource.class).getConnection()) {
                    cluster.primary().execute("ALTER USER " + Cluster.USER + " CONNECTION LIMIT 1");
                    assertThat(held.isValid(5)).isTrue();
                }
                soon().until(() -> {
                    assertThat(port(context, cluster))
                            .isEqualTo(cluster.primary().port());
                    return log.getAll().contains("'dataSource-position' cannot ask that server for its position");
                });
            });
        }
    }

    @Test
    void withoutGtidsReadsTakeThePrimaryAfterAWriteAndTheLogSaysWhatToSet(CapturedOutput log) throws Exception {
        try (Cluster cluster = Cluster.launchWithoutGtids(1)) {
            on(cluster).withPropertyValues(JDBC + "max-replica-lag=2s").run(context -> {
                awaitReadsOn(context, cluster, cluster.replica(1));
                cluster.pauseReplay(cluster.replica(1));
                long before = System.nanoTime();
                jdbc(context).update("INSERT INTO note VALUES (1, 0)");
                awaitReadsOn(context, cluster, cluster.replica(1));
                assertThat(System.nanoTime() - before).isGreaterThan(2_000_000_000L);
                assertThat(log.getAll()).containsOnlyOnce("its gtid_mode is not ON. Set that");
            });
        }
    }
}
