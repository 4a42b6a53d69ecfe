package io.cpool.boot.internal.registry;

import io.cpool.KeyedConnectionPool;
import io.cpool.boot.internal.properties.CpoolConfigurationException;
import io.cpool.boot.internal.properties.Names;
import io.cpool.boot.internal.properties.Options;
import io.cpool.boot.internal.properties.PoolSection;
import io.cpool.boot.internal.properties.Property;
import io.cpool.boot.internal.properties.PropertyIndex;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Once all pools exist, refuses or warns of each property that none of them will read. */
public final class UnreadPropertyCheck implements SmartInitializingSingleton {
    private static final Logger log = LoggerFactory.getLogger(UnreadPropertyCheck.class);

    private final PoolRegistry pools;
    private final PropertyIndex properties;
    private final ConfigurableListableBeanFactory beans;

    public UnreadPropertyCheck(PoolRegistry pools, PropertyIndex properties, ConfigurableListableBeanFactory beans) {
        this.pools = pools;
        this.properties = properties;
        this.beans = beans;
    }

    @Override
    public void afterSingletonsInstantiated() {
        List<String> adapters = PoolRegistrar.adapters(beans, properties);
        Set<String> names = new TreeSet<>(adapters);
        pools.all().forEach(pool -> names.add(pool.name()));
        beans.getBeanProvider(PoolSource.class).forEach(source -> names.addAll(source.otherNames()));
        for (PoolSection section : properties.sections()) {
            if (!section.declaresPool() && !section.properties().isEmpty()) {
                check(section, adapters, names);
            }
            checkKind(section);
            if (!section.forBuilding().isEmpty() && !isBuiltFromProperties(section.name())) {
                log.warn(
                        "Pool '{}' is not built by the starter, so {} has no effect",
                        section.name(),
                        section.forBuilding());
            }
        }
        for (Property property : properties.ignored()) {
            if (!property.key().matches("(?i).*\\.(service|port)(\\..*)?")) { // Kubernetes' own variables
                log.warn("{} is not an option of cpool, and is ignored", property);
            }
        }
    }

    /** A pool that is no bean itself comes from a {@link PoolSource}, which applies the properties. */
    private boolean isBuiltFromProperties(String name) {
        return beans.getBean(PoolFactory.class).built(name)
                || pools.all().stream()
                        .filter(pool -> Names.same(pool.name(), name))
                        .anyMatch(pool -> !beans.containsBean(pool.bean())
                                || PoolKind.ALL.stream()
                                        .noneMatch(kind -> beans.isTypeMatch(pool.bean(), kind.pool())));
    }

    /** Refuses the options that only the other kind of pool has. */
    private void checkKind(PoolSection section) {
        String name = section.name();
        // The adapters count too, since a test may have put a mock in their pool's place.
        boolean keyed = Stream.concat(
                        PoolRegistrar.adapters(beans, PoolKind.KEYED, properties).stream(),
                        pools.all().stream()
                                .filter(pool -> pool.pool() instanceof KeyedConnectionPool<?, ?>)
                                .map(Registration::name))
                .anyMatch(known -> Names.same(known, name));
        Property total = section.properties().get(Options.MAXIMUM_TOTAL);
        if (total != null && !keyed) {
            throw new CpoolConfigurationException(
                    "%s has no effect, because pool '%s' is not keyed.".formatted(total, name),
                    "Set maximum-pool-size in its place, or declare a KeyedConnectionFactory bean with that name.");
        }
        Property failFast = section.properties().get("fail-fast");
        if (failFast != null && keyed && properties.lifecycleOf(name).isFailFast()) {
            throw new CpoolConfigurationException(
                    "%s has no effect, because pool '%s' is keyed, and has no key at start-up."
                            .formatted(failFast, name),
                    "Remove the property. To require a server at start-up, borrow under its key.");
        }
    }

    private static void check(PoolSection section, List<String> adapters, Set<String> names) {
        String name = section.name();
        List<Property> redis = section.select(Options::isRedis);
        if (names.stream().noneMatch(known -> Names.same(known, name))) {
            throw new CpoolConfigurationException(
                    "%s is for a pool named '%s', but there is no such adapter or pool. Those that exist: %s."
                            .formatted(section.properties().values().iterator().next(), name, names),
                    Names.same(name, Names.MAIN_DATA_SOURCE)
                            ? "To run the main DataSource on cpool, set spring.datasource.type to io.cpool.jdbc.CpoolDataSource."
                            : "Correct the name, declare a ConnectionFactory bean with it, or set cpool.pools.%s.%s.url."
                                    .formatted(name, redis.isEmpty() ? "jdbc" : "redis"));
        }
        if (!redis.isEmpty()) {
            throw new CpoolConfigurationException(
                    "%s has no effect, because pool '%s' does not come from a redis.url.".formatted(redis.get(0), name),
                    "Remove the property, and set it where that pool's adapter is made.");
        }
        List<Property> jdbc = section.select(Options::isJdbc);
        if (!jdbc.isEmpty() && adapters.stream().anyMatch(adapter -> Names.same(adapter, name))) {
            throw new CpoolConfigurationException(
                    "%s has no effect, because pool '%s' comes from an adapter bean.".formatted(jdbc.get(0), name),
                    "Remove the property, and set it on the adapter.");
        }
    }
}
