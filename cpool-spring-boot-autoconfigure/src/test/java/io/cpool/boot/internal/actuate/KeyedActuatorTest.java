package io.cpool.boot.internal.actuate;

import static io.cpool.boot.testing.JdbcFixtures.health;
import static io.cpool.boot.testing.Tenants.WITH_TENANTS;
import static io.cpool.boot.testing.Tenants.poolIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;
import static org.awaitility.Awaitility.await;

import io.cpool.boot.internal.registry.PoolRegistry;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.Status;

class KeyedActuatorTest {

    @Test
    void healthStaysUpAndListsSomeFailingKeysWhileTheEndpointListsAll() {
        WITH_TENANTS.run(context -> {
            var pool = poolIn(context);
            int failing = KeyedHealth.MOST_KEYS + 2;
            pool.borrow("acme").close();
            for (int i = 0; i < failing; i++) {
                var unused = pool.callAsync("down-" + i + "?password=s3cr3t", wire -> wire);
            }
            await().until(() -> pool.failures().size() == failing);

            Health health = health(context).get("cpool");

            assertThat(health.getStatus()).isEqualTo(Status.UP);
            assertThat(health.toString()).doesNotContain("s3cr3t");
            assertThat(health.getDetails().get("tenants"))
                    .asInstanceOf(MAP)
                    .containsEntry("status", "UP")
                    .containsEntry("keys", failing + 1)
                    .containsEntry("failingKeys", failing)
                    .extractingByKey("failures", MAP)
                    .hasSize(KeyedHealth.MOST_KEYS)
                    .allSatisfy((key, reason) -> assertThat((String) reason)
                            .contains("Connection refused")
                            .hasSizeLessThanOrEqualTo(KeyedHealth.LONGEST_TEXT));
            assertThat(new CpoolEndpoint(context.getBean(PoolRegistry.class)).pool("tenants"))
                    .extractingByKey("failures", MAP)
                    .hasSize(failing);
        });
    }

    @Test
    void theEndpointShowsConnectionsByMaskedKeyAndSteersAllKeys() {
        WITH_TENANTS.run(context -> {
            var pool = poolIn(context);
            var endpoint = new CpoolEndpoint(context.getBean(PoolRegistry.class));
            pool.borrow("acme").close();
            pool.borrow("redis://app:s3cr3t@west").close();

            var view = endpoint.pool("tenants");
            assertThat(view).containsEntry("keys", 2).containsKey("policy");
            assertThat(view)
                    .extractingByKey("stats", MAP)
                    .containsEntry("total", 2)
                    .containsEntry("maximum", 100);
            assertThat(view).extractingByKey("connections", MAP).hasSize(2).containsKey("acme");
            assertThat(String.valueOf(view)).contains("west").doesNotContain("s3cr3t");

            assertThat(endpoint.reconfigure("tenants", 0, null, null, null).getStatus())
                    .isEqualTo(400);
            endpoint.reconfigure("tenants", 2, null, null, null);
            assertThat(pool.stats("acme").maximum()).isEqualTo(2);

            endpoint.rotate("tenants", "rotate");
            await().until(() -> pool.stats().retired() == 2);
        });
    }
}
