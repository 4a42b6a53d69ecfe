package io.cpool.boot.internal.mail;

import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.adapter.mail.SmtpConnectionFactory;
import jakarta.mail.Address;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.mail.javamail.JavaMailSenderImpl;

/** Spring's sender, which borrows where that would connect. All else, its exceptions included, stays Spring's. */
class PooledMailSender extends JavaMailSenderImpl {
    private final Supplier<ConnectionPool<Transport>> pool;

    /** What the pool's connections were opened with. */
    private volatile List<@Nullable Object> settings;

    // Guarded by this. An adapter lasts as long as its settings, since it shares out time among its connects.
    private @Nullable SmtpConnectionFactory adapter;
    private List<@Nullable Object> adapterSettings = List.of();

    PooledMailSender(JavaMailSenderImpl original, Supplier<ConnectionPool<Transport>> pool) {
        this.pool = pool;
        setJavaMailProperties(original.getJavaMailProperties());
        setSession(original.getSession());
        setProtocol(original.getProtocol());
        setHost(original.getHost());
        setPort(original.getPort());
        setUsername(original.getUsername());
        setPassword(original.getPassword());
        setDefaultEncoding(original.getDefaultEncoding());
        setDefaultFileTypeMap(original.getDefaultFileTypeMap());
        settings = settings();
    }

    /** The adapter for the settings as they are now. Spring takes empty ones, as from a placeholder, for none. */
    synchronized SmtpConnectionFactory adapter() {
        List<@Nullable Object> now = settings();
        if (adapter == null || !now.equals(adapterSettings)) {
            boolean anonymous = "".equals(getUsername());
            adapter = new SmtpConnectionFactory(
                    getSession(),
                    getProtocol(),
                    getHost(),
                    getPort(),
                    anonymous ? null : getUsername(),
                    anonymous && "".equals(getPassword()) ? null : getPassword());
            adapterSettings = now;
        }
        return adapter;
    }

    private List<@Nullable Object> settings() {
        Session session = getSession();
        Properties properties = session.getProperties();
        Map<Object, Object> values = new HashMap<>(properties);
        properties.stringPropertyNames().forEach(name -> values.put(name, properties.getProperty(name))); // Defaults.
        return Arrays.asList(session, values, getProtocol(), getHost(), getPort(), getUsername(), getPassword());
    }

    /** An application may change the sender's account while it runs, and no later message may use the old one. */
    private ConnectionPool<Transport> currentPool() {
        ConnectionPool<Transport> current = pool.get();
        List<@Nullable Object> now = settings();
        if (!now.equals(settings)) {
            current.rotate(); // Race: first, so that no other thread sees the new settings and an old connection.
            settings = now;
        }
        return current;
    }

    @Override
    protected Transport connectTransport() throws MessagingException {
        try {
            return new Borrowed(getSession(), currentPool().borrow());
        } catch (PoolException e) {
            throw translate(e);
        }
    }

    /** Boot's health indicator calls this, and must not queue behind senders. */
    @Override
    public void testConnection() throws MessagingException {
        ConnectionPool<Transport> current = currentPool();
        try {
            current.check(current.policy().connectionTimeout()).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof PoolException failure
                    ? translate(failure)
                    : new MessagingException(e.getMessage(), e);
        }
    }

    /** Spring tells a refused login by its type. */
    private static MessagingException translate(PoolException failure) {
        return failure.getCause() instanceof AuthenticationFailedException
                ? new AuthenticationFailedException(failure.getMessage(), failure)
                : new MessagingException(failure.getMessage(), failure);
    }

    /** What Spring takes for its own connection. */
    private static final class Borrowed extends Transport {
        private final PoolEntry<Transport> entry;

        Borrowed(Session session, PoolEntry<Transport> entry) {
            super(session, null);
            this.entry = entry;
        }

        @Override
        public void sendMessage(Message message, Address[] addresses) throws MessagingException {
            entry.resource().sendMessage(message, addresses);
        }

        /** Spares a round trip between messages: the pool's transport connects again if it must. */
        @Override
        public synchronized boolean isConnected() {
            return true;
        }

        @Override
        public synchronized void close() {
            entry.close();
        }
    }
}
