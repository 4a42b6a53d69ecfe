package io.cpool.boot.internal.registry;

import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.ConnectionPool;
import io.cpool.boot.CpoolAutoConfiguration;
import io.cpool.boot.internal.actuate.CpoolHealthIndicator;
import io.cpool.boot.testing.Fixtures.Wire;
import io.cpool.boot.testing.Fixtures.WireAdapter;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.simple.SimpleMetricsExportAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@SpringBootTest(
        properties = {"cpool.fail-fast=true", "cpool.pools.wire.max-uses=5", "cpool.pools.db.jdbc.url=jdbc:h2:mem:"})
@DirtiesContext
class MockedPoolTest {
    @MockitoBean
    ConnectionPool<Wire> wire;

    @MockitoBean
    ConnectionPool<Connection> database;

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration({
        CpoolAutoConfiguration.class,
        MetricsAutoConfiguration.class,
        SimpleMetricsExportAutoConfiguration.class
    })
    static class Application {
        @Bean
        WireAdapter wire() {
            return new WireAdapter();
        }
    }

    @Test
    void mocksAreLeftOutOfHealthAndMetrics(@Autowired CpoolHealthIndicator health, @Autowired MeterRegistry meters) {
        assertThat(health.health().getStatus()).isEqualTo(Status.UP);
        assertThat(health.health().getDetails()).isEmpty();
        assertThat(meters.find("cpool.connections").meters()).isEmpty();
    }
}
