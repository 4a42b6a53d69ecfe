package io.cpool.boot.internal.actuate;

import io.cpool.jdbc.KeyedDataSource;
import io.cpool.jdbc.PooledDataSource;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.SimpleAutowireCandidateResolver;
import org.springframework.boot.health.contributor.CompositeHealthContributor;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthContributor;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.boot.jdbc.autoconfigure.health.DataSourceHealthContributorAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.health.DataSourceHealthIndicatorProperties;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Puts an indicator that never queues in the place of Boot's for each pooled DataSource, and keeps the rest of {@code db}. */
public final class DbHealthPostProcessor implements BeanPostProcessor {
    private final ConfigurableListableBeanFactory beans;

    public DbHealthPostProcessor(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (!(bean instanceof HealthContributor db) || !isBoots(beanName)) {
            return bean;
        }
        // Boot's indicators do not tell their DataSource, so this follows the way it lays them out.
        Map<String, DataSource> sources = new HashMap<>(
                SimpleAutowireCandidateResolver.resolveAutowireCandidates(beans, DataSource.class, false, true));
        if (beans.getBean(DataSourceHealthIndicatorProperties.class).isIgnoreRoutingDataSources()) {
            sources.values().removeIf(source -> routing(source) != null);
        }
        return sources.size() == 1 ? replace(db, sources.values().iterator().next()) : replaceParts(db, sources);
    }

    private boolean isBoots(String bean) {
        return beans.containsBeanDefinition(bean)
                && DataSourceHealthContributorAutoConfiguration.class
                        .getName()
                        .equals(beans.getBeanDefinition(bean).getFactoryBeanName());
    }

    private HealthContributor replace(HealthContributor contributor, DataSource source) {
        AbstractRoutingDataSource routing = routing(source);
        if (routing != null) {
            Map<String, DataSource> targets = new HashMap<>();
            routing.getResolvedDataSources()
                    .forEach((key, target) -> targets.put(Objects.toString(key, "unnamed"), target));
            return replaceParts(contributor, targets);
        }
        KeyedDataSource keyed = DataSourceUnwrapper.unwrap(source, KeyedDataSource.class);
        if (keyed != null) { // Boot's would borrow, which fails with no current key.
            return (HealthIndicator) () ->
                    Health.up().withDetails(KeyedHealth.details(keyed.pool())).build();
        }
        PooledDataSource pooled = DataSourceUnwrapper.unwrap(source, PooledDataSource.class);
        if (pooled == null) {
            return contributor;
        }
        return new DbHealthIndicator(
                pooled, beans.getBeanProvider(HealthChecks.class).getIfAvailable(() -> new HealthChecks(List::of)));
    }

    private HealthContributor replaceParts(HealthContributor contributor, Map<String, DataSource> sources) {
        if (!(contributor instanceof CompositeHealthContributor composite)) {
            return contributor;
        }
        Map<String, HealthContributor> parts = new LinkedHashMap<>();
        composite.forEach(part -> {
            DataSource source = sources.get(part.name());
            parts.put(part.name(), source == null ? part.contributor() : replace(part.contributor(), source));
        });
        return CompositeHealthContributor.fromMap(parts);
    }

    private static @Nullable AbstractRoutingDataSource routing(DataSource source) {
        try {
            return source.isWrapperFor(AbstractRoutingDataSource.class)
                    ? source.unwrap(AbstractRoutingDataSource.class)
                    : null;
        } catch (SQLException e) {
            return null;
        }
    }
}
