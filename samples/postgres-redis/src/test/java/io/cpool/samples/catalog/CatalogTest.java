package io.cpool.samples.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.jdbc.PooledDataSource;
import io.cpool.testing.TestServer;
import io.cpool.testing.TestServer.Kind;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** The whole application, over HTTP, on real servers. */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
@DirtiesContext
class CatalogTest {
    private static TestServer postgres;
    private static TestServer redis;

    private final HttpClient client = HttpClient.newHttpClient();

    @LocalServerPort
    private int port;

    @BeforeAll
    static void startServers() {
        postgres = TestServer.launch(Kind.POSTGRESQL);
        redis = TestServer.launch(Kind.REDIS);
    }

    @AfterAll
    static void stopServers() {
        Stream.of(postgres, redis).filter(Objects::nonNull).forEach(TestServer::close);
    }

    @DynamicPropertySource
    static void servers(DynamicPropertyRegistry properties) {
        properties.add("spring.datasource.url", () -> postgres.jdbcUrl());
        properties.add("spring.datasource.username", () -> postgres.user());
        properties.add("spring.datasource.password", () -> postgres.password());
        properties.add("cpool.pools.redis.redis.url", () -> "redis://" + redis.host() + ":" + redis.port());
        properties.add("cpool.pools.redis.redis.password", () -> redis.password());
    }

    private HttpResponse<String> send(String method, String path) throws Exception {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .method(method, HttpRequest.BodyPublishers.noBody());
        return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private String get(String path) throws Exception {
        return send("GET", path).body();
    }

    private String add(String name) throws Exception {
        return "/products/" + send("POST", "/products?name=" + name).body().replaceAll(".*\"id\":(\\d+).*", "$1");
    }

    @Test
    void storesInPostgresAndCountsInRedis() throws Exception {
        String kettle = add("kettle");

        assertThat(get(kettle)).contains("\"name\":\"kettle\"", "\"views\":1");
        assertThat(send("POST", "/products?name=kettle").statusCode()).isEqualTo(409);
        assertThat(get(kettle)).contains("\"views\":2");
        assertThat(get("/products")).containsOnlyOnce("kettle");
    }

    @Test
    void bothPoolsAreInHealthMetersAndTheEndpoint() throws Exception {
        await().untilAsserted(() -> assertThat(get("/actuator/health"))
                .contains(
                        "\"dataSource\":{\"status\":\"UP\"",
                        "\"redis\":{\"status\":\"UP\"",
                        "\"database\":\"PostgreSQL\"")
                .doesNotContain(postgres.password()));
        assertThat(get("/actuator/metrics/jdbc.connections.max")).contains("\"value\":8.0");
        assertThat(get("/actuator/metrics/cpool.connections.max")).contains("\"dataSource\"", "\"redis\"");
        assertThat(get("/actuator/cpool/dataSource"))
                .contains("\"maximumPoolSize\":8")
                .doesNotContain(postgres.password());
    }

    @Test
    void healthStaysUpWhileEveryConnectionIsBorrowed(@Autowired DataSource source) throws Exception {
        ConnectionPool<Connection> pool = source.unwrap(PooledDataSource.class).pool();
        get("/actuator/health"); // Loads the web stack, which is not what is timed.
        var held = Stream.generate(pool::borrow).limit(8).toList();
        try {
            long start = System.nanoTime();
            HttpResponse<String> health = send("GET", "/actuator/health");

            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(2));
            assertThat(health.statusCode()).isEqualTo(200);
            assertThat(health.body()).contains("\"db\":", "\"active\":8").doesNotContain("DOWN");
        } finally {
            held.forEach(pool::release);
        }
    }

    @Test
    void recoversWhenTheServersEndEveryConnection() throws Exception {
        String lamp = add("lamp");
        get(lamp);

        postgres.killConnections();
        redis.killConnections();

        await().untilAsserted(() -> assertThat(get(lamp)).contains("\"name\":\"lamp\""));
    }
}
