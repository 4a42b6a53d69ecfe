package io.cpool.boot.internal.replicas;

import static io.cpool.boot.internal.replicas.Reads.JDBC;
import static io.cpool.boot.internal.replicas.Reads.awaitReadsOn;
import static io.cpool.boot.internal.replicas.Reads.counted;
import static io.cpool.boot.internal.replicas.Reads.healthOf;
import static io.cpool.boot.internal.replicas.Reads.isInState;
import static io.cpool.boot.internal.replicas.Reads.jdbc;
import static io.cpool.boot.internal.replicas.Reads.on;
import static io.cpool.boot.internal.replicas.Reads.port;
import static io.cpool.boot.internal.replicas.Reads.sees;
import static io.cpool.boot.internal.replicas.Reads.soon;
import static io.cpool.boot.internal.replicas.Reads.transaction;
import static io.cpool.boot.testing.JdbcFixtures.health;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.boot.internal.registry.PoolRegistry;
import io.cpool.testing.Cluster;
import io.cpool.testing.FaultProxy;
import io.cpool.testing.TestServer;
import io.cpool.testing.TestServer.Kind;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A primary and two replicas of each server, used by a login with no privilege beyond its table. */
@ParameterizedClass
@EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@ExtendWith(OutputCaptureExtension.class)
class ReplicationTest {
    private static final long SEED = Long.getLong("cpool.test.seed", 22_051);
    private static final AtomicLong IDS = new AtomicLong();

    /** A read that is stuck would wait this long, which no test does. */
    private static final String PATIENT = "cpool.connection-timeout=5m";

    private static Cluster cluster;
    private static TestServer primary;
    private static TestServer first;
    private static TestServer second;

    @Parameter
    Kind kind;

    @BeforeParameterizedClassInvocation
    static void launch(Kind kind) throws Exception {
        cluster = Cluster.launch(kind, 2);
        primary = cluster.primary();
        first = cluster.replica(1);
        second = cluster.replica(2);
    }

    @AfterParameterizedClassInvocation
    static void close() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private static long write(ApplicationContext context) {
        long id = IDS.incrementAndGet();
        transaction(context, false)
                .executeWithoutResult(status -> jdbc(context).update("INSERT INTO note VALUES (?, 0)", id));
        return id;
    }

