package io.cpool.boot.internal.aot;

import io.cpool.ConnectionInfo;
import io.cpool.PoolPolicy;
import io.cpool.PoolStats;
import io.cpool.boot.internal.properties.CpoolProperties;
import io.cpool.boot.internal.properties.JdbcProperties;
import io.cpool.boot.internal.properties.PoolProperties;
import io.cpool.boot.internal.properties.PoolSection;
import io.cpool.boot.internal.properties.Property;
import io.cpool.boot.internal.properties.PropertyIndex;
import io.cpool.boot.internal.properties.RedisProperties;
import io.cpool.jdbc.CpoolDataSource;
import java.sql.DatabaseMetaData;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotContribution;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.BindableRuntimeHintsRegistrar;
import org.springframework.core.env.Environment;

/** What binding, the endpoint, health and the JDBC adapter reach by reflection. */
public final class CpoolRuntimeHints implements RuntimeHintsRegistrar, BeanFactoryInitializationAotProcessor {

    /** The adapters reset, watch and abort sessions through these. */
    static final List<String> DRIVER_TYPES = List.of(
            "org.mariadb.jdbc.Configuration",
            "org.mariadb.jdbc.Connection",
            "org.mariadb.jdbc.client.Client",
            "org.mariadb.jdbc.client.Context",
            "org.mariadb.jdbc.client.context.BaseContext",
            "org.mariadb.jdbc.client.impl.StandardClient",
            "org.mariadb.jdbc.message.ClientMessage",
            "org.mariadb.jdbc.message.client.ResetPacket",
            "org.mariadb.jdbc.message.client.QueryPacket",
            "org.mariadb.jdbc.message.server.CachedPrepareResultPacket",
            "org.mariadb.jdbc.client.util.MutableByte",
            "org.eclipse.angus.mail.smtp.SMTPTransport",
            "org.postgresql.core.BaseConnection",
            "org.postgresql.core.v3.QueryExecutorImpl",
            "org.postgresql.jdbc.PgConnection",
            "com.mysql.cj.NativeSession",
            "com.mysql.cj.jdbc.ConnectionImpl",
            "com.mysql.cj.jdbc.JdbcConnection");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        BindableRuntimeHintsRegistrar.forTypes(CpoolProperties.class, PoolProperties.class)
                .registerHints(hints);
        for (Class<?> type : List.of(
                JdbcProperties.class,
                RedisProperties.class,
                PoolPolicy.class,
                PoolStats.class,
                ConnectionInfo.class,
                ConnectionInfo.Holder.class)) {
            hints.reflection()
                    .registerType(type, MemberCategory.INVOKE_PUBLIC_METHODS, MemberCategory.ACCESS_PUBLIC_FIELDS);
        }
        // Boot's DataSourceBuilder reaches the constructor and the bean properties.
        hints.reflection()
                .registerType(
                        CpoolDataSource.class,
                        MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS,
                        MemberCategory.INVOKE_PUBLIC_METHODS);
        // The registrar looks for it by name.
        hints.reflection().registerTypeIfPresent(classLoader, "redis.clients.jedis.Jedis");
        // Routing reads to replicas makes these proxies, and asks a transaction manager for its DataSource.
        hints.proxies().registerJdkProxy(TypeReference.of("org.springframework.jdbc.datasource.ConnectionProxy"));
        hints.proxies().registerJdkProxy(DatabaseMetaData.class);
        for (String type : List.of(
                "java.sql.Connection",
                "java.sql.DatabaseMetaData",
                "org.springframework.jdbc.datasource.DataSourceTransactionManager",
                "org.springframework.orm.jpa.JpaTransactionManager",
                "org.springframework.orm.jpa.hibernate.HibernateTransactionManager")) {
            hints.reflection().registerTypeIfPresent(classLoader, type, MemberCategory.INVOKE_PUBLIC_METHODS);
        }
        for (String type : DRIVER_TYPES) {
            hints.reflection()
                    .registerTypeIfPresent(
                            classLoader,
                            type,
                            MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS,
                            MemberCategory.INVOKE_PUBLIC_METHODS,
                            MemberCategory.ACCESS_DECLARED_FIELDS);
        }
    }

    /** Adds the drivers that {@code jdbc.driver-class-name} names. */
    @Override
    public BeanFactoryInitializationAotContribution processAheadOfTime(ConfigurableListableBeanFactory beans) {
        var properties = new PropertyIndex(beans.getBean(Environment.class));
        return (generation, code) -> {
            for (PoolSection section : properties.sections()) {
                Property driver = section.properties().get("jdbc.driver-class-name");
                if (driver != null) {
                    generation
                            .getRuntimeHints()
                            .reflection()
                            .registerTypeIfPresent(
                                    beans.getBeanClassLoader(),
                                    driver.value().strip(),
                                    MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS);
                }
            }
        };
    }
}
