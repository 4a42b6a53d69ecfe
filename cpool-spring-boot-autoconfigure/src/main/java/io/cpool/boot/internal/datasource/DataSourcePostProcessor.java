package io.cpool.boot.internal.datasource;

import io.cpool.ConnectionPool;
import io.cpool.boot.internal.properties.CpoolConfigurationException;
import io.cpool.boot.internal.properties.Names;
import io.cpool.boot.internal.properties.PropertyIndex;
import io.cpool.boot.internal.registry.PoolRegistry;
import io.cpool.boot.internal.registry.PoolSource;
import io.cpool.boot.internal.registry.Registration;
import io.cpool.boot.internal.replicas.ReadOnlyTransactions;
import io.cpool.boot.internal.replicas.RoutingDataSource;
import io.cpool.jdbc.CpoolDataSource;
import io.cpool.jdbc.PooledDataSource;
import io.cpool.jdbc.internal.replicas.ReplicaSet;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.core.Ordered;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.env.Environment;

/** Finds the {@link CpoolDataSource} in or behind each DataSource bean, and has it configured before its first use. */
public final class DataSourcePostProcessor implements DestructionAwareBeanPostProcessor, PriorityOrdered, PoolSource {
    private final ConfigurableListableBeanFactory beans;
    private final Environment environment;
    private final Map<String, Found> byBean = new ConcurrentHashMap<>();

    /** A DataSource, its pool's name and whether that was given, whether this class has to close it, and what routes its reads. */
    private record Found(
            CpoolDataSource source,
            String name,
            boolean unnamed,
            boolean toClose,
            @Nullable RoutingDataSource routing) {}

    public DataSourcePostProcessor(ConfigurableListableBeanFactory beans, Environment environment) {
        this.beans = beans;
        this.environment = environment;
    }

    /** Returns the pooled DataSource that the given one is or wraps, if any. */
    private static @Nullable PooledDataSource pooled(DataSource source) {
        try {
            return source.isWrapperFor(PooledDataSource.class) ? source.unwrap(PooledDataSource.class) : null;
        } catch (SQLException | RuntimeException noTargetYet) {
            return null;
        }
    }

    /** After {@code @ConfigurationProperties} are bound, and before anything wraps the bean in a proxy. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE + 2;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof DataSource outer
                && pooled(outer) instanceof CpoolDataSource source
                && byBean.values().stream().noneMatch(found -> found.source() == source)) {
            var setUp = new DataSourceSetUp(beans, environment, beanName, source);
            setUp.apply();
            RoutingDataSource routing = setUp.replicas(bean);
            if (beans.containsBeanDefinition(beanName) && beans.isSingleton(beanName)) {
                // Spring closes the bean, and a proxy does not pass that on. A pool that was running has an owner.
                boolean toClose = bean != source
                        && !setUp.wasStarted()
                        && !"".equals(beans.getBeanDefinition(beanName).getDestroyMethodName());
                byBean.put(beanName, new Found(source, setUp.name(), setUp.isUnnamed(), toClose, routing));
            }
        }
        return bean;
    }

    /** Boot's own lazy proxy may wrap this one in turn. It passes the read-only flag on before the first statement. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        Found found = byBean.get(beanName);
        if (found != null && found.routing() != null && bean == found.source()) {
            return found.routing();
        }
        if (byBean.values().stream().anyMatch(any -> any.routing() != null)) {
            ReadOnlyTransactions.listenTo(bean);
        }
        return bean;
    }

    @Override
    public List<Registration> pools() {
        for (String bean : beans.getBeanNamesForType(DataSource.class, false, false)) {
            Class<?> type = beans.getType(bean, false);
            if (type != null && type.isAssignableFrom(CpoolDataSource.class)) {
                beans.getBean(bean); // It may be lazy.
            }
        }
        // The pools are built only now, so that other post-processors could still call the DataSources' setters.
        List<Registration> pools = new ArrayList<>();
        boolean required = PoolRegistry.bootWouldCheck("db", beans);
        byBean.forEach((bean, found) -> {
            ConnectionPool<Connection> primary = poolOf(found.source());
            RoutingDataSource routing = found.routing();
            if (routing == null) {
                pools.add(new Registration(
                        found.name(),
                        bean,
                        primary,
                        timeout -> drain(found.source(), timeout),
                        required,
                        found.unnamed()));
                return;
            }
            // A bean has one drain, whichever of its pools gives it. So each drains them all, by the primary's timeout.
            Duration timeout =
                    beans.getBean(PropertyIndex.class).lifecycleOf(found.name()).getShutdownTimeout();
            // Spring inspects this class's methods, lambdas too, so none may name a type that needs spring-jdbc.
            ReplicaSet replicas = routing.replicas();
            Consumer<Duration> drainAll = unused -> {
                replicas.drain(found.source().getDrainTimeout());
                drain(found.source(), timeout);
            };
            for (ReplicaSet.Server server : routing.start()) {
                pools.add(
                        server.isReplica()
                                ? new Registration(
                                        server.pool().name(), bean, server.pool(), drainAll, false, false, server)
                                : new Registration(
                                        found.name(), bean, primary, drainAll, required, found.unnamed(), server));
            }
        });
        return pools;
    }

    /** The DataSource has {@code shutdown-timeout} as its drain timeout, unless the application chose another. */
    private static void drain(CpoolDataSource source, Duration shutdownTimeout) {
        if (source.getDrainTimeout().equals(shutdownTimeout)) {
            source.pool().close(shutdownTimeout); // Unlike the DataSource's own close(), this aborts at 0 too.
        } else {
            source.close();
        }
    }

    /** Returns the pool, or stops start-up with a report if it cannot be built. */
    static ConnectionPool<Connection> poolOf(PooledDataSource source) {
        try {
            return source.pool();
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new CpoolConfigurationException(
                    "%s cannot be used: %s.".formatted(source, e.getMessage()),
                    "Correct its URL (spring.datasource.url for the main one), or add the database's JDBC driver to"
                            + " the application's dependencies.",
                    e);
        }
    }

    /** A test may put an embedded database or a mock in the main DataSource's place, and keep the same settings. */
    @Override
    public Set<String> otherNames() {
        String type = environment.getProperty("spring.datasource.type", "").strip();
        return type.equals(CpoolDataSource.class.getName()) ? Set.of(Names.MAIN_DATA_SOURCE) : Set.of();
    }

    @Override
    public boolean requiresDestruction(Object bean) {
        return bean instanceof DataSource;
    }

    @Override
    public void postProcessBeforeDestruction(Object bean, String beanName) {
        Found found = byBean.remove(beanName);
        if (found != null && found.routing() != null) {
            found.routing().replicas().close();
        }
        if (found != null && found.toClose()) {
            found.source().close();
        }
    }
}
