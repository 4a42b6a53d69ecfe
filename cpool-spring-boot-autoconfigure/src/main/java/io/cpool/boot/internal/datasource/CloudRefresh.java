package io.cpool.boot.internal.datasource;

import io.cpool.jdbc.CpoolDataSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.InstantiationAwareBeanPostProcessor;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.SmartApplicationListener;
import org.springframework.core.Ordered;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.ClassUtils;

/**
 * Refreshes {@code @ConfigurationProperties} DataSource beans in place of Spring Cloud's rebinder. That one first resets
 * each property, so borrowers would meet a pool with half of its settings, and those from code would be lost.
 */
public final class CloudRefresh
        implements InstantiationAwareBeanPostProcessor, SmartApplicationListener, PriorityOrdered {
    private static final String EVENT = "org.springframework.cloud.context.environment.EnvironmentChangeEvent";
    private static final String NEVER_REFRESHABLE = "spring.cloud.refresh.never-refreshable";
    private static final String SOURCE = "cpoolRefresh";

    private final ConfigurableListableBeanFactory beans;
    private final ConfigurableEnvironment environment;
    private final boolean cloudIsPresent;
    private final Map<String, BoundDataSource> bound = new ConcurrentHashMap<>();

    public CloudRefresh(ConfigurableApplicationContext context) {
        beans = context.getBeanFactory();
        environment = context.getEnvironment();
        cloudIsPresent = ClassUtils.isPresent(EVENT, context.getClassLoader());
    }

    /** After {@link DataSourcePostProcessor}, and as a listener before the rebinder. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE + 3;
    }

    @Override
    public boolean postProcessAfterInstantiation(Object bean, String beanName) {
        if (cloudIsPresent
                && bean instanceof CpoolDataSource source
                && beans.containsBeanDefinition(beanName)
                && beans.getBeanDefinition(beanName).isSingleton()
                && beans.findAnnotationOnBean(beanName, ConfigurationProperties.class, false) != null) {
            bound.put(beanName, new BoundDataSource(beans, environment, beanName, source));
            keepRebinderAway();
        }
        return true;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        BoundDataSource source = bound.get(beanName);
        if (source != null) {
            source.refresh();
        }
        return bean;
    }

    @Override
    public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
        return type.getName().equals(EVENT);
    }

    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        if (!bound.isEmpty()) {
            keepRebinderAway(); // The refresh may have brought another list.
            bound.values().forEach(BoundDataSource::refresh);
        }
    }

    /** Adds to the application's list, or to Spring Cloud's default one. */
    private synchronized void keepRebinderAway() {
        environment.getPropertySources().remove(SOURCE);
        String others = environment.getProperty(NEVER_REFRESHABLE, "com.zaxxer.hikari.HikariDataSource");
        Map<String, Object> list = Map.of(NEVER_REFRESHABLE, others + "," + CpoolDataSource.class.getName());
        environment.getPropertySources().addFirst(new MapPropertySource(SOURCE, list));
    }
}
