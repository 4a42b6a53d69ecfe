package io.cpool.boot.internal.properties;

import io.cpool.InvalidOptionException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    public boolean declaresRedisPool() {
        return properties.containsKey("redis.url");
    }

    public boolean declaresPool() {
        return declaresJdbcPool() || declaresRedisPool();
    }

    /** Returns the property that declares the pool, which must be one that {@link #declaresPool}. */
    public Property url() {
        return Objects.requireNonNull(properties.get(declaresJdbcPool() ? "jdbc.url" : "redis.url"));
    }

    /** Refuses the keys of one kind of pool beside the URL of another. */
    public void refuseMixedKinds() {
        List<Property> foreign = select(declaresJdbcPool() ? Options::isRedis : Options::isJdbc);
        if (declaresPool() && !foreign.isEmpty()) {
            throw new CpoolConfigurationException(
                    "%s stands beside %s, but a pool holds one kind of connection.".formatted(foreign.get(0), url()),
                    "Remove one of them, or give JDBC and Redis a pool each.");
        }
    }

    /** Words a builder's refusal of one of these properties with the key that the user wrote. */
    public CpoolConfigurationException impossible(InvalidOptionException refusal) {
        return OptionBinder.impossible(name, properties, refusal);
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
        if (declaresPool()) {
            throw new CpoolConfigurationException(
                    url() + " declares a pool, but that name belongs to the pool of a DataSource bean.",
                    "Give the bean its URL (spring.datasource.url for the main one), or rename the pool.");
        }
    }
}
