package io.cpool.boot;

import io.cpool.boot.internal.actuate.DbHealthPostProcessor;
import io.cpool.boot.internal.aot.CpoolRuntimeHints;
import io.cpool.boot.internal.datasource.CloudRefresh;
import io.cpool.boot.internal.datasource.DataSourcePostProcessor;
import io.cpool.boot.internal.datasource.PoolMetadata;
import io.cpool.boot.internal.properties.OnCpoolEnabled;
import io.cpool.boot.internal.properties.PropertyIndex;
import io.cpool.jdbc.CpoolDataSource;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.health.contributor.HealthContributor;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;

/**
 * Configures and reports on each {@link CpoolDataSource} that Boot or the application builds. It builds none itself:
 * Boot's test slices and its lazy connection proxy recognise only the one from {@code spring.datasource.type}.
 */
@AutoConfiguration(
        beforeName = "org.springframework.boot.jdbc.autoconfigure.metrics.DataSourcePoolMetricsAutoConfiguration")
@Conditional(OnCpoolEnabled.class)
@Import(PropertyIndex.class)
@ImportRuntimeHints(CpoolRuntimeHints.class)
public final class CpoolDataSourceAutoConfiguration {

    CpoolDataSourceAutoConfiguration() {}

    @Bean
    static DataSourcePostProcessor cpoolDataSources(ConfigurableApplicationContext context) {
        return new DataSourcePostProcessor(context.getBeanFactory(), context.getEnvironment());
    }

    @Bean
    static CloudRefresh cpoolCloudRefresh(ConfigurableApplicationContext context) {
        return new CloudRefresh(context);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(DataSourcePoolMetadataProvider.class)
    static class MetadataConfiguration {

        @Bean
        DataSourcePoolMetadataProvider cpoolPoolMetadataProvider() {
            return PoolMetadata::of;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            value = {DataSourcePoolMetadataProvider.class, HealthContributor.class},
            name = "org.springframework.jdbc.core.JdbcTemplate")
    static class HealthConfiguration {

        @Bean
        static DbHealthPostProcessor cpoolDbHealth(ConfigurableApplicationContext context) {
            return new DbHealthPostProcessor(context.getBeanFactory());
        }
    }
}
