package io.cpool.adapter.mail;

import io.cpool.ConnectionFactory;
import io.cpool.PoolPolicy;
import io.cpool.adapter.mail.internal.ReusableTransport;
import io.cpool.adapter.mail.internal.SmtpServer;
import io.cpool.internal.failover.Patience;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The adapter for SMTP. Its transports are connected and logged in; call {@link Transport#sendMessage} on them.
 *
 * <p>If the server has closed a connection, or refuses another message on it, the transport connects again and sends the
 * message there. It does so once, and only before any of the content was written, so no message is sent twice.
 */
public final class SmtpConnectionFactory implements ConnectionFactory<Transport> {
    private static final int MOST_CAUSES = 16;

    /** The server's 5xx, its 334 for a bad OAuth token, or a step that the client cannot even try. */
    private static final Pattern REFUSED = Pattern.compile("(Got bad greeting .*, response: )?5\\d\\d|334"
            + "|failed to connect|No authentication mech|STARTTLS is required");

    /** Failures of TLS that have no type of their own. */
    private static final Pattern NO_TLS = Pattern.compile("Server is not trusted|Unsupported or unrecognized SSL");

    private final SmtpServer server;
    private final Patience patience = new Patience();
    private volatile PoolPolicy policy = PoolPolicy.defaults();

    /**
     * Connects as {@link Transport#connect()} does, with the session's properties and authenticator.
     *
     * @throws IllegalArgumentException if the session's transport is not Angus Mail's {@code smtp} or {@code smtps}
     */
    public SmtpConnectionFactory(Session session) {
        this(session, null, null, -1, null, null);
    }

    /**
     * Connects as {@link Transport#connect(String, int, String, String)} does. Null, or -1 for the port, leaves a value
     * to the session.
     *
     * @throws IllegalArgumentException if the protocol is not Angus Mail's {@code smtp} or {@code smtps}
     */
    public SmtpConnectionFactory(
            Session session,
            @Nullable String protocol,
            @Nullable String host,
            int port,
            @Nullable String username,
            @Nullable String password) {
        server = new SmtpServer(session, protocol, host, port, username, password);
    }

    @Override
    public Transport create() throws MessagingException {
        return ReusableTransport.open(server, policy.createTimeout(), patience);
    }

    @Override
    public boolean validate(Transport transport) {
        return ours(transport).probe(policy.validationTimeout());
    }

    @Override
    public boolean isBroken(Transport transport) {
        return ours(transport).isBroken();
    }

    @Override
    public boolean reportsBreakage() {
        return true;
    }

    /** Costs a round trip only after a message was refused. */
    @Override
    public void reset(Transport transport) throws MessagingException {
        ours(transport).reset(policy.validationTimeout());
    }

    @Override
    public void close(Transport transport) throws MessagingException {
        ours(transport).quit(policy.validationTimeout());
    }

    @Override
    public void abort(Transport transport) {
        ours(transport).abort();
    }

    /** Says whether the server refused the connection or the login for good, or cannot give the TLS that was asked for. */
    @Override
    public boolean isPermanent(Throwable createFailure) {
        return says(createFailure, REFUSED)
                || Stream.iterate(createFailure, Objects::nonNull, Throwable::getCause)
                        .limit(MOST_CAUSES)
                        .anyMatch(cause -> cause instanceof CertificateException || says(cause, NO_TLS));
    }

    /** A refused login is permanent, so any other failure counts as one. */
    @Override
    public boolean isOutage(Throwable createFailure) {
        return true;
    }

    private static boolean says(Throwable failure, Pattern start) {
        return start.matcher(String.valueOf(failure.getMessage())).lookingAt();
    }

    @Override
    public void configure(PoolPolicy policy) {
        this.policy = policy;
    }

    private static ReusableTransport ours(Transport transport) {
        if (transport instanceof ReusableTransport ours) {
            return ours;
        }
        throw new IllegalArgumentException("The transport does not come from an SmtpConnectionFactory");
    }
}
