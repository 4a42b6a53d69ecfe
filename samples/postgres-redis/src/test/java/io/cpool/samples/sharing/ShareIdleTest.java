package io.cpool.samples.sharing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cpool.jdbc.PooledDataSource;
import io.cpool.testing.TestServer;
import io.cpool.testing.TestServer.Kind;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.OneToMany;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.sql.DataSource;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.configuration.support.MapJobRegistry;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.launch.support.TaskExecutorJobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.JdbcJobRepositoryFactoryBean;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.database.JdbcCursorItemReader;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.orm.jpa.support.OpenEntityManagerInViewInterceptor;
import org.springframework.web.context.request.ServletWebRequest;

/** Flyway, Liquibase, Hibernate, jOOQ, Spring Batch and a {@code LISTEN} loop under {@code share-idle}. */
class ShareIdleTest {

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @EnableJpaRepositories(considerNestedRepositories = true)
    static class Application {}

    @Entity(name = "Shelf")
    static class Shelf {
        @Id
        long id;

        @OneToMany
        @JoinColumn(name = "shelf_id")
        List<Book> books = new ArrayList<>();
    }

    @Entity(name = "Book")
    static class Book {
        @Id
        long id;
    }

    interface Shelves extends JpaRepository<Shelf, Long> {}

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void frameworksCannotTell(Kind kind) {
        try (TestServer server = TestServer.launch(kind)) {
            new ApplicationContextRunner()
                    .withUserConfiguration(Application.class)
                    .withPropertyValues(
                            "spring.datasource.type=io.cpool.jdbc.CpoolDataSource",
                            "spring.datasource.url=" + server.jdbcUrl(),
                            "spring.datasource.username=" + server.user(),
                            "spring.datasource.password=" + server.password(),
                            "cpool.pools.data-source.jdbc.share-idle=true",
                            "spring.flyway.locations=classpath:sharing",
                            "spring.flyway.baseline-on-migrate=true",
                            "spring.flyway.baseline-version=0",
                            "spring.liquibase.change-log=classpath:compatibility/liquibase.sql",
                            "spring.liquibase.analytics-enabled=false",
                            "spring.jpa.hibernate.ddl-auto=validate")
                    .run(context -> {
                        DataSource source = context.getBean(DataSource.class);
                        assertThat(new JdbcTemplate(source).queryForList("select name from tag", String.class))
                                .containsExactly("migrated");
                        loadLazilyInAView(context, source);
                        useJooq(source);
                        runBatch(source, kind);
                        if (kind == Kind.POSTGRESQL) {
                            listen(source);
                        }
                        assertThat(held(source)).isZero();
                    });
        }
    }

    private static int held(DataSource source) throws Exception {
        return source.unwrap(PooledDataSource.class).pool().stats().active();
    }

    private static void loadLazilyInAView(ApplicationContext context, DataSource source) throws Exception {
        var view = new OpenEntityManagerInViewInterceptor();
        view.setEntityManagerFactory(context.getBean(EntityManagerFactory.class));
        var request = new ServletWebRequest(new MockHttpServletRequest());
        Shelves shelves = context.getBean(Shelves.class);
        view.preHandle(request);
        try {
            var empty = new Shelf();
            empty.id = 2;
            shelves.save(empty);
            assertThat(held(source)).isZero();
            Shelf shelf = shelves.findById(1L).orElseThrow();
            assertThat(held(source)).isZero();
            assertThat(shelf.books).hasSize(3);
            assertThat(shelves.count()).isEqualTo(2);
            assertThat(held(source)).isZero();
        } finally {
            view.afterCompletion(request, null);
        }
    }

    private static void useJooq(DataSource source) throws Exception {
        try (Connection connection = source.getConnection()) {
            DSLContext jooq = DSL.using(connection);
            jooq.transaction(outer -> {
                outer.dsl().execute("insert into shelf values (3)");
                assertThatThrownBy(() -> outer.dsl().transaction(inner -> {
                            inner.dsl().execute("insert into shelf values (4)");
                            inner.dsl().execute("insert into shelf values (1)");
                        }))
                        .isInstanceOf(org.jooq.exception.DataAccessException.class);
            });
            assertThat(held(source)).isZero();
            assertThat(jooq.fetch("select id from shelf order by id").getValues(0, Long.class))
                    .containsExactly(1L, 2L, 3L);
            assertThat(held(source)).isZero();
        }
    }

    private static void runBatch(DataSource source, Kind kind) throws Exception {
        String schema = "org/springframework/batch/core/schema-%s.sql"
                .formatted(kind.name().toLowerCase(Locale.ROOT));
        new ResourceDatabasePopulator(new ClassPathResource(schema)).execute(source);
        var transactions = new JdbcTransactionManager(source);
        var repositories = new JdbcJobRepositoryFactoryBean();
        repositories.setDataSource(source);
        repositories.setTransactionManager(transactions);
        repositories.afterPropertiesSet();
        JobRepository repository = repositories.getObject();
        var jdbc = new JdbcTemplate(source);
        var reader = new JdbcCursorItemReader<Long>(source, "select id from book", (row, number) -> row.getLong(1));
        reader.setName("books");
        Job job = new JobBuilder("copy", repository)
                .start(new StepBuilder("books", repository)
                        .<Long, Long>chunk(2)
                        .transactionManager(transactions)
                        .reader(reader)
                        .writer(ids -> jdbc.batchUpdate(
                                "insert into copied values (?)",
                                ids.getItems().stream()
                                        .map(id -> new Object[] {id})
                                        .toList()))
                        .build())
                .build();
        var operator = new TaskExecutorJobOperator();
        operator.setJobRepository(repository);
        operator.setJobRegistry(new MapJobRegistry());
        operator.afterPropertiesSet();

        assertThat(operator.start(job, new JobParameters()).getStatus()).isEqualTo(BatchStatus.COMPLETED);
        assertThat(jdbc.queryForList("select id from copied order by id", Long.class))
                .containsExactly(1L, 2L, 3L);
    }

    private static void listen(DataSource source) throws Exception {
        try (Connection listener = source.getConnection()) {
            try (Statement statement = listener.createStatement()) {
                statement.execute("LISTEN news");
            }
            for (String news : List.of("Zoë", "again")) {
                new JdbcTemplate(source).execute("NOTIFY news, '" + news + "'");
                assertThat(listener.unwrap(PGConnection.class).getNotifications(20_000))
                        .singleElement()
                        .hasFieldOrPropertyWithValue("parameter", news);
            }
        }
    }
}
