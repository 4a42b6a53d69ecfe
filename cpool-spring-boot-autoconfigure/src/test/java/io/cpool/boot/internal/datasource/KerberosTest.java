package io.cpool.boot.internal.datasource;

import static io.cpool.boot.testing.JdbcFixtures.ON_CPOOL;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.jdbc.CpoolDataSource;
import io.cpool.jdbc.Credentials;
import java.security.PrivilegedAction;
import java.util.concurrent.atomic.AtomicReference;
import javax.security.auth.Subject;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The manual's way to connect as a JAAS Subject. */
class KerberosTest {

    @Configuration(proxyBeanMethods = false)
    static class AsInTheManual {
        @Bean
        static BeanPostProcessor connectAs(Subject subject) {
            return new BeanPostProcessor() {
                @Override
                public Object postProcessBeforeInitialization(Object bean, String name) {
                    if (bean instanceof CpoolDataSource dataSource) {
                        dataSource.setThreadFactory(work -> {
                            PrivilegedAction<Boolean> action = () -> {
                                work.run();
                                return true;
                            };
                            Thread thread = new Thread(() -> Subject.doAs(subject, action), "cpool-kerberos");
                            thread.setDaemon(true);
                            return thread;
                        });
                    }
                    return bean;
                }
            };
        }
    }

    /** Looks the Subject up as the JDK's Kerberos code does. */
    @SuppressWarnings("removal")
    private static Object currentSubject() {
        try {
            return Runtime.version().feature() < 18
                    ? Subject.getSubject(java.security.AccessController.getContext())
                    : Subject.class.getMethod("current").invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void theThreadThatConnectsHasTheSubject() {
        Subject subject = new Subject();
        var seen = new AtomicReference<Object>();
        ON_CPOOL.withBean(Subject.class, () -> subject)
                .withUserConfiguration(AsInTheManual.class)
                .run(context -> {
                    CpoolDataSource source = context.getBean(CpoolDataSource.class);
                    source.setCredentials(() -> {
                        seen.set(currentSubject());
                        return new Credentials("sa", "");
                    });
                    source.getConnection().close();
                });
        assertThat(seen.get()).isSameAs(subject);
    }
}
