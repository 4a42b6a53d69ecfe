package io.cpool.jdbc;

import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionFactory;
import io.cpool.ConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.fixture.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** The error of an exhausted pool tells idle holders, slow queries and leaks apart. */
class ExplanationTest {
    private static final PoolPolicy TEN =
            PoolPolicy.builder().maximumPoolSize(10).build();

    private final CountDownLatch end = new CountDownLatch(1);
    private final CountDownLatch resting = new CountDownLatch(5);

    private Object listen(Connection connection) throws Exception {
        execute(connection, "LISTEN news");
        connection.unwrap(PGConnection.class);
        resting.countDown();
        end.await();
        return connection;
    }

    private Object quote(Connection connection) throws Exception {
        query(connection, "select 'Zoë' where 4711 = 4711");
        resting.countDown();
        end.await();
        return connection;
    }

    private static Object report(Connection connection) throws SQLException {
        return query(connection, "select pg_advisory_xact_lock(24) /* secret */");
    }

    /** One innocent holder comes first, then two leaks, three slow queries and four holders that wait for something else. */
    private String exhaust(ConnectionPool<Connection> pool) throws Exception {
        List<CompletableFuture<?>> holders = new ArrayList<>();
        ExecutorService executor = Executors.newSingleThreadExecutor(work -> Threads.create("worker", work));
        try (Connection blocker = POSTGRESQL.connect("")) {
            execute(blocker, "SELECT pg_advisory_lock(24)");
            holders.add(spawn("listener", () -> pool.call(this::listen)));
            await().until(() -> resting.getCount() == 4);
            Callable<String> leak = () -> query(pool.borrow().resource(), "select 'leaked'");
            join(executor.submit(leak));
            Thread ended = Threads.create("ended", new java.util.concurrent.FutureTask<>(leak));
            ended.start();
            ended.join();
            for (int i = 0; i < 3; i++) {
                holders.add(spawn("report-" + i, () -> pool.call(ExplanationTest::report)));
            }
            for (int i = 0; i < 4; i++) {
                holders.add(spawn("request-" + i, () -> pool.call(this::quote)));
            }
            resting.await();
            await().until(() ->
                    "3".equals(query(blocker, "SELECT count(*) FROM pg_locks WHERE objid = 24 AND NOT granted")));
            return catchThrowable(() -> pool.borrow(Duration.ofMillis(50))).getMessage();
        } finally {
            end.countDown();
            holders.forEach(Threads::join);
            executor.shutdown();
            pool.close(Duration.ZERO);
        }
    }

    @Test
    void jdbcSaysWhatEachGroupDoesAndWhereWithoutLiterals() throws Exception {
        String error = exhaust(new ConnectionPool<>(
                POSTGRESQL.factory(POSTGRESQL.server().port()).build(), TEN));

        assertThat(error)
                .containsSubsequence(
                        "Holders: 4 idle outside a transaction after `select ? where ? = ?` (share-idle may free these),"
                                + " at ExplanationTest.quote:",
                        " in CountDownLatch.await, held for up to ",
                        "; 3 running `select pg_advisory_xact_lock(?)`, at Database.query:",
                        "; 2 idle outside a transaction after `select ?`",
                        "whose thread has moved on, held",
                        "; 1 with the driver's own connection after `LISTEN news`, at ExplanationTest.listen:")
                .doesNotContain("Zoë", "4711 =", "secret", "leaked");
    }

    @Test
    void anAdapterOfThreeMethodsHasTheSameGroupsFromTheStacks() throws Exception {
        var adapter = new ConnectionFactory<Connection>() {
            @Override
            public Connection create() throws SQLException {
                return POSTGRESQL.connect("");
            }

            @Override
            public boolean validate(Connection connection) throws SQLException {
                return connection.isValid(5);
            }

            @Override
            public void close(Connection connection) throws SQLException {
                connection.close();
            }
        };

        assertThat(exhaust(new ConnectionPool<>(adapter, TEN)))
                .containsSubsequence(
                        "Holders: 4 at ExplanationTest.quote:",
                        "; 3 at Database.query:",
                        " in PgStatement.executeQuery",
                        "; 2 whose thread has moved on, held",
                        "; 1 at ExplanationTest.listen:");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHolderThatSharingCannotFreeIsNotSaidToBeCuredByIt(boolean inTransaction) throws Exception {
        try (CpoolDataSource source = POSTGRESQL.dataSource();
                Connection held = source.getConnection()) {
            held.setAutoCommit(!inTransaction);
            execute(held, inTransaction ? "select 1" : "set work_mem = '9MB'");

            assertThat(source.pool().describeHolders())
                    .startsWith(inTransaction ? "Holders: 1 idle in a transaction" : "Holders: 1 idle outside")
                    .doesNotContain("share-idle");
        }
    }
}
