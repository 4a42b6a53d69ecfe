package io.cpool.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import io.cpool.PoolPolicy;
import io.cpool.internal.text.Secrets;
import io.cpool.testing.FaultProxy;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** A marker password shows in no log line, exception or toString(). */
class SecretsTest {
    private static final String MARKER = "Marker0Secret";
    private static final PoolPolicy QUICK =
            PoolPolicy.builder().connectionTimeout(Duration.ofMillis(300)).build();

    private final StringWriter seen = new StringWriter();
    private final Logger poolLog = (Logger) LoggerFactory.getLogger("io.cpool");
    private final Level level = poolLog.getLevel();

    private final AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            seen.write(event.getFormattedMessage() + ThrowableProxyUtil.asString(event.getThrowableProxy()));
        }
    };

    /** PostgreSQL's driver logs through the JDK. */
    private final Handler handler = new Handler() {
        @Override
        public void publish(LogRecord record) {
            seen.write(new SimpleFormatter().format(record));
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    @BeforeEach
    void listen() {
        appender.start();
        poolLog.addAppender(appender);
        poolLog.setLevel(Level.TRACE);
        java.util.logging.Logger.getLogger("").addHandler(handler);
    }

    @AfterEach
    void nothingShowedTheMarker() {
        poolLog.detachAppender(appender);
        poolLog.setLevel(level);
        java.util.logging.Logger.getLogger("").removeHandler(handler);
        assertThat(seen.toString()).doesNotContainIgnoringCase(MARKER);
    }

    /** HOST is a proxy that refuses, and % the marker. Some are malformed, since that is when drivers quote a URL. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://HOST/db?user=u&password=%",
                "jdbc:postgresql://HOST?password=%",
                "jdbc:postgresql://HOST/db?sslpassword=%&sslmode=typo",
                "jdbc:postgresql://u:%@HOST/db",
                "postgres://u:%@HOST/db",
                "jdbc:mariadb://HOST/db?password=%&sslMode=typo",
                "jdbc:mariadb:HOST/db?password=%",
                "jdbc:mariadb://u:%@HOST/db",
                "jdbc:mysql://u:%@HOST/db",
                "jdbc:mysql://u:%@HOST:typo/db",
                "jdbc:mysql://(host=127.0.0.1,port=typo,password=%)/db",
                "jdbc:mysql://address=(host=127.0.0.1)(password=%)(port=typo)/db",
                "jdbc:h2:tcp://HOST/db;USER=u;PASSWORD=%",
                "jdbc:h2:relative;PASSWORD=%",
                "jdbc:h2:mem:x;PASSWORD=%;TYPO",
                "jdbc:sqlserver://HOST;password={a;%}",
                "jdbc:oracle:thin:u/%@HOST:db"
            })
    void inAUrl(String url) {
        try (FaultProxy proxy = Database.H2.server().proxy();
                var source = new CpoolDataSource()) {
            proxy.refuse();
            source.setUrl(url.replace("HOST", "127.0.0.1:" + proxy.port()).replace("%", MARKER));
            fails(source);
        }
    }

    @ParameterizedTest
    @EnumSource
    void inEachProperty(Database db) {
        for (int way = 0; way < 3; way++) {
            try (var source = db.dataSource()) {
                source.setPassword(way == 0 ? MARKER : null);
                source.setProperties(way == 1 ? Map.of("password", MARKER) : Map.of());
                source.setCredentials(way == 2 ? () -> new Credentials(null, MARKER) : null);
                fails(source);
            }
        }
        seen.write(new Credentials("u", MARKER).toString());
    }

    @Test
    void inAPoolThatWorks() throws Exception {
        try (var source = new CpoolDataSource()) {
            source.setUrl("jdbc:h2:mem:secrets;PASSWORD=" + MARKER);
            try (Connection connection = source.getConnection()) {
                seen.write(source + " " + source.pool() + source.pool().snapshot() + connection
                        + connection.getMetaData());
                assertThat(connection.toString()).doesNotContain("secrets");
                Database.execute(connection, "SET @x = '" + MARKER + "'");
            }
        }
    }

    @Test
    void inTheUrlThatMetadataGivesToLibraries() throws Exception {
        try (var source = Database.POSTGRESQL.dataSource()) {
            source.setUrl(source.getUrl() + "?sslpassword=" + MARKER);
            try (Connection connection = source.getConnection()) {
                seen.write(connection.getMetaData().getURL());
            }
        }
        assertThat(seen.toString()).contains("jdbc:postgresql://", "sslpassword=***");
    }

    @Test
    void anywhereInWhatADriverThrows() {
        FakeDriver driver = new FakeDriver();
        driver.on("getConnection", () -> {
            SQLException failure = new SQLException("refused", "28000", 42, new IllegalStateException("for " + MARKER));
            failure.addSuppressed(new Exception(MARKER));
            failure.setNextException(new SQLException(MARKER));
            throw failure;
        });
        try (var source = new CpoolDataSource(driver.dataSource(), QUICK)) {
            source.setPassword(MARKER);
            SQLException failure = fails(source, PoolPolicy.defaults());
            assertThat(failure.getSQLState()).isEqualTo("28000");
            assertThat(failure.getErrorCode()).isEqualTo(42);
            assertThat(seen.toString()).contains("IllegalStateException: for ***");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:sqlserver://h;password={a;%};x=1",
                "jdbc:sqlserver://h;password={ab}}%};x=1",
                "jdbc:sqlserver://h;password={a}}; }}%}",
                "jdbc:oracle:thin:u/%@h:db",
                "jdbc:db2://h/db:user=u;password=%;",
                "jdbc:x://u:a@b/%@h/db",
                "jdbc:x://h?accessToken=%&b=1",
                "jdbc:x://h?apiKey=%"
            })
    void inTheUrlsOfDriversThatAreNotHere(String form) {
        String url = form.replace("%", MARKER);
        print(new Secrets(url, new Properties()).maskSql(new SQLException("Bad URL " + url)));
    }

    @Test
    void aShortPasswordDoesNotGarbleTheMessage() {
        SQLException failure =
                new Secrets("jdbc:x:;password=sa", new Properties()).maskSql(new SQLException("message: sa"));
        assertThat(failure.getMessage()).endsWith("message: ***");
        print(failure);
    }

    private void fails(CpoolDataSource source) {
        fails(source, QUICK);
    }

    private SQLException fails(CpoolDataSource source, PoolPolicy policy) {
        source.setPolicy(policy);
        SQLException failure = (SQLException) catchThrowable(source::getConnection);
        print(failure);
        seen.write(source.toString());
        return failure;
    }

    private void print(SQLException failure) {
        for (Throwable link : failure) {
            link.printStackTrace(new PrintWriter(seen));
            if (link instanceof SQLException error && error.getNextException() != null) {
                print(error.getNextException());
            }
        }
        assertThat(seen.toString()).isNotEmpty();
    }
}
