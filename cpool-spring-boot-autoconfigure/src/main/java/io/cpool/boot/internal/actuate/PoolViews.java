package io.cpool.boot.internal.actuate;

import io.cpool.ConnectionInfo;
import io.cpool.PoolPolicy;
import io.cpool.PoolStats;
import io.cpool.boot.internal.properties.Options;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Conventions;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** A pool's values as maps, lists and scalars, which read the same through any JSON library and over JMX. */
final class PoolViews {

    private PoolViews() {}

    static Map<String, @Nullable Object> of(PoolStats stats) {
        return fields((Record) stats, PoolStats.class);
    }

    static List<Map<String, @Nullable Object>> of(List<ConnectionInfo> snapshot) {
        return snapshot.stream().map(info -> fields(info, ConnectionInfo.class)).toList();
    }

    static Map<String, @Nullable Object> of(PoolPolicy policy) {
        Map<String, @Nullable Object> view = new LinkedHashMap<>();
        for (String option : Options.POLICY) {
            String name = Conventions.attributeNameToPropertyName(option);
            view.put(name, plain(ReflectionUtils.invokeMethod(ClassUtils.getMethod(PoolPolicy.class, name), policy)));
        }
        return view;
    }

    private static Map<String, @Nullable Object> fields(Record record, Class<?> api) {
        Map<String, @Nullable Object> view = new LinkedHashMap<>();
        for (RecordComponent field : record.getClass().getRecordComponents()) {
            String name = field.getName();
            view.put(name, plain(ReflectionUtils.invokeMethod(ClassUtils.getMethod(api, name), record)));
        }
        return view;
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Record record) {
            return fields(record, record.getClass());
        }
        if (value instanceof List<?> stack) {
            return stack.stream().map(String::valueOf).toList();
        }
        return value instanceof Duration || value instanceof Enum<?> ? value.toString() : value;
    }
}
