package io.cpool.boot.internal.datasource;

import io.cpool.boot.internal.properties.CpoolConfigurationException;
import io.cpool.boot.internal.properties.Names;
import io.cpool.boot.internal.properties.Property;
import io.cpool.boot.internal.properties.PropertyIndex;
import io.cpool.boot.internal.registry.PoolFactory;
import io.cpool.jdbc.CpoolDataSource;
import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.util.ClassUtils;

/** Reads {@code jdbc.replicas} for one DataSource bean, and refuses it where reads could not be routed safely. */
final class ReplicaSetUp {

    private static final String PROXY = "org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy";

    /** A URL may hold commas itself, as between hosts, so only one before another URL or the end separates. */
    private static final Pattern SEPARATOR = Pattern.compile("\\s*,[\\s,]*(?=jdbc[\\w-]*:|[\\w:+-]+://|$)");

    private final ConfigurableListableBeanFactory beans;
    private final String bean;
    private final Property property;

    ReplicaSetUp(ConfigurableListableBeanFactory beans, String bean, Property property) {
        this.beans = beans;
        this.bean = bean;
        this.property = property;
    }

    ReplicaPools apply(Object instance, CpoolDataSource primary, String pool) {
        requireRoutable(instance == primary);
        PropertyIndex properties = beans.getBean(PropertyIndex.class);
        Map<String, String> urlsByName = new LinkedHashMap<>();
        for (String url : SEPARATOR.split(property.value().strip(), -1)) {
            if (url.isEmpty()) {
                continue;
            }
            int number = urlsByName.size() + 1;
            if (!url.startsWith("jdbc")) {
                throw refusal("its URL %d does not begin with jdbc".formatted(number), "List JDBC URLs.");
            }
            String name = pool + "-replica-" + number;
            List<Property> own = properties.section(name).forBuilding();
            if (!own.isEmpty()) {
                throw new CpoolConfigurationException(
                        "%s has no effect, because a replica takes the settings of pool '%s'."
                                .formatted(own.get(0), pool),
                        "Set it for that pool, or put it in the replica's URL.");
            }
            // Reads do without a dead replica, so start-up does too.
            properties.inherit(name, Map.of("fail-fast", property.withValue("false")));
            urlsByName.put(name, url);
        }
        return new ReplicaPools(
                primary,
                property.toString(),
                urlsByName,
                beans.containsLocalBean(PoolFactory.BEAN) // A test slice has none.
                        ? beans.getBean(PoolFactory.BEAN, PoolFactory.class).scheduler()
                        : null);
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
        if (bean.equals(Names.MAIN_DATA_SOURCE) && beans.containsBeanDefinition("openEntityManagerInViewInterceptor")) {
            throw refusal(
                    "open-in-view keeps one connection for a whole request, so a write that follows a read would go"
                            + " to a replica",
                    "Set spring.jpa.open-in-view=false.");
        }
    }

    private CpoolConfigurationException refusal(String reason, String action) {
        return new CpoolConfigurationException("%s cannot apply, because %s.".formatted(property, reason), action);
    }
}
