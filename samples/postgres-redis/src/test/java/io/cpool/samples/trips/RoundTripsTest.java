package io.cpool.samples.trips;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.cpool.jdbc.CpoolDataSource;
import io.cpool.testing.FaultProxy;
import io.cpool.testing.TestServer;
import io.cpool.testing.TestServer.Kind;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.support.TransactionTemplate;

/** Counts the requests on the wire that a Spring Data JPA application makes, on cpool and on HikariCP. */
class RoundTripsTest {
    private static final int RUNS = 200;

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @EnableJpaRepositories(considerNestedRepositories = true)
    static class Application {}

    @Entity(name = "Item")
    static class Item {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        int stock;
    }

    interface Items extends JpaRepository<Item, Long> {}

    /** Each with the most round trips that it may take on PostgreSQL, and on MariaDB or MySQL. */
    private enum Path {
        FIND(2, 2, shop -> assertThat(shop.items.findById(1L)).isPresent()),
        SAVE(2, 2, shop -> shop.items.save(new Item())),
        READ_AND_UPDATE(
                3,
                3,
                shop -> shop.inTransaction(
                        false, Isolation.DEFAULT, () -> shop.items.findById(1L).orElseThrow().stock++)),
        NOTHING(0, 0, shop -> shop.inTransaction(true, Isolation.DEFAULT, () -> {})),
        ISOLATED_READ(3, 3, shop -> shop.inTransaction(true, Isolation.SERIALIZABLE, () -> FIND.work.accept(shop))),
        QUERY(1, 1, shop -> shop.jdbc.queryForObject("select stock from item where id = ?", Integer.class, 1)),
        MIX(1.9, 2.6, shop -> shop.mix.get(shop.calls++ % shop.mix.size()).work.accept(shop)),
        BATCH(
                2,
                4,
                shop -> shop.inTransaction(
                        false,
                        Isolation.DEFAULT,
                        () -> shop.jdbc.batchUpdate(
                                "update item set stock = ? where id = 1",
                                List.of(new Object[] {1}, new Object[] {2})))),
        JOOQ_QUERY(1, 1, shop -> shop.jooq.fetch("select stock from item where id = ?", 1)),
        JOOQ_TRANSACTION(
                2,
                2,
                shop -> shop.jooq.transaction(inside -> inside.dsl().fetch("select stock from item where id = 1"))),
        EACH_IN_TURN(
                1.8,
                2.6,
                shop -> List.of(FIND, SAVE, QUERY, ISOLATED_READ, NOTHING)
                        .get(shop.calls++ % 5)
                        .work
                        .accept(shop));

        final double onPostgreSql;
        final double onMySql;

        @SuppressWarnings("ImmutableEnumChecker")
        final Consumer<Shop> work;

        Path(double onPostgreSql, double onMySql, Consumer<Shop> work) {
            this.onPostgreSql = onPostgreSql;
            this.onMySql = onMySql;
            this.work = work;
        }
    }

    private static final class Shop {
        final Items items;
        final JdbcTemplate jdbc;
        final DSLContext jooq;
        final PlatformTransactionManager transactions;
        final List<Path> mix = new ArrayList<>();
        int calls;

        Shop(ApplicationContext context) {
            items = context.getBean(Items.class);
            jdbc = context.getBean(JdbcTemplate.class);
            jooq = DSL.using(context.getBean(DataSource.class), SQLDialect.DEFAULT);
            transactions = context.getBean(PlatformTransactionManager.class);
            IntStream.range(0, RUNS)
                    .forEach(i -> mix.add(i % 10 < 7 ? Path.FIND : i % 10 < 9 ? Path.SAVE : Path.QUERY));
            Collections.shuffle(mix, new Random(23));
        }

        void inTransaction(boolean readOnly, Isolation isolation, Runnable work) {
            var transaction = new TransactionTemplate(transactions);
            transaction.setReadOnly(readOnly);
            transaction.setIsolationLevel(isolation.value());
            transaction.executeWithoutResult(status -> work.run());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void eachPathTakesOnlyTheRoundTripsThatItNeeds(Kind kind) {
        TestServer server = TestServer.shared(kind);
        Map<Path, Double> hikari = count(server, HikariDataSource.class);
        Map<Path, Double> cpool = count(server, CpoolDataSource.class);
        for (Path path : Path.values()) {
            assertThat(cpool.get(path))
                    .as(path.name())
                    .isLessThanOrEqualTo(kind == Kind.POSTGRESQL ? path.onPostgreSql : path.onMySql)
                    .isLessThanOrEqualTo(hikari.get(path));
        }
    }

    private static Map<Path, Double> count(TestServer server, Class<?> pool) {
        Map<Path, Double> trips = new EnumMap<>(Path.class);
        try (FaultProxy proxy = server.proxy()) {
            new ApplicationContextRunner()
                    .withUserConfiguration(Application.class)
                    .withPropertyValues(
                            "spring.datasource.type=" + pool.getName(),
                            "spring.datasource.url=" + server.jdbcUrl(proxy.port()),
                            "spring.datasource.username=" + server.user(),
                            "spring.datasource.password=" + server.password(),
                            "spring.datasource.hikari.maximum-pool-size=1",
                            "cpool.alive-bypass-window=1m",
                            "spring.flyway.enabled=false",
                            "spring.liquibase.enabled=false",
                            "spring.jpa.hibernate.ddl-auto=create-drop")
                    .run(context -> {
                        var shop = new Shop(context);
                        shop.items.save(new Item());
                        for (Path path : Path.values()) {
                            IntStream.range(0, 10).forEach(i -> path.work.accept(shop));
                            long before = proxy.requests();
                            IntStream.range(0, RUNS).forEach(i -> path.work.accept(shop));
                            trips.put(path, (proxy.requests() - before) / (double) RUNS);
                        }
                    });
        }
        return trips;
    }
}
