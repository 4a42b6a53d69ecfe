package io.cpool.boot.internal.datasource;

import io.cpool.boot.internal.properties.CpoolConfigurationException;
import io.cpool.boot.internal.properties.Names;
import io.cpool.boot.internal.properties.Options;
import io.cpool.boot.internal.properties.PoolProperties;
import io.cpool.boot.internal.properties.PoolSection;
import io.cpool.boot.internal.properties.Property;
import io.cpool.boot.internal.properties.PropertyIndex;
import io.cpool.boot.internal.registry.PoolFactory;
import io.cpool.boot.internal.replicas.ReplicaSetUp;
import io.cpool.boot.internal.replicas.RoutingDataSource;
import io.cpool.jdbc.CpoolDataSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Applies {@code cpool.*}, HikariCP's keys and {@code cpool.pools.<name>.*}, in that order, to one DataSource. */
final class DataSourceSetUp {
    private static final Logger log = LoggerFactory.getLogger(DataSourceSetUp.class);
    private static final String BOOT = "org.springframework.boot.jdbc.autoconfigure.";
    private static final Set<String> LOGIN =
            Set.of("jdbc.url", "jdbc.username", "jdbc.password", "jdbc.driver-class-name");

    private final ConfigurableListableBeanFactory beans;
    private final Environment environment;
    private final String bean;
    private final CpoolDataSource source;
    private final boolean main;
    private final HikariKeys hikari;
    private final String name;
    private final boolean unnamed;
    private final boolean started;

    DataSourceSetUp(
            ConfigurableListableBeanFactory beans, Environment environment, String bean, CpoolDataSource source) {
        this.beans = beans;
        this.environment = environment;
        this.bean = bean;
        this.source = source;
        String plain = ScopedProxyUtils.isScopedTarget(bean) ? ScopedProxyUtils.getOriginalBeanName(bean) : bean;
        main = plain.equals(Names.MAIN_DATA_SOURCE);
        hikari = hikariKeys();
        String given = givenName();
        unnamed = given == null;
        name = Objects.requireNonNullElse(given, plain);
        started = source.isStarted();
    }

    private @Nullable String givenName() {
        String given = source.getPoolName() != null ? source.getPoolName() : hikari.poolName();
        if (!StringUtils.hasText(given) && main && beans.containsBeanDefinition(bean)) {
            // Boot gives this name to the HikariCP pool that it builds.
            boolean boots = String.valueOf(beans.getBeanDefinition(bean).getFactoryBeanName())
                    .startsWith(BOOT);
            given = boots ? environment.getProperty("spring.datasource.name") : null;
        }
        return StringUtils.hasText(given) ? given : null;
    }

    /** The pool's name in configuration, health and meters. */
    String name() {
        return name;
    }

    boolean isUnnamed() {
        return unnamed;
    }

    /** Whether the application used the DataSource before it became a bean. */
    boolean wasStarted() {
        return started;
    }

    void apply() {
        if (!started) {
            source.setPoolName(name);
        }
        // A scoped bean is made again to take up changed properties, as Spring Cloud's refresh scope does.
        configure(
                ScopedProxyUtils.isScopedTarget(bean)
                        ? new PropertyIndex(environment)
                        : beans.getBean(PropertyIndex.class));
        if (!started && beans.containsLocalBean(PoolFactory.BEAN)) { // A test slice has none.
            source.setScheduler(
                    beans.getBean(PoolFactory.BEAN, PoolFactory.class).scheduler());
            beans.registerDependentBean(PoolFactory.BEAN, bean);
        }
        hikari.warn(name);
    }

    /** Gives the DataSource its policy and its JDBC options. */
    void configure(PropertyIndex properties) {
        if (main) {
            properties.rename(Names.MAIN_DATA_SOURCE, name);
        }
        PoolSection own = properties.section(name);
        own.refuseUrl();
        Map<String, Property> translated =
                hikari.options(middle -> properties.pool(name, middle).toPolicy());
        properties.inherit(name, translated);
        Map<String, Property> given = new HashMap<>(translated);
        given.putAll(own.properties());
        PoolProperties options = properties.pool(name, translated);

        if (!source.settings().useDefaults(options.toPolicy(), options.getShutdownTimeout())) {
            List<Property> unread = new PoolSection(name, given).select(Options.POLICY::contains);
            if (!unread.isEmpty()) {
                log.warn("Pool '{}' gets its policy in code, so {} has no effect", name, unread);
            }
        }
        given.keySet().removeIf(option -> !Options.isJdbc(option) || Options.ROUTING.contains(option));
        if (main && source.getUrl() != null && hasServiceConnection()) {
            given.keySet().removeAll(LOGIN);
        } else {
            hikari.refuseOtherTarget();
        }
        if (started && !given.isEmpty()) {
            throw new CpoolConfigurationException(
                    "%s comes too late, because DataSource bean '%s' was used while it was built."
                            .formatted(given.values().iterator().next(), bean),
                    "Set it in code before the first connection, or use the DataSource only once it is a bean.");
        }
        source.settings().change(old -> options.getJdbc().applyTo(old, given.keySet()));
    }

    /** Returns what takes the place of this bean, if the properties list replicas for it. Call it after {@link #apply}. */
    @Nullable
    RoutingDataSource replicas(Object instance) {
        Property urls =
                beans.getBean(PropertyIndex.class).section(name).properties().get(Options.REPLICAS);
        if (urls == null) {
            return null;
        }
        if (main && hasServiceConnection()) {
            // Or a test would write to its container and read from some other database.
            log.warn("Pool '{}' gets its database from a service connection, so {} is ignored", name, urls);
            return null;
        }
        return new ReplicaSetUp(beans, bean, urls).apply(instance, source, name);
    }

    private HikariKeys hikariKeys() {
        ConfigurationProperties bound = beans.containsBeanDefinition(bean)
                ? beans.findAnnotationOnBean(bean, ConfigurationProperties.class, false)
                : null;
        if (bound != null && !bound.prefix().isEmpty()) {
            return new HikariKeys(environment, bound.prefix(), true);
        }
        return main ? new HikariKeys(environment, HikariKeys.PREFIX, false) : new HikariKeys(environment);
    }

    /** A container's address and login win over properties, as they do with Boot's own pools. */
    private boolean hasServiceConnection() {
        String details = BOOT + "JdbcConnectionDetails";
        ClassLoader loader = beans.getBeanClassLoader();
        return ClassUtils.isPresent(details, loader)
                && beans.getBeansOfType(ClassUtils.resolveClassName(details, loader), false, false).values().stream()
                        .anyMatch(found -> !found.getClass().getName().startsWith(BOOT));
    }
}
