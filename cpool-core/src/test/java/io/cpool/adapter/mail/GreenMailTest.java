package io.cpool.adapter.mail;

import static io.cpool.adapter.mail.Mails.send;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.icegreen.greenmail.Managers;
import com.icegreen.greenmail.server.AbstractServer;
import com.icegreen.greenmail.smtp.SmtpServer;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import com.icegreen.greenmail.util.ServerSetupTest;
import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import io.cpool.testing.FaultProxy;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Authenticator;
import jakarta.mail.MessagingException;
import jakarta.mail.PasswordAuthentication;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.URLName;
import jakarta.mail.internet.MimeMessage;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The adapter on a real mail server, and the outage drills. Each time margin is below the time limit that it beats. */
@Timeout(90)
class GreenMailTest {
    private static final String PASSWORD = "s3cret";

    private GreenMail server;
    private FaultProxy proxy;
    private ConnectionPool<Transport> pool;

    private void start(String protocol) {
        ServerSetup setup = protocol.equals("smtp") ? ServerSetupTest.SMTP : ServerSetupTest.SMTPS;
        server = new PromptGreenMail(setup.dynamicPort());
        server.start();
        server.setUser("app@example.org", "app", PASSWORD);
        proxy = new FaultProxy((protocol.equals("smtp") ? server.getSmtp() : server.getSmtps()).getPort());
    }

    private void start(String protocol, String password) {
        start(protocol);
        var session = Session.getInstance(Mails.properties(
                proxy.port(), "mail.smtps.ssl.trust", "127.0.0.1", "mail.smtps.ssl.checkserveridentity", "false"));
        build(new SmtpConnectionFactory(session, protocol, null, -1, "app", password));
    }

    /** Every borrow probes, as after a pause. */
    private void build(SmtpConnectionFactory adapter) {
        pool = new ConnectionPool<>(
                adapter,
                PoolPolicy.builder()
                        .maximumPoolSize(4)
                        .aliveBypassWindow(Duration.ZERO)
                        .build());
    }

    private void skipProbes() {
        pool.reconfigure(pool.policy().toBuilder()
                .aliveBypassWindow(Duration.ofMinutes(1))
                .build());
    }

    private void fill() {
        Stream.generate(pool::borrow).limit(4).toList().forEach(PoolEntry::close);
    }

    private List<String> subjects() throws MessagingException {
        List<String> subjects = new ArrayList<>();
        for (MimeMessage message : server.getReceivedMessages()) {
            subjects.add(message.getSubject());
        }
        return subjects;
    }

    private Duration timeToSend() throws MessagingException {
        long start = System.nanoTime();
        send(pool, "after the outage");
        return Duration.ofNanos(System.nanoTime() - start);
    }

    @AfterEach
    void stop() {
        proxy.close();
        pool.close();
        server.stop();
    }

