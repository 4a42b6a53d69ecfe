package io.cpool.boot;

import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionPool;
import io.cpool.boot.internal.actuate.CpoolEndpoint;
import io.cpool.boot.internal.actuate.CpoolHealthIndicator;
import io.cpool.boot.internal.actuate.HealthChecks;
import io.cpool.boot.internal.aot.CpoolRuntimeHints;
import io.cpool.boot.internal.metrics.HikariPoolNames;
import io.cpool.boot.internal.metrics.ReplicaMeters;
import io.cpool.boot.internal.metrics.WaitObserver;
import io.cpool.boot.internal.properties.OnCpoolEnabled;
import io.cpool.boot.internal.properties.PropertyIndex;
import io.cpool.boot.internal.registry.PoolFactory;
import io.cpool.boot.internal.registry.PoolLifecycle;
import io.cpool.boot.internal.registry.PoolRegistrar;
import io.cpool.boot.internal.registry.PoolRegistry;
import io.cpool.boot.internal.registry.PoolShutdown;
import io.cpool.boot.internal.registry.UnreadPropertyCheck;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.observation.ObservationRegistry;
import java.util.Set;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;

/**
 * A pool for each adapter bean, plain or keyed, and each {@code cpool.pools.<name>.jdbc.url}, with health,
 * metrics and an endpoint where their libraries are present. It comes last, to see other auto-configurations' adapters.
 */
@AutoConfiguration
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@Conditional(OnCpoolEnabled.class)
@Import({PropertyIndex.class, PoolRegistrar.class})
@ImportRuntimeHints(CpoolRuntimeHints.class)
public final class CpoolAutoConfiguration {

    CpoolAutoConfiguration() {}

    @Bean
    static PoolRegistrar cpoolRegistrar(Environment environment) {
        return new PoolRegistrar(environment);
    }

    @Bean
    static PoolShutdown cpoolShutdown(ConfigurableApplicationContext context) {
        return new PoolShutdown(context);
    }

    @Bean
    static CpoolRuntimeHints cpoolDriverHints() {
        return new CpoolRuntimeHints();
    }

    @Bean(PoolFactory.BEAN)
    PoolFactory cpoolPoolFactory(PropertyIndex properties, ConfigurableListableBeanFactory beans) {
        return new PoolFactory(properties, beans);
    }

    @Bean(PoolRegistry.BEAN)
    PoolRegistry cpoolPools(ConfigurableListableBeanFactory beans, PropertyIndex properties) {
        return new PoolRegistry(beans, properties);
    }

    @Bean
    CpoolRegistry cpoolRegistry(PoolRegistry pools) {
        return new CpoolRegistry() {
            @Override
            public <T> ConnectionPool<T> register(ConnectionPool<T> pool) {
                pools.register(pool);
                return pool;
            }

            @Override
            public <K, T> KeyedConnectionPool<K, T> register(KeyedConnectionPool<K, T> pool) {
                pools.register(pool);
                return pool;
            }
        };
    }

    @Bean
    UnreadPropertyCheck cpoolUnreadPropertyCheck(
            PoolRegistry pools, PropertyIndex properties, ConfigurableListableBeanFactory beans) {
        return new UnreadPropertyCheck(pools, properties, beans);
    }

    @Bean
    PoolLifecycle cpoolLifecycle(PoolRegistry pools, PropertyIndex properties, ConfigurableApplicationContext context) {
        return new PoolLifecycle(pools, properties, context);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static class HealthConfiguration {

        @Bean
        HealthChecks cpoolHealthChecks(PoolRegistry pools) {
            return new HealthChecks(pools::all);
        }

        @Bean
        @ConditionalOnEnabledHealthIndicator("cpool")
        @ConditionalOnMissingBean(name = {"cpoolHealthIndicator", "cpoolHealthContributor"})
        CpoolHealthIndicator cpoolHealthIndicator(HealthChecks checks) {
            return new CpoolHealthIndicator(checks);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static class MetricsConfiguration {

        @Bean
        MeterBinder cpoolMetrics(PoolRegistry pools, PropertyIndex properties, ConfigurableApplicationContext context) {
            Set<MeterNames> names = properties.shared().getMetrics().namesAs(MeterNames.class);
            return registry -> {
                var hikari = new HikariPoolNames(pools.all(), context.getBeanFactory());
                pools.follow(managed -> {
                    new PoolMetrics(managed.pool(), managed.name(), hikari.of(managed), names).bindTo(registry);
                    ReplicaMeters.bind(managed, registry);
                });
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ObservationRegistry.class)
    static class ObservationConfiguration {

        @Bean
        SmartInitializingSingleton cpoolObservations(
                PoolRegistry pools, ObjectProvider<ObservationRegistry> registries) {
            return () -> registries.ifUnique(registry ->
                    pools.follow(managed -> managed.pool().addListener(new WaitObserver(managed.name(), registry))));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static class EndpointConfiguration {

        @Bean
        @ConditionalOnAvailableEndpoint
        CpoolEndpoint cpoolEndpoint(PoolRegistry pools) {
            return new CpoolEndpoint(pools);
        }
    }
}
