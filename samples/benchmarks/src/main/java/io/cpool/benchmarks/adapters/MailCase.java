package io.cpool.benchmarks.adapters;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetupTest;
import io.cpool.ConnectionPool;
import io.cpool.adapter.mail.SmtpConnectionFactory;
import io.cpool.benchmarks.workloads.SlowLink;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.time.Duration;
import java.util.Properties;

/** One short message for each borrow. Unpooled, each connects, logs in and quits, as Spring's JavaMailSender does. */
final class MailCase {
    private static final int THREADS = 4;
    private static final String USER = "app";
    private static final String PASSWORD = "secret";

    private MailCase() {}

    static Comparison measure() throws InterruptedException, IOException {
        var server = new GreenMail(ServerSetupTest.SMTP.dynamicPort());
        server.start();
        server.setUser("app@example.org", USER, PASSWORD);
        Session session = Session.getInstance(new Properties());
        try (var link = new SlowLink(server.getSmtp().getPort(), Duration.ofMillis(5));
                var pool = new ConnectionPool<>(
                        new SmtpConnectionFactory(session, "smtp", "127.0.0.1", link.port(), USER, PASSWORD))) {
            return Comparison.of(
                    (number, window) -> pool.run(transport -> send(session, transport)),
                    (number, window) -> {
                        try (Transport transport = session.getTransport("smtp")) {
                            transport.connect("127.0.0.1", link.port(), USER, PASSWORD);
                            send(session, transport);
                        }
                    },
                    THREADS);
        } finally {
            server.stop();
        }
    }

    private static void send(Session session, Transport transport) throws MessagingException {
        var message = new MimeMessage(session);
        message.setFrom("app@example.org");
        message.setRecipients(Message.RecipientType.TO, "reader@example.org");
        message.setSubject("Grüße", "UTF-8");
        message.setText("A short note.", "UTF-8");
        message.saveChanges();
        transport.sendMessage(message, message.getAllRecipients());
    }
}
