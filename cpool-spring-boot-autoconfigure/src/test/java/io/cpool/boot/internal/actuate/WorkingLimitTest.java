package io.cpool.boot.internal.actuate;

import static io.cpool.boot.testing.Fixtures.borrowToLimit;
import static io.cpool.boot.testing.Fixtures.pool;
import static io.cpool.boot.testing.Fixtures.withAdapter;
import static io.cpool.boot.testing.Tenants.WITH_TENANTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;
import static org.awaitility.Awaitility.await;

import io.cpool.LimitReason;
import io.cpool.PoolPolicy;
import io.cpool.Sizing;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** The meters, health and the endpoint tell the same limit, and the same reason for it. */
class WorkingLimitTest {
    private static final ApplicationContextRunner UP_TO_16 = withAdapter("wire")
            .withPropertyValues(
                    "cpool.maximum-pool-size=16",
                    "cpool.shutdown-timeout=0",
                    "management.endpoints.web.exposure.include=cpool");

    private final SimpleMeterRegistry meters = new SimpleMeterRegistry();

    private void assertShown(ApplicationContext context, int limit, LimitReason reason) {
        assertThat(meters.get("cpool.connections.limit")
                        .tag("pool", "wire")
                        .gauge()
                        .value())
                .isEqualTo(limit);
        Collection<Gauge> reasons =
                meters.get("cpool.connections.limit.reason").tag("pool", "wire").gauges();
        assertThat(reasons).hasSameSizeAs(LimitReason.values());
        assertThat(reasons)
                .filteredOn(gauge -> gauge.value() != 0)
                .singleElement()
                .satisfies(gauge -> {
                    assertThat(gauge.value()).isOne();
                    assertThat(gauge.getId().getTag("reason"))
                            .isEqualTo(reason.name().toLowerCase(Locale.ROOT));
                });
        Map<String, Object> expected = Map.of("limit", limit, "limitReason", reason.name(), "maximum", 16);
        assertThat(context.getBean(CpoolHealthIndicator.class)
                        .health()
                        .getDetails()
                        .get("wire"))
                .asInstanceOf(MAP)
                .containsAllEntriesOf(expected);
        assertThat(context.getBean(CpoolEndpoint.class).pool("wire").get("stats"))
                .asInstanceOf(MAP)
                .containsAllEntriesOf(expected);
    }

    @Test
    void aServerUnderStrainShowsAsALowerLimitWithItsReason() {
        UP_TO_16.withPropertyValues("cpool.sizing=adaptive", "cpool.minimum-idle=8")
                .run(context -> {
                    context.getBean(MeterBinder.class).bindTo(meters);
                    assertShown(context, 16, LimitReason.POLICY);

                    var done = new AtomicBoolean();
                    var pool = pool(context, "wire");
                    var inFlight = new AtomicInteger();
                    for (int i = 0; i < 32; i++) {
                        new Thread(() -> {
                                    while (!done.get()) {
                                        pool.run(
                                                wire -> { // Each query slows all the others.
                                                    long others = inFlight.incrementAndGet();
                                                    LockSupport.parkNanos(50_000 * others * others);
                                                    inFlight.decrementAndGet();
                                                });
                                    }
                                })
                                .start();
                    }
                    try {
                        await().atMost(Duration.ofMinutes(1))
                                .untilAsserted(() -> assertShown(context, 8, LimitReason.LONGER_HOLDS));
                    } finally {
                        done.set(true);
                    }
                    await().until(() -> pool.stats().active() + pool.stats().waiting() == 0);
                });
        assertThat(meters.getMeters()).isEmpty();
    }

    @Test
    void aPoolAtItsLimitIsUp() {
        UP_TO_16.withPropertyValues("cpool.sizing=adaptive").run(context -> {
            var held = borrowToLimit(pool(context, "wire"));

            assertThat(context.getBean(CpoolHealthIndicator.class).health().getStatus())
                    .isEqualTo(Status.UP);
            held.forEach(entry -> entry.close());
        });
    }

    @Test
    void aRunningPoolIsFollowedFromFixedToAdaptiveAndBack() {
        UP_TO_16.run(context -> {
            context.getBean(MeterBinder.class).bindTo(meters);
            var endpoint = context.getBean(CpoolEndpoint.class);
            assertShown(context, 16, LimitReason.POLICY);

            endpoint.reconfigure("wire", null, null, null, "Adaptive");
            assertThat(pool(context, "wire").policy().sizing()).isEqualTo(Sizing.ADAPTIVE);
            assertShown(context, 16, LimitReason.POLICY);

            endpoint.reconfigure("wire", null, null, null, "fixed");
            assertShown(context, 16, LimitReason.POLICY);
        });
    }

    @Test
    void anUnknownSizingIsRefusedAndChangesNothing() {
        UP_TO_16.run(context -> {
            PoolPolicy before = pool(context, "wire").policy();

            var response = context.getBean(CpoolEndpoint.class).reconfigure("wire", 3, null, null, "auto");

            assertThat(response.getStatus()).isEqualTo(400);
            assertThat(response.getBody()).containsEntry("error", "sizing must be fixed or adaptive");
            assertThat(pool(context, "wire").policy()).isEqualTo(before);
        });
    }

    @Test
    void aKeyedPoolHasNoMetersForALimit() {
        WITH_TENANTS.withPropertyValues("cpool.sizing=adaptive").run(context -> {
            context.getBean(MeterBinder.class).bindTo(meters);

            assertThat(meters.getMeters())
                    .extracting(meter -> meter.getId().getName())
                    .contains("cpool.connections.max")
                    .noneMatch(name -> name.contains("limit"));
        });
    }
}
