package io.cpool.adapter.mail;

import io.cpool.ConnectionPool;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;

/** The manual's example. */
final class MailExamples {
    private MailExamples() {}

    static void send(Session session, Message message) throws MessagingException {
        try (var pool = new ConnectionPool<>(new SmtpConnectionFactory(session))) {
            message.saveChanges();
            pool.run(transport -> transport.sendMessage(message, message.getAllRecipients()));
        }
    }
}
