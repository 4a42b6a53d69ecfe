package io.cpool.boot;

import io.cpool.ConnectionFactory;
import io.cpool.boot.internal.mail.MailSenderPostProcessor;
import io.cpool.boot.internal.mail.OnMailEnabled;
import io.cpool.boot.internal.properties.OnCpoolEnabled;
import jakarta.mail.Transport;
import java.util.Arrays;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.ClassUtils;

/** With {@code cpool.mail.enabled}, makes the bean {@code mailSender} send through a pool named {@code mail}. */
@AutoConfiguration(afterName = "org.springframework.boot.mail.autoconfigure.MailSenderAutoConfiguration")
@Conditional({OnCpoolEnabled.class, OnMailEnabled.class})
public final class CpoolMailAutoConfiguration {
    private static final String ANY_SENDER = "org.springframework.mail.MailSender";

    CpoolMailAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean(name = MailSenderPostProcessor.SENDER)
    InitializingBean cpoolMailWarning(ConfigurableListableBeanFactory beans) {
        return () -> {
            ClassLoader loader = beans.getBeanClassLoader();
            String[] own = ClassUtils.isPresent(ANY_SENDER, loader)
                    ? beans.getBeanNamesForType(ClassUtils.forName(ANY_SENDER, loader), true, false)
                    : new String[0];
            String why = own.length > 0
                    ? "the application has its own mail sender, " + Arrays.toString(own)
                            + ". To be pooled, it must be a plain JavaMailSenderImpl named 'mailSender'"
                    : "there is no bean 'mailSender'. Spring Boot makes it when spring-boot-starter-mail is present"
                            + " and spring.mail.host is set";
            LoggerFactory.getLogger(CpoolMailAutoConfiguration.class)
                    .warn("cpool.mail.enabled has no effect, because {}", why);
        };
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
