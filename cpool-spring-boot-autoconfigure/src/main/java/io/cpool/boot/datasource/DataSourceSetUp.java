package io.cpool.boot.datasource;

import io.cpool.boot.properties.CpoolConfigurationException;
import io.cpool.boot.properties.JdbcProperties;
import io.cpool.boot.properties.Names;
import io.cpool.boot.properties.Options;
import io.cpool.boot.properties.PoolProperties;
import io.cpool.boot.properties.PoolSection;
import io.cpool.boot.properties.Property;
import io.cpool.boot.properties.PropertyIndex;
import io.cpool.boot.registry.PoolFactory;
import io.cpool.jdbc.CpoolDataSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.core.Conventions;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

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
    private final String name;
    private final boolean started;

    DataSourceSetUp(
            ConfigurableListableBeanFactory beans, Environment environment, String bean, CpoolDataSource source) {
        this.beans = beans;
        this.environment = environment;
        this.bean = bean;
        this.source = source;
        String plain = ScopedProxyUtils.isScopedTarget(bean) ? ScopedProxyUtils.getOriginalBeanName(bean) : bean;
        String given = source.getPoolName();
        main = plain.equals(Names.MAIN_DATA_SOURCE);
        name = main || given == null ? plain : given;
        started = !rename(source, name);
    }

    /** The pool's name in configuration, health and meters. */
    String name() {
        return name;
    }

    /** Whether the application used the DataSource before it became a bean. */
    boolean wasStarted() {
        return started;
    }

    private static boolean rename(CpoolDataSource source, String name) {
        try {
            source.setPoolName(name);
            return true;
        } catch (IllegalStateException started) {
            return false;
        }
    }

    void apply() {
        // A scoped bean is made again to take up changed properties, as Spring Cloud's refresh scope does.
        PropertyIndex properties = ScopedProxyUtils.isScopedTarget(bean)
                ? new PropertyIndex(environment)
                : beans.getBean(PropertyIndex.class);
        PoolSection own = properties.section(name);
        own.refuseUrl();
        HikariKeys hikari = hikariKeys();
        hikari.capMinimumIdle(middle -> properties.pool(name, middle).getMaximumPoolSize());
        Map<String, Property> given = new HashMap<>(hikari.options());
        given.putAll(own.properties());
        PoolProperties options = properties.pool(name, hikari.options());

        if (!source.useDefaults(options.toPolicy(), options.getShutdownTimeout())) {
            List<Property> unread = new PoolSection(name, given).select(Options.POLICY::contains);
            if (!unread.isEmpty()) {
                log.warn("Pool '{}' gets its policy in code, so {} has no effect", name, unread);
            }
        }
        given.keySet().removeIf(option -> !Options.isJdbc(option));
        if (main && source.getUrl() != null && hasServiceConnection()) {
            given.keySet().removeAll(LOGIN);
        } else if (!given.containsKey("jdbc.url")) {
            hikari.refuseOtherAddress();
        }
        applyJdbc(options.getJdbc(), given);
        if (!started && beans.containsLocalBean(PoolFactory.BEAN)) { // A test slice has none.
            source.setScheduler(
                    beans.getBean(PoolFactory.BEAN, PoolFactory.class).scheduler());
            beans.registerDependentBean(PoolFactory.BEAN, bean);
        }
        hikari.warn(name);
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

    /** Copies only the options that a key names, so that what Boot or the application set stays. */
    private void applyJdbc(JdbcProperties jdbc, Map<String, Property> given) {
        BeanWrapper from = new BeanWrapperImpl(jdbc);
        BeanWrapper to = new BeanWrapperImpl(source);
        given.forEach((option, property) -> {
            if (started) {
                throw new CpoolConfigurationException(
                        "%s comes too late, because DataSource bean '%s' was used while it was built."
                                .formatted(property, bean),
                        "Set it in code before the first connection, or use the DataSource only once it is a bean.");
            }
            if (!Options.isDriverProperty(option)) {
                String field = Conventions.attributeNameToPropertyName(option.substring("jdbc.".length()));
                to.setPropertyValue(field, from.getPropertyValue(field));
            }
        });
        if (!jdbc.properties().isEmpty()) {
            Map<String, String> properties = source.getProperties();
            properties.putAll(jdbc.properties());
            source.setProperties(properties);
        }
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
