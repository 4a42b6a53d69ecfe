package io.cpool.boot.internal.registry;

import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionFactory;
import io.cpool.boot.internal.properties.PropertyIndex;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;

/** Drains each pool after the beans that may borrow from it are destroyed, and before its adapter is. */
public final class PoolShutdown implements DestructionAwareBeanPostProcessor, ApplicationListener<ContextClosedEvent> {
    private final ConfigurableApplicationContext context;
    private final Map<String, Runnable> drains = new ConcurrentHashMap<>();

    public PoolShutdown(ConfigurableApplicationContext context) {
        this.context = context;
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (event.getApplicationContext() != context) {
            return;
        }
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        PropertyIndex properties = beans.getBean(PropertyIndex.class);
        Set<String> needed = new HashSet<>();
        Set<Object> registeredAdapters = Collections.newSetFromMap(new IdentityHashMap<>());
        boolean keyedRegistered = false;
        for (Registration managed : beans.getBean(PoolRegistry.class).all()) {
            if (managed.bean().equals(PoolRegistry.BEAN)) {
                ConnectionPool<?> pool = managed.plain();
                if (pool != null) {
                    registeredAdapters.add(pool.factory());
                } else {
                    keyedRegistered = true;
                }
                continue;
            }
            // destroyMethod = "" is how a bean says that somebody else closes it.
            if (beans.containsBeanDefinition(managed.bean())
                    && !"".equals(beans.getBeanDefinition(managed.bean()).getDestroyMethodName())) {
                Duration timeout = properties.lifecycleOf(managed.name()).getShutdownTimeout();
                drains.put(managed.bean(), () -> managed.drain().accept(timeout));
                collect(beans, managed.bean(), needed);
            }
        }
        // The registry drains the pools that were registered at run time, so it stands in for them.
        for (String bean : beans.getSingletonNames()) {
            Object singleton = beans.getSingleton(bean);
            // A keyed pool does not tell its adapter, so any may be the one.
            if (registeredAdapters.contains(singleton)
                    || (keyedRegistered && singleton instanceof KeyedConnectionFactory<?, ?>)) {
                beans.registerDependentBean(bean, PoolRegistry.BEAN);
            }
        }
        collect(beans, PoolRegistry.BEAN, needed);
        // Spring knows nothing of a bean that got its pool from an ObjectProvider, and might destroy it too late.
        for (String bean : beans.getSingletonNames()) {
            if (!needed.contains(bean)) {
                drains.keySet().forEach(pool -> beans.registerDependentBean(pool, bean));
                beans.registerDependentBean(PoolRegistry.BEAN, bean);
            }
        }
    }

    private static void collect(ConfigurableListableBeanFactory beans, String bean, Set<String> needed) {
        if (needed.add(bean)) {
            for (String dependency : beans.getDependenciesForBean(bean)) {
                collect(beans, dependency, needed);
            }
        }
    }

    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    @Override
    public boolean requiresDestruction(Object bean) {
        return bean instanceof AutoCloseable;
    }

    @Override
    public void postProcessBeforeDestruction(Object bean, String beanName) {
        Runnable drain = drains.remove(beanName);
        if (drain != null) {
            drain.run();
        }
    }
}
