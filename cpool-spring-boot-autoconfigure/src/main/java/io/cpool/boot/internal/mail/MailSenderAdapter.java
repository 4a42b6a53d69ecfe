package io.cpool.boot.internal.mail;

import io.cpool.ConnectionFactory;
import io.cpool.PoolPolicy;
import io.cpool.adapter.mail.SmtpConnectionFactory;
import jakarta.mail.MessagingException;
import jakarta.mail.Transport;
import java.util.function.Supplier;

/** The SMTP adapter, connecting with the settings that the sender has at that moment. */
final class MailSenderAdapter implements ConnectionFactory<Transport> {
    private final Supplier<SmtpConnectionFactory> current;

    /** For all but {@code create}, where it does not matter whose settings it has. */
    private final SmtpConnectionFactory any;

    private volatile PoolPolicy policy = PoolPolicy.defaults();

    MailSenderAdapter(Supplier<SmtpConnectionFactory> current) {
        this.current = current;
        any = current.get();
    }

    @Override
    public Transport create() throws MessagingException {
        SmtpConnectionFactory factory = current.get();
        factory.configure(policy);
        return factory.create();
    }

    @Override
    public boolean validate(Transport transport) {
        return any.validate(transport);
    }

    @Override
    public boolean isBroken(Transport transport) {
        return any.isBroken(transport);
    }

    @Override
    public boolean reportsBreakage() {
        return any.reportsBreakage();
    }

    @Override
    public void reset(Transport transport) throws MessagingException {
        any.reset(transport);
    }

    @Override
    public void close(Transport transport) throws MessagingException {
        any.close(transport);
    }

    @Override
    public void abort(Transport transport) {
        any.abort(transport);
    }

    @Override
    public boolean isPermanent(Throwable createFailure) {
        return any.isPermanent(createFailure);
    }

    @Override
    public boolean isOutage(Throwable createFailure) {
        return any.isOutage(createFailure);
    }

    @Override
    public void configure(PoolPolicy policy) {
        this.policy = policy;
        any.configure(policy);
    }
}
