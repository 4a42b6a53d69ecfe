package io.cpool.boot.internal.registry;

import io.cpool.ConnectionFactory;
import io.cpool.ConnectionPool;
import io.cpool.InvalidOptionException;
import io.cpool.KeyedConnectionFactory;
import io.cpool.KeyedConnectionPool;
import io.cpool.PoolScheduler;
import io.cpool.boot.internal.properties.Names;
import io.cpool.boot.internal.properties.PoolProperties;
import io.cpool.boot.internal.properties.PropertyIndex;
import io.cpool.jdbc.JdbcConnectionFactory;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Builds the beans that {@link PoolRegistrar} defines, and owns their scheduler. */
public final class PoolFactory implements DisposableBean {
    public static final String BEAN = "cpoolPoolFactory";

    private final PropertyIndex properties;
    private final HousekeepingScheduler scheduler;
    private final Set<String> built = ConcurrentHashMap.newKeySet();

    public PoolFactory(PropertyIndex properties, ConfigurableListableBeanFactory beans) {
        this.properties = properties;
        String bean = properties.shared().getScheduler();
        scheduler = bean == null
                ? HousekeepingScheduler.onPrivateThread()
                : HousekeepingScheduler.onBean(beans, bean.strip());
    }

    static <T> ConnectionPool<T> pool(PoolFactory factory, String name, ConnectionFactory<T> adapter) {
        return factory.build(name, adapter);
    }

    static <K, T> KeyedConnectionPool<K, T> keyedPool(
            PoolFactory factory, String name, KeyedConnectionFactory<K, T> adapters) {
        return factory.buildKeyed(name, adapters);
    }

    static JdbcConnectionFactory jdbcAdapter(PoolFactory factory, String name) {
        return factory.propertiesOf(name).getJdbc().toAdapter(name);
    }

    PoolProperties propertiesOf(String name) {
        return properties.pool(name);
    }

    private <T> ConnectionPool<T> build(String name, ConnectionFactory<T> adapter) {
        built.add(Names.uniform(name));
        return ConnectionPool.builder(adapter)
                .name(name)
                .policy(properties.pool(name).toPolicy())
                .scheduler(scheduler)
                .build();
    }

    private <K, T> KeyedConnectionPool<K, T> buildKeyed(String name, KeyedConnectionFactory<K, T> adapters) {
        built.add(Names.uniform(name));
        PoolProperties options = properties.pool(name);
        KeyedConnectionPool.Builder<K, T> builder = KeyedConnectionPool.builder(adapters);
        try {
            builder.maximumTotal(options.getMaximumTotal());
        } catch (InvalidOptionException e) {
            throw properties.section(name).impossible(e);
        }
        return builder.name(name)
                .policy(options.toPolicy())
                .scheduler(scheduler)
                .build();
    }

    boolean built(String name) {
        return built.contains(Names.uniform(name));
    }

    public PoolScheduler scheduler() {
        return scheduler;
    }

    @Override
    public void destroy() {
        scheduler.shutDown();
    }
}
