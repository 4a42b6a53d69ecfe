package io.cpool.boot.internal.datasource;

import static io.cpool.boot.testing.JdbcFixtures.ON_CPOOL;
import static io.cpool.boot.testing.JdbcFixtures.h2;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.PoolPolicy;
import io.cpool.jdbc.CpoolDataSource;
import java.sql.Connection;
import java.time.Duration;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;

/** What the application set on a DataSource bean stays, and the properties fill in the rest. */
class SetInCodeTest {
    private final CpoolDataSource own = h2("code");
    private final ApplicationContextRunner runner = ON_CPOOL.withBean("own", DataSource.class, () -> own)
            .withPropertyValues(
                    "cpool.pools.own.maximum-pool-size=3",
                    "cpool.connection-timeout=9s",
                    "cpool.shutdown-timeout=50ms");

    @Test
    void aLoginTimeoutLeavesTheOtherPropertiesInForce() throws Exception {
        own.setLoginTimeout(4);

        runner.run(context -> assertThat(own.pool().policy())
                .isEqualTo(PoolPolicy.builder()
                        .maximumPoolSize(3)
                        .connectionTimeout(Duration.ofSeconds(4))
                        .build()));
    }

    @Test
    void aBuiltPolicyWinsEvenIfItEqualsTheDefaults() {
        own.setPolicy(PoolPolicy.builder().build());

        runner.run(context -> assertThat(own.pool().policy()).isEqualTo(PoolPolicy.defaults()));
    }

    @Test
    void soDoTheDefaultsThemselves() {
        own.setPolicy(PoolPolicy.defaults());

        runner.run(context -> assertThat(own.pool().policy()).isEqualTo(PoolPolicy.defaults()));
    }

    @Test
    void withoutADrainTimeoutShutdownAbortsAtTheProperty() {
        runner.run(context -> {
            assertThat(own.getDrainTimeout()).hasMillis(50);
            try (Connection held = own.getConnection()) {
                context.close();

                assertThat(own.pool().stats().active()).isZero();
            }
        });
    }

    @Test
    void aDrainTimeoutOfZeroStaysAndShutdownAbortsNothing() {
        own.setDrainTimeout(Duration.ZERO);

        runner.run(context -> {
            assertThat(own.getDrainTimeout()).isZero();
            try (Connection held = own.getConnection()) {
                context.close();

                assertThat(own.pool().stats().active()).isOne();
                assertThat(held.createStatement().execute("select 1")).isTrue();
            }
        });
    }

    @Test
    void aScopedDataSourceTakesThePropertiesOfTheTimeAtWhichItIsMade() {
        ON_CPOOL.withUserConfiguration(Scoped.class)
                .withPropertyValues("cpool.maximum-pool-size=3")
                .run(context -> {
                    TestPropertyValues.of("cpool.maximum-pool-size=4").applyTo(context);

                    try (var remade = context.getBean("scopedTarget.own", CpoolDataSource.class)) {
                        assertThat(remade.getPolicy().maximumPoolSize()).isEqualTo(4);
                    }
                });
    }

    static class Scoped {
        @Bean
        @Scope(scopeName = "prototype", proxyMode = ScopedProxyMode.INTERFACES)
        DataSource own() {
            return h2("scoped");
        }
    }
}
