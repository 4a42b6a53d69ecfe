package io.cpool.boot.registry;

import io.cpool.ConnectionPool;
import io.cpool.boot.properties.CpoolConfigurationException;
import io.cpool.boot.properties.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.function.SingletonSupplier;

/** The application's pools: every pool bean, and what each {@link PoolSource} adds. */
public final class PoolRegistry {
    private final ConfigurableListableBeanFactory beans;
    private final SingletonSupplier<List<ManagedPool>> all = SingletonSupplier.of(this::discover);

    public PoolRegistry(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** Returns the pools by name. Do not call it while singletons are still being created. */
    public List<ManagedPool> all() {
        return all.obtain();
    }

    public @Nullable ManagedPool find(String name) {
        List<ManagedPool> alike =
                all().stream().filter(pool -> Names.same(pool.name(), name)).toList();
        // Names that differ only in spelling have to be given exactly.
        return alike.stream()
                .filter(pool -> alike.size() == 1 || pool.name().equals(name))
                .findAny()
                .orElse(null);
    }

    private List<ManagedPool> discover() {
        List<ManagedPool> found = new ArrayList<>();
        for (String bean : beans.getBeanNamesForType(ConnectionPool.class, false, true)) {
            // A mock has no name, and nothing to report.
            if (beans.getBean(bean) instanceof ConnectionPool<?> pool && pool.name() != null) {
                found.add(new ManagedPool(nameOf(pool, bean), bean, pool));
            }
        }
        beans.getBeanProvider(PoolSource.class).forEach(source -> found.addAll(source.pools()));
        Map<String, ManagedPool> byName = new TreeMap<>();
        for (ManagedPool pool : found) {
            if (byName.values().stream().anyMatch(known -> known.pool() == pool.pool())) {
                continue;
            }
            ManagedPool other = byName.put(pool.name(), pool);
            if (other != null) {
                throw new CpoolConfigurationException(
                        "The pools of beans '%s' and '%s' are both named '%s', so their health and meters would mix."
                                .formatted(other.bean(), pool.bean(), pool.name()),
                        "Give one another name with ConnectionPool.builder(adapter).name(...).");
            }
        }
        return List.copyOf(byName.values());
    }

    /** An unnamed pool's number depends on the order of creation, so its bean's name is the better meter tag. */
    private static String nameOf(ConnectionPool<?> pool, String bean) {
        return pool.name().matches("pool-\\d+") ? bean.replaceFirst("(?<=.)Pool$", "") : pool.name();
    }
}
