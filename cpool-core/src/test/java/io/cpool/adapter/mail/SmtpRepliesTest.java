package io.cpool.adapter.mail;

import static io.cpool.adapter.mail.Mails.message;
import static io.cpool.adapter.mail.Mails.send;
import static io.cpool.adapter.mail.ScriptedServer.HANG_UP;
import static io.cpool.adapter.mail.ScriptedServer.SILENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.Heartbeat;
import io.cpool.PoolListener;
import io.cpool.PoolPolicy;
import io.cpool.RetireReason;
import io.cpool.testing.FaultProxy;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.event.TransportAdapter;
import jakarta.mail.event.TransportEvent;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.angus.mail.smtp.SMTPTransport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of a message, and of the connection, for each way in which a server can answer. */
@Timeout(60)
class SmtpRepliesTest {
    private final ScriptedServer server = new ScriptedServer();
    private final List<RetireReason> retired = new CopyOnWriteArrayList<>();
    private ConnectionPool<Transport> pool = pool();

    SmtpRepliesTest() throws IOException {}

    private SmtpConnectionFactory adapter(String... properties) {
        var session = Session.getInstance(Mails.properties(server.port(), properties));
        return new SmtpConnectionFactory(session, null, null, -1, "app", "secret");
    }

    /** It never probes, so that a send meets whatever the server has done. */
    private ConnectionPool<Transport> pool(String... properties) {
        return ConnectionPool.builder(adapter(properties))
                .policy(PoolPolicy.builder()
                        .maximumPoolSize(1)
                        .heartbeat(Heartbeat.NONE)
                        .build())
                .listener(new PoolListener() {
                    @Override
                    public void onRetire(RetireReason reason) {
                        retired.add(reason);
                    }
                })
                .build();
    }

    @AfterEach
    void stop() throws IOException {
        pool.close();
        server.close();
    }

    @Test
    void aSecondMessageCostsOnlyItsOwnCommands() throws Exception {
        send(pool, "one");
        server.commands.clear();
        send(pool, "two");
        pool.close();

        assertThat(server.commands).containsExactly("MAIL", "RCPT", "DATA", ".", "QUIT");
    }

    @ParameterizedTest
    @CsvSource({
        "MAIL, hang up",
        "MAIL, 421 idle for too long",
        "MAIL, 450 too many messages",
        "MAIL, 554 too many messages in this session",
        "MAIL, 530 log in again",
        "RCPT, hang up",
        "RCPT, 421 shutting down",
        "RCPT, 452 too many messages",
        "RCPT, 530 log in again",
        "DATA, hang up",
        "DATA, 451 try again"
    })
    void aMessageThatMeetsAStaleConnectionGoesOutOnANewOne(String command, String reply) throws Exception {
        send(pool, "one");
        server.reply(command, reply);
        send(pool, "two");
        send(pool, "three");

        assertThat(server.received).containsExactly("one", "two", "three");
        assertThat(server.connections).hasValue(2);
        assertThat(server.commands).filteredOn("AUTH"::equals).hasSize(2);
    }

