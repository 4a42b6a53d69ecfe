package io.cpool.benchmarks.sharing;

import io.cpool.testing.TestServer;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A Spring Data JPA application in Tomcat, on Boot's defaults, and its client. */
final class WebShop implements AutoCloseable {
    private static final int ROWS = 1_000;

    private final ConfigurableApplicationContext context;
    private final String address;

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @EnableJpaRepositories(considerNestedRepositories = true)
    @Import(Api.class)
    static class Application {}

    @Entity(name = "Offer")
    static class Offer {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        @Nullable
        Long id;

        int price;
    }

    interface Offers extends JpaRepository<Offer, Long> {}

    @RestController
    static class Api {
        private final Offers offers;
        private final DataSource source;

        Api(Offers offers, DataSource source) {
            this.offers = offers;
            this.source = source;
        }

        /** Adds up so many offers. They differ, since Hibernate would not look one up twice. */
        private int lookUp(int from, int count) {
            int sum = 0;
            for (int i = 0; i < count; i++) {
                sum += offers.findById(1L + (from + i) % ROWS).orElseThrow().price;
            }
            return sum;
        }

        private static int anyRow() {
            return ThreadLocalRandom.current().nextInt(ROWS);
        }

        @GetMapping("/call")
        int call() throws InterruptedException {
            int row = anyRow();
            int first = lookUp(row, 1);
            Thread.sleep(100);
            return first + lookUp(row + 1, 1);
        }

        @GetMapping("/write-and-call")
        int writeAndCall() throws InterruptedException {
            offers.save(new Offer());
            return call();
        }

        @GetMapping("/twenty")
        int twenty() {
            return lookUp(anyRow(), 20);
        }

        @GetMapping("/leaky")
        int leaky() throws SQLException {
            if (ThreadLocalRandom.current().nextInt(100) == 0) {
                Connection leaked = source.getConnection();
                try (Statement statement = leaked.createStatement()) {
                    statement.execute("select count(*) from offer");
                }
            }
            return lookUp(anyRow(), 1);
        }
    }

    WebShop(TestServer server, String... properties) {
        context = new SpringApplicationBuilder(Application.class)
                .bannerMode(Banner.Mode.OFF)
                .properties(
                        "server.address=" + TestServer.HOST,
                        "server.port=0",
                        "logging.level.root=error",
                        "spring.jpa.hibernate.ddl-auto=update",
                        "spring.datasource.url=" + server.jdbcUrl(),
                        "spring.datasource.username=" + server.user(),
                        "spring.datasource.password=" + server.password())
                .properties(properties)
                .run();
        address = "http://" + TestServer.HOST + ":" + context.getEnvironment().getProperty("local.server.port");
        Offers offers = context.getBean(Offers.class);
        if (offers.count() == 0) {
            offers.saveAll(Stream.generate(Offer::new).limit(ROWS).toList());
        }
    }

    /** Throws unless the request succeeds. */
    void get(String path) throws IOException {
        try (InputStream body = URI.create(address + path).toURL().openStream()) {
            body.readAllBytes();
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
