package io.cpool.boot.internal.properties;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * {@code cpool.metrics.*}.
 *
 * @param names Sets of names under which to publish the meters: any of cpool, hikaricp and otel.
 */
public record MetricsProperties(@DefaultValue("cpool") List<String> names) {

    /** Returns the names as constants of a type that this package may not see, and refuses an unknown one. */
    public <E extends Enum<E>> Set<E> namesAs(Class<E> type) {
        Set<E> chosen = EnumSet.noneOf(type);
        for (String name : names) {
            chosen.add(Arrays.stream(type.getEnumConstants())
                    .filter(known -> Names.same(known.name(), name))
                    .findAny()
                    .orElseThrow(() -> new CpoolConfigurationException(
                            "cpool.metrics.names has '%s', which is no set of meter names.".formatted(name),
                            "Write any of %s."
                                    .formatted(EnumSet.allOf(type).toString().toLowerCase(Locale.ROOT)))));
        }
        return chosen;
    }
}
