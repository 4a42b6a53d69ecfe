package io.cpool.boot.internal.properties;

import io.cpool.PoolPolicy;
import java.beans.PropertyDescriptor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.core.Conventions;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The options that the properties classes declare, each by its dashed name, such as {@code jdbc.init-sql}. */
public final class Options {
    /** The options of a {@link PoolPolicy}, in alphabetical order. */
    public static final Set<String> POLICY = typesOf(PolicyProperties.class).keySet();

    /** The type of each option under {@code cpool}. */
    static final Map<String, Class<?>> SHARED = typesOf(CpoolProperties.class);

    /** The type of each option under {@code cpool.pools.<name>}, the driver's properties aside. */
    static final Map<String, Class<?>> PER_POOL = typesOf(PoolProperties.class);

    public static final String MAXIMUM_TOTAL = "maximum-total";
    public static final String REPLICAS = "jdbc.replicas";
    /** The options under {@code jdbc} that route reads, and are not the adapter's. */
    public static final Set<String> ROUTING = Set.of(REPLICAS, "jdbc.replica-reads", "jdbc.max-replica-lag");

    static final String HEALTH_REQUIRED = "health-required";

    private static final String DRIVER_PROPERTIES = "jdbc.properties";

    private Options() {}

    private static Map<String, Class<?>> typesOf(Class<?> bean) {
        Map<String, Class<?>> types = new TreeMap<>();
        for (PropertyDescriptor property : BeanUtils.getPropertyDescriptors(bean)) {
            if (property.getWriteMethod() != null) {
                add(types, "", property.getName(), property.getPropertyType());
            }
        }
        return Collections.unmodifiableMap(types);
    }

    /** A record is a group of options, as {@code jdbc} is. */
    private static void add(Map<String, Class<?>> types, String group, String name, Class<?> type) {
        String option = group + DataObjectPropertyName.toDashedForm(name);
        if (type.isRecord()) {
            for (RecordComponent part : type.getRecordComponents()) {
                add(types, option + ".", part.getName(), part.getType());
            }
        } else if (type != Map.class) {
            types.put(option, type);
        }
    }

    /** Returns the values that are in force in a policy, by option. */
    public static Map<String, Object> valuesOf(PoolPolicy policy) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (String option : POLICY) {
            Method getter = ClassUtils.getMethod(PoolPolicy.class, Conventions.attributeNameToPropertyName(option));
            values.put(option, Objects.requireNonNull(ReflectionUtils.invokeMethod(getter, policy)));
        }
        return values;
    }

    /** Returns the option that passes a property of this name to the driver. */
    public static String driverProperty(List<String> name) {
        return DRIVER_PROPERTIES + "[" + String.join(".", name) + "]";
    }

    public static boolean isDriverProperty(String option) {
        return option.startsWith(DRIVER_PROPERTIES);
    }

    public static boolean isJdbc(String option) {
        return option.startsWith("jdbc.");
    }

    public static boolean isRedis(String option) {
        return option.startsWith("redis.");
    }

    /** Whether the option also applies to a pool whose policy and adapter come from code. */
    static boolean isLifecycle(String option) {
        return option.equals(HEALTH_REQUIRED)
                || (SHARED.containsKey(option) && PER_POOL.containsKey(option) && !POLICY.contains(option));
    }

    static @Nullable String matchShared(List<String> path) {
        return match(path, SHARED);
    }

    static @Nullable String matchPerPool(List<String> path) {
        if (path.size() > 2 && (path.get(0) + "." + path.get(1)).equalsIgnoreCase(DRIVER_PROPERTIES)) {
            return driverProperty(path.subList(2, path.size()));
        }
        return match(path, PER_POOL);
    }

    private static @Nullable String match(List<String> path, Map<String, Class<?>> types) {
        String wanted = Names.uniform(path);
        return types.keySet().stream()
                .filter(option -> Names.same(option, wanted))
                .findAny()
                .orElse(null);
    }

    /** Whether the path names something that holds options, and so may stand empty in YAML. */
    static boolean isGroup(List<String> path, Map<String, Class<?>> options) {
        String group = Names.uniform(path);
        return path.isEmpty()
                || Names.same(group, DRIVER_PROPERTIES)
                || options.keySet().stream().anyMatch(option -> option.startsWith(group + "."));
    }

    static boolean endsWithList(List<String> path) {
        String written = Names.uniform(path);
        return Stream.concat(SHARED.entrySet().stream(), PER_POOL.entrySet().stream())
                .anyMatch(option -> Collection.class.isAssignableFrom(option.getValue())
                        && written.endsWith(Names.uniform(option.getKey())));
    }

    /** Adds a property under its option, unless a source that takes precedence has given one already. */
    public static void keep(Map<String, Property> properties, String option, Property property) {
        // A blank, as from ${POOL_SIZE:}, leaves an option unset. What goes to the driver is kept as it is.
        if (!property.value().isBlank()
                || option.equals("jdbc.url")
                || option.equals("jdbc.password")
                || option.equals("redis.url")
                || option.equals("redis.password")
                || isDriverProperty(option)) {
            // A variable cannot spell a driver property's case, so the later source's spelling is taken.
            String same = properties.keySet().stream()
                    .filter(option::equalsIgnoreCase)
                    .findAny()
                    .orElse(null);
            properties.put(option, same == null ? property : properties.remove(same));
        }
    }
}