    private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }

    @Test
    void aReadSeesTheWriteJustBeforeItAlsoOnAReplica() {
        on(cluster).run(context -> {
            awaitReadsOn(context, cluster, first, second);
            long before = counted(context, "waited");
            for (int i = 0; i < 300; i++) {
                assertThat(sees(context, write(context))).isTrue();
            }
            soon().until(() -> sees(context, write(context)) && counted(context, "waited") > before);
        });
    }

    @Test
    void onAReadOnlyConnectionEachStatementOutsideATransactionIsAReadOfItsOwn() {
        on(cluster).withPropertyValues(JDBC + "replicas=" + first.jdbcUrl()).run(context -> {
            awaitReadsOn(context, cluster, first);
            try (Connection kept = context.getBean(DataSource.class).getConnection()) {
                kept.setReadOnly(true);
                var jdbc = new JdbcTemplate(new SingleConnectionDataSource(kept, true));
                assertThat(jdbc.queryForObject("SELECT " + cluster.portSql(), Integer.class))
                        .isEqualTo(first.port());
                cluster.pauseReplay(first);
                assertThat(jdbc.queryForList("SELECT n FROM note WHERE id = " + write(context)))
                        .hasSize(1);
            } finally {
                cluster.resumeReplay(first);
            }
        });
    }

    @Test
    void neitherReadsWithoutWritesNorWritesAddARoundTrip() {
        try (FaultProxy toPrimary = primary.proxy();
                FaultProxy toReplica = first.proxy()) {
            on(cluster)
                    .withPropertyValues(
                            "spring.datasource.url=" + primary.jdbcUrl(toPrimary.port()),
                            JDBC + "replicas=" + first.jdbcUrl(toReplica.port()))
                    .run(context -> {
                        sees(context, write(context));
                        awaitReadsOn(context, cluster, first);
                        // The servers are also asked at intervals, and the oldest pgjdbc writes BEGIN apart. So the
                        // cheapest of many is what one costs: the statement and the commit.
                        for (Runnable work : List.<Runnable>of(() -> sees(context, 0), () -> write(context))) {
                            soon().until(() -> {
                                long before = toPrimary.requests() + toReplica.requests();
                                work.run();
                                return toPrimary.requests() + toReplica.requests() - before == 2;
                            });
                        }
                    });
        }
    }

    @Test
    void aPausedReplicaIsSkippedUntilItCatchesUp(CapturedOutput log) {
        on(cluster).withPropertyValues(JDBC + "max-replica-lag=1s").run(context -> {
            awaitReadsOn(context, cluster, first, second);
            cluster.pauseReplay(first);
            try {
                long others = IDS.incrementAndGet();
                primary.execute("INSERT INTO note VALUES (%d, 0)".formatted(others));
                long limit = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
                soon().until(() -> {
                    boolean due = System.nanoTime() - limit > 0;
                    assertThat(sees(context, others) || !due).isTrue();
                    return isInState(context, 1, "behind");
                });
                assertThat(healthOf(context, 1)).containsEntry("status", "DOWN").containsEntry("replication", "BEHIND");
                assertThat(healthOf(context, 1).get("error"))
                        .asString()
                        .contains(kind == Kind.POSTGRESQL ? "its replay is paused" : "max-replica-lag");
                assertThat(health(context).get("cpool").getStatus()).isEqualTo(Status.UP);
                for (int i = 0; i < 20; i++) {
                    assertThat(port(context, cluster)).isNotEqualTo(first.port());
                }
            } finally {
                cluster.resumeReplay(first);
            }
            awaitReadsOn(context, cluster, first);
            assertThat(log.getAll()).containsOnlyOnce("Reads skip pool 'dataSource-replica-1': it is further behind");
            soon().until(() -> log.getAll().contains("Reads use pool 'dataSource-replica-1' again"));
        });
    }

    @Test
    void anIdlePrimaryIsNoLag() {
        on(cluster).withPropertyValues(JDBC + "max-replica-lag=200ms").run(context -> {
            write(context);
            long written = System.nanoTime();
            soon().until(() -> System.nanoTime() - written > TimeUnit.MILLISECONDS.toNanos(600));
            awaitReadsOn(context, cluster, first, second);
        });
    }

    @Test
    void aReadThatQueuesAtAFrozenReplicaMoves() {
        on(cluster)
                .withPropertyValues(PATIENT, "cpool.maximum-pool-size=1", JDBC + "replicas=" + first.jdbcUrl())
                .run(context -> {
                    awaitReadsOn(context, cluster, first);
                    var pool = context.getBean(PoolRegistry.class)
                            .find("dataSource-replica-1")
                            .plain();
                    try (var unusedStuck = pool.borrow()) {
                        first.freeze();
                        assertThat(inBackground(() -> port(context, cluster)))
                                .succeedsWithin(Duration.ofSeconds(10))
                                .isEqualTo(primary.port());
                    } finally {
                        first.thaw();
                    }
                    awaitReadsOn(context, cluster, first);
                });
    }

    @Test
    void whileThePrimaryIsFrozenReadsTakeTheReplicaThatHasReplayedMost() {
        on(cluster).withPropertyValues(PATIENT).run(context -> {
            awaitReadsOn(context, cluster, first, second);
            cluster.pauseReplay(first);
            try {
                long id = write(context);
                long notes = cluster.notesOn(primary);
                soon().until(() -> cluster.notesOn(second) == notes);
                jdbc(context).update("DELETE FROM note WHERE id < 0"); // A write whose position nobody will learn.
                primary.freeze();
                for (int i = 0; i < 4; i++) {
                    assertThat(inBackground(() -> sees(context, id)))
                            .succeedsWithin(Duration.ofSeconds(10))
                            .isEqualTo(true);
                }
            } finally {
                primary.thaw();
                cluster.resumeReplay(first);
            }
            assertThat(sees(context, write(context))).isTrue();
        });
    }

    @Test
    void readsArePromptIfThePrimaryIsSilentOrDeadFromTheStart() {
        try (FaultProxy gone = primary.proxy()) {
            for (String fetch : new String[] {"eager", "lazy"}) {
                if (fetch.equals("eager")) {
                    gone.swallow();
                } else {
                    gone.refuse();
                }
                on(cluster)
                        .withPropertyValues(
                                PATIENT,
                                "cpool.validation-timeout=100ms",
                                "spring.datasource.connection-fetch=" + fetch,
                                "spring.datasource.url=" + primary.jdbcUrl(gone.port()))
                        .run(context -> {
                            assertThat(inBackground(() -> {
                                        for (int i = 0; i < 30; i++) {
                                            port(context, cluster);
                                        }
                                        return counted(context, "primary_down");
                                    }))
                                    .succeedsWithin(Duration.ofSeconds(10))
                                    .isEqualTo(30L);
                            gone.resetFlows();
                        });
            }
        }
    }

    @Test
    void withAnyTheSeededTrafficMissesWrites() {
        on(cluster).withPropertyValues(JDBC + "replica-reads=any").run(context -> {
            try (var traffic = new Traffic(context, cluster, IDS.getAndAdd(100) + 1, SEED)) {
                pauseReplay(traffic);
                assertThat(traffic.stale).isNotEmpty();
            }
        });
    }

    private static void pauseReplay(Traffic traffic) throws Exception {
        traffic.awaitReadsOn(first);
        cluster.pauseReplay(first);
        try {
            traffic.awaitReadsOn(second);
        } finally {
            cluster.resumeReplay(first);
        }
        traffic.awaitReadsOn(first);
    }

    /** It comes last, since it leaves the servers unusable. */
    @Test
    @Order(Integer.MAX_VALUE)
    void noReadMissesAWriteThroughAPauseAFreezeAKillAndAPromotion() {
        int size = 3;
        on(cluster)
                .withPropertyValues(PATIENT, "cpool.maximum-pool-size=" + size, JDBC + "max-replica-lag=1s")
                .run(context -> {
                    try (var traffic = new Traffic(context, cluster, IDS.getAndAdd(100) + 1, SEED)) {
                        pauseReplay(traffic);

                        second.freeze();
                        try {
                            soon().until(() -> isInState(context, 2, "silent"));
                            traffic.awaitReadsOn(first);
                        } finally {
                            second.thaw();
                        }
                        traffic.awaitReadsOn(second);
                        assertThat(traffic.failures).isEmpty();

                        first.kill();
                        traffic.awaitReadsOn(second);
                        first.start();
                        traffic.awaitReadsOn(first);

                        cluster.promote(second);
                        second.execute("UPDATE note SET n = -1");
                        soon().until(() -> healthOf(context, 2).get("status").equals("DOWN"));
                        traffic.awaitReadsOn(first);

                        // A write that the primary had not sent would be beyond the promise.
                        traffic.stopWrites();
                        write(context);
                        traffic.awaitReadsOn(first);
                        primary.kill();
                        soon().until(() -> counted(context, "primary_down") > 150);

                        assertThat(traffic.stale).isEmpty();
                        assertThat(traffic.failures).hasSizeLessThanOrEqualTo(2 * size);
                    }
                });
    }
}
