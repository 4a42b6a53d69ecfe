package io.cpool.boot.internal.properties;

import io.cpool.InvalidOptionException;
import io.cpool.jdbc.Isolation;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.util.ClassUtils;

/** Gives properties, keyed by option, to Boot's binder, and words each failure with the key that the user wrote. */
final class OptionBinder {
    private static final String PREFIX = CpoolProperties.PREFIX + ".";
    private static final Pattern WITHOUT_UNIT = Pattern.compile("(?!0$|-1$)[+-]?\\d+");

    private OptionBinder() {}

    /** Binds a pool's properties, and refuses a policy that cannot be. */
    static PoolProperties bindPool(String pool, Map<String, Property> properties) {
        PoolProperties bound = bind(properties, PoolProperties.class);
        try {
            bound.toPolicy();
        } catch (InvalidOptionException e) {
            throw impossible(pool, properties, e);
        }
        if (bound.getShutdownTimeout().isNegative()) {
            throw impossible(pool, Objects.requireNonNull(properties.get("shutdown-timeout")), "0 or more");
        }
        if (bound.getJdbc().maxReplicaLag().isNegative()) {
            throw impossible(
                    pool,
                    Objects.requireNonNull(properties.get("jdbc.max-replica-lag")),
                    "more than 0, or 0 for no limit");
        }
        return bound;
    }

    static <T> T bind(Map<String, Property> properties, Class<T> type) {
        var source = new MapConfigurationPropertySource();
        properties.forEach((option, property) -> source.put(PREFIX + option, textOf(property, typeOf(option))));
        try {
            return new Binder(source).bindOrCreate(CpoolProperties.PREFIX, type);
        } catch (BindException e) {
            String option = e.getName().toString().replace(PREFIX, "");
            Property property = properties.get(option);
            throw property == null ? e : unreadable(property, typeOf(option), e);
        }
    }

    private static Class<?> typeOf(String option) {
        return Options.PER_POOL.getOrDefault(option, Options.SHARED.getOrDefault(option, String.class));
    }

    /** Covers where cpool differs from Boot's converters: it takes "90 s" and JDBC's isolation names, but not "90". */
    private static String textOf(Property property, Class<?> type) {
        String text = type == String.class ? property.value() : property.value().strip();
        if (type == Duration.class) {
            if (WITHOUT_UNIT.matcher(text).matches()) {
                throw new CpoolConfigurationException(
                        "%s is %s, a time without a unit. Some pools read that as seconds, others as milliseconds."
                                .formatted(property, text),
                        "Add the unit, as in %ss or %sms.".formatted(text, text));
            }
            return text.replaceFirst("^(-?\\d+)\\s+(?=\\p{L})", "$1");
        }
        try {
            return type == Isolation.class ? Isolation.parse(text).name() : text;
        } catch (IllegalArgumentException e) {
            throw unreadable(property, type, e);
        }
    }

    private static CpoolConfigurationException unreadable(Property property, Class<?> type, Exception cause) {
        return new CpoolConfigurationException(
                "%s is '%s', which cannot be read.".formatted(property, property.value()),
                "Write " + formOf(type) + ".",
                cause);
    }

    static CpoolConfigurationException impossible(
            String pool, Map<String, Property> properties, InvalidOptionException e) {
        Property property = properties.get(DataObjectPropertyName.toDashedForm(e.option()));
        return impossible(
                pool, Objects.requireNonNull(property), e.allowed().replace("maximumPoolSize", "maximum-pool-size"));
    }

    private static CpoolConfigurationException impossible(String pool, Property property, String allowed) {
        return new CpoolConfigurationException(
                "%s is %s, which is impossible for pool '%s'.".formatted(property, property.value(), pool),
                "It must be " + allowed + ".");
    }

    private static String formOf(Class<?> type) {
        if (type.isEnum()) {
            return "one of "
                    + Arrays.toString(type.getEnumConstants())
                            .toLowerCase(Locale.ROOT)
                            .replace('_', '-');
        }
        return switch (ClassUtils.resolvePrimitiveIfNecessary(type).getSimpleName()) {
            case "Duration" -> "a whole number and a unit (ms, s, m, h or d), such as 30s, or 0 for off";
            case "Boolean" -> "true or false";
            case "Double" -> "a fraction, such as 0.1";
            default -> "a whole number, such as 10";
        };
    }
}
