package io.cpool.boot;

import io.cpool.ConnectionFactory;
import io.cpool.boot.mail.MailSenderPostProcessor;
import io.cpool.boot.mail.OnMailEnabled;
import io.cpool.boot.properties.OnCpoolEnabled;
import jakarta.mail.Transport;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;

/** With {@code cpool.mail.enabled}, makes the bean {@code mailSender} send through a pool named {@code mail}. */
@AutoConfiguration(afterName = "org.springframework.boot.mail.autoconfigure.MailSenderAutoConfiguration")
@Conditional({OnCpoolEnabled.class, OnMailEnabled.class})
public final class CpoolMailAutoConfiguration {

    CpoolMailAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean(name = MailSenderPostProcessor.SENDER)
    InitializingBean cpoolMailWarning() {
        return () -> LoggerFactory.getLogger(CpoolMailAutoConfiguration.class)
                .warn("cpool.mail.enabled has no effect, because there is no bean 'mailSender'. Spring Boot makes it"
                        + " when spring-boot-starter-mail is present and spring.mail.host is set");
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {"org.springframework.mail.javamail.JavaMailSenderImpl", "jakarta.mail.Transport"})
    @ConditionalOnBean(name = MailSenderPostProcessor.SENDER)
    static class SenderConfiguration {

        @Bean
        static MailSenderPostProcessor cpoolMailSender(BeanFactory beans) {
            return new MailSenderPostProcessor(beans);
        }

        /** The pool is built for this adapter as for any other. */
        @Bean
        ConnectionFactory<Transport> mail(MailSenderPostProcessor sender) {
            return sender.adapter();
        }
    }
}
