package io.cpool.drills;

import static io.cpool.PoolException.Reason.UNAVAILABLE;
import static io.cpool.drills.Rig.PATIENCE;
import static io.cpool.drills.Rig.elapse;
import static io.cpool.drills.Rig.policy;
import static io.cpool.drills.Rig.time;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.testing.JedisFactory;
import io.cpool.testing.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.exceptions.JedisException;

/**
 * The outage drills, shortened, on real servers. Each time margin is wide, yet below what the pool would take if it
 * sat out a time limit. {@link Rig#close()} checks deadlines and ownership after each.
 */
class OutageDrillsTest {

    @TestFactory
    List<DynamicTest> aRestartCostsNoRequest() {
        return onEachClient(client -> {
            try (TestServer server = TestServer.launch(client.kind);
                    Rig rig = new Rig(client, server, policy().connectionTimeout(PATIENCE))) {
                for (Rig.Task fault : List.<Rig.Task>of(server::restart, server::killConnections)) {
                    rig.fill();
                    fault.run();
                    rig.idle();
                    int before = rig.ledger.creates.get();
                    rig.request();
                    assertThat(rig.ledger.creates.get() - before)
                            .as("reconnects")
                            .isEqualTo(1);
                }

                server.stop();
                rig.idle();
                CompletableFuture<PoolEntry<Object>> waiter = rig.pool.borrowAsync();
                await().atMost(PATIENCE).until(() -> rig.pool.stats().createFailures() > 0);
                server.start();
                rig.use(waiter.get());
            }
        });
    }

