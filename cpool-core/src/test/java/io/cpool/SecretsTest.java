package io.cpool;

import static io.cpool.FakeAdapter.fail;
import static io.cpool.PoolException.Reason.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.internal.engine.CreateFailure;
import io.cpool.internal.text.Texts;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rule 21. In every test, a call of a connection's {@code toString()} fails the fixture's check. */
class SecretsTest extends PoolFixture {
    @Test
    void rule21_whateverTheAdapterThrowsIsMgenerationAtStartLogsAndMessages() {
        adapter = FakeAdapter.resetting(time);
        build(size(2));
        var entries = borrow(2);
        assertThat(entries.get(0)).hasToString("connection 1 of pool '" + name + "'");
        assertThat(pool.snapshot().toString() + pool + pool.stats()).doesNotContain("hunter2");
        release(entries.get(0));
        adapter.onCreate = adapter.onValidate =
                adapter.onClose = adapter.onReset = fail(new IOException("no route to redis://app:hunter2@cache"));
        release(entries.get(1));
        var borrower = borrower();
        var check = pool.check(seconds(1));
        advance(seconds(15));

        assertThat(borrower.failure(UNAVAILABLE).getMessage()).contains("redis://***@cache");
        assertThat(failureOf(check, UNAVAILABLE).getMessage()).contains("redis://***@cache");
        assertThat(log)
                .allMatch(event -> event.getThrowableProxy() == null)
                .extracting(event -> event.getFormattedMessage())
                .noneMatch(line -> line.contains("hunter2"))
                .filteredOn(line -> line.contains("***"))
                .hasSizeGreaterThan(4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            amqp://app:p@ss/word@host/x failed             | amqp://***@host/x failed
            jdbc:postgresql://h/db?password=hunter2&ssl=1  | jdbc:postgresql://h/db?password=***&ssl=1
            jdbc:h2:tcp://h/db;PASSWORD=hunter2;MODE=x     | jdbc:h2:tcp://h/db;PASSWORD=***;MODE=x
            jdbc:sqlserver://h;password={hun;ter2};user=a  | jdbc:sqlserver://h;password=***;user=a
            jdbc:sqlserver://h;password={a}}; b};user=a    | jdbc:sqlserver://h;password=***;user=a
            redis://u:2024?Winter@h:6379                   | redis://***@h:6379
            postgres://me@srv:pa?ss@h/db                   | postgres://***@h/db
            at index 8: redis://u:my secret@h              | at index 8: redis://***@h
            jdbc:db2://h:50000/db:password=P@ssw0rd;       | jdbc:db2://***;
            Server=h;Password=my secret;User=a             | Server=h;Password=***;User=a
            password= hunter2                              | password= ***
            redis://:hun?ter;2@h                           | redis://***@h
            https://h/x?apiKey=hunter2&b=1                 | https://h/x?apiKey=***&b=1
            host=h password='hunter two' user=a            | host=h password=*** user=a
            host=h password = "hunter two" user=a          | host=h password = *** user=a
            jdbc:oracle:thin:app/hunter2@//h:1521/db       | jdbc:oracle:thin:***@//h:1521/db
            Access denied for user 'app'@'h' (password: NO) | Access denied for user 'app'@'h' (password: NO)
            """)
    void rule21_credentialsAreMaskedAsClientsWriteThem(String message, String shown) {
        assertThat(Texts.describe(new IOException(message))).isEqualTo("java.io.IOException: " + shown);
    }

    @Test
    void rule21_theCauseIsMaskedAllTheWayDown() {
        build(size(1));
        var clean = new IOException("refused");
        var thrown = new IllegalStateException("no", new IOException("redis://app:hunter2@cache", clean));
        thrown.addSuppressed(new IOException("password=hunter2"));
        adapter.onCreate = fail(thrown);
        var borrower = borrower();
        advance(seconds(15));

        var printed = new StringWriter();
        borrower.failure(UNAVAILABLE).printStackTrace(new PrintWriter(printed));
        assertThat(printed.toString())
                .doesNotContain("hunter2")
                .contains("IllegalStateException: no", "redis://***@cache", "password=***", "rule21_theCause");
        assertThat(borrower.failure(UNAVAILABLE)).rootCause().isSameAs(clean);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"no route to redis://cache:6379/0?user=a@b", "key=1 bypass=true", "jdbc:oracle:thin:@h:1521/db"})
    void anExceptionWithNoSecretStaysTheCause(String message) {
        var thrown = new IOException(message, new IOException("refused"));
        assertThat(CreateFailure.of(thrown, adapter).cause()).isSameAs(thrown);
    }

    /** Each would take minutes if masking were quadratic. */
    @ParameterizedTest
    @ValueSource(strings = {" ", "://", "://a:", ":a/", "thin:", "password={", "=", "a", " =", "://a:b ", ";pwd=a "})
    @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void maskingIsLinear(String part) {
        assertThat(Texts.describe(new IOException(part.repeat(400_000) + "x"))).startsWith("java.io.IOException:");
    }

    @Test
    void aLongFailureIsCutAfterItIsMasked() {
        String text = Texts.describe(
                new IOException("x".repeat(460) + " redis://app:hunter2" + "y".repeat(99) + "@h " + "z".repeat(99)));
        assertThat(text).hasSize(503).contains("redis://***@h").endsWith("z...");
    }

    @Test
    void aFailureCannotForgeALogLine() {
        assertThat(Texts.describe(new IOException("one\r\nWARN two"))).endsWith("one WARN two");
    }
}
