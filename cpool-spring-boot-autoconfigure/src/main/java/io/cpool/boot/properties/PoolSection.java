package io.cpool.boot.properties;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The properties under one {@code cpool.pools.<name>}.
 *
 * @param name the pool's name, in the user's spelling
 * @param properties the properties, by {@linkplain Options option}
 */
public record PoolSection(String name, Map<String, Property> properties) {

    public PoolSection {
        properties = Collections.unmodifiableMap(properties);
    }

    public boolean declaresJdbcPool() {
        return properties.containsKey("jdbc.url");
    }

    /** Returns the properties that only a pool built from them can honour. */
    public List<Property> forBuilding() {
        return select(option -> !Options.isLifecycle(option));
    }

    public List<Property> select(Predicate<String> options) {
        return properties.entrySet().stream()
                .filter(entry -> options.test(entry.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** For the name of a DataSource bean's pool, under which a URL would declare a second one. */
    public void refuseUrl() {
        if (declaresJdbcPool()) {
            throw new CpoolConfigurationException(
                    properties.get("jdbc.url")
                            + " declares a pool, but that name belongs to the pool of a DataSource bean.",
                    "Give the bean its URL (spring.datasource.url for the main one), or rename the pool.");
        }
    }
}
