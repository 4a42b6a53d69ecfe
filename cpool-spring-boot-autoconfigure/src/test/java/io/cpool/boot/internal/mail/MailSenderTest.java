package io.cpool.boot.internal.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;
import static org.mockito.Mockito.mock;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetupTest;
import io.cpool.ConnectionPool;
import io.cpool.boot.CpoolAutoConfiguration;
import io.cpool.boot.CpoolMailAutoConfiguration;
import io.cpool.boot.internal.actuate.CpoolHealthIndicator;
import io.cpool.testing.FaultProxy;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.mail.autoconfigure.MailHealthContributorAutoConfiguration;
import org.springframework.boot.mail.autoconfigure.MailSenderAutoConfiguration;
import org.springframework.boot.mail.autoconfigure.MailSenderValidatorAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.mail.MailAuthenticationException;
import org.springframework.mail.MailSendException;
import org.springframework.mail.MailSender;
import org.springframework.mail.SimpleMailMessage;
import org.springframework.mail.javamail.JavaMailSender;
import org.springframework.mail.javamail.JavaMailSenderImpl;

/** Where a test takes {@code pooled}, Boot's own sender is the reference. */
@ExtendWith(OutputCaptureExtension.class)
class MailSenderTest {
    private static final ApplicationContextRunner BARE = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    MailSenderAutoConfiguration.class,
                    MailSenderValidatorAutoConfiguration.class,
                    MailHealthContributorAutoConfiguration.class,
                    CpoolMailAutoConfiguration.class,
                    CpoolAutoConfiguration.class))
            .withPropertyValues("cpool.mail.enabled=yes");

    private final GreenMail server = new GreenMail(ServerSetupTest.SMTP.dynamicPort());
    private FaultProxy proxy;
    private ApplicationContextRunner runner;

    @BeforeEach
    void start() {
        server.start();
        server.setUser("app@example.org", "app", "s3cret");
        proxy = new FaultProxy(server.getSmtp().getPort());
        runner = BARE.withPropertyValues(
                "spring.mail.host=127.0.0.1",
                "spring.mail.port=" + proxy.port(),
                "spring.mail.username=app",
                "spring.mail.password=s3cret",
                "spring.mail.properties.mail.smtp.from=bounces@example.org");
    }

    @AfterEach
    void stop() {
        proxy.close();
        server.stop();
    }

    private static SimpleMailMessage message(String text) {
        var message = new SimpleMailMessage();
        message.setFrom("app@example.org");
        message.setTo("reader@example.org");
        message.setSubject(text);
        message.setText(text);
        return message;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void sendsTheSameMessagesOverFewerConnections(boolean pooled) {
        runner.withPropertyValues("cpool.mail.enabled=" + pooled).run(context -> {
            JavaMailSender sender = context.getBean(JavaMailSender.class);
            sender.send(message("Grüße"));
            sender.send(message("こんにちは"), message("three"));
            assertThat(proxy.attempts()).isEqualTo(pooled ? 1 : 2);
            proxy.resetFlows();
            sender.send(message("four"));

            assertThat(server.getReceivedMessages())
                    .extracting(received -> received.getContent().toString().strip())
                    .containsExactly("Grüße", "こんにちは", "three", "four");
            assertThat(server.getReceivedMessages()[0].getHeader("Return-Path"))
                    .containsExactly("<bounces@example.org>");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void failsWithSpringsExceptions(boolean pooled) {
        runner.withPropertyValues("cpool.mail.enabled=" + pooled, "cpool.connection-timeout=1s")
                .run(context -> {
                    JavaMailSenderImpl sender = context.getBean(JavaMailSenderImpl.class);
                    SimpleMailMessage toNobody = message("two");
                    toNobody.setTo();
                    var partly = catchThrowableOfType(
                            MailSendException.class, () -> sender.send(message("one"), toNobody, message("three")));
                    assertThat(partly.getFailedMessages()).containsOnlyKeys(toNobody);
                    assertThat(server.getReceivedMessages()).hasSize(2);

                    sender.setPassword("wrong");
                    assertThatThrownBy(() -> sender.send(message("four")))
                            .isInstanceOf(MailAuthenticationException.class);

                    sender.setPassword("s3cret");
                    proxy.refuse();
                    var wholly = catchThrowableOfType(MailSendException.class, () -> sender.send(message("five")));
                    assertThat(wholly.getFailedMessages()).containsOnlyKeys(message("five"));
                });
    }

    @Test
    void thePoolHasPropertiesAndHealthLikeAnyOther() {
        runner.withPropertyValues("cpool.pools.mail.maximum-pool-size=2", "spring.mail.test-connection=true")
                .run(context -> {
                    ConnectionPool<?> pool = context.getBean("mailPool", ConnectionPool.class);
                    HealthIndicator boots = context.getBean("mailHealthContributor", HealthIndicator.class);
                    assertThat(pool.policy().maximumPoolSize()).isEqualTo(2);
                    assertThat(boots.health().getStatus()).isEqualTo(Status.UP);
                    assertThat(context.getBean("cpoolHealthIndicator", HealthIndicator.class)
                                    .health()
                                    .getDetails())
                            .containsKey("mail");
                    assertThat(proxy.attempts()).isOne();

                    proxy.refuse();
                    assertThat(boots.health().getStatus()).isEqualTo(Status.DOWN);
                });
    }

    @Test
    void aBeanMaySendAsItStartsAndAsItIsDestroyed() {
        runner.withBean(Announcer.class).run(context -> assertThat(context).hasNotFailed());

        assertThat(server.getReceivedMessages()).hasSize(2);
        assertThat(proxy.attempts()).isOne();
    }

    record Announcer(JavaMailSender sender) implements AutoCloseable {
        Announcer {
            sender.send(message("up"));
        }

        @Override
        public void close() {
            sender.send(message("down"));
        }
    }

    @Test
    void withNoSenderItOnlyWarns(CapturedOutput output) {
        BARE.withClassLoader(new FilteredClassLoader("jakarta.mail", "org.springframework.mail"))
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(ConnectionPool.class));

        assertThat(output).contains("cpool.mail.enabled has no effect", "spring.mail.host");
    }

    @ParameterizedTest
    @ValueSource(classes = {JavaMailSenderImpl.class, PlainSender.class})
    void withASenderOfTheApplicationsOwnTheWarningNamesIt(Class<?> type, CapturedOutput output) {
        runner.withBean("postman", type).run(context -> assertThat(context).hasNotFailed());

        assertThat(output)
                .contains("has no effect", "its own mail sender", "postman")
                .doesNotContain("spring.mail.host");
    }

    static class PlainSender implements MailSender {
        @Override
        public void send(SimpleMailMessage... messages) {}
    }

    @Test
    void itsOwnSenderIsPooledUnderBootsName() {
        var own = new JavaMailSenderImpl();
        own.setHost("127.0.0.1");
        own.setPort(proxy.port());
        BARE.withBean("mailSender", JavaMailSender.class, () -> own).run(context -> {
            context.getBean(JavaMailSender.class).send(message("one"));
            context.getBean(JavaMailSender.class).send(message("two"));
        });

        assertThat(server.getReceivedMessages()).hasSize(2);
        assertThat(proxy.attempts()).isOne();
    }

    @Test
    @Tag("slow")
    void aSlowGreetingIsWaitedForOnOneConnection() {
        proxy.delayConnects(Duration.ofSeconds(3));
        runner.withPropertyValues("spring.mail.properties.mail.smtp.timeout=60000", "cpool.create-timeout=1s")
                .run(context -> {
                    context.getBean(JavaMailSender.class).send(message("one"));
                    ConnectionPool<?> pool = context.getBean("mailPool", ConnectionPool.class);
                    await().until(() ->
                            pool.stats().stuck() == 0 && pool.snapshot().size() == 1);

                    assertThat(server.getReceivedMessages()).hasSize(1);
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMailServerThatTheApplicationLeftOutOfHealthStaysOut(boolean checked) {
        proxy.refuse();
        runner.withPropertyValues("management.health.mail.enabled=" + checked)
                .run(context -> assertThat(context.getBean(CpoolHealthIndicator.class)
                                .health()
                                .getStatus())
                        .isEqualTo(checked ? Status.DOWN : Status.UP));
    }

    @Test
    void aMockedSenderIsLeftAlone(CapturedOutput output) {
        JavaMailSender mocked = mock();
        runner.withBean("mailSender", JavaMailSender.class, () -> mocked)
                .run(context ->
                        assertThat(context.getBean(JavaMailSender.class)).isSameAs(mocked));

        assertThat(output).contains("not a plain JavaMailSenderImpl");
    }

    @Test
    void anotherProtocolStopsStartUp() {
        runner.withPropertyValues("spring.mail.protocol=pigeon")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContaining("'pigeon'")
                        .hasMessageContaining("spring.mail.protocol"));
    }
}