    @ParameterizedTest
    @ValueSource(strings = {"smtp", "smtps"})
    void messagesShareOneConnectionAndSurviveItsReset(String protocol) throws Exception {
        start(protocol, PASSWORD);
        skipProbes();
        send(pool, "Grüße");
        send(pool, "こんにちは");
        assertThat(proxy.attempts()).isOne();
        proxy.resetFlows();
        send(pool, "ещё");

        assertThat(subjects()).containsExactly("Grüße", "こんにちは", "ещё");
        assertThat(server.getReceivedMessages()[1].getContent().toString().strip())
                .isEqualTo("こんにちは");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theLoginMayComeFromTheSession(boolean authenticator) throws Exception {
        start("smtp");
        var login = new PasswordAuthentication("app", PASSWORD);
        var properties = Mails.properties(proxy.port(), "mail.smtp.auth", "true", "mail.user", "app");
        Session session = Session.getInstance(
                properties,
                !authenticator
                        ? null
                        : new Authenticator() {
                            @Override
                            protected PasswordAuthentication getPasswordAuthentication() {
                                return login;
                            }
                        });
        if (!authenticator) {
            session.setPasswordAuthentication(new URLName("smtp", "127.0.0.1", -1, null, "app", null), login);
        }
        build(new SmtpConnectionFactory(session));
        send(pool, "one");

        assertThat(subjects()).containsExactly("one");
        assertThat(properties).as("the user's properties").doesNotContainKey("mail.smtp.timeout");
    }

    @Test
    void aWrongPasswordFailsAtOnceAndIsNotShown() {
        start("smtp", "not-" + PASSWORD);
        long start = System.nanoTime();

        assertThatThrownBy(pool::borrow)
                .isInstanceOf(PoolException.class)
                .hasCauseInstanceOf(AuthenticationFailedException.class)
                .hasMessageContaining("535")
                .hasMessageNotContaining(PASSWORD);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(ofSeconds(5));
    }

    @ParameterizedTest
    @CsvSource({"ssl.protocols, TLSv1.2", "ssl.trust, another.example.org", "ssl.trust, *"})
    void aCertificateThatIsNotTrustedOrIsAnotherHostsIsPermanent(String key, String value) {
        start("smtps");
        var session = Session.getInstance(Mails.properties(proxy.port(), "mail.smtps." + key, value));
        build(new SmtpConnectionFactory(session, "smtps", null, -1, "app", PASSWORD));

        assertThatThrownBy(pool::borrow).hasCauseInstanceOf(MessagingException.class);
        assertThat(proxy.attempts()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"smtp", "smtps"})
    void theFirstSendSurvivesSilentlyDroppedFlows(String protocol) throws Exception {
        start(protocol, PASSWORD);
        fill();
        proxy.dropFlows();

        assertThat(timeToSend()).isLessThan(ofSeconds(4));
        await("the aborted probe's thread comes back")
                .atMost(ofSeconds(3))
                .until(() -> pool.stats().stuck() == 0);
    }

    @Test
    void swallowedTrafficHealsWithoutWaitingForStuckCalls() throws Exception {
        start("smtp", PASSWORD);
        fill();
        proxy.swallow();
        assertThatThrownBy(() -> pool.borrow(ofSeconds(1))).hasMessageContaining("has not answered");
        proxy.heal();

        assertThat(timeToSend()).isLessThan(ofSeconds(4));
    }

    @Test
    void aSendWaitsOutARestart() throws Exception {
        start("smtp", PASSWORD);
        fill();
        proxy.refuse();
        MimeMessage message = Mails.message("one");
        var sent = pool.callAsync(transport -> {
            transport.sendMessage(message, message.getAllRecipients());
            return true;
        });
        await().until(() -> pool.stats().createFailures() > 0);
        proxy.heal();

        assertThat(sent).succeedsWithin(ofSeconds(4));
        assertThat(subjects()).containsExactly("one");
    }

    /** A message can fail only if the kill comes after its content was begun, and then it is reported and not repeated. */
    @Test
    void killsUnderTrafficLoseNothingSilentlyAndDoubleNothing() throws Exception {
        start("smtp", PASSWORD);
        skipProbes();
        int kills = 10;
        Set<String> sent = ConcurrentHashMap.newKeySet();
        AtomicInteger serial = new AtomicInteger();
        AtomicInteger failed = new AtomicInteger();
        AtomicBoolean stopping = new AtomicBoolean();
        ExecutorService senders = Executors.newCachedThreadPool();
        List<Future<?>> running = Stream.<Future<?>>generate(() -> senders.submit(() -> {
                    while (!stopping.get()) {
                        String subject = "message " + serial.incrementAndGet();
                        try {
                            send(pool, subject);
                            sent.add(subject);
                        } catch (MessagingException e) {
                            failed.incrementAndGet();
                        }
                    }
                }))
                .limit(4)
                .toList();
        try {
            for (int i = 0; i <= kills; i++) {
                int soFar = sent.size();
                // GreenMail's own thread throws when a message is cut short.
                await().dontCatchUncaughtExceptions()
                        .pollInterval(ofMillis(5))
                        .atMost(ofSeconds(20))
                        .until(() -> sent.size() > soFar + 8);
                if (i < kills) {
                    proxy.resetFlows();
                }
            }
        } finally {
            stopping.set(true);
            senders.shutdown();
        }
        for (Future<?> sender : running) {
            sender.get();
        }

        assertThat(subjects()).doesNotHaveDuplicates().containsAll(sent);
        assertThat(failed.get()).isLessThanOrEqualTo(4 * kills);
    }

    /** GreenMail sends a reply in pieces, so with Nagle's algorithm each would wait 40 ms for a delayed ACK. */
    private static final class PromptGreenMail extends GreenMail {
        PromptGreenMail(ServerSetup setup) {
            super(setup);
        }

        @Override
        protected Map<String, AbstractServer> createServices(ServerSetup[] setups, Managers state) {
            return Map.of(setups[0].getProtocol(), new SmtpServer(setups[0], state) {
                @Override
                protected void handleClientSocket(Socket socket) throws SocketException {
                    socket.setTcpNoDelay(true);
                    super.handleClientSocket(socket);
                }
            });
        }
    }
}
