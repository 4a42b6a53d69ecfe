package io.cpool.boot.internal.replicas;

import io.cpool.ConnectionPool;
import io.cpool.boot.internal.properties.CpoolConfigurationException;
import io.cpool.boot.internal.properties.JdbcProperties;
import io.cpool.boot.internal.properties.JdbcProperties.ReplicaReads;
import io.cpool.boot.internal.properties.Property;
import io.cpool.boot.internal.properties.PropertyIndex;
import io.cpool.jdbc.CpoolDataSource;
import io.cpool.jdbc.internal.options.LiveSettings;
import io.cpool.jdbc.internal.replicas.ReplicaSet;
import io.cpool.jdbc.internal.replicas.Source;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Reads {@code jdbc.replicas} for one DataSource bean, and refuses it where reads could not be routed. */
public final class ReplicaSetUp {
    private static final Logger log = LoggerFactory.getLogger(ReplicaSetUp.class);
    private static final String HANDLING_MODE = "spring.jpa.properties.hibernate.connection.handling_mode";
    private static final String PROXY = "org.springframework.jdbc.datasource.DelegatingDataSource";

    /** A URL may hold commas itself, as between hosts, so only one before another URL or the end separates. */
    private static final Pattern SEPARATOR = Pattern.compile("\\s*,[\\s,]*(?=jdbc[\\w-]*:|[\\w:+-]+://|$)");

    private final ConfigurableListableBeanFactory beans;
    private final String bean;
    private final Property property;

    public ReplicaSetUp(ConfigurableListableBeanFactory beans, String bean, Property property) {
        this.beans = beans;
        this.bean = bean;
        this.property = property;
    }

    /** Returns what the application gets in the primary's place. */
    public RoutingDataSource apply(Object instance, CpoolDataSource primary, String pool) {
        requireRoutable(instance == primary);
        String mode = beans.getBean(Environment.class).getProperty(HANDLING_MODE, "");
        if (mode.toUpperCase(Locale.ROOT).contains("AFTER_STATEMENT")) {
            log.warn(
                    "Most reads of pool '{}' will go to the primary. With {}={}, Hibernate takes a new connection for"
                            + " each statement, and only the first is part of the read-only transaction",
                    pool,
                    HANDLING_MODE,
                    mode);
        }
        PropertyIndex properties = beans.getBean(PropertyIndex.class);
        List<ReplicaSet.Spec> specs = new ArrayList<>();
        for (String url : SEPARATOR.split(property.value().strip(), -1)) {
            if (url.isEmpty()) {
                continue;
            }
            int number = specs.size() + 1;
            if (!url.startsWith("jdbc")) {
                throw refusal("its URL %d does not begin with jdbc".formatted(number), "List JDBC URLs.");
            }
            String name = pool + "-replica-" + number;
            // Reads do without a dead replica, so start-up does too.
            properties.inherit(name, Map.of("fail-fast", property.withValue("false")));
            var own = new ReplicaSettings(properties, name, url, property);
            specs.add(new ReplicaSet.Spec(name, own::options, own::policy));
        }
        JdbcProperties jdbc = properties.jdbcOf(pool);
        boolean ownWrites = jdbc.replicaReads() == ReplicaReads.CURRENT;
        var replicas = new ReplicaSet(new Pooled(primary), specs, ownWrites, jdbc.maxReplicaLag());
        return new RoutingDataSource(primary, replicas, property);
    }

    private record Pooled(CpoolDataSource source) implements Source {
        @Override
        public ConnectionPool<Connection> pool() {
            return source.pool();
        }

        @Override
        public LiveSettings settings() {
            return source.settings();
        }

        @Override
        public Source sibling(String name) {
            return new Pooled(source.sibling(name));
        }

        @Override
        public void close() {
            source.close();
        }
    }

    private void requireRoutable(boolean bare) {
        if (!ClassUtils.isPresent(PROXY, beans.getBeanClassLoader())) {
            throw refusal("spring-jdbc, which routes the transactions, is missing", "Add spring-boot-starter-jdbc.");
        }
        if (!beans.containsBeanDefinition(bean) || !beans.isSingleton(bean)) {
            throw refusal("DataSource bean '%s' is not a singleton".formatted(bean), "Make it one.");
        }
        if (!bare) {
            throw refusal(
                    "bean '%s' wraps its CpoolDataSource, and reads would bypass that wrapper".formatted(bean),
                    "Declare the CpoolDataSource as a bean of its own, and wrap that bean.");
        }
        Method factory = beans.getMergedBeanDefinition(bean) instanceof RootBeanDefinition definition
                ? definition.getResolvedFactoryMethod()
                : null;
        if (factory != null
                && !factory.getReturnType()
                        .isAssignableFrom(ClassUtils.resolveClassName(PROXY, beans.getBeanClassLoader()))) {
            throw refusal(
                    "bean '%s' is declared as %s, so no proxy can take its place"
                            .formatted(bean, factory.getReturnType().getSimpleName()),
                    "Let its @Bean method return DataSource.");
        }
    }

    private CpoolConfigurationException refusal(String reason, String action) {
        return new CpoolConfigurationException("%s cannot apply, because %s.".formatted(property, reason), action);
    }
}
