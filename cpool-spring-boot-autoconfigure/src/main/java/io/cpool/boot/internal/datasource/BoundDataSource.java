package io.cpool.boot.internal.datasource;

import io.cpool.PoolPolicy;
import io.cpool.boot.internal.properties.CpoolConfigurationException;
import io.cpool.boot.internal.properties.PropertyIndex;
import io.cpool.jdbc.CpoolDataSource;
import io.cpool.jdbc.internal.options.JdbcOptions;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindingPostProcessor;
import org.springframework.core.env.Environment;

/**
 * A {@code @ConfigurationProperties} DataSource bean, which follows its properties. They are bound to a draft that never
 * starts, and only what differs from the last draft reaches the bean. So what was set on it in other ways stays.
 */
final class BoundDataSource {
    private static final Logger log = LoggerFactory.getLogger(BoundDataSource.class);

    private final ConfigurableListableBeanFactory beans;
    private final Environment environment;
    private final String bean;
    private final CpoolDataSource source;
    private final JdbcOptions fromCode;
    private @Nullable CpoolDataSource last;

    /** Call it before the properties are bound, while the bean has only what its code gave it. */
    BoundDataSource(
            ConfigurableListableBeanFactory beans, Environment environment, String bean, CpoolDataSource source) {
        this.beans = beans;
        this.environment = environment;
        this.bean = bean;
        this.source = source;
        fromCode = source.settings().options();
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
        draft.settings().change(none -> fromCode);
        beans.getBean(ConfigurationPropertiesBindingPostProcessor.class).postProcessBeforeInitialization(draft, bean);
        if (draft.getPoolName() != null && !draft.getPoolName().equals(source.getPoolName())) {
            log.warn("{} keeps its name until the application restarts", source);
        }
        draft.setPoolName(source.getPoolName());
        new DataSourceSetUp(beans, environment, bean, draft).configure(new PropertyIndex(environment));
        return draft;
    }

    private void applyChanges(CpoolDataSource before, CpoolDataSource after) {
        Map<String, @Nullable Object> changed =
                after.settings().options().changesSince(before.settings().options());
        try {
            source.update(() ->
                    changed.forEach((name, value) -> source.settings().change(old -> old.withNamed(name, value))));
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new CpoolConfigurationException(
                    "%s keeps its settings, because the new ones cannot be used: %s.".formatted(source, e.getMessage()),
                    "Correct them, and refresh again.",
                    e);
        }
        if (!changed.isEmpty()) {
            log.info("{} replaces its connections, for its new {}", source, changed.keySet());
        }
        PoolPolicy policy = after.getPolicy();
        if (!policy.equals(before.getPolicy()) && !source.settings().useDefaults(policy, after.getDrainTimeout())) {
            log.warn("{} keeps the policy that code or the endpoint gave it, whatever the properties now say", source);
        }
    }
}
