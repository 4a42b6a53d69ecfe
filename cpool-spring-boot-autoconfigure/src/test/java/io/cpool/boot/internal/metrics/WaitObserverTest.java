package io.cpool.boot.internal.metrics;

import static io.cpool.boot.testing.Fixtures.pool;
import static io.cpool.boot.testing.Fixtures.withAdapter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cpool.ConnectionPool;
import io.cpool.PoolException;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.test.simple.SimpleSpan;
import io.micrometer.tracing.test.simple.SimpleTracer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class WaitObserverTest {
    private final SimpleTracer tracer = new SimpleTracer();
    private final ObservationRegistry observations = ObservationRegistry.create();
    private final ApplicationContextRunner runner = withAdapter("wire")
            .withBean(ObservationRegistry.class, () -> observations)
            .withPropertyValues("cpool.maximum-pool-size=1", "cpool.alive-bypass-window=1h");

    WaitObserverTest() {
        observations.observationConfig().observationHandler(new DefaultTracingObservationHandler(tracer));
    }

    @Test
    void blockingAndAsyncWaitsAreChildrenOfTheRequest() {
        runner.run(context -> {
            ConnectionPool<?> pool = pool(context, "wire");
            var held = pool.borrow();
            var pending = Observation.createNotStarted("request", observations).observe(() -> {
                assertThatThrownBy(() -> pool.borrow(Duration.ofMillis(1))).isInstanceOf(PoolException.class);
                return pool.callAsync(wire -> true);
            });
            held.close();
            pending.join();

            List<SimpleSpan> spans = List.copyOf(tracer.getSpans());
            assertThat(spans)
                    .extracting(span -> span.getTags().get("outcome"))
                    .containsExactly(null, "exhausted", "served");
            assertThat(spans.get(1).getError()).isInstanceOf(PoolException.class);
            assertThat(spans.subList(1, 3)).allSatisfy(wait -> {
                assertThat(wait.getName()).isEqualTo("cpool.wait");
                assertThat(wait.getParentId()).isEqualTo(spans.get(0).getSpanId());
                assertThat(wait.getTags()).containsEntry("pool", "wire");
                assertThat(wait.getEndTimestamp()).isAfterOrEqualTo(wait.getStartTimestamp());
            });
        });
    }

    @Test
    void aBorrowThatDoesNotWaitLeavesNoSpanAndStaysOnTheFastPath() {
        runner.run(context -> {
            ConnectionPool<?> pool = pool(context, "wire");
            pool.borrow().close();
            Observation.createNotStarted("request", observations)
                    .observe(() -> pool.borrow().close());

            assertThat(tracer.getSpans()).extracting(SimpleSpan::getName).containsExactly("request");
            assertThat(pool).extracting("engine.returning.observed").isEqualTo(false);
        });
    }
}
