package io.cpool.benchmarks.transactions;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.jdbc.core.JdbcTemplate;

/** A Spring Data JPA application with one table, on Boot's defaults. */
final class Store implements AutoCloseable {
    private static final int ROWS = 1_000;

    private final ConfigurableApplicationContext context;
    private final Items items;
    private final JdbcTemplate jdbc;

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @EnableJpaRepositories(considerNestedRepositories = true)
    static class Application {}

    @Entity(name = "Item")
    static class Item {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        @Nullable
        Long id;

        int stock;
    }

    interface Items extends JpaRepository<Item, Long> {}

    Store(List<String> properties) {
        context = new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties("spring.jpa.hibernate.ddl-auto=update", "logging.level.root=error")
                .properties(properties.toArray(String[]::new))
                .run();
        items = context.getBean(Items.class);
        jdbc = context.getBean(JdbcTemplate.class);
        if (items.count() == 0) {
            items.saveAll(Stream.generate(Item::new).limit(ROWS).toList());
        }
    }

    void find() {
        Objects.requireNonNull(items.findById(anyId()).orElse(null), "The row is missing");
    }

    void save() {
        items.save(new Item());
    }

    /** Of ten calls, seven are a {@code findById}, two a {@code save}, and one a query outside a transaction. */
    void mix() {
        int kind = ThreadLocalRandom.current().nextInt(10);
        if (kind < 7) {
            find();
        } else if (kind < 9) {
            save();
        } else {
            jdbc.queryForObject("select stock from item where id = ?", Integer.class, anyId());
        }
    }

    private static long anyId() {
        return 1L + ThreadLocalRandom.current().nextInt(ROWS);
    }

    @Override
    public void close() {
        context.close();
    }
}
