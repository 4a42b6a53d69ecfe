package io.cpool.boot.internal.actuate;

import static io.cpool.boot.testing.Fixtures.RUNNER;
import static io.cpool.boot.testing.Fixtures.report;
import static io.cpool.boot.testing.Fixtures.withAdapter;
import static io.cpool.boot.testing.JdbcFixtures.ON_CPOOL;
import static io.cpool.boot.testing.JdbcFixtures.health;
import static io.cpool.boot.testing.JdbcFixtures.mainPool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import io.cpool.ConnectionPool;
import io.cpool.boot.internal.registry.PoolSource;
import io.cpool.boot.internal.registry.Registration;
import io.cpool.boot.testing.Fixtures.WireAdapter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.Status;

class HealthRequiredTest {

    @Test
    void aPoolThatIsNotRequiredShowsItsOutageAndLeavesCpoolAndDbUp() {
        ON_CPOOL.withPropertyValues("cpool.pools.data-source.health-required=false")
                .run(context -> {
                    mainPool(context).close();

                    var health = health(context);

                    assertThat(health.values())
                            .hasSize(2)
                            .extracting(Health::getStatus)
                            .containsOnly(Status.UP);
                    assertThat(List.of(
                                    health.get("db").getDetails(),
                                    health.get("cpool").getDetails().get("dataSource")))
                            .allSatisfy(details -> assertThat(details)
                                    .asInstanceOf(MAP)
                                    .containsEntry("status", "DOWN")
                                    .containsEntry("required", false)
                                    .containsKey("error"));
                });
    }

    @ParameterizedTest
    @CsvSource({"true, '', DOWN", "false, '', UP", "false, true, DOWN", "true, false, UP"})
    void thePropertyOutranksThePoolsOwnDefault(boolean byDefault, String property, String status) {
        var adapter = new WireAdapter();
        adapter.down = true;
        try (var pool = ConnectionPool.builder(adapter).build()) {
            RUNNER.withBean(
                            "owner",
                            PoolSource.class,
                            () -> () ->
                                    List.of(new Registration("replica", "owner", pool, pool::close, byDefault, false)))
                    .withPropertyValues("cpool.pools.replica.health-required=" + property)
                    .run(context -> assertThat(
                                    health(context).get("cpool").getStatus().getCode())
                            .isEqualTo(status));
        }
    }

    @Test
    void aValueThatIsNoBooleanStopsStartUp() {
        withAdapter("wire")
                .withPropertyValues("cpool.pools.wire.health-required=maybe")
                .run(context ->
                        assertThat(report(context)).contains("cpool.pools.wire.health-required", "true or false"));
    }
}
