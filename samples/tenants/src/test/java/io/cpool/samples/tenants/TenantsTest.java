package io.cpool.samples.tenants;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cpool.KeyedConnectionPool;
import jakarta.persistence.EntityManagerFactory;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.SQLNonTransientConnectionException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.orm.jpa.support.OpenEntityManagerInViewInterceptor;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.context.request.ServletWebRequest;
import tools.jackson.databind.json.JsonMapper;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
class TenantsTest {
    private static final HttpClient CLIENT = HttpClient.newHttpClient();

    @LocalServerPort
    int port;

    @Autowired
    Directory directory;

    @Autowired
    JdbcTemplate jdbc;

    @Autowired
    TransactionTemplate transactions;

    @Autowired
    NotesController notes;

    @Autowired
    KeyedConnectionPool<String, Connection> pool;

    @AfterEach
    void deleteNotes() {
        for (String tenant : directory.urls().keySet()) {
            CurrentTenant.set(tenant);
            jdbc.update("DELETE FROM note");
        }
        CurrentTenant.clear();
    }

    @Test
    void eachTenantSeesOnlyItsOwnNotes() {
        assertThat(texts(post("acme", "Grüße 🌍").join())).containsExactly("Grüße 🌍");
        assertThat(texts(post("globex", "こんにちは").join())).containsExactly("こんにちは");

        assertThat(texts(get("acme"))).containsExactly("Grüße 🌍");
        assertThat(texts(get("globex"))).containsExactly("こんにちは");
        assertThat(texts(get("hooli"))).isEmpty();
    }

    @Test
    void jpaAndJdbcTemplateShareTheTransaction() {
        CurrentTenant.set("acme");
        transactions.executeWithoutResult(transaction -> {
            assertThat(notes.add("draft")).containsExactly("draft");
            transaction.setRollbackOnly();
        });
        assertThat(notes.list()).isEmpty();
    }

    @Test
    void noTenantGetsNoDatabase() {
        assertThat(send(request("/notes")).join().statusCode()).isEqualTo(400);
        assertThatThrownBy(notes::list)
                .hasRootCauseInstanceOf(SQLNonTransientConnectionException.class)
                .hasStackTraceContaining("no current key");
    }

    @Test
    void openInViewNeverGivesOneTenantAnothersRows(@Autowired EntityManagerFactory entities) {
        post("acme", "secret").join();
        var openInView = new OpenEntityManagerInViewInterceptor();
        openInView.setEntityManagerFactory(entities);
        var request = new ServletWebRequest(new MockHttpServletRequest());
        openInView.preHandle(request);
        try {
            CurrentTenant.set("acme");
            assertThat(notes.list()).containsExactly("secret");
            CurrentTenant.set("globex");
            assertThatThrownBy(notes::list).rootCause().hasMessageContainingAll("acme", "globex");
        } finally {
            openInView.afterCompletion(request, null);
        }
        assertThat(notes.list()).isEmpty();
        assertThat(pool.stats().active()).isZero();
    }

    @Test
    void anUnknownTenantGetsNoDatabase() {
        assertThat(get("nobody").statusCode()).isEqualTo(404);
        assertThat(get("acme;MODE=MySQL").statusCode()).isEqualTo(404);
        CurrentTenant.set("nobody");
        assertThatThrownBy(notes::list).hasRootCauseMessage("No such tenant");
    }

    @Test
    void moreTenantsThanConnectionsAreAllServed() {
        var tenants = directory.urls().keySet();
        assertThat(tenants).hasSizeGreaterThan(pool.maximumTotal());

        var posts = IntStream.range(0, 8)
                .boxed()
                .flatMap(round -> tenants.stream().map(tenant -> post(tenant, tenant)))
                .toList();

        assertThat(posts)
                .allSatisfy(post -> assertThat(post.join().statusCode()).isEqualTo(200));
        tenants.forEach(tenant -> assertThat(texts(get(tenant))).hasSize(8).containsOnly(tenant));
        assertThat(pool.stats().total()).isLessThanOrEqualTo(pool.maximumTotal());
    }

    @Test
    void notesOutliveTheirTenantsConnections() {
        post("acme", "kept").join();
        pool.rotate("acme");
        assertThat(texts(get("acme"))).containsExactly("kept");
    }

    private HttpResponse<String> get(String tenant) {
        return send(request("/notes").header("X-Tenant", tenant)).join();
    }

    private CompletableFuture<HttpResponse<String>> post(String tenant, String text) {
        return send(request("/notes")
                .header("X-Tenant", tenant)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString("text=" + URLEncoder.encode(text, UTF_8))));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    }

    private static CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return CLIENT.sendAsync(request.build(), BodyHandlers.ofString());
    }

    private static List<String> texts(HttpResponse<String> response) {
        assertThat(response.statusCode()).isEqualTo(200);
        return List.of(JsonMapper.shared().readValue(response.body(), String[].class));
    }
}
