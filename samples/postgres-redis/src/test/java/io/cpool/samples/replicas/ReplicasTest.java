package io.cpool.samples.replicas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.p6spy.engine.wrapper.ConnectionWrapper;
import io.cpool.testing.Cluster;
import io.cpool.testing.TestServer.Kind;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.sql.Connection;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import javax.sql.DataSource;
import org.hibernate.ConnectionReleaseMode;
import org.hibernate.resource.jdbc.spi.PhysicalConnectionHandlingMode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.integration.jdbc.lock.DefaultLockRepository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.orm.jpa.support.OpenEntityManagerInViewInterceptor;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.context.request.ServletWebRequest;

/** Spring Data JPA, Spring Integration, Flyway and p6spy on a PostgreSQL primary with a streaming replica. */
class ReplicasTest {
    private static final AtomicLong IDS = new AtomicLong();
    private static Cluster cluster;

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @EnableJpaRepositories(considerNestedRepositories = true)
    static class Application {}

    @Configuration(proxyBeanMethods = false)
    static class Locks {
        @Bean
        DefaultLockRepository locks(DataSource source) {
            return new DefaultLockRepository(source);
        }
    }

    @Entity(name = "Note")
    static class Note {
        @Id
        long id = IDS.incrementAndGet();
    }

    interface Notes extends JpaRepository<Note, Long> {}

    @BeforeAll
    static void launch() throws Exception {
        cluster = Cluster.launch(Kind.POSTGRESQL, 1);
    }

    @AfterAll
    static void close() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private static ApplicationContextRunner application(String... properties) {
        return new ApplicationContextRunner()
                .withUserConfiguration(Application.class)
                .withPropertyValues(
                        "spring.datasource.type=io.cpool.jdbc.CpoolDataSource",
                        "spring.datasource.url=" + cluster.primary().jdbcUrl(),
                        "spring.datasource.username=" + Cluster.USER,
                        "spring.datasource.password=" + Cluster.PASSWORD,
                        "spring.flyway.user=" + cluster.primary().user(),
                        "spring.flyway.password=" + cluster.primary().password(),
                        "spring.flyway.locations=classpath:replicas",
                        "spring.flyway.baseline-on-migrate=true",
                        "spring.flyway.baseline-version=0",
                        "spring.liquibase.enabled=false",
                        "cpool.pools.data-source.jdbc.replicas=" + cluster.replicaUrls())
                .withPropertyValues(properties);
    }

    private static <T> T read(ApplicationContext context, Isolation isolation, Function<EntityManager, T> work) {
        var transaction = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
        transaction.setReadOnly(true);
        transaction.setIsolationLevel(isolation.value());
        return transaction.execute(status -> work.apply(context.getBean(EntityManager.class)));
    }

    private static boolean isOnReplica(EntityManager entities) {
        return (Boolean)
                entities.createNativeQuery("select pg_is_in_recovery()").getSingleResult();
    }

