package io.cpool.adapter.mail;

import io.cpool.ConnectionPool;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.util.Properties;

/** Sessions and messages for the tests. */
final class Mails {
    private static final Session PLAIN = Session.getInstance(new Properties());

    private Mails() {}

    /** The properties for a server on this loopback port, and then pairs of keys and values. */
    static Properties properties(int port, String... more) {
        Properties properties = new Properties();
        properties.put("mail.host", "127.0.0.1");
        properties.put("mail.smtp.port", port);
        properties.put("mail.smtps.port", port);
        for (int i = 0; i < more.length; i += 2) {
            properties.put(more[i], more[i + 1]);
        }
        return properties;
    }

    static MimeMessage message(String text) throws MessagingException {
        MimeMessage message = new MimeMessage(PLAIN);
        message.setFrom("sender@example.org");
        message.setRecipients(Message.RecipientType.TO, "reader@example.org");
        message.setSubject(text, "UTF-8");
        message.setText(text, "UTF-8");
        message.setHeader("Message-ID", "<" + System.nanoTime() + "@example.org>");
        return message;
    }

    static void send(ConnectionPool<Transport> pool, String text) throws MessagingException {
        send(pool, message(text));
    }

    static void send(ConnectionPool<Transport> pool, MimeMessage message) throws MessagingException {
        pool.run(transport -> transport.sendMessage(message, message.getAllRecipients()));
    }
}