    /** The borrower drops nothing. The ready adapter has isBroken, and JedisFactory only the three methods. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aConnectionThatIsKilledUnderSteadyTrafficStopsBeingLent(boolean ready) throws Exception {
        try (TestServer server = TestServer.launch(Client.REDIS.kind);
                Rig rig = ready
                        ? new Rig(Client.REDIS, server, policy())
                        : new Rig(
                                Client.REDIS,
                                server,
                                policy(),
                                port -> new Ledger(new JedisFactory(port, server.password())))) {
            AtomicInteger failures = new AtomicInteger();
            AtomicInteger inARow = new AtomicInteger();
            rig.load(1, ofMillis(100), () -> {
                try {
                    rig.request();
                    inARow.incrementAndGet();
                } catch (JedisException e) {
                    failures.incrementAndGet();
                    inARow.set(0);
                }
            });
            await().until(() -> inARow.get() > 0);
            server.killConnections();
            await().atMost(ofSeconds(8)).until(() -> rig.pool.stats().created() == 2 && inARow.get() > 2);
            rig.stop();
            assertThat(failures.get()).isLessThanOrEqualTo(ready ? 1 : 29);
        }
    }

    @TestFactory
    Stream<DynamicTest> theFirstBorrowSurvivesSilentlyDroppedFlows() {
        return Stream.of(1, 10, 100)
                .flatMap(size -> onEachClient(", pool of " + size, client -> {
                            try (Rig rig = new Rig(client, policy().maximumPoolSize(size))) {
                                rig.fill();
                                rig.proxy.dropFlows();
                                rig.idle();
                                assertThat(time(rig::request)).isLessThan(ofSeconds(4));
                            }
                        })
                        .stream());
    }

    @TestFactory
    List<DynamicTest> swallowedTrafficHealsWithoutWaitingForStuckCalls() {
        return onEachClient(client -> {
            try (Rig rig = new Rig(client, policy())) {
                rig.fill();
                rig.proxy.swallow();
                rig.idle();
                rig.burst(20, () -> assertUnavailable(rig, ofSeconds(3)));
                rig.proxy.heal();
                assertThat(time(rig::request)).isLessThan(ofSeconds(4));
                assertThat(rig.pool.stats().stuck()).isLessThanOrEqualTo(64 + 4 * 10);
                assertThat(rig.proxy.peakFlows()).isLessThanOrEqualTo(64 + 3 * 10);
            }
        });
    }

    @TestFactory
    List<DynamicTest> anEmptyPoolHealsAfterAWaveOfSwallowedHandshakes() {
        return onEachClient(client -> {
            try (Rig rig = new Rig(client, policy())) {
                rig.proxy.swallow();
                rig.burst(50, () -> assertUnavailable(rig, ofSeconds(2)));
                rig.proxy.heal();
                assertThat(time(rig::request)).isLessThan(ofSeconds(4));
            }
        });
    }

    @TestFactory
    List<DynamicTest> aHungHandshakeEndsAndFreesItsSocket() {
        return onEachClient(client -> {
            try (Rig rig = new Rig(client, policy().createTimeout(ofSeconds(1)))) {
                rig.proxy.swallow();
                assertUnavailable(rig, ofMillis(500));
                await().atMost(ofSeconds(20)).untilAsserted(() -> {
                    assertThat(rig.proxy.attempts()).isPositive();
                    assertThat(rig.ledger.opening.now()).as("hung creates").isZero();
                    if (client != Client.H2) { // whose driver leaves that socket to the garbage collector
                        assertThat(rig.proxy.openFlows()).as("open sockets").isZero();
                    }
                });
            }
        });
    }

    @TestFactory
    List<DynamicTest> refusalsAreRetriedGentlyAndQuietly() {
        return onEachClient(client -> {
            Logger logger = (Logger) LoggerFactory.getLogger("io.cpool");
            ListAppender<ILoggingEvent> log = new ListAppender<>();
            log.start();
            logger.addAppender(log);
            try (Rig rig = new Rig(client, policy())) {
                rig.fill();
                rig.proxy.refuse();
                rig.idle();
                rig.load(50, ofMillis(10), () -> rig.use(rig.borrow(PATIENCE)));
                assertAttemptsPerSecond(rig, 4);
                assertThat(assertUnavailable(rig, ofMillis(300)).getCause()).isNotNull();

                rig.proxy.heal();
                assertThat(time(rig::request)).isLessThan(ofSeconds(4));
                rig.stop();
                synchronized (log) {
                    assertThat(log.list)
                            .filteredOn(line -> line.getLevel().isGreaterOrEqual(Level.INFO))
                            .map(ILoggingEvent::getFormattedMessage)
                            .filteredOn(line -> line.contains(rig.pool.name()))
                            .hasSizeBetween(1, 6);
                }
            } finally {
                logger.detachAppender(log);
            }
        });
    }

    @TestFactory
    List<DynamicTest> aResetFailsOnlyQueriesAlreadyOnADeadConnection() {
        return onEachClient(client -> {
            try (Rig rig = new Rig(client, policy().connectionTimeout(PATIENCE))) {
                rig.fill();
                AtomicBoolean noticed = new AtomicBoolean();
                AtomicInteger served = new AtomicInteger();
                Queue<Exception> avoidable = new ConcurrentLinkedQueue<>();
                rig.load(4, ofMillis(2), () -> {
                    boolean poolWasWarned = noticed.get();
                    PoolEntry<Object> entry = rig.borrow(PATIENCE);
                    try {
                        rig.use(entry);
                        served.incrementAndGet();
                    } catch (Exception e) {
                        noticed.set(true);
                        if (poolWasWarned) {
                            avoidable.add(e);
                        }
                    }
                });
                await().atMost(PATIENCE).until(() -> served.get() > 100);
                rig.proxy.resetFlows();
                int before = served.get();
                await().atMost(PATIENCE).until(() -> served.get() > before + 100 || !avoidable.isEmpty());
                rig.stop();
                assertThat(avoidable).isEmpty();
                rig.fill();
            }
        });
    }

    @TestFactory
    List<DynamicTest> aWrongPasswordFailsAtOnceAndIsRetriedOnceASecond() {
        return onEachClient(client -> {
            try (Rig rig = new Rig(client, TestServer.shared(client.kind), "not-the-secret", policy())) {
                Rig.Task denied = () -> assertThat(assertUnavailable(rig, PATIENCE))
                        .hasMessageContaining(client.denial)
                        .hasMessageNotContaining("not-the-secret");
                assertThat(time(denied)).isLessThan(ofSeconds(10));
                rig.load(10, ofMillis(20), denied);
                assertAttemptsPerSecond(rig, 1);
                rig.stop();
            }
        });
    }

    @TestFactory
    List<DynamicTest> aSlowHealthyServerIsNotChurned() {
        return onEachClient(client -> {
            try (Rig rig = new Rig(client, policy().connectionTimeout(PATIENCE))) {
                rig.proxy.delayConnects(ofSeconds(1));
                rig.burst(10, rig::request);
                await().atMost(PATIENCE).until(() -> rig.pool.stats().opening() == 0);
                rig.proxy.delayRequests(ofMillis(client == Client.H2 ? 100 : 300)); // H2's probe takes several trips
                rig.idle();
                rig.burst(15, () -> rig.borrow(PATIENCE).close());
                assertThat(rig.pool.stats().retired()).isZero();
                assertThat(rig.ledger.creates).hasValueLessThanOrEqualTo(10);
            }
        });
    }

    @TestFactory
    List<DynamicTest> aColdPoolOpensConnectionsInParallel() {
        return onEachClient(client -> {
            try (Rig rig = new Rig(client, policy().connectionTimeout(PATIENCE))) {
                rig.proxy.delayConnects(ofMillis(700));
                rig.burst(50, rig::request);
                assertThat(rig.ledger.opening.peak()).isEqualTo(10);
            }
        });
    }

    @TestFactory
    List<DynamicTest> aThousandBorrowersNeverPassTheCeiling() {
        return onEachClient(client -> {
            try (Rig rig = new Rig(client, policy().maxLifetime(ofMillis(500)))) {
                rig.burst(1000, () -> {
                    PoolEntry<Object> entry = rig.borrow(PATIENCE);
                    if (ThreadLocalRandom.current().nextInt(20) == 0) {
                        rig.pool.drop(entry);
                    } else {
                        rig.use(entry);
                    }
                });
                assertThat(rig.pool.stats().retired()).isGreaterThan(10);
                // A stalled machine can cause a write-off, the one exception to the ceiling.
                assertThat((long) rig.ledger.open.peak())
                        .isLessThanOrEqualTo(10 + rig.pool.stats().writeOffs());
            }
        });
    }

    private static PoolException assertUnavailable(Rig rig, Duration timeout) {
        PoolException failure = catchThrowableOfType(PoolException.class, () -> rig.borrow(timeout));
        assertThat(failure).extracting(PoolException::reason).isEqualTo(UNAVAILABLE);
        return failure;
    }

    /** Waits out the first wave of failures, then watches the rate of attempts. */
    private static void assertAttemptsPerSecond(Rig rig, int limit) throws Exception {
        await().atMost(PATIENCE).until(() -> rig.pool.stats().createFailures() > 0);
        elapse(ofMillis(500));
        long start = System.nanoTime();
        int before = rig.ledger.creates.get();
        await().atMost(PATIENCE).until(() -> rig.ledger.creates.get() >= before + 2 * limit);
        int attempts = rig.ledger.creates.get() - before;
        double seconds = (System.nanoTime() - start) / 1e9;
        assertThat((double) attempts).as("attempts in %.1f s", seconds).isLessThanOrEqualTo(limit * seconds + 1.5);
    }

    private interface Drill {
        void run(Client client) throws Exception;
    }

    private static List<DynamicTest> onEachClient(Drill drill) {
        return onEachClient("", drill);
    }

    /** Drills mostly wait, so all the clients run at once; each is then reported as a test. */
    private static List<DynamicTest> onEachClient(String variant, Drill drill) {
        return Stream.of(Client.values())
                .map(client -> {
                    FutureTask<Void> run = new FutureTask<>(() -> {
                        drill.run(client);
                        return null;
                    });
                    new Thread(run, "drill-" + client).start();
                    return DynamicTest.dynamicTest(client + variant, () -> {
                        try {
                            run.get();
                        } catch (ExecutionException e) {
                            throw e.getCause();
                        }
                    });
                })
                .toList();
    }
}