    private static void awaitReplica(ApplicationContext context) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .until(() -> read(context, Isolation.DEFAULT, ReplicasTest::isOnReplica));
    }

    private static void saveAndFind(ApplicationContext context, int times) {
        Notes notes = context.getBean(Notes.class);
        for (int i = 0; i < times; i++) {
            assertThat(notes.findById(notes.save(new Note()).id)).isPresent();
        }
    }

    private static void assertRouted(ApplicationContext context) {
        awaitReplica(context);
        saveAndFind(context, 30);
        awaitReplica(context);
    }

    @Test
    void whatWasMigratedOrSavedIsFound() {
        application().run(context -> {
            assertThat(context.getBean(Notes.class).findById(0L)).isPresent();
            awaitReplica(context);
            saveAndFind(context, 300);
        });
    }

    @Test
    void springIntegrationSeesTheLockThatItHasJustTaken() {
        application().withUserConfiguration(Locks.class).run(context -> {
            var locks = context.getBean(DefaultLockRepository.class);
            awaitReplica(context);
            for (int i = 0; i < 100; i++) {
                assertThat(locks.acquire("lock", Duration.ofMinutes(1))).isTrue();
                assertThat(locks.isAcquired("lock")).isTrue();
                locks.delete("lock");
                assertThat(locks.isAcquired("lock")).isFalse();
            }
        });
    }

    /** Two of the modes are meant for JTA, and lose what JPA saves on any pool. So JDBC writes here. */
    @ParameterizedTest
    @EnumSource
    @ExtendWith(OutputCaptureExtension.class)
    void readsAreRoutedInEachOfHibernatesReleaseModesOrStartUpSaysWhyNot(
            PhysicalConnectionHandlingMode mode, CapturedOutput log) {
        boolean afterStatement = mode.getReleaseMode() == ConnectionReleaseMode.AFTER_STATEMENT;
        for (boolean autoCommit : new boolean[] {true, false}) {
            application(
                            "spring.jpa.properties.hibernate.connection.handling_mode=" + mode,
                            "spring.datasource.hikari.auto-commit=" + autoCommit,
                            "spring.jpa.properties.hibernate.connection.provider_disables_autocommit=" + !autoCommit)
                    .run(context -> {
                        assertThat(log.getAll().contains("Most reads of pool 'dataSource' will go to the primary"))
                                .isEqualTo(afterStatement);
                        DataSource source = context.getBean(DataSource.class);
                        var writing = new TransactionTemplate(new JdbcTransactionManager(source));
                        for (int i = 0; i < 30; i++) {
                            long id = IDS.incrementAndGet();
                            writing.executeWithoutResult(
                                    status -> new JdbcTemplate(source).update("insert into note values (?)", id));
                            assertThat(context.getBean(Notes.class).findById(id))
                                    .isPresent();
                        }
                        awaitReplica(context);
                        boolean twice = read(context, Isolation.DEFAULT, entities -> {
                            assertThat(isOnReplica(entities)).isTrue();
                            return isOnReplica(entities);
                        });
                        assertThat(twice).isEqualTo(!afterStatement);
                    });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"eager", "lazy"})
    void readsAreRoutedUnderASqlLogger(String fetch) {
        application("decorator.datasource.enabled=true", "spring.datasource.connection-fetch=" + fetch)
                .run(context -> {
                    try (Connection connection =
                            context.getBean(DataSource.class).getConnection()) {
                        assertThat(connection.isWrapperFor(ConnectionWrapper.class))
                                .isTrue();
                    }
                    assertRouted(context);
                });
    }

    @Test
    void withOpenInViewAWriteMayFollowARead() {
        application().run(context -> {
            var view = new OpenEntityManagerInViewInterceptor();
            view.setEntityManagerFactory(context.getBean(EntityManagerFactory.class));
            var request = new ServletWebRequest(new MockHttpServletRequest());
            awaitReplica(context);
            view.preHandle(request);
            try {
                assertThat(read(context, Isolation.DEFAULT, ReplicasTest::isOnReplica))
                        .isTrue();
                Notes notes = context.getBean(Notes.class);
                long before = notes.count();
                notes.save(new Note());
                assertThat(notes.count()).isEqualTo(before + 1);
            } finally {
                view.afterCompletion(request, null);
            }
        });
    }

    @Test
    void aSerializableDefaultReadsOnTheReplicaAndASerializableTransactionOnThePrimary() {
        application("spring.datasource.hikari.transaction-isolation=TRANSACTION_SERIALIZABLE")
                .run(context -> {
                    assertRouted(context);
                    assertThat(read(context, Isolation.SERIALIZABLE, ReplicasTest::isOnReplica))
                            .isFalse();
                });
    }

    @Test
    void aReadThatFallsBackOnThePrimaryIsStillReadOnly() {
        application().run(context -> {
            cluster.pauseReplay(cluster.replica(1));
            try {
                saveAndFind(context, 1);
                assertThatThrownBy(() -> read(context, Isolation.DEFAULT, entities -> {
                            assertThat(isOnReplica(entities)).isFalse();
                            return entities.createNativeQuery("delete from note")
                                    .executeUpdate();
                        }))
                        .hasStackTraceContaining("read-only transaction");
                saveAndFind(context, 1);
            } finally {
                cluster.resumeReplay(cluster.replica(1));
            }
        });
    }
}
