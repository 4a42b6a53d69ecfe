package io.cpool.jdbc;

import static io.cpool.jdbc.Database.borrowAndRun;
import static io.cpool.jdbc.Database.execute;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cpool.PoolPolicy;
import io.cpool.jdbc.internal.dialect.Dialects;
import io.cpool.testing.FaultProxy;
import java.net.Socket;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Nothing waits for ever on a server that has stopped answering. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SilentServerTest {
    private static final PoolPolicy TWO =
            Database.ONE.toBuilder().maximumPoolSize(2).build();

    @ParameterizedTest
    @EnumSource
    void aHungHandshakeEndsAndFreesItsSocket(Database db) throws Exception {
        try (FaultProxy proxy = db.server().proxy();
                var factory = db.factory(proxy.port()).build()) {
            factory.configure(
                    PoolPolicy.builder().createTimeout(Duration.ofMillis(300)).build());
            proxy.swallow();
            FutureTask<Connection> create = inBackground(new FutureTask<>(factory::create));
            assertThatThrownBy(() -> create.get(4, SECONDS)).hasCauseInstanceOf(SQLException.class);
            // H2 leaves the socket of a failed handshake to the garbage collector.
            await().until(() -> proxy.attempts() > 0 && (proxy.openFlows() == 0 || db == Database.H2));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, '', 0",
        "POSTGRESQL, ?socketTimeout=42, 42000",
        "MARIADB, '', 0",
        "MARIADB, ?socketTimeout=42000, 42000",
        "MYSQL_DRIVER, '', 0",
        "MYSQL_DRIVER, ?socketTimeout=42000, 42000"
    })
    void theHandshakesLimitLeavesLaterQueriesAndTheUsersTimeoutAlone(Database db, String options, int expected)
            throws Exception {
        try (var source = db.dataSource()) {
            source.setUrl(source.getUrl() + options);
            try (Connection connection = source.getConnection()) {
                assertThat(connection.getNetworkTimeout()).isEqualTo(expected);
                connection.setNetworkTimeout(Runnable::run, 1234);
            }
            try (Connection connection = source.getConnection()) {
                assertThat(connection.getNetworkTimeout()).isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void abortEndsAHungProbeWithoutTheServersHelp(Database db) throws Exception {
        try (FaultProxy proxy = db.server().proxy();
                var factory = db.factory(proxy.port()).build()) {
            factory.configure(
                    PoolPolicy.builder().validationTimeout(Duration.ofHours(1)).build());
            Connection connection = factory.create();
            proxy.swallow();
            long requests = proxy.requests();
            FutureTask<Boolean> probe = inBackground(new FutureTask<>(() -> factory.validate(connection)));
            await().until(() -> proxy.requests() > requests);
            factory.abort(connection);
            assertThat(probe.get(5, SECONDS)).isFalse();
            await().until(() -> proxy.openFlows() == 0);
            assertThat(proxy.attempts()).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aHungCleanUpRetiresTheConnectionInBoundedTime(Database db) throws Exception {
        try (FaultProxy proxy = db.server().proxy();
                var source = db.dataSource(proxy)) {
            source.setPolicy(
                    TWO.toBuilder().validationTimeout(Duration.ofMillis(300)).build());
            try (Connection connection = source.getConnection()) {
                execute(connection, "BEGIN");
                proxy.dropFlows();
            }
            assertThat(source.pool().stats().retired()).isOne();
            await().until(() -> proxy.openFlows() == 0);
            borrowAndRun(source, "SELECT 1");
        }
    }

    @Test
    void aHungCleanUpOnTheBorrowersOwnThreadEndsToo() throws Exception {
        for (Database db : List.of(Database.POSTGRESQL, Database.MARIADB, Database.MYSQL)) {
            try (FaultProxy proxy = db.server().proxy();
                    var source = db.dataSource(proxy)) {
                source.setPolicy(TWO.toBuilder()
                        .validationTimeout(Duration.ofMillis(300))
                        .build());
                try (Connection connection = source.getConnection()) {
                    execute(connection, db == Database.POSTGRESQL ? "RESET ALL" : "SET NAMES utf8mb4");
                    proxy.dropFlows();
                }
                assertThat(source.pool().stats().retired()).isOne();
                await().until(() -> proxy.openFlows() == 0);
            }
        }
    }

    /** The driver is real, and the silent server needs no stand-in. */
    @Test
    void sqlServersHandshakeEnds() throws Exception {
        // Version 13.2 applies its login timeout to reads only if it has a socket timeout too, however long.
        Driver driver = DriverManager.getDriver("jdbc:sqlserver://127.0.0.1");
        String option = driver.getMajorVersion() == 13 && driver.getMinorVersion() == 2 ? ";socketTimeout=600000" : "";
        try (FaultProxy proxy = Database.H2.server().proxy();
                var factory = new JdbcConnectionFactory("jdbc:sqlserver://127.0.0.1:" + proxy.port() + option)) {
            factory.configure(
                    PoolPolicy.builder().createTimeout(Duration.ofMillis(300)).build());
            proxy.swallow();
            FutureTask<Connection> create = inBackground(new FutureTask<>(factory::create));
            assertThatThrownBy(() -> create.get(15, SECONDS)).hasCauseInstanceOf(SQLException.class);
        }
    }

    @Test
    void onlyOneHandshakeAtATimeWaitsTheWholeTimeout() throws Exception {
        Database db = Database.MARIADB;
        try (FaultProxy proxy = db.server().proxy();
                var factory = db.factory(proxy.port()).build()) {
            factory.configure(
                    PoolPolicy.builder().createTimeout(Duration.ofHours(1)).build());
            proxy.swallow();
            FutureTask<Connection> patient = inBackground(new FutureTask<>(factory::create));
            await().until(() -> proxy.attempts() == 1);
            assertThatThrownBy(factory::create).isInstanceOf(SQLException.class);
            assertThat(patient.isDone()).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource({"'', 0", ";NETWORK_TIMEOUT=42000, 42000"})
    void h2KeepsNoTimeoutButTheUsers(String options, int expected) throws Exception {
        try (var source = Database.H2.dataSource()) {
            source.setUrl(source.getUrl() + options);
            try (Connection connection = source.getConnection()) {
                Socket socket = Dialects.ofProduct("H2").socket(Database.raw(connection));
                assertThat(socket.getSoTimeout()).isEqualTo(expected);
            }
        }
    }

    private static <T> FutureTask<T> inBackground(FutureTask<T> task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }
}
