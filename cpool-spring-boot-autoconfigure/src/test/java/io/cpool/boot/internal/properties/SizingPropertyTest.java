package io.cpool.boot.internal.properties;

import static io.cpool.boot.testing.Fixtures.pool;
import static io.cpool.boot.testing.Fixtures.report;
import static io.cpool.boot.testing.Fixtures.withAdapter;
import static io.cpool.boot.testing.JdbcFixtures.ON_CPOOL;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.Sizing;
import io.cpool.boot.internal.registry.PoolRegistry;
import io.cpool.boot.internal.registry.Registration;
import io.cpool.boot.testing.Fixtures.WireAdapter;
import io.cpool.boot.testing.Tenants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SizingPropertyTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cpool.sizing=adaptive",
                "cpool.pools.wire.sizing=ADAPTIVE;cpool.pools.tenants.sizing=Adaptive;cpool.pools.data-source.sizing=adaptive"
            })
    void itReachesEveryKindOfPool(String properties) {
        ON_CPOOL.withBean("wire", WireAdapter.class)
                .withBean("tenants", Tenants.class)
                .withPropertyValues("cpool.pools.data-source.jdbc.replicas=jdbc:h2:mem:one")
                .withPropertyValues(properties.split(";", -1))
                .run(context -> assertThat(context.getBean(PoolRegistry.class).all())
                        .filteredOn(managed -> managed.pool().policy().sizing() == Sizing.ADAPTIVE)
                        .extracting(Registration::name)
                        .containsExactlyInAnyOrder("wire", "tenants", "dataSource", "dataSource-replica-1"));
    }

    @Test
    void onePoolCanStayFixed() {
        withAdapter("wire")
                .withPropertyValues("cpool.sizing=adaptive", "cpool.pools.wire.sizing=fixed")
                .run(context ->
                        assertThat(pool(context, "wire").policy().sizing()).isEqualTo(Sizing.FIXED));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpool.sizing", "cpool.pools.wire.sizing"})
    void aWrongValueStopsStartUpWithTheChoices(String key) {
        withAdapter("wire")
                .withPropertyValues(key + "=auto")
                .run(context -> assertThat(report(context)).contains(key, "'auto'", "one of [fixed, adaptive]"));
    }
}
