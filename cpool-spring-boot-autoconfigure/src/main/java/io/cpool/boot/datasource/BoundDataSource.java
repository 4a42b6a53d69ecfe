package io.cpool.boot.datasource;

import io.cpool.PoolPolicy;
import io.cpool.boot.properties.CpoolConfigurationException;
import io.cpool.boot.properties.PropertyIndex;
import io.cpool.jdbc.CpoolDataSource;
import java.beans.PropertyDescriptor;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.PropertyAccessException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindingPostProcessor;
import org.springframework.core.env.Environment;

/**
 * A {@code @ConfigurationProperties} DataSource bean, which follows its properties. They are bound to a draft that never
 * starts, and only what differs from the last draft reaches the bean. So what was set on it in other ways stays.
 */
final class BoundDataSource {
    private static final Logger log = LoggerFactory.getLogger(BoundDataSource.class);
    private static final Set<String> NOT_JDBC =
            Set.of("policy", "poolName", "drainTimeout", "loginTimeout", "logWriter");

    private final ConfigurableListableBeanFactory beans;
    private final Environment environment;
    private final String bean;
    private final CpoolDataSource source;
    private final Map<String, @Nullable Object> fromCode;
    private @Nullable CpoolDataSource last;

    /** Call it before the properties are bound, while the bean has only what its code gave it. */
    BoundDataSource(
            ConfigurableListableBeanFactory beans, Environment environment, String bean, CpoolDataSource source) {
        this.beans = beans;
        this.environment = environment;
        this.bean = bean;
        this.source = source;
        fromCode = jdbcOptions(source);
    }

    /** Takes up what has changed since the last call. If that fails, the pool runs on as it was. */
    synchronized void refresh() {
        CpoolDataSource next = draft();
        if (last != null) {
            applyChanges(last, next);
        }
        last = next;
    }

    private CpoolDataSource draft() {
        var draft = new CpoolDataSource();
        fromCode.forEach(new BeanWrapperImpl(draft)::setPropertyValue);
        beans.getBean(ConfigurationPropertiesBindingPostProcessor.class).postProcessBeforeInitialization(draft, bean);
        if (draft.getPoolName() != null && !draft.getPoolName().equals(source.getPoolName())) {
            log.warn("{} keeps its name until the application restarts", source);
        }
        draft.setPoolName(source.getPoolName());
        new DataSourceSetUp(beans, environment, bean, draft).configure(new PropertyIndex(environment));
        return draft;
    }

    private void applyChanges(CpoolDataSource before, CpoolDataSource after) {
        Map<String, @Nullable Object> old = jdbcOptions(before);
        Map<String, @Nullable Object> changed = jdbcOptions(after);
        changed.entrySet().removeIf(option -> Objects.equals(option.getValue(), old.get(option.getKey())));
        try {
            source.update(() -> changed.forEach(new BeanWrapperImpl(source)::setPropertyValue));
        } catch (IllegalArgumentException | IllegalStateException | PropertyAccessException e) {
            throw new CpoolConfigurationException(
                    "%s keeps its settings, because the new ones cannot be used: %s.".formatted(source, e.getMessage()),
                    "Correct them, and refresh again.",
                    e);
        }
        if (!changed.isEmpty()) {
            log.info("{} replaces its connections, for its new {}", source, changed.keySet());
        }
        PoolPolicy policy = after.getPolicy();
        if (!policy.equals(before.getPolicy()) && !source.useDefaults(policy, after.getDrainTimeout())) {
            log.warn("{} keeps the policy that code or the endpoint gave it, whatever the properties now say", source);
        }
    }

    static Map<String, @Nullable Object> jdbcOptions(CpoolDataSource source) {
        BeanWrapper wrapper = new BeanWrapperImpl(source);
        Map<String, @Nullable Object> options = new HashMap<>();
        for (PropertyDescriptor property : wrapper.getPropertyDescriptors()) {
            String name = property.getName();
            if (property.getReadMethod() != null && property.getWriteMethod() != null && !NOT_JDBC.contains(name)) {
                options.put(name, wrapper.getPropertyValue(name));
            }
        }
        return options;
    }
}
