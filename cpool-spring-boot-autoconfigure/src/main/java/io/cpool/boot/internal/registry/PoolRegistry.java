package io.cpool.boot.internal.registry;

import io.cpool.ManagedPool;
import io.cpool.PoolListener;
import io.cpool.boot.internal.properties.CpoolConfigurationException;
import io.cpool.boot.internal.properties.Names;
import io.cpool.boot.internal.properties.PropertyIndex;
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
    private final SingletonSupplier<List<Registration>> declared = SingletonSupplier.of(this::discover);
    private final PropertyIndex properties;

    // Guarded by this.
    private final List<Registration> registered = new ArrayList<>();
    private final List<Consumer<Registration>> followers = new ArrayList<>();
    private List<Registration> discovered = List.of();
    private boolean destroyed;

    public PoolRegistry(ConfigurableListableBeanFactory beans, PropertyIndex properties) {
        this.beans = beans;
        this.properties = properties;
    }

    /** Returns the pools by name. Do not call it while singletons are still being created. */
    public List<Registration> all() {
        List<Registration> found = declared.obtain(); // It may create beans, so not under the lock.
        synchronized (this) {
            discovered = found;
            return byName(known().toList());
        }
    }

    private Stream<Registration> known() {
        return Stream.concat(discovered.stream(), registered.stream());
    }

    /** Gives the follower each pool once: those there are now, and each that is registered later. */
    public void follow(Consumer<Registration> follower) {
        declared.obtain();
        List<Registration> present;
        synchronized (this) { // Race: a pool that is being registered is in this list, or finds the follower.
            present = all();
            followers.add(follower);
        }
        present.forEach(follower);
    }

    /** Adds a pool until it closes. Singletons may call this while they are created. */
    public void register(ManagedPool pool) {
        Registration managed = configured(new Registration(pool.name(), BEAN, pool, true));
        var departure = new Departure(managed);
        pool.addListener(departure);
        List<Consumer<Registration>> toTell = List.of();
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

    private Registration configured(Registration managed) {
        return managed.withHealthRequired(properties.isHealthRequired(managed.name(), managed.healthRequired()));
    }

    private boolean add(Registration managed, Departure departure) {
        String name = managed.name();
        if (destroyed) {
            throw new IllegalStateException("Pool '%s' cannot be registered: the context has closed".formatted(name));
        }
        if (departure.closed) {
            throw new IllegalArgumentException("Pool '%s' cannot be registered: it is closed".formatted(name));
        }
        if (known().anyMatch(other -> other.pool().equals(managed.pool()))) {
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
        private final Registration managed;
        private boolean closed;

        Departure(Registration managed) {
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
        List<Registration> open;
        synchronized (this) {
            destroyed = true;
            open = List.copyOf(registered);
        }
        open.forEach(managed ->
                managed.drain().accept(properties.lifecycleOf(managed.name()).getShutdownTimeout()));
    }

    public @Nullable Registration find(String name) {
        List<Registration> alike =
                all().stream().filter(pool -> Names.same(pool.name(), name)).toList();
        // Names that differ only in spelling have to be given exactly.
        return alike.stream()
                .filter(pool -> alike.size() == 1 || pool.name().equals(name))
                .findAny()
                .orElse(null);
    }

    private List<Registration> discover() {
        List<Registration> found = new ArrayList<>();
        for (PoolKind kind : PoolKind.ALL) {
            for (String bean : beans.getBeanNamesForType(kind.pool(), false, true)) {
                // A mock has no name, and nothing to report.
                if (beans.getBean(bean) instanceof ManagedPool pool && pool.name() != null) {
                    boolean mail = bean.equals("mailPool") && isOn(beans, "cpool.mail.enabled", false);
                    found.add(new Registration(nameOf(pool, bean), bean, pool, !mail || bootWouldCheck("mail", beans)));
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

    private static List<Registration> byName(List<Registration> found) {
        Set<ManagedPool> seen = new HashSet<>();
        Map<String, Registration> byName = new TreeMap<>();
        for (Registration pool : found) {
            if (!seen.add(pool.pool())) {
                continue;
            }
            Registration other = byName.put(pool.name(), pool);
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
    private static String nameOf(ManagedPool pool, String bean) {
        return pool.name().matches("(keyed-)?pool-\\d+") ? bean.replaceFirst("(?<=.)Pool$", "") : pool.name();
    }
}
