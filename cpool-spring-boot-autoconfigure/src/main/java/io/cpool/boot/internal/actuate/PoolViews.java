package io.cpool.boot.internal.actuate;

import io.cpool.ConnectionInfo;
import io.cpool.PoolPolicy;
import io.cpool.PoolStats;
import io.cpool.boot.internal.properties.Options;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Conventions;
import org.springframework.util.ReflectionUtils;

/** A pool's values as maps, lists and scalars, which read the same through any JSON library and over JMX. */
final class PoolViews {

    private PoolViews() {}

    static Map<String, @Nullable Object> of(PoolStats stats) {
        Map<String, @Nullable Object> view = new LinkedHashMap<>();
        for (Field field : PoolStats.class.getFields()) {
            view.put(field.getName(), plain(ReflectionUtils.getField(field, stats)));
        }
        return view;
    }

    static List<Map<String, @Nullable Object>> of(List<ConnectionInfo> snapshot) {
        return snapshot.stream().map(PoolViews::fields).toList();
    }

    static Map<String, @Nullable Object> of(PoolPolicy policy) {
        Map<String, @Nullable Object> view = new LinkedHashMap<>();
        Options.valuesOf(policy)
                .forEach((option, value) -> view.put(Conventions.attributeNameToPropertyName(option), plain(value)));
        return view;
    }

    private static Map<String, @Nullable Object> fields(Record record) {
        Map<String, @Nullable Object> view = new LinkedHashMap<>();
        for (RecordComponent field : record.getClass().getRecordComponents()) {
            view.put(field.getName(), plain(ReflectionUtils.invokeMethod(field.getAccessor(), record)));
        }
        return view;
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Record record) {
            return fields(record);
        }
        if (value instanceof List<?> stack) {
            return stack.stream().map(String::valueOf).toList();
        }
        return value instanceof Duration || value instanceof Enum<?> ? value.toString() : value;
    }
}
