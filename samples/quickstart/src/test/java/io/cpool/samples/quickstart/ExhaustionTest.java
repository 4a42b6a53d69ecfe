package io.cpool.samples.quickstart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cpool.jdbc.PooledDataSource;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

/** The README's way to exhaust a pool, and its cure, with a call that lasts longer than the test. */
@ExtendWith(OutputCaptureExtension.class)
class ExhaustionTest {

    private static ConfigurableApplicationContext start(boolean shareIdle) {
        return SpringApplication.run(
                QuickstartApplication.class,
                "--server.port=0",
                "--server.shutdown=immediate",
                "--quotes.remote-call=1h",
                "--cpool.shutdown-timeout=0",
                "--cpool.connection-timeout=500ms",
                "--cpool.pools.notes.maximum-pool-size=2",
                "--cpool.pools.notes.jdbc.url=jdbc:h2:mem:exhausted",
                "--cpool.pools.notes.jdbc.share-idle=" + shareIdle);
    }

    private static long quotesUnderWay() {
        return Thread.getAllStackTraces().values().stream()
                .filter(stack -> Arrays.stream(stack)
                                .limit(5)
                                .anyMatch(frame -> frame.getMethodName().equals("quote"))
                        && stack[0].getMethodName().startsWith("sleep"))
                .count();
    }

    private static Http withQuotesUnderWay(ConfigurableApplicationContext context, int count) {
        var http = new Http(context.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
        await().until(() -> quotesUnderWay() == 0);
        for (int i = 0; i < count; i++) {
            new Thread(new FutureTask<>(() -> http.get("/quote"))).start();
        }
        await().until(() -> quotesUnderWay() == count);
        return http;
    }

    @Test
    void theErrorHealthTheEndpointAndOneLogLineExplainIt(CapturedOutput log) throws Exception {
        String explanation = "Holders: 2 idle outside a transaction after `select count(*) from note`"
                + " (share-idle may free these), at QuotesController.quote:";
        try (var context = start(false)) {
            Http http = withQuotesUnderWay(context, 2);
            for (int i = 0; i < 2; i++) {
                HttpResponse<String> refused = http.get("/quote");
                assertThat(refused.statusCode()).isEqualTo(503);
                assertThat(refused.body()).contains(explanation);
            }
            assertThat(http.get("/actuator/health").body()).contains(explanation);
            assertThat(http.get("/actuator/cpool/notes").body()).startsWith("{\"holders\":\"" + explanation);
            await().untilAsserted(() -> assertThat(log.getAll()).containsOnlyOnce("This is logged once a minute"));
        }
    }

    @Test
    void withShareIdleTheSameRequestsHoldNothing() throws Exception {
        try (var context = start(true)) {
            Http http = withQuotesUnderWay(context, 5);
            assertThat(context.getBean("notesDataSource", PooledDataSource.class)
                            .pool()
                            .stats()
                            .active())
                    .isZero();
            assertThat(http.get("/notes").statusCode()).isEqualTo(200);
            assertThat(http.get("/actuator/metrics/cpool.connections.pins?tag=reason:session_state")
                            .body())
                    .contains("\"value\":0.0");
        }
    }
}
