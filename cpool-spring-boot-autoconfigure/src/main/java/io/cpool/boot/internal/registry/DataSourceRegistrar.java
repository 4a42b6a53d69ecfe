package io.cpool.boot.internal.registry;

import io.cpool.ConnectionPool;
import io.cpool.boot.internal.properties.PoolSection;
import io.cpool.jdbc.PooledDataSource;
import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.Conventions;

/** Defines the DataSource bean of a {@code cpool.pools.<name>.jdbc} pool. */
final class DataSourceRegistrar {

    private DataSourceRegistrar() {}

    static void register(ConfigurableListableBeanFactory beans, PoolSection section) {
        String name = section.name();
        String javaName = Conventions.attributeNameToPropertyName(name);
        String bean = javaName + "DataSource";
        if (beans.containsLocalBean(bean)) {
            return;
        }
        var definition = new RootBeanDefinition(DataSourceRegistrar.class);
        definition.setFactoryMethodName("dataSource");
        definition
                .getConstructorArgumentValues()
                .addIndexedArgumentValue(0, new RuntimeBeanReference(name + PoolRegistrar.POOL));
        definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, name));
        // Injection without a qualifier and Boot's conditions then see only the application's own DataSource.
        definition.setDefaultCandidate(false);
        keepMainOneFirst(beans);
        ((BeanDefinitionRegistry) beans).registerBeanDefinition(bean, definition);
    }

    static PooledDataSource dataSource(ConnectionPool<Connection> pool) {
        return PooledDataSource.of(pool);
    }

    /** Among several DataSources Boot's test database replaces only a primary one; tests would hit the real server. */
    private static void keepMainOneFirst(ConfigurableListableBeanFactory beans) {
        List<BeanDefinition> candidates = Arrays.stream(beans.getBeanNamesForType(DataSource.class, true, false))
                .filter(beans::containsBeanDefinition)
                .map(beans::getBeanDefinition)
                .filter(BeanDefinition::isAutowireCandidate)
                .filter(found -> !(found instanceof AbstractBeanDefinition full) || full.isDefaultCandidate())
                .toList();
        if (candidates.size() == 1) {
            candidates.get(0).setPrimary(true);
            beans.clearMetadataCache();
        }
    }
}
