package io.cpool.boot.internal.actuate;

import static io.cpool.boot.testing.Fixtures.pool;
import static io.cpool.boot.testing.Fixtures.withAdapter;
import static io.cpool.boot.testing.JdbcFixtures.ON_CPOOL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cpool.PoolPolicy;
import io.cpool.boot.internal.registry.PoolRegistry;
import io.cpool.boot.testing.JdbcFixtures;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class LeakSwitchTest {

    @Test
    void aLeakIsCaughtOnARunningPoolUntilItIsSwitchedOff() {
        ON_CPOOL.withPropertyValues("cpool.shutdown-timeout=0").run(context -> {
            var endpoint = new CpoolEndpoint(context.getBean(PoolRegistry.class));
            DataSource source = context.getBean(DataSource.class);
            var pool = JdbcFixtures.mainPool(context);
            source.getConnection().close();

            assertThat(endpoint.reconfigure("dataSource", null, null, "10ms", null)
                            .getStatus())
                    .isEqualTo(200);
            var leaked = source.getConnection();
            await().until(() -> pool.stats().leaks() == 1);
            assertThat(String.valueOf(endpoint.pool("dataSource"))).contains("LeakSwitchTest");
            leaked.close();

            assertThat(endpoint.reconfigure("dataSource", null, null, "0", null).getStatus())
                    .isEqualTo(200);
            try (var unused = source.getConnection()) {
                assertThat(pool.snapshot())
                        .filteredOn(info -> info.holder() != null)
                        .singleElement()
                        .satisfies(
                                info -> assertThat(info.holder().borrowedAt()).isEmpty());
            }
        });
    }

    @Test
    void aBadTimeIsRefusedAndChangesNothing() {
        withAdapter("wire").run(context -> {
            var endpoint = new CpoolEndpoint(context.getBean(PoolRegistry.class));
            PoolPolicy before = pool(context, "wire").policy();
            for (String time : List.of("30", "soon", "", "-5s", "1.5s", "99999999999999999999d")) {
                var response = endpoint.reconfigure("wire", 3, null, time, null);
                assertThat(response.getStatus()).as(time).isEqualTo(400);
                assertThat(String.valueOf(response.getBody())).contains("leakTimeout");
            }
            assertThat(pool(context, "wire").policy()).isSameAs(before);
        });
    }
}
