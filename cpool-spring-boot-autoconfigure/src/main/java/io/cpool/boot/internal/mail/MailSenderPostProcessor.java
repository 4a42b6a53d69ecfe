package io.cpool.boot.internal.mail;

import io.cpool.ConnectionFactory;
import io.cpool.ConnectionPool;
import io.cpool.boot.internal.properties.CpoolConfigurationException;
import jakarta.mail.Transport;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.mail.javamail.JavaMailSenderImpl;
import org.springframework.util.function.SingletonSupplier;

/** Puts a {@link PooledMailSender} in the place of Boot's sender, once Boot has applied {@code spring.mail.*} to it. */
public final class MailSenderPostProcessor implements BeanPostProcessor, PriorityOrdered {
    public static final String SENDER = "mailSender";

    private final BeanFactory beans;
    private volatile @Nullable PooledMailSender pooled;

    public MailSenderPostProcessor(BeanFactory beans) {
        this.beans = beans;
    }

    /** Before anything wraps the bean in a proxy. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        // A subclass has behaviour of its own, which would be lost.
        if (!beanName.equals(SENDER) || bean.getClass() != JavaMailSenderImpl.class) {
            return bean;
        }
        PooledMailSender sender = new PooledMailSender((JavaMailSenderImpl) bean, SingletonSupplier.of(this::pool));
        pooled = sender;
        return sender;
    }

    /** Returns the adapter for the sender's settings. */
    public ConnectionFactory<Transport> adapter() {
        Object bean = beans.getBean(SENDER);
        PooledMailSender sender = pooled;
        try {
            return sender == null ? unusable(bean) : new MailSenderAdapter(sender::adapter);
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new CpoolConfigurationException(
                    "cpool.mail.enabled is on, but the mail sender cannot be pooled: " + e.getMessage() + ".",
                    "Correct spring.mail.protocol, or switch cpool.mail.enabled off.",
                    e);
        }
    }

    /** Not an error at start-up, since a test may have put a mock in the sender's place. */
    private static ConnectionFactory<Transport> unusable(Object bean) {
        String problem = "cpool.mail.enabled has no effect, because bean 'mailSender' is a "
                + bean.getClass().getName() + " and not a plain JavaMailSenderImpl";
        LoggerFactory.getLogger(MailSenderPostProcessor.class).warn(problem);
        return new ConnectionFactory<>() {
            @Override
            public Transport create() {
                throw new IllegalStateException(problem);
            }

            @Override
            public boolean validate(Transport transport) {
                return false;
            }

            @Override
            public void close(Transport transport) {}

            @Override
            public boolean isPermanent(Throwable createFailure) {
                return true;
            }
        };
    }

    @SuppressWarnings("unchecked")
    private ConnectionPool<Transport> pool() {
        return beans.getBean("mailPool", ConnectionPool.class);
    }
}
