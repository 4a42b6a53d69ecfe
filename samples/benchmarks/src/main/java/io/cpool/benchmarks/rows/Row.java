package io.cpool.benchmarks.rows;

import static io.cpool.benchmarks.pools.Contender.AGROAL;
import static io.cpool.benchmarks.pools.Contender.COMMONS;
import static io.cpool.benchmarks.pools.Contender.CPOOL;
import static io.cpool.benchmarks.pools.Contender.HIKARI;
import static io.cpool.benchmarks.pools.Contender.LIMIT;
import static io.cpool.benchmarks.pools.Contender.SEMAPHORE;
import static io.cpool.benchmarks.pools.Contender.STORMPOT;
import static io.cpool.benchmarks.pools.Setup.OBJECTS;
import static io.cpool.benchmarks.rows.Target.bytes;
import static io.cpool.benchmarks.rows.Target.times;
import static io.cpool.benchmarks.rows.Target.timesBestPeer;
import static io.cpool.benchmarks.rows.Target.timesOwn;
import static io.cpool.benchmarks.workloads.Metric.CPU;
import static io.cpool.benchmarks.workloads.Metric.P999;
import static io.cpool.benchmarks.workloads.Metric.RATE;
import static io.cpool.benchmarks.workloads.Metric.RELATIVE_RATE;
import static io.cpool.benchmarks.workloads.Metric.TIME;

import io.cpool.benchmarks.nulldriver.NullDriver;
import io.cpool.benchmarks.pools.Contender;
import io.cpool.benchmarks.pools.Setup;
import java.util.List;

