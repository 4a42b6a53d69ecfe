package io.cpool.jdbc;

import static io.cpool.jdbc.Database.execute;
import static io.cpool.jdbc.Database.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import io.cpool.SingleConnection;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcConnectionFactoryTest {

    @Test
    void anInMemoryDatabaseOutlivesItsConnectionsAndEndsWithTheFactory() throws Exception {
        JdbcDataSource driverSource = new JdbcDataSource();
        driverSource.setURL("jdbc:h2:mem:keptAlive");
        for (var factory : List.of(
                new JdbcConnectionFactory(" jdbc:h2:mem:keptAlive\n"),
                new JdbcConnectionFactory("jdbc:h2:mem:"),
                new JdbcConnectionFactory(driverSource))) {
            try (factory) {
                Connection first = factory.create();
                execute(first, "CREATE TABLE t AS SELECT 7");
                factory.close(first);
                Connection second = factory.create();
                assertThat(query(second, "SELECT * FROM t")).isEqualTo("7");
                factory.close(second);
            }
            assertThatThrownBy(() -> DriverManager.getConnection("jdbc:h2:mem:keptAlive;IFEXISTS=TRUE"))
                    .hasMessageContaining("not found");
        }
    }

    @Test
    void theSpareConnectionDoesNotRepeatTheUrlsInitScript() throws Exception {
        String url = "jdbc:h2:mem:init;INIT=CREATE TABLE t (n INT)\\;INSERT INTO t VALUES (1);MODE=Regular";
        try (var factory = new JdbcConnectionFactory(url)) {
            Connection connection = factory.create();
            assertThat(query(connection, "SELECT COUNT(*) FROM t")).isEqualTo("1");
            factory.close(connection);
        }
    }

    @Test
    @Tag("slow")
    void anInMemoryDatabaseThatWasShutDownIsKeptAliveAnew() throws Exception {
        try (var factory = new JdbcConnectionFactory("jdbc:h2:mem:again")) {
            for (String sql : List.of("SHUTDOWN", "CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1)")) {
                Connection connection = factory.create();
                assertThat(factory.validate(connection)).isTrue();
                execute(connection, sql);
                factory.close(connection);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSingleConnectionIsNotReplacedUnderUnfinishedWork(boolean inSql) throws Exception {
        Database db = Database.H2;
        String table = db.newTable();

        PoolPolicy brief =
                PoolPolicy.builder().maxLifetime(Duration.ofMillis(200)).build();
        try (var factory = db.factory(db.server().port()).autoCommit(inSql).build();
                var single = new SingleConnection<>(factory, brief)) {
            Connection first = single.get();
            execute(first, inSql ? "BEGIN" : "SELECT 1", "INSERT INTO " + table + " VALUES (1)");
            long lent = System.nanoTime();
            await().until(() -> System.nanoTime() - lent > brief.maxLifetime().toNanos());
            execute(single.get(), "INSERT INTO " + table + " VALUES (2)");
            if (inSql) {
                execute(single.get(), "COMMIT");
            } else {
                single.get().commit();
            }

            assertThat(db.rows(table)).isEqualTo(2);
            assertThat(single.get()).isNotSameAs(first);
        }
    }

    @Test
    void aSingleConnectionThatBreaksUnderUnfinishedWorkSaysSo() throws Exception {
        Database db = Database.H2;
        String table = db.newTable();
        try (var factory = db.factory(db.server().port()).autoCommit(false).build();
                var single = new SingleConnection<>(factory)) {
            execute(single.get(), "INSERT INTO " + table + " VALUES (1)");
            db.server().execute("SELECT ABORT_SESSION(" + db.id(single.get()) + ")");
            assertThatThrownBy(() -> execute(single.get(), "SELECT 1")).isInstanceOf(SQLException.class);

            assertThatThrownBy(single::get).isInstanceOf(PoolException.class).hasMessageContaining("work is lost");
            assertThat(query(single.get(), "SELECT COUNT(*) FROM " + table)).isEqualTo("0");
        }
    }

    @Test
    void aMissingDriverIsReportedAtConstruction() {
        assertThatThrownBy(() -> new JdbcConnectionFactory("jdbc:nosuch:db"))
                .isInstanceOf(MissingDriverException.class)
                .hasMessageContaining("jdbc:nosuch:");
        for (String name : List.of("org.nosuch.Driver", "java.lang.String", "org.postgresql.Driver")) {
            assertThatThrownBy(JdbcConnectionFactory.builder("jdbc:h2:mem:x").driverClassName(name)::build)
                    .isInstanceOf(MissingDriverException.class)
                    .hasMessageContaining(name);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc-secretsmanager:postgresql://db.invalid/shop", "prod/shop"})
    void theDriverDecidesWhatAUrlIs(String url) throws Exception {
        try (var source = Database.dataSource(url)) {
            source.setDriverClassName(SecretsDriver.class.getName());
            assertThat(Database.borrowAndQuery(source, "SELECT 1")).isEqualTo("1");
        }
    }

    /** Like AWS's, it has a scheme of its own, and takes any other text for the name of a secret that holds the URL. */
    public static final class SecretsDriver extends org.h2.Driver {
        @Override
        public boolean acceptsURL(String url) {
            return !url.startsWith("jdbc:");
        }

        @Override
        public Connection connect(String url, Properties properties) throws SQLException {
            return new org.h2.Driver().connect("jdbc:h2:mem:", properties);
        }
    }

    @Test
    void contradictoryOptionsAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new JdbcConnectionFactory("postgresql://127.0.0.1/db"))
                .withMessageContaining("must start with jdbc:");
        assertThatIllegalArgumentException()
                .isThrownBy(JdbcConnectionFactory.builder(new JdbcDataSource()).property("a", "b")::build)
                .withMessageContaining("go with a URL");
    }

    @Test
    void aNamedDriverGetsThePropertiesAndBlankOptionsAreUnset() throws Exception {
        try (var factory = JdbcConnectionFactory.builder("jdbc:h2:mem:named")
                        .driverClassName(" org.h2.Driver ")
                        .property("MODE", "Oracle")
                        .schema("")
                        .initSql(" ")
                        .build();
                var pool = new ConnectionPool<>(factory)) {
            String mode = "SELECT setting_value FROM information_schema.settings WHERE setting_name = 'MODE'";
            pool.run(connection -> assertThat(query(connection, mode)).isEqualTo("Oracle"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void credentialsAreAskedForAtEachConnectAndNothingGlobalChanges(Database db) throws Exception {
        AtomicInteger asked = new AtomicInteger();
        Duration forever = Duration.ofSeconds(Long.MAX_VALUE);
        try (var factory = db.factory(db.server().port())
                .password("outranked")
                .credentials(() -> new Credentials(
                        null,
                        asked.incrementAndGet() == 2 ? "expired" : db.server().password()))
                .build()) {
            factory.configure(PoolPolicy.builder()
                    .createTimeout(forever)
                    .validationTimeout(forever)
                    .build());
            factory.close(factory.create());
            assertThatThrownBy(factory::create).matches(factory::isPermanent);
            Connection connection = factory.create();
            assertThat(factory.validate(connection)).isTrue();
            factory.close(connection);
        }
        assertThat(asked).hasValue(3);
        assertThat(DriverManager.getLoginTimeout()).isZero();
    }

    @Test
    void aFailedSetUpClosesTheConnection() throws Exception {
        try (var factory = JdbcConnectionFactory.builder("jdbc:h2:mem:badInit")
                .initSql("TYPO")
                .build()) {
            assertThatThrownBy(factory::create).isInstanceOf(SQLException.class).hasMessageContaining("TYPO");
        }
        assertThatThrownBy(() -> DriverManager.getConnection("jdbc:h2:mem:badInit;IFEXISTS=TRUE"))
                .hasMessageContaining("not found");
    }

    @Test
    void theTestQueryDecidesAndLeavesItsHoldersTransactionAlone() throws Exception {
        try (var factory = JdbcConnectionFactory.builder("jdbc:h2:mem:probed")
                .autoCommit(false)
                .testQuery("SELECT * FROM t")
                .build()) {
            Connection connection = factory.create();
            assertThatThrownBy(() -> factory.validate(connection)).hasMessageContaining("not found");
            execute(connection, "CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1)");
            assertThat(factory.validate(connection)).isTrue();
            assertThat(query(connection, "SELECT n FROM t")).isEqualTo("1");
            factory.close(connection);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"read-committed", " READ COMMITTED ", "TRANSACTION_READ_COMMITTED", "readCommitted", "2"})
    void isolationIsReadAsPeopleWriteIt(String text) {
        assertThat(Isolation.parse(text)).isEqualTo(Isolation.READ_COMMITTED);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Isolation.parse(text + "x"))
                .withMessageContaining("REPEATABLE_READ");
    }
}
