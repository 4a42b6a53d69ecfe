package io.cpool.boot.internal.registry;

import io.cpool.boot.internal.properties.CpoolConfigurationException;
import io.cpool.boot.internal.properties.Names;
import io.cpool.boot.internal.properties.PoolSection;
import io.cpool.boot.internal.properties.PropertyIndex;
import java.lang.reflect.WildcardType;
import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.Conventions;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/**
 * Defines a pool bean for each adapter bean, {@code jdbc.url} and {@code redis.url}. It runs twice: as a registrar, so
 * that {@code @ConditionalOnBean} sees the pools, and as a post-processor, for adapters that are declared later.
 */
public final class PoolRegistrar implements ImportBeanDefinitionRegistrar, BeanDefinitionRegistryPostProcessor {
    static final String POOL = "Pool";
    private static final String JEDIS = "redis.clients.jedis.Jedis";

    private final Environment environment;

    public PoolRegistrar(Environment environment) {
        this.environment = environment;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
        postProcessBeanDefinitionRegistry(registry);
    }

    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
        var beans = (ConfigurableListableBeanFactory) registry;
        // For the names alone. The bean reads later, when a test container has added its address and password.
        var properties = new PropertyIndex(environment);
        List<String> adapters = adapters(beans, properties);
        for (PoolSection section : properties.sections()) {
            if (section.declaresPool()) {
                registerDeclaredPool(beans, section, adapters);
            }
            if (section.declaresJdbcPool()) {
                DataSourceRegistrar.register(beans, section);
            }
        }
        for (PoolKind kind : PoolKind.ALL) {
            for (String adapter : adapters(beans, kind, properties)) {
                if (!hasPoolBean(beans, kind, adapter)) {
                    ResolvableType[] generics = genericsOf(beans, kind, adapter);
                    if (!hasPoolOfType(beans, kind, generics, properties)) {
                        registerPool(beans, kind, adapter, adapter, generics);
                    }
                }
            }
        }
    }

    /** Returns the names of the application's own adapter beans. */
    static List<String> adapters(ConfigurableListableBeanFactory beans, PropertyIndex properties) {
        return PoolKind.ALL.stream()
                .flatMap(kind -> adapters(beans, kind, properties).stream())
                .toList();
    }

    static List<String> adapters(ConfigurableListableBeanFactory beans, PoolKind kind, PropertyIndex properties) {
        return namesOf(beans, kind.adapter()).stream()
                .filter(bean -> declared(properties).noneMatch(section -> bean.equals(adapterOf(section))))
                .toList();
    }

    private static List<String> namesOf(ConfigurableListableBeanFactory beans, Class<?> type) {
        return Arrays.stream(beans.getBeanNamesForType(type, true, false))
                .filter(name -> !ScopedProxyUtils.isScopedTarget(name))
                .toList();
    }

    private static Stream<PoolSection> declared(PropertyIndex properties) {
        return properties.sections().stream().filter(PoolSection::declaresPool);
    }

    private static String adapterOf(PoolSection section) {
        return section.name() + (section.declaresJdbcPool() ? "JdbcAdapter" : "RedisAdapter");
    }

    private static Class<?> jedis(ConfigurableListableBeanFactory beans, PoolSection section) {
        if (!ClassUtils.isPresent(JEDIS, beans.getBeanClassLoader())) {
            throw new CpoolConfigurationException(
                    section.url() + " declares a pool of Jedis connections, but Jedis is not on the class path.",
                    "Add redis.clients:jedis to the application's dependencies.");
        }
        return ClassUtils.resolveClassName(JEDIS, beans.getBeanClassLoader());
    }

    private static void registerDeclaredPool(
            ConfigurableListableBeanFactory beans, PoolSection section, List<String> adapters) {
        String name = section.name();
        boolean jdbc = section.declaresJdbcPool();
        section.refuseMixedKinds();
        if (Names.same(name, Names.MAIN_DATA_SOURCE)) {
            section.refuseUrl();
        }
        if (adapters.stream().anyMatch(adapter -> Names.same(adapter, name))) {
            throw new CpoolConfigurationException(
                    section.url() + " declares a pool, but an adapter bean has that name too.",
                    "Remove the %s keys to pool the bean, or rename one of the two."
                            .formatted(jdbc ? "jdbc" : "redis"));
        }
        String adapter = adapterOf(section);
        if (beans.containsLocalBean(adapter)) {
            return;
        }
        Class<?> connection = jdbc ? Connection.class : jedis(beans, section);
        RootBeanDefinition definition = jdbc
                ? definition(PoolFactory.class, "jdbcAdapter", name)
                : definition(RedisAdapters.class, "redisAdapter", name);
        ((BeanDefinitionRegistry) beans).registerBeanDefinition(adapter, definition);
        if (!hasPoolBean(beans, PoolKind.PLAIN, name)) {
            registerPool(beans, PoolKind.PLAIN, name, adapter, ResolvableType.forClass(connection));
            String javaName = Conventions.attributeNameToPropertyName(name) + POOL;
            if (!beans.containsLocalBean(javaName)) {
                beans.registerAlias(name + POOL, javaName);
            }
        }
    }

    private static void registerPool(
            ConfigurableListableBeanFactory beans,
            PoolKind kind,
            String name,
            String adapter,
            ResolvableType... generics) {
        RootBeanDefinition pool = definition(PoolFactory.class, kind.factoryMethod(), name);
        pool.getConstructorArgumentValues().addIndexedArgumentValue(2, new RuntimeBeanReference(adapter));
        pool.setTargetType(ResolvableType.forClassWithGenerics(kind.pool(), generics));
        if (beans.containsBeanDefinition(adapter)) {
            BeanDefinition source = beans.getBeanDefinition(adapter);
            pool.setPrimary(source.isPrimary());
            pool.setFallback(source.isFallback());
        }
        ((BeanDefinitionRegistry) beans).registerBeanDefinition(name + POOL, pool);
    }

    /** A static factory method, bean references and an explicit qualifier: other forms do not survive AOT. */
    private static RootBeanDefinition definition(Class<?> factory, String factoryMethod, String name) {
        var definition = new RootBeanDefinition(factory);
        definition.setFactoryMethodName(factoryMethod);
        definition
                .getConstructorArgumentValues()
                .addIndexedArgumentValue(0, new RuntimeBeanReference(PoolFactory.BEAN));
        definition.getConstructorArgumentValues().addIndexedArgumentValue(1, name);
        definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, name));
        definition.setDestroyMethodName(RootBeanDefinition.INFER_METHOD);
        return definition;
    }

    private static boolean hasPoolBean(ConfigurableListableBeanFactory beans, PoolKind kind, String name) {
        String bean = name + POOL;
        if (!beans.containsLocalBean(bean)) {
            return false;
        }
        Class<?> type = beans.getType(bean, false);
        if (type != null && !type.isAssignableFrom(kind.pool())) {
            throw new CpoolConfigurationException(
                    "Pool '%s' needs the bean name '%s', which a %s has.".formatted(name, bean, type.getName()),
                    "Rename that bean or the pool.");
        }
        return true;
    }

    /** A pool bean of any name stands in for an adapter's pool if no other adapter could be behind it. */
    private static boolean hasPoolOfType(
            ConfigurableListableBeanFactory beans, PoolKind kind, ResolvableType[] generics, PropertyIndex properties) {
        return adapters(beans, kind, properties).stream()
                                .filter(adapter -> holds(typeOf(beans, adapter, kind.adapter()), generics))
                                .count()
                        == 1
                && namesOf(beans, kind.pool()).stream()
                        .filter(pool -> declared(properties).noneMatch(section -> pool.equals(section.name() + POOL)))
                        .anyMatch(pool -> holds(typeOf(beans, pool, kind.pool()), generics));
    }

    private static boolean holds(ResolvableType container, ResolvableType[] generics) {
        return Arrays.toString(container.getGenerics()).equals(Arrays.toString(generics));
    }

    private static ResolvableType[] genericsOf(ConfigurableListableBeanFactory beans, PoolKind kind, String adapter) {
        ResolvableType type = typeOf(beans, adapter, kind.adapter());
        if (!type.hasResolvableGenerics()
                || Arrays.stream(type.getGenerics())
                        .anyMatch(generic -> generic.getType() instanceof WildcardType || generic.resolve() == null)) {
            String declared = kind.adapter().getSimpleName();
            throw new CpoolConfigurationException(
                    ("Adapter bean '%s' is a raw or wildcard %s, so its pool would be injected for any"
                                    + " type of connection.")
                            .formatted(adapter, declared),
                    "Declare the bean with the type that it pools, as in %s<%s>.".formatted(declared, kind.example()));
        }
        return type.getGenerics();
    }

    private static ResolvableType typeOf(ConfigurableListableBeanFactory beans, String bean, Class<?> as) {
        Class<?> predicted = beans.getType(bean, false); // Also resolves a factory method's generic return type.
        String scoped = ScopedProxyUtils.getTargetBeanName(bean);
        if (beans.containsBeanDefinition(scoped)) {
            return typeOf(beans, scoped, as);
        }
        if (beans.containsBeanDefinition(bean)) {
            ResolvableType declared = beans.getMergedBeanDefinition(bean).getResolvableType();
            ResolvableType product = declared.as(FactoryBean.class).getGeneric();
            ResolvableType type = (product.equals(ResolvableType.NONE) ? declared : product).as(as);
            if (type.hasResolvableGenerics()) {
                return type;
            }
        }
        return ResolvableType.forClass(predicted).as(as);
    }
}
