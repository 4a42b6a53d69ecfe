package io.cpool.boot.internal.registry;

import static io.cpool.boot.testing.Fixtures.RUNNER;
import static io.cpool.boot.testing.Fixtures.report;
import static io.cpool.boot.testing.Fixtures.withAdapter;
import static io.cpool.boot.testing.Tenants.WITH_TENANTS;
import static io.cpool.boot.testing.Tenants.poolIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.mockito.Mockito.mock;

import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionFactory;
import io.cpool.KeyedConnectionPool;
import io.cpool.PoolException;
import io.cpool.boot.CpoolRegistry;
import io.cpool.boot.testing.Fixtures.Wire;
import io.cpool.boot.testing.Fixtures.WireAdapter;
import io.cpool.boot.testing.Tenants;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;

class KeyedPoolBeansTest {

    record Injected(
            KeyedConnectionPool<String, Wire> primary,
            @Qualifier("west") KeyedConnectionPool<String, Wire> qualified,
            KeyedConnectionPool<Integer, Wire> byKeyType,
            ConnectionPool<Wire> plain) {}

    static class Several {
        @Bean
        @Primary
        Tenants east() {
            return new Tenants();
        }

        @Bean
        KeyedConnectionFactory<String, Wire> west() {
            return key -> new WireAdapter();
        }

        @Bean
        KeyedConnectionFactory<Integer, Wire> shards() {
            return key -> new WireAdapter();
        }
    }

    @Test
    void poolsAreInjectedByGenericsQualifierAndPrimary() {
        withAdapter("wire")
                .withUserConfiguration(Several.class)
                .withBean(Injected.class)
                .run(context -> {
                    Injected injected = context.getBean(Injected.class);

                    assertThat(injected.primary()).isSameAs(context.getBean("eastPool"));
                    assertThat(injected.qualified().name()).isEqualTo("west");
                    assertThat(injected.byKeyType().name()).isEqualTo("shards");
                    assertThat(injected.byKeyType().maximumTotal()).isEqualTo(100);
                    assertThat(injected.plain().name()).isEqualTo("wire");
                });
    }

    static class WildKey {
        @Bean
        KeyedConnectionFactory<?, Wire> vague() {
            return new Tenants();
        }
    }

    static class WildConnection {
        @Bean
        KeyedConnectionFactory<String, ?> vague() {
            return new Tenants();
        }
    }

    static class Raw {
        @Bean
        @SuppressWarnings("rawtypes") // The mistake under test.
        KeyedConnectionFactory vague() {
            return new Tenants();
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {WildKey.class, WildConnection.class, Raw.class})
    void aRawOrWildcardAdapterIsRefused(Class<?> configuration) {
        RUNNER.withUserConfiguration(configuration)
                .run(context ->
                        assertThat(report(context)).contains("'vague'", "KeyedConnectionFactory<String, Socket>"));
    }

    static class Own {
        @Bean
        KeyedConnectionPool<String, Wire> minePool(Tenants tenants) {
            return KeyedConnectionPool.builder(tenants).maximumTotal(7).build();
        }
    }

    @Test
    void theApplicationsOwnPoolStandsInAndIsManaged() {
        WITH_TENANTS.withUserConfiguration(Own.class).run(context -> {
            assertThat(poolIn(context).maximumTotal()).isEqualTo(7);
            assertThat(context.getBean(PoolRegistry.class).all())
                    .extracting(Registration::name)
                    .containsExactly("mine");
        });
    }

    @Test
    void aMockedPoolKeepsItsPropertiesAndIsNotManaged() {
        WITH_TENANTS
                .withBean("tenantsPool", KeyedConnectionPool.class, () -> mock(KeyedConnectionPool.class))
                .withPropertyValues("cpool.pools.tenants.maximum-total=9")
                .run(context ->
                        assertThat(context.getBean(PoolRegistry.class).all()).isEmpty());
    }

    @Test
    void propertiesGiveEachKeysPolicyAndTheTotal() {
        WITH_TENANTS
                .withPropertyValues(
                        "cpool.max-uses=5",
                        "cpool.fail-fast=true",
                        "cpool.pools.tenants.maximum-pool-size=3",
                        "cpool.pools.tenants.maximum-total=9")
                .run(context -> {
                    assertThat(poolIn(context).policy().maxUses()).isEqualTo(5);
                    assertThat(poolIn(context).stats("acme").maximum()).isEqualTo(3);
                    assertThat(poolIn(context).maximumTotal()).isEqualTo(9);
                    assertThat(poolIn(context).keyCount()).isZero();
                });
    }

    @Test
    void optionsThatCannotApplyStopStartUp() {
        WITH_TENANTS
                .withPropertyValues("cpool.pools.tenants.maximum-total=0")
                .run(context ->
                        assertThat(report(context)).contains("cpool.pools.tenants.maximum-total", "from 1 to 65536"));
        WITH_TENANTS
                .withPropertyValues("cpool.pools.tenants.fail-fast=true")
                .run(context -> assertThat(report(context)).contains("cpool.pools.tenants.fail-fast", "is keyed"));
        WITH_TENANTS
                .withPropertyValues("cpool.pools.tenants.jdbc.schema=a")
                .run(context -> assertThat(report(context)).contains("comes from an adapter bean"));
        withAdapter("wire")
                .withPropertyValues("cpool.pools.wire.maximum-total=5")
                .run(context -> assertThat(report(context)).contains("cpool.pools.wire.maximum-total", "not keyed"));
        RUNNER.withPropertyValues("cpool.pools.db.jdbc.url=jdbc:h2:mem:", "cpool.pools.db.maximum-total=5")
                .run(context -> assertThat(report(context)).contains("not keyed"));
    }

    @Test
    void stoppingSuspendsAndClosingAbortsWhatIsStillBorrowed() {
        WITH_TENANTS
                .withPropertyValues("cpool.pools.tenants.shutdown-timeout=0")
                .run(context -> {
                    WireAdapter server = context.getBean(Tenants.class).server;
                    var pool = poolIn(context);
                    pool.borrow("acme").close();

                    context.stop();
                    await().until(() -> server.open.get() == 0);
                    context.start();
                    var unused = pool.borrow("acme");
                    context.close();

                    assertThat(server.aborted).hasValue(1);
                    assertThatThrownBy(() -> pool.borrow("acme")).isInstanceOf(PoolException.class);
                });
    }

    static class Watched extends Tenants implements DisposableBean {
        private final AtomicInteger openAtDestruction = new AtomicInteger(-1);

        @Override
        public void destroy() {
            openAtDestruction.set(server.open.get());
        }
    }

    @Test
    void aRegisteredPoolIsManagedUntilItClosesWhichIsBeforeItsAdapter() {
        var adapter = new Watched();
        RUNNER.withBean("tenants", Watched.class, () -> adapter).run(context -> {
            var registry = context.getBean(CpoolRegistry.class);
            var first = registry.register(
                    KeyedConnectionPool.builder(adapter).name("late").build());
            assertThat(registry.register(first)).isSameAs(first);
            assertThat(context.getBean(PoolRegistry.class).all()).hasSize(2);

            first.close();
            assertThat(context.getBean(PoolRegistry.class).find("late")).isNull();
            assertThatThrownBy(() -> registry.register(first)).hasMessageContaining("it is closed");

            registry.register(KeyedConnectionPool.builder(adapter).name("late").build())
                    .borrow("acme")
                    .close();
        });
        assertThat(adapter.openAtDestruction).hasValue(0);
    }
}
