package io.cpool.boot.registry;

import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionPool;
import io.cpool.PoolListener;
import io.cpool.boot.properties.CpoolConfigurationException;
import io.cpool.boot.properties.Names;
import io.cpool.boot.properties.PropertyIndex;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;

/** The application's pools: every pool bean, what each {@link PoolSource} adds, and those registered at run time. */
public final class PoolRegistry implements DisposableBean {
    /** This bean's name. It owns the pools that are registered at run time. */
    public static final String BEAN = "cpoolPools";

    private final ConfigurableListableBeanFactory beans;
    private final SingletonSupplier<List<ManagedPool>> declared = SingletonSupplier.of(this::discover);
    private final PropertyIndex properties;

    // Guarded by this.
    private final List<ManagedPool> registered = new ArrayList<>();
    private final List<Consumer<ManagedPool>> followers = new ArrayList<>();
    private List<ManagedPool> discovered = List.of();
    private boolean destroyed;

    public PoolRegistry(ConfigurableListableBeanFactory beans, PropertyIndex properties) {
        this.beans = beans;
        this.properties = properties;
    }

    /** Returns the pools by name. Do not call it while singletons are still being created. */
    public List<ManagedPool> all() {
        List<ManagedPool> found = declared.obtain(); // It may create beans, so not under the lock.
        synchronized (this) {
            discovered = found;
            return byName(known().toList());
        }
    }

    private Stream<ManagedPool> known() {
        return Stream.concat(discovered.stream(), registered.stream());
    }

    /** Gives the follower each pool once: those there are now, and each that is registered later. */
    public void follow(Consumer<ManagedPool> follower) {
        declared.obtain();
        List<ManagedPool> present;
        synchronized (this) { // Race: a pool that is being registered is in this list, or finds the follower.
            present = all();
            followers.add(follower);
        }
        present.forEach(follower);
    }

    /** Adds a pool until it closes. Singletons may call this while they are created. */
    public void register(PoolHandle pool) {
        ManagedPool managed = configured(new ManagedPool(pool.name(), BEAN, pool));
        var departure = new Departure(managed);
        pool.addListener(departure);
        List<Consumer<ManagedPool>> toTell = List.of();
        boolean added = false;
        try {
            synchronized (this) {
                added = add(managed, departure);
                toTell = added ? List.copyOf(followers) : toTell;
            }
        } finally {
            if (!added) {
                pool.removeListener(departure);
            }
        }
        toTell.forEach(follower -> follower.accept(managed));
    }

    private ManagedPool configured(ManagedPool managed) {
        return managed.withHealthRequired(properties.isHealthRequired(managed.name(), managed.healthRequired()));
    }

    private boolean add(ManagedPool managed, Departure departure) {
        String name = managed.name();
        if (destroyed) {
            throw new IllegalStateException("Pool '%s' cannot be registered: the context has closed".formatted(name));
        }
        if (departure.closed) {
            throw new IllegalArgumentException("Pool '%s' cannot be registered: it is closed".formatted(name));
        }
        if (known().anyMatch(other -> other.handle().equals(managed.handle()))) {
            return false;
        }
        if (known().anyMatch(other -> other.name().equals(name))) {
            throw new IllegalArgumentException(
                    "Another pool is named '%s', so their health and meters would mix. Close it first, or choose another name"
                            .formatted(name));
        }
        return registered.add(managed);
    }

    /** Takes a registered pool off the list when it closes. */
    private final class Departure implements PoolListener {
        private final ManagedPool managed;
        private boolean closed;

        Departure(ManagedPool managed) {
            this.managed = managed;
        }

        @Override
        public boolean ignoresBorrows() {
            return true;
        }

        @Override
        public void onClose() {
            synchronized (PoolRegistry.this) {
                closed = true;
                registered.remove(managed);
            }
        }
    }

    @Override
    public void destroy() {
        List<ManagedPool> open;
        synchronized (this) {
            destroyed = true;
            open = List.copyOf(registered);
        }
        open.forEach(managed ->
                managed.drain().accept(properties.lifecycleOf(managed.name()).getShutdownTimeout()));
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
        for (PoolKind kind : PoolKind.ALL) {
            for (String bean : beans.getBeanNamesForType(kind.pool(), false, true)) {
                PoolHandle pool = handleOf(beans.getBean(bean));
                // A mock has no name, and nothing to report.
                if (pool != null && pool.name() != null) {
                    boolean mail = bean.equals("mailPool") && isOn(beans, "cpool.mail.enabled", false);
                    found.add(new ManagedPool(nameOf(pool, bean), bean, pool)
                            .withHealthRequired(!mail || bootWouldCheck("mail", beans)));
                }
            }
        }
        beans.getBeanProvider(PoolSource.class).forEach(source -> found.addAll(source.pools()));
        return byName(found.stream().map(this::configured).toList());
    }

    /** An application that has switched off one of Boot's indicators must not go DOWN for that server through the pool. */
    public static boolean bootWouldCheck(String indicator, BeanFactory beans) {
        return isOn(beans, "management.health." + indicator + ".enabled", true);
    }

    private static boolean isOn(BeanFactory beans, String property, boolean byDefault) {
        return beans.getBean(Environment.class).getProperty(property, Boolean.class, byDefault);
    }

    private static @Nullable PoolHandle handleOf(Object bean) {
        if (bean instanceof KeyedConnectionPool<?, ?> keyed) {
            return new PoolHandle.Keyed(keyed);
        }
        return bean instanceof ConnectionPool<?> plain ? new PoolHandle.Plain(plain) : null;
    }

    private static List<ManagedPool> byName(List<ManagedPool> found) {
        Set<PoolHandle> seen = new HashSet<>();
        Map<String, ManagedPool> byName = new TreeMap<>();
        for (ManagedPool pool : found) {
            if (!seen.add(pool.handle())) {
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
    private static String nameOf(PoolHandle pool, String bean) {
        return pool.name().matches("(keyed-)?pool-\\d+") ? bean.replaceFirst("(?<=.)Pool$", "") : pool.name();
    }
}