/** One line of the comparison: a workload, who runs it, and cpool's targets. */
public record Row(
        String id,
        String title,
        Work work,
        int threads,
        Setup setup,
        List<Contender> contenders,
        List<Target> targets) {

    /** Stands for the URL of the private PostgreSQL server, which is known only once that has started. */
    static final String POSTGRESQL = "postgresql";

    /** A kind of workload, with the milliseconds for which each contender warms up and is measured. */
    public enum Work {
        CYCLE(600, 600),
        STATEMENT(800, 600),
        CONTENDED(600, 1_000),
        MOSTLY_BUSY(400, 400),
        SCATTERED(400, 400),
        HOLD(1_500, 3_000),
        QUERY(2_400, 4_500),
        TIME_OUT(1_500, 1_000),
        ALLOCATION(0, 0),
        IDLE_MEMORY(0, 0),
        WAITER_MEMORY(0, 0);

        public final int warmUpMillis;
        public final int windowMillis;

        Work(int warmUpMillis, int windowMillis) {
            this.warmUpMillis = warmUpMillis;
            this.windowMillis = windowMillis;
        }

        /** A real server's speed differs too much between JVMs, so the contenders share one and take turns. */
        public boolean isPaired() {
            return this == QUERY;
        }

        /** Memory is not timed, and does not drift, so one round is enough. */
        public boolean isMemory() {
            return windowMillis == 0;
        }
    }

    private static final String NULL = NullDriver.URL;
    private static final List<Contender> GENERIC = List.of(CPOOL, COMMONS, STORMPOT);
    private static final List<Contender> WITH_LIMIT = List.of(CPOOL, LIMIT, COMMONS, STORMPOT);
    private static final List<Contender> JDBC = List.of(CPOOL, HIKARI, AGROAL, COMMONS);
    private static final List<Contender> POOLS = List.of(CPOOL, HIKARI, AGROAL, COMMONS, STORMPOT);
    private static final List<Contender> WITH_SEMAPHORE = List.of(CPOOL, SEMAPHORE, HIKARI, AGROAL, COMMONS, STORMPOT);
    private static final List<Contender> QUEUES = List.of(CPOOL, SEMAPHORE);

    // "Level with Stormpot" is taken as within 5%.
    private static final List<Target> CYCLE_TARGETS =
            List.of(times(TIME, 1.1, LIMIT), times(TIME, 1.05, STORMPOT), times(TIME, 1 / 8.0, COMMONS));

    /** The rows that are repeated on a second JVM. */
    public static final List<String> PORTABLE = List.of("cycle-1", "cycle-2", "jdbc", "statement");

    public static final List<Row> ALL = List.of(
            new Row(
                    "cycle-1",
                    "Generic borrow and release, 1 thread",
                    Work.CYCLE,
                    1,
                    new Setup(10, OBJECTS),
                    WITH_LIMIT,
                    CYCLE_TARGETS),
            new Row(
                    "cycle-2",
                    "Generic borrow and release, 2 threads",
                    Work.CYCLE,
                    2,
                    new Setup(10, OBJECTS),
                    WITH_LIMIT,
                    CYCLE_TARGETS),
            new Row(
                    "jdbc",
                    "getConnection and close",
                    Work.CYCLE,
                    1,
                    new Setup(10, NULL),
                    JDBC,
                    List.of(times(TIME, 0.5, HIKARI), times(TIME, 0.6, AGROAL))),
            new Row(
                    "statement",
                    "getConnection, a query and close",
                    Work.STATEMENT,
                    1,
                    new Setup(10, NULL),
                    JDBC,
                    List.of(times(TIME, 0.7, HIKARI))),
            new Row(
                    "micrometer",
                    "getConnection and close, with Micrometer",
                    Work.CYCLE,
                    1,
                    new Setup(10, NULL, false, true),
                    List.of(CPOOL, HIKARI),
                    List.of(times(TIME, 0.7, HIKARI))),
            new Row(
                    "overload",
                    "200 threads on 8 connections",
                    Work.HOLD,
                    200,
                    new Setup(8, NULL),
                    WITH_SEMAPHORE,
                    List.of(times(P999, 0.1, HIKARI), times(P999, 1.25, SEMAPHORE), times(RATE, 0.97, HIKARI))),
            new Row(
                    "virtual-10k",
                    "10,000 virtual threads on 32 connections",
                    Work.HOLD,
                    10_000,
                    new Setup(32, NULL, true, false),
                    WITH_SEMAPHORE,
                    List.of(
                            times(P999, 0.1, HIKARI),
                            times(P999, 1.25, SEMAPHORE),
                            times(RATE, 0.97, HIKARI),
                            times(CPU, 1, HIKARI))),
            new Row(
                    "virtual-100k",
                    "100,000 virtual threads on 32 connections",
                    Work.HOLD,
                    100_000,
                    new Setup(32, NULL, true, false),
                    QUEUES,
                    List.of(timesOwn(CPU, 2, "virtual-10k"))),
            new Row(
                    "no-hold",
                    "32 threads on 4 connections, returned at once",
                    Work.CONTENDED,
                    32,
                    new Setup(4, NULL),
                    WITH_SEMAPHORE,
                    List.of(times(RATE, 1.5, HIKARI))),
            new Row(
                    "postgres-8",
                    "PostgreSQL, 8 clients on 10 connections",
                    Work.QUERY,
                    8,
                    new Setup(10, POSTGRESQL),
                    POOLS,
                    List.of(timesBestPeer(RELATIVE_RATE, 0.97))),
            new Row(
                    "postgres-200",
                    "PostgreSQL, 200 clients on 10 connections",
                    Work.QUERY,
                    200,
                    new Setup(10, POSTGRESQL),
                    // Stormpot's waiters time out when a window ends, which would fail the round for all.
                    POOLS.stream().filter(pool -> pool != STORMPOT).toList(),
                    List.of(
                            times(RELATIVE_RATE, 1.15, HIKARI),
                            times(P999, 0.2, HIKARI),
                            timesBestPeer(RELATIVE_RATE, 0.97),
                            timesBestPeer(P999, 1))),
            new Row(
                    "size-100",
                    "100 connections, 90 busy",
                    Work.MOSTLY_BUSY,
                    1,
                    new Setup(100, OBJECTS),
                    GENERIC,
                    List.of()),
            new Row(
                    "size-1k",
                    "1,000 connections, 900 busy",
                    Work.MOSTLY_BUSY,
                    1,
                    new Setup(1_000, OBJECTS),
                    GENERIC,
                    List.of(timesOwn(TIME, 2, "size-100"))),
            new Row(
                    "search-100",
                    "100 connections, 90 busy, 5 returned at a time",
                    Work.SCATTERED,
                    1,
                    new Setup(100, OBJECTS),
                    GENERIC,
                    List.of()),
            new Row(
                    "search-1k",
                    "1,000 connections, 900 busy, 5 returned at a time",
                    Work.SCATTERED,
                    1,
                    new Setup(1_000, OBJECTS),
                    GENERIC,
                    List.of(timesOwn(TIME, 2, "search-100"))),
            new Row(
                    "timeout-10k",
                    "Timing out among 10,000 waiters",
                    Work.TIME_OUT,
                    10_000,
                    new Setup(1, OBJECTS, true, false),
                    List.of(CPOOL),
                    List.of()),
            new Row(
                    "timeout-100k",
                    "Timing out among 100,000 waiters",
                    Work.TIME_OUT,
                    100_000,
                    new Setup(1, OBJECTS, true, false),
                    List.of(CPOOL),
                    List.of(timesOwn(CPU, 2, "timeout-10k"))),
            new Row(
                    "timeout-pool-10",
                    "Timing out on a pool of 10",
                    Work.TIME_OUT,
                    1_000,
                    new Setup(10, OBJECTS, true, false),
                    List.of(CPOOL),
                    List.of()),
            new Row(
                    "timeout-pool-10k",
                    "Timing out on a pool of 10,000",
                    Work.TIME_OUT,
                    1_000,
                    new Setup(10_000, OBJECTS, true, false),
                    List.of(CPOOL),
                    List.of(timesOwn(CPU, 2, "timeout-pool-10"))),
            new Row(
                    "memory-borrow",
                    "Allocated per borrow",
                    Work.ALLOCATION,
                    1,
                    new Setup(10, OBJECTS),
                    GENERIC,
                    List.of(bytes(32))),
            new Row(
                    "memory-idle",
                    "Heap per idle connection",
                    Work.IDLE_MEMORY,
                    1,
                    new Setup(1_000, OBJECTS),
                    GENERIC,
                    List.of(bytes(999))),
            new Row(
                    "memory-idle-jdbc",
                    "Heap per idle JDBC connection",
                    Work.IDLE_MEMORY,
                    1,
                    new Setup(100, NULL),
                    JDBC,
                    List.of(bytes(999))),
            new Row(
                    "memory-waiter",
                    "Heap per waiter",
                    Work.WAITER_MEMORY,
                    1_000,
                    new Setup(1, OBJECTS),
                    List.of(CPOOL, SEMAPHORE, COMMONS, STORMPOT),
                    List.of(bytes(99))));

    /** Returns this row as run on a second JDK. */
    public Row on(int release) {
        return new Row(id + "@" + release, title + " (JDK " + release + ")", work, threads, setup, contenders, targets);
    }

    public String label(Contender contender) {
        return contender == COMMONS && setup.jdbc() ? "DBCP" : contender.label;
    }
}
