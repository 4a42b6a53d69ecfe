package io.cpool.jdbc;

import static io.cpool.jdbc.Database.H2;
import static io.cpool.jdbc.Database.ONE;
import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.borrowAndQuery;
import static io.cpool.jdbc.Database.borrowAndRun;
import static io.cpool.jdbc.Database.created;
import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.newName;
import static io.cpool.jdbc.Database.raw;
import static io.cpool.jdbc.Database.undone;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.Heartbeat;
import io.cpool.PoolListener;
import io.cpool.PoolPolicy;
import io.cpool.RetireReason;
import io.cpool.testing.PgBouncer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Nothing that a borrower or a server does again and again makes the pool connect again and again. */
class StormTest {

    @Test
    void aReadOnlyServerCostsOneRotationAndThenOnlyTrialsAndAFailoverStillHeals() throws Exception {
        String name = newName();
        String readOnly = "ALTER DATABASE " + name + " SET default_transaction_read_only = ";
        POSTGRESQL.server().execute("CREATE DATABASE " + name);
        AtomicLong clock = new AtomicLong();
        var builder = JdbcConnectionFactory.builder(
                        POSTGRESQL.server().jdbcUrl().replace("/cpool", "/" + name))
                .username(POSTGRESQL.server().user())
                .password(POSTGRESQL.server().password());
        builder.nanoClock(clock::get);
        POSTGRESQL.server().execute(readOnly + "on");
        try (var factory = builder.build();
                var pool = new ConnectionPool<>(factory, ONE)) {
            DataSource source = PooledDataSource.of(pool);
            Callable<Boolean> write = () -> {
                try (Connection connection = source.getConnection()) {
                    return catchThrowable(() -> execute(connection, "CREATE TABLE " + newName() + " (n INT)")) == null;
                }
            };
            for (int tenth = 0; tenth < 120; tenth++) {
                assertThat(write.call()).isFalse();
                clock.addAndGet(100_000_000);
            }
            assertThat(pool.stats().created())
                    .as("the first, a rotation and two trials in 12 s")
                    .isEqualTo(4);

            POSTGRESQL.server().execute(readOnly + "off"); // Only new connections notice.
            clock.addAndGet(5_000_000_000L);
            assertThat(List.of(write.call(), write.call())).containsExactly(false, true);

            // The next failover is acted on at once.
            pool.run(connection -> execute(raw(connection), "SET default_transaction_read_only = on"));
            assertThat(List.of(write.call(), write.call())).containsExactly(false, true);
        }
    }

    @Test
    void aWriteThatSucceedsShowsThatTheNextRefusalIsAFailover() throws Exception {
        FakeDriver driver = new FakeDriver();
        driver.on("isReadOnly", () -> false);
        driver.on("execute", () -> {
            throw new SQLException("read-only", "25006");
        });
        AtomicLong clock = new AtomicLong();
        var builder = JdbcConnectionFactory.builder(driver.dataSource());
        builder.nanoClock(clock::get);
        try (var pool = new ConnectionPool<>(
                builder.build(), ONE.toBuilder().heartbeat(Heartbeat.NONE).build())) {
            Runnable refused = () -> assertThatThrownBy(() -> pool.run(c -> execute(c, "INSERT")))
                    .hasMessage("read-only");
            refused.run();
            clock.addAndGet(2_000_000_000);
            refused.run();
            assertThat(pool.stats().retired()).isOne();
            pool.run(c -> {
                try (Statement statement = c.createStatement()) {
                    statement.executeUpdate("INSERT");
                }
            });
            refused.run();
            assertThat(pool.stats().retired()).isEqualTo(2);
        }
    }

    @Test
    void h2UndoesInPlaceAndAPlannedReplacementSuspectsNobody() throws Exception {
        List<RetireReason> reasons = new CopyOnWriteArrayList<>();
        String probes = newName();
        H2.server().execute("CREATE SEQUENCE " + probes);
        try (var source = H2.dataSource()) {
            source.setTestQuery("SELECT NEXT VALUE FOR " + probes);
            source.setPolicy(ONE.toBuilder().maximumPoolSize(2).build());
            source.pool().addListener(new PoolListener() {
                @Override
                public void onRetire(RetireReason reason) {
                    reasons.add(reason);
                }
            });
            for (int i = 0; i < 100; i++) {
                borrowAndRun(source, "SET @x = 1");
            }
            assertThat(created(source)).isOne();

            try (Connection connection = source.getConnection()) {
                source.getConnection().close();
                execute(connection, "CREATE LOCAL TEMPORARY TABLE scratch (n INT)");
            }
            assertThat(borrowAndQuery(source, "SELECT NEXT VALUE FOR " + probes))
                    .as("no probe ran")
                    .isEqualTo("1");
            await().until(() -> reasons.equals(List.of(RetireReason.NOT_REUSABLE)));
            assertThat(undone(source, Undo.REPLACEMENT)).isOne();
        }
    }