    @Test
    void itIsTriedOnlyOnceMore() {
        server.reply("MAIL", "550 who are you");
        server.reply("MAIL", "550 who are you");

        assertThatThrownBy(() -> send(pool, "one")).hasMessageContaining("550 who are you");
        assertThat(server.connections).hasValue(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {HANG_UP, SILENCE, "421 shutting down", "451 try again", "552 too large"})
    void aMessageThatTheServerMayHaveTakenIsNeverSentAgain(String reply) throws Exception {
        pool = pool("mail.smtp.timeout", reply.equals(SILENCE) ? "1000" : "30000");
        server.reply(".", reply);

        assertThatThrownBy(() -> send(pool, "one")).isInstanceOf(MessagingException.class);
        send(pool, "two");
        assertThat(server.received).containsExactly("one", "two");
    }

    @Test
    void aRefusedRecipientIsReportedAndTheConnectionKept() throws Exception {
        server.reply("RCPT", "550 no such user");

        assertThatThrownBy(() -> send(pool, "one")).isInstanceOf(SendFailedException.class);
        send(pool, "two");
        assertThat(server.received).containsExactly("two");
        assertThat(server.connections).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMessageThatFailsHalfWrittenIsNotDeliveredAndSpoilsNoOther(boolean checked) throws Exception {
        MimeMessage half = new MimeMessage(message("half")) {
            @Override
            public void writeTo(OutputStream out, String[] ignored) throws IOException, MessagingException {
                out.write("Subject: half\r\n\r\nThe attachment is".getBytes(UTF_8));
                out.flush();
                if (checked) {
                    throw new MessagingException("gone");
                }
                throw new IllegalStateException("gone");
            }
        };
        MimeMessage next = message("in the same borrow");
        pool.run(transport -> {
            assertThatThrownBy(() -> transport.sendMessage(half, half.getAllRecipients()))
                    .hasMessage("gone");
            transport.sendMessage(next, next.getAllRecipients());
        });
        assertThatThrownBy(() -> send(pool, half)).hasMessage("gone");
        send(pool, "in the next");

        assertThat(server.received).containsExactly("in the same borrow", "in the next");
    }

    @Test
    void aBorrowersCloseOrOwnCommandCostsOnlyThatConnection() throws Exception {
        pool.run(Transport::close);
        pool.run(transport -> ((SMTPTransport) transport).issueCommand("DATA", 354));
        send(pool, "one");

        assertThat(server.received).containsExactly("one");
        assertThat(retired).containsExactly(RetireReason.NOT_REUSABLE, RetireReason.NOT_REUSABLE);
    }

    @Test
    void aListenerHearsOnlyItsOwnBorrowsLastWord() throws Exception {
        List<Integer> first = new CopyOnWriteArrayList<>();
        List<Integer> second = new CopyOnWriteArrayList<>();
        server.reply("MAIL", HANG_UP);
        for (List<Integer> heard : List.of(first, second)) {
            MimeMessage message = message("one");
            pool.run(transport -> {
                transport.addTransportListener(new TransportAdapter() {
                    @Override
                    public void messageDelivered(TransportEvent event) {
                        heard.add(event.getType());
                    }

                    @Override
                    public void messageNotDelivered(TransportEvent event) {
                        heard.add(event.getType());
                    }
                });
                transport.sendMessage(message, message.getAllRecipients());
            });
        }

        await().until(() -> !second.isEmpty());
        assertThat(first).containsExactly(TransportEvent.MESSAGE_DELIVERED);
    }

    @ParameterizedTest
    @CsvSource({"535 wrong password, true", "454 try later, false", "hang up, false"})
    void onlyALoginThatIsRefusedForGoodIsPermanent(String reply, boolean permanent) {
        server.reply("AUTH", reply);
        Throwable failure = catchThrowable(adapter()::create);

        assertThat(failure).isInstanceOf(AuthenticationFailedException.class);
        assertThat(adapter().isPermanent(failure)).isEqualTo(permanent);
    }

    @Test
    void requiredStartTlsThatIsNotOfferedFailsAtOnce() {
        pool = pool("mail.smtp.starttls.required", "true");

        assertThatThrownBy(pool::borrow).hasMessageContaining("STARTTLS is required");
        assertThat(server.connections).hasValue(1);
    }

    @ParameterizedTest
    @CsvSource({
        "greeting, 554 no service for you, true",
        "greeting, 421 too busy, false",
        "HELO, 550 bad name, true",
        "HELO, 450 try later, false",
        "STAR, 502 not here, true",
        "STAR, 454 TLS is not available now, false",
        "STAR, hang up, false"
    })
    void soIsAnyOtherStepOfConnecting(String step, String reply, boolean permanent) {
        var adapter = adapter("mail.smtp.starttls.enable", "true");
        server.reply("EHLO", step.equals("HELO") ? "500 what" : "250-hello\r\n250 STARTTLS");
        server.reply(step, reply);
        Throwable failure = catchThrowable(adapter::create);

        assertThat(failure).isInstanceOf(MessagingException.class);
        assertThat(adapter.isPermanent(failure)).as("%s", failure).isEqualTo(permanent);
    }

    @Test
    void aConnectionWhoseEhloWasPutOffServesOneBorrow() throws Exception {
        server.reply("EHLO", "451 later");
        server.reply("RCPT", "554 relay access denied");
        assertThatThrownBy(() -> send(pool, "one")).isInstanceOf(SendFailedException.class);
        send(pool, "two");

        assertThat(server.commands).containsSubsequence("HELO", "RCPT", "EHLO", "AUTH", "RCPT");
    }

    @Test
    void soRequiredStartTlsIsAskedForAgain() {
        var adapter = adapter("mail.smtp.starttls.required", "true");
        server.reply("EHLO", "451 later");

        assertThat(catchThrowable(adapter::create)).isNotNull().matches(failure -> !adapter.isPermanent(failure));
    }

    @Test
    void aRefusedTokenIsPermanent() {
        var adapter = adapter("mail.smtp.auth.mechanisms", "XOAUTH2");
        server.reply("EHLO", "250-hello\r\n250 AUTH XOAUTH2");
        server.reply("AUTH", "334 eyJzdGF0dXMiOiI0MDAifQ==");

        assertThat(catchThrowable(adapter::create)).isNotNull().matches(adapter::isPermanent);
    }

    @Test
    void tlsToAPlainPortIsPermanent() {
        var adapter = adapter("mail.smtp.ssl.enable", "true");

        assertThat(catchThrowable(adapter::create)).matches(adapter::isPermanent);
    }

    @Test
    void eachSendReadsTheSessionAsItIsThen() throws Exception {
        var properties =
                Mails.properties(server.port(), "mail.smtp.from", "a@example.org", "mail.smtp.dsn.ret", "FULL");
        properties.put("mail.smtp.sendpartial", false);
        pool = new ConnectionPool<>(new SmtpConnectionFactory(Session.getInstance(properties)));
        server.reply("EHLO", "250-hello\r\n250 DSN");
        send(pool, "one");
        properties.put("mail.smtp.from", "b@example.org");
        properties.remove("mail.smtp.dsn.ret");
        properties.put("mail.smtp.mailextension", "BODY=7BIT");
        send(pool, "two");
        properties.clear();
        properties.put("mail.smtp.sendpartial", true);
        server.reply("RCPT", "550 no such user");
        MimeMessage toTwo = message("three");
        toTwo.addRecipients(Message.RecipientType.CC, "other@example.org");
        assertThatThrownBy(() -> send(pool, toTwo)).isInstanceOf(SendFailedException.class);

        assertThat(server.lines)
                .filteredOn(line -> line.startsWith("MAIL"))
                .containsExactly(
                        "MAIL FROM:<a@example.org> RET=FULL",
                        "MAIL FROM:<b@example.org> BODY=7BIT",
                        "MAIL FROM:<sender@example.org>");
        assertThat(server.received).containsExactly("one", "two", "three");
        assertThat(server.connections).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"60000", "0"})
    @Tag("slow")
    void aGreetingWithinTheSessionsTimeoutIsWaitedForOnOneConnection(String timeout) throws Exception {
        try (var slow = new FaultProxy(server.port())) {
            slow.delayConnects(Duration.ofSeconds(3));
            var session = Session.getInstance(Mails.properties(slow.port(), "mail.smtp.timeout", timeout));
            pool = new ConnectionPool<>(
                    new SmtpConnectionFactory(session),
                    PoolPolicy.builder()
                            .createTimeout(Duration.ofSeconds(1))
                            .connectionTimeout(Duration.ofSeconds(8))
                            .build());
            send(pool, "one");
            await().until(() -> pool.stats().stuck() == 0 && pool.snapshot().size() == 1);

            assertThat(server.received).containsExactly("one");
            assertThat(server.commands).containsOnlyOnce("EHLO");
        }
    }

    @Test
    void aSilentServerHoldsNoCallPastItsLimit() throws Exception {
        var adapter = adapter();
        Transport transport = adapter.create();
        Duration limit = Duration.ofMillis(200);
        adapter.configure(PoolPolicy.builder()
                .createTimeout(limit)
                .validationTimeout(limit)
                .build());
        server.reply("NOOP", SILENCE);
        server.reply("EHLO", SILENCE);

        assertThat(adapter.validate(transport)).isFalse();
        assertThatThrownBy(adapter::create).hasRootCauseInstanceOf(SocketTimeoutException.class);
    }

    @Test
    void aDrainEndsASendThatHangsAndNothingConnectsAgain() throws Exception {
        server.reply("MAIL", SILENCE);
        var failure = CompletableFuture.supplyAsync(() -> catchThrowable(() -> send(pool, "one")));
        await().until(() -> server.commands.contains("MAIL"));
        pool.close(Duration.ZERO);

        assertThat(failure.get()).isInstanceOf(MessagingException.class);
        assertThat(server.connections).hasValue(1);
    }

    @Test
    void anotherProtocolIsRefusedAtOnce() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> adapter("mail.transport.protocol", "pigeon"))
                .withMessageContaining("'pigeon'");
    }
}
