package io.cpool.samples.quickstart;

import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.ConnectionPool;
import io.cpool.LimitReason;
import io.cpool.ManagedPool;
import io.cpool.PoolEntry;
import io.cpool.PoolStats;
import jakarta.mail.Transport;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT, properties = "cpool.pools.notes.jdbc.password=s3cr3t")
class QuickstartTest {
    private static final Path DASHBOARD = Path.of("../../docs/grafana-dashboard.json");

    @Autowired
    ConnectionPool<Transport> smtp;

    Http http;

    @BeforeEach
    void connect(@LocalServerPort int port) {
        http = new Http(port);
    }

    @Test
    void notesGoThroughBothPools() throws Exception {
        assertThat(http.post("/notes?text=first").body()).isEqualTo("[\"first\"]");
        assertThat(http.post("/notes?text=it%27s+caf%C3%A9").statusCode()).isEqualTo(200);

        assertThat(http.get("/notes").body()).isEqualTo("[\"first\",\"it's café\"]");
        assertThat(http.get("/inbox").body()).isEqualTo("[\"first\",\"it's café\"]");
        for (String pool : List.of("notes", "smtp")) {
            JsonNode usage = http.json("/actuator/metrics/cpool.connections.usage?tag=pool:" + pool);
            assertThat(usage.at("/measurements/0/value").asDouble()).isGreaterThanOrEqualTo(2);
        }
    }

    @Test
    void healthShowsBothPools() throws Exception {
        JsonNode cpool = http.json("/actuator/health").at("/components/cpool");

        assertThat(cpool.at("/status").asString()).isEqualTo("UP");
        assertThat(cpool.at("/details/notes/maximum").asInt()).isEqualTo(10);
        assertThat(cpool.at("/details/smtp/maximum").asInt()).isEqualTo(4);
        assertThat(cpool.at("/details/smtp/limit").asInt()).isEqualTo(4);
        assertThat(cpool.at("/details/smtp/limitReason").asString()).isEqualTo("POLICY");
    }

    @Test
    void endpointListsPolicyAndStats() throws Exception {
        JsonNode pools = http.json("/actuator/cpool").at("/pools");

        assertThat(pools.propertyNames()).containsExactly("notes", "smtp");
        assertThat(pools.at("/notes/policy/minimumIdle").asInt()).isEqualTo(2);
        assertThat(pools.at("/smtp/policy/connectionTimeout").asString()).isEqualTo("PT5S");
        assertThat(pools.at("/smtp/stats/maximum").asInt()).isEqualTo(4);
        assertThat(pools.at("/smtp/policy/sizing").asString()).isEqualTo("FIXED");
        assertThat(pools.at("/smtp/stats/limitReason").asString()).isEqualTo("POLICY");
        assertThat(http.get("/actuator/cpool/missing").statusCode()).isEqualTo(404);
    }

    @Test
    void endpointShowsWhoHoldsAConnection() throws Exception {
        try (PoolEntry<Transport> unused = smtp.borrow()) {
            JsonNode holder = http.json("/actuator/cpool/smtp").findValues("holder").stream()
                    .filter(JsonNode::isObject)
                    .findAny()
                    .orElseThrow();

            assertThat(holder.at("/thread").asString())
                    .isEqualTo(Thread.currentThread().getName());
            assertThat(holder.at("/stack").toString()).contains("endpointShowsWhoHoldsAConnection");
        }
    }

    @Test
    void endpointIsReadOnlyByDefault() throws Exception {
        var resize = http.post("/actuator/cpool/smtp", "{\"maximumPoolSize\": 9}");

        assertThat(resize.statusCode()).isEqualTo(405);
        assertThat(http.post("/actuator/cpool/smtp/rotate").statusCode()).isEqualTo(404);
        assertThat(smtp.policy().maximumPoolSize()).isEqualTo(4);
    }

    @Test
    void noSecretIsShown() throws Exception {
        for (String path : List.of("health", "cpool", "cpool/notes", "prometheus")) {
            assertThat(http.get("/actuator/" + path).body()).contains("idle").doesNotContain("s3cr3t", "jdbc:h2");
        }
    }

    @Test
    void everySeriesOfTheDashboardIsInAPrometheusScrape() throws Exception {
        JsonNode dashboard = JsonMapper.shared().readTree(DASHBOARD);
        List<String> scrape = http.get("/actuator/prometheus").body().lines().toList();
        List<JsonNode> queries = Stream.of("expr", "query")
                .flatMap(field -> dashboard.findValues(field).stream())
                .filter(query -> !query.asString().equals("prometheus"))
                .toList();

        assertThat(queries).hasSizeGreaterThan(8).allSatisfy(query -> {
            List<String> names = Pattern.compile("cpool\\w*")
                    .matcher(query.asString())
                    .results()
                    .map(MatchResult::group)
                    .toList();
            String reason = query.asString().contains("reason") ? "reason=\"" : "";
            assertThat(names)
                    .isNotEmpty()
                    .allSatisfy(name -> assertThat(scrape)
                            .as(name)
                            .anyMatch(line -> line.startsWith(name + "{pool=\"smtp\"") && line.contains(reason)));
        });
    }

    @Test
    void theDashboardsTimelineNamesEachReasonForTheLimit() throws Exception {
        JsonNode timeline = JsonMapper.shared()
                .readTree(DASHBOARD)
                .get("panels")
                .valueStream()
                .filter(panel -> panel.get("type").asString().equals("state-timeline"))
                .findAny()
                .orElseThrow();
        JsonNode states = timeline.at("/fieldConfig/defaults/mappings/0/options");
        String scrape = http.get("/actuator/prometheus").body();

        List<String> charted = Pattern.compile("(\\d+) \\* (\\w+)\\{[^}]*reason=\"(\\w+)\"}")
                .matcher(timeline.at("/targets/0/expr").asString())
                .results()
                .map(term -> {
                    String reason = term.group(3);
                    assertThat(scrape).contains(term.group(2) + "{pool=\"smtp\",reason=\"" + reason + "\"}");
                    assertThat(states.path(term.group(1)).path("text").asString())
                            .isEqualTo(reason);
                    return reason.toUpperCase(Locale.ROOT);
                })
                .toList();

        assertThat(charted).map(LimitReason::valueOf).containsExactlyInAnyOrder(LimitReason.values());
    }

    @Test
    void anApplicationCanWriteStatsAsJson() {
        ManagedPool pool = smtp;
        String json = JsonMapper.shared().writerFor(PoolStats.class).writeValueAsString(pool.stats());

        assertThat(json).contains("\"maximum\":" + pool.policy().maximumPoolSize(), "\"limitReason\":\"POLICY\"");
    }
}
