package io.cpool.samples.compatibility;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cpool.testing.TestServer;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** JPA, Flyway and Liquibase on a PostgreSQL primary with two streaming replicas, which crash. */
class StreamingReplicasTest {
    private static final int READERS = 4;
    private static final int FAILED = -1;
    private static final long SECOND = SECONDS.toNanos(1);

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @Import(Queries.class)
    static class Application {}

    static class Queries {
        @PersistenceContext
        private EntityManager entities;

        @Transactional(readOnly = true)
        public int readPort() {
            return (Integer)
                    entities.createNativeQuery("select inet_server_port()").getSingleResult();
        }

        @Transactional(readOnly = true)
        public void insertReadOnly(long id) {
            insert(id);
        }

        @Transactional
        public void insert(long id) {
            entities.createNativeQuery("insert into note (id) values (" + id + ")")
                    .executeUpdate();
        }
    }

    /** The port is that of the server which answered, or {@link #FAILED}. */
    private record Read(long start, long end, int port) {}

    @Test
    void readsSurviveTheCrashOfOneReplicaAndOfBoth() {
        try (TestServer primary = TestServer.launchPrimary();
                TestServer first = primary.launchReplica();
                TestServer second = primary.launchReplica()) {
            new ApplicationContextRunner()
                    .withUserConfiguration(Application.class)
                    .withPropertyValues(
                            "spring.datasource.type=io.cpool.jdbc.CpoolDataSource",
                            "spring.datasource.url=" + primary.jdbcUrl(),
                            "spring.datasource.username=" + primary.user(),
                            "spring.datasource.password=" + primary.password(),
                            "spring.flyway.locations=classpath:compatibility/flyway",
                            "spring.flyway.baseline-on-migrate=true",
                            "spring.flyway.baseline-version=0",
                            "spring.liquibase.change-log=classpath:compatibility/liquibase.sql",
                            "spring.liquibase.analytics-enabled=false",
                            "cpool.maximum-pool-size=" + READERS,
                            "cpool.pools.data-source.jdbc.replicas=" + first.jdbcUrl() + "," + second.jdbcUrl())
                    .run(context -> {
                        Queries queries = context.getBean(Queries.class);
                        queries.insert(1);
                        crashUnderLoad(queries, first, second);

                        first.kill();
                        second.kill();
                        await().ignoreExceptions().until(() -> queries.readPort() == primary.port());
                        await().untilAsserted(() -> assertThatThrownBy(() -> queries.insertReadOnly(2))
                                .hasStackTraceContaining("read-only transaction"));
                        // This thread gets the same connection again, which must be writable.
                        queries.insert(3);
                        assertThat(context.getBean(JdbcTemplate.class)
                                        .queryForList("select id from note order by id", Long.class))
                                .containsExactly(1L, 3L);
                    });
        }
    }

    private static void crashUnderLoad(Queries queries, TestServer victim, TestServer survivor) throws Exception {
        Queue<Read> reads = new ConcurrentLinkedQueue<>();
        ExecutorService readers = Executors.newFixedThreadPool(READERS);
        long killed;
        long dead;
        long back;
        try {
            for (int i = 0; i < READERS; i++) {
                readers.execute(() -> {
                    while (!readers.isShutdown()) {
                        reads.add(read(queries));
                    }
                });
            }
            for (TestServer replica : List.of(victim, survivor)) {
                await().until(() -> reads.stream().anyMatch(read -> read.port() == replica.port()));
            }
            reads.clear();
            SECONDS.sleep(3);
            killed = System.nanoTime();
            victim.kill();
            dead = System.nanoTime();
            SECONDS.sleep(2);
            victim.start();
            back = System.nanoTime();
            await().atMost(20, SECONDS)
                    .until(() -> reads.stream().anyMatch(read -> read.port() == victim.port() && read.start() > dead));
        } finally {
            readers.shutdown();
            assertThat(readers.awaitTermination(40, SECONDS)).isTrue();
        }

        long before = answered(reads, killed - SECOND);
        long after = answered(reads, killed);
        long usedAgain = reads.stream()
                .filter(read -> read.port() == victim.port() && read.start() > dead)
                .mapToLong(Read::end)
                .min()
                .orElseThrow();
        List<Read> failed = reads.stream().filter(read -> read.port() == FAILED).toList();
        System.out.printf(
                "Replica killed: %d reads/s before, %d in the second after (%.2f), %d in the next; %d failed;"
                        + " used again %d ms after its return%n",
                before,
                after,
                (double) after / before,
                answered(reads, killed + SECOND),
                failed.size(),
                Math.max(0, usedAgain - back) / MILLISECONDS.toNanos(1));

        // At most one for each of the victim's connections. The times are wide, for a machine that is busy.
        assertThat(failed)
                .hasSizeLessThanOrEqualTo(READERS)
                .allMatch(read -> read.end() > killed && read.start() < dead + SECOND);
        assertThat(reads.stream().map(Read::port).distinct()).isSubsetOf(victim.port(), survivor.port(), FAILED);
        assertThat(after).isGreaterThan(before / 5);
        assertThat(usedAgain - back).isLessThan(10 * SECOND);
    }

    private static Read read(Queries queries) {
        long start = System.nanoTime();
        int port;
        try {
            port = queries.readPort();
        } catch (RuntimeException e) {
            port = FAILED;
        }
        return new Read(start, System.nanoTime(), port);
    }

    /** Counts the reads that succeeded in the second from this time. */
    private static long answered(Queue<Read> reads, long from) {
        return reads.stream()
                .filter(read -> read.port() != FAILED && read.end() >= from && read.end() < from + SECOND)
                .count();
    }

    @Test
    void openInViewIsRefused() {
        new WebApplicationContextRunner()
                .withUserConfiguration(Application.class)
                .withPropertyValues(
                        "spring.datasource.type=io.cpool.jdbc.CpoolDataSource",
                        "spring.datasource.url=jdbc:h2:mem:primary",
                        "cpool.pools.data-source.jdbc.replicas=jdbc:h2:mem:replica")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("open-in-view keeps"));
    }
}