    @ParameterizedTest
    @CsvSource({"72000, 1017", "99999, 28000", "S0001, 18456", "08001, 18456", "HY000, 4151", "HY000, 3118"})
    void aRefusedLoginIsTriedOnce(String state, int code) {
        AtomicInteger logins = new AtomicInteger();
        DataSource standIn = FakeDriver.dataSource(() -> {
            logins.incrementAndGet();
            throw new SQLException("refused", state, code);
        });
        try (var source = new CpoolDataSource(standIn, PoolPolicy.defaults())) {
            assertThatThrownBy(source::getConnection).isInstanceOf(SQLNonTransientConnectionException.class);
            assertThat(logins).hasValue(1);
        }
    }

    @ParameterizedTest
    @CsvSource({"S0001, true", "08001, true", "S0001, false"})
    void sqlServersDatabaseThatCannotBeOpenedYetIsWaitedFor(String state, boolean withFailedLogin) throws Exception {
        AtomicInteger logins = new AtomicInteger();
        DataSource standIn = FakeDriver.dataSource(() -> {
            if (logins.incrementAndGet() > 2) {
                return new FakeDriver().fake(Connection.class);
            }
            SQLException refusal = new SQLException("Cannot open database", state, 4060);
            refusal.setNextException(withFailedLogin ? new SQLException("Login failed", state, 18456) : null);
            throw refusal;
        });
        try (var source = new CpoolDataSource(standIn, Database.ONE)) {
            source.getConnection().close();
            assertThat(logins).hasValue(3);
        }
    }

    @Test
    void anErrorsCauseAndItsNextErrorAreBothJudged() {
        SQLException lost = new SQLException("lost", "08006");
        for (boolean inCause : new boolean[] {true, false}) {
            SQLException other = new SQLException("other", "23505");
            SQLException top = new SQLException("batch", "HY000", inCause ? new RuntimeException(lost) : other);
            top.setNextException(inCause ? other : lost);
            other.initCause(top);
            assertThat(ErrorClassifier.standard().classify(top)).isEqualTo(ErrorClassifier.Verdict.FATAL);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "08004, 1040, Too many connections",
        "HY000, 1017, Can't find file",
        "08P01, 0, no more connections allowed"
    })
    void anErrorThatOnlyLooksLikeOneIsNotPermanent(String state, int code, String message) {
        try (var factory = new JdbcConnectionFactory(new FakeDriver().dataSource())) {
            assertThat(factory.isPermanent(new SQLException(message, state, code)))
                    .isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void aLockedAccountFailsAtOnce(Database db) throws Exception {
        String user = newName().substring(0, 16);
        db.server()
                .execute(
                        "CREATE USER " + user + " IDENTIFIED BY '" + db.server().password() + "' ACCOUNT LOCK");
        try (var source = db.dataSource()) {
            source.setUsername(user);
            assertFailsAtOnce(source, "locked");
        }
    }

    @Test
    void aMissingPasswordAndPgBouncersRefusalsFailAtOnce() throws Exception {
        try (var source = POSTGRESQL.dataSource()) {
            source.setPassword(null);
            assertFailsAtOnce(source, "no password");
        }
        try (var bouncer = new PgBouncer(POSTGRESQL.server(), "session", "")) {
            for (Consumer<CpoolDataSource> slip : List.<Consumer<CpoolDataSource>>of(
                    source -> source.setPassword("wrong"),
                    source -> source.setUsername("nobody"),
                    source -> source.setUrl(source.getUrl() + "_typo"))) {
                try (var source = POSTGRESQL.dataSource(bouncer.port())) {
                    slip.accept(source);
                    assertFailsAtOnce(source, "FATAL");
                }
            }
        }
    }

    private static void assertFailsAtOnce(CpoolDataSource source, String cause) {
        assertThatThrownBy(source::getConnection)
                .isInstanceOfAny(SQLNonTransientConnectionException.class, SQLInvalidAuthorizationSpecException.class)
                .hasMessageContaining(cause);
    }
}
