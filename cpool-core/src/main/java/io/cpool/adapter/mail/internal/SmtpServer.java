package io.cpool.adapter.mail.internal;

import jakarta.mail.Authenticator;
import jakarta.mail.MessagingException;
import jakarta.mail.NoSuchProviderException;
import jakarta.mail.PasswordAuthentication;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.URLName;
import java.util.Objects;
import java.util.Properties;
import java.util.function.IntUnaryOperator;
import org.eclipse.angus.mail.smtp.SMTPSSLTransport;
import org.eclipse.angus.mail.smtp.SMTPTransport;
import org.eclipse.angus.mail.util.PropUtil;
import org.jspecify.annotations.Nullable;

/** Where to connect and how to log in, as the user gave it. */
public final class SmtpServer {
    /** For a user's timeout of 0. A connect that never ended would keep the whole limit from all the others. */
    private static final int NO_LIMIT_MILLIS = 60_000;

    private final Session session;
    private final String protocol;
    private final boolean implicitTls;
    private final @Nullable String host;
    private final int port;
    private final @Nullable String username;
    private final @Nullable String password;

    public SmtpServer(
            Session session,
            @Nullable String protocol,
            @Nullable String host,
            int port,
            @Nullable String username,
            @Nullable String password) {
        this.session = Objects.requireNonNull(session, "session");
        this.protocol = protocol != null
                ? protocol
                : Objects.requireNonNullElse(session.getProperty("mail.transport.protocol"), "smtp");
        this.host = host;
        this.port = port;
        this.username = username;
        this.password = password;
        String provider = providerOf(session, this.protocol);
        implicitTls = provider.equals(SMTPSSLTransport.class.getName());
        if (!implicitTls && !provider.equals(SMTPTransport.class.getName())) {
            throw new IllegalArgumentException("The mail protocol '" + this.protocol + "' is provided by " + provider
                    + ", but only Angus Mail's smtp and smtps can be pooled");
        }
        TransportSockets.requireAccess();
    }

    private static String providerOf(Session session, String protocol) {
        try {
            return session.getProvider(protocol).getClassName();
        } catch (NoSuchProviderException e) {
            return "nothing";
        }
    }

    URLName url() {
        return new URLName(protocol, null, -1, null, null, null);
    }

    boolean usesImplicitTls() {
        return implicitTls;
    }

    /** The user's own limit on a read, in milliseconds, or -1. */
    int readTimeout() {
        return PropUtil.getIntProperty(session.getProperties(), "mail." + protocol + ".timeout", -1);
    }

    /** Gives a session from {@link #newSession} limits for connecting: a share of the user's own, or else of ours. */
    void limitConnects(Session view, int ourMillis, IntUnaryOperator share) {
        for (String limit : new String[] {"connectiontimeout", "timeout"}) {
            String key = "mail." + protocol + "." + limit;
            int own = PropUtil.getIntProperty(session.getProperties(), key, -1);
            int whole = own < 0 ? ourMillis : own == 0 ? NO_LIMIT_MILLIS : own;
            view.getProperties().put(key, Integer.toString(share.applyAsInt(whole)));
        }
    }

    /** A session for one connection. It shows the user's properties as they are at each moment, and never writes them. */
    Session newSession() {
        Properties theirs = session.getProperties();
        Properties properties = new Properties(theirs) {
            /** Only getProperty looks among the defaults, and it finds no objects, such as a socket factory. */
            @Override
            public synchronized @Nullable Object get(Object key) {
                return getOrDefault(key, theirs.get(key));
            }
        };
        Session copy = Session.getInstance(properties, new AskTheirs());
        copy.setDebugOut(session.getDebugOut());
        if (session.getDebug()) {
            copy.setDebug(true);
        }
        return copy;
    }

    void connect(Transport transport) throws MessagingException {
        transport.connect(host, port, username, password);
    }

    /** Passes the question on to the user's authenticator. */
    private final class AskTheirs extends Authenticator {
        @Override
        protected @Nullable PasswordAuthentication getPasswordAuthentication() {
            return session.requestPasswordAuthentication(
                    getRequestingSite(),
                    getRequestingPort(),
                    getRequestingProtocol(),
                    getRequestingPrompt(),
                    getDefaultUserName());
        }
    }

    /** A login that was stored in the user's session for this address. */
    @Nullable
    PasswordAuthentication storedLogin(URLName url) {
        return session.getPasswordAuthentication(url);
    }
}
