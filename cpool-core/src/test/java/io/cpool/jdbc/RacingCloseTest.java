package io.cpool.jdbc;

import static io.cpool.jdbc.Database.ONE;
import static io.cpool.jdbc.Database.created;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.undone;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A call that another thread makes while the connection is being closed does not reach the next borrower. */
class RacingCloseTest {

    @ParameterizedTest
    @ValueSource(strings = {"setAutoCommit", "setTransactionIsolation", "prepareStatement", "execute"})
    void aBorrowDoesNotEndWhileAnotherThreadIsInsideACall(String method) throws Exception {
        FakeDriver driver = new FakeDriver();
        CountDownLatch inside = new CountDownLatch(1);
        CountDownLatch finish = new CountDownLatch(1);
        try (var source = new CpoolDataSource(driver.dataSource(), ONE)) {
            Connection connection = source.getConnection();
            driver.before(method, () -> {
                inside.countDown();
                return finish.await(1, TimeUnit.MINUTES);
            });
            FutureTask<Object> call = start(() -> {
                switch (method) {
                    case "setAutoCommit" -> connection.setAutoCommit(false);
                    case "setTransactionIsolation" -> connection.setTransactionIsolation(1);
                    case "prepareStatement" -> connection.prepareStatement("SELECT 1");
                    default -> connection.createStatement().execute("BEGIN");
                }
                return null;
            });
            inside.await();
            FutureTask<Object> close = start(() -> {
                connection.close();
                return null;
            });
            await().until(() -> undone(source, Undo.STATEMENTS) == 1);
            assertThat(source.pool().tryBorrow()).isEmpty();
            driver.calls.clear();
            finish.countDown();
            call.get();
            close.get();

            String undo = switch (method) {
                case "prepareStatement" -> "close";
                case "execute" -> "rollback";
                default -> method;
            };
            assertThat(driver.names()).containsSubsequence(method, undo);
            try (Connection next = source.getConnection()) {
                assertThat(next.getAutoCommit()).isTrue();
            }
            assertThat(created(source)).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void noRowIsLostToASetterThatRacesWithClose(Database db) throws Exception {
        String table = db.newTable();
        ExecutorService other = Executors.newSingleThreadExecutor();
        try (var source = db.dataSource()) {
            for (int i = 0; i < 1000; i++) {
                Connection connection = source.getConnection();
                CyclicBarrier together = new CyclicBarrier(2);
                Future<?> setter = other.submit(() -> {
                    together.await();
                    return catchThrowable(() -> {
                        connection.setAutoCommit(false);
                        connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                    });
                });
                together.await();
                connection.close();
                setter.get();
                try (Connection next = source.getConnection()) {
                    assertThat(next.getTransactionIsolation()).isNotEqualTo(Connection.TRANSACTION_SERIALIZABLE);
                    execute(next, "INSERT INTO " + table + " VALUES (" + i + ")");
                }
            }
            assertThat(db.rows(table)).isEqualTo(1000);
        } finally {
            other.shutdown();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"close", "abort", "release", "drop"})
    void aPlainPoolsConnectionEndsWithItsBorrow(String how) throws Exception {
        FakeDriver driver = new FakeDriver();
        try (var factory = new JdbcConnectionFactory(driver.dataSource());
                var pool = new ConnectionPool<>(factory, ONE)) {
            PoolEntry<Connection> entry = pool.borrow();
            Connection first = entry.resource();
            Statement statement = first.createStatement();
            assertThat(entry.resource()).isSameAs(first);
            switch (how) {
                case "close" -> first.close();
                case "abort" -> first.abort(Runnable::run);
                case "release" -> entry.close();
                default -> entry.drop();
            }
            assertThat(entry.isOpen()).isFalse();
            assertThat(first.isClosed()).isTrue();

            try (Connection second = pool.borrow().resource()) {
                first.close();
                first.abort(Runnable::run);
                assertThat(catchThrowable(first::commit)).hasMessageContaining("went back to the pool");
                assertThat(catchThrowable(() -> statement.execute("SELECT 1"))).hasMessageContaining("went back");
                second.createStatement().execute("SELECT 1");
                assertThat(pool.stats().active()).isOne();
            }
            assertThat(pool.stats().active()).isZero();
            assertThat(pool.stats().created()).isEqualTo(how.matches("abort|drop") ? 2 : 1);
        }
    }

    /** As behind an adapter that wraps the factory's connections in objects of its own. */
    @Test
    void whatTheFactorysOwnConnectionMadeEndsWithAReset() throws Exception {
        try (var factory = new JdbcConnectionFactory(new FakeDriver().dataSource())) {
            Connection connection = factory.create();
            Statement statement = connection.createStatement();
            DatabaseMetaData metaData = connection.getMetaData();

            factory.reset(connection);

            assertThat(catchThrowable(statement::cancel)).hasMessageContaining("went back to the pool");
            assertThat(catchThrowable(metaData::getCatalogs)).hasMessageContaining("went back to the pool");
            assertThat(catchThrowable(() -> connection.createStatement().execute("SELECT 1")))
                    .isNull();
            factory.close(connection);
        }
    }

    @Test
    void theFactorysOwnConnectionRefusesAnAbort() throws Exception {
        try (var factory = new JdbcConnectionFactory(new FakeDriver().dataSource())) {
            Connection connection = factory.create();
            assertThat(catchThrowable(() -> connection.abort(Runnable::run)))
                    .isInstanceOf(SQLFeatureNotSupportedException.class);
            factory.close(connection);
        }
    }

    private static FutureTask<Object> start(Callable<Object> work) {
        FutureTask<Object> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }
}
